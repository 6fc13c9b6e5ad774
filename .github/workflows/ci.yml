name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      # The tests on real hosts cut off the network with `unshare`, which Ubuntu 24.04 keeps from users.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      # The tests' own scripts use `timeout` and GNU's `sed -i`. bash, grep and the rest stay Apple's.
      - run: |
          brew install coreutils gnu-sed
          mkdir "$RUNNER_TEMP/gnu"
          for tool in sed sha256sum timeout; do ln -s "$(command -v "g$tool")" "$RUNNER_TEMP/gnu/$tool"; done
          ln -s /bin/bash "$RUNNER_TEMP/gnu/bash"
          echo "$RUNNER_TEMP/gnu" >> "$GITHUB_PATH"
      - run: cargo test --locked --no-fail-fast
        env:
          ZSH_BIN: /bin/zsh

  windows:
    runs-on: windows-2025
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --locked --lib
      # The other modules expect Unix's paths, modes or signals.
      - run: >-
          cargo test --locked --test it -- systems:: protocol:: layers:: brief_cases:: brief_layouts::
          brief_polarity:: brief_robustness:: brief_sections:: brief_settings:: brief_wordings::
