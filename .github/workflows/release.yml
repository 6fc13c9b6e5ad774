# A tag such as v0.2.0 makes a draft release. Run by hand, it only builds the archives.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # Each target is built on its own kind of machine, since packaging runs the binaries.
        # Linux uses musl, because a static glibc crashes when a look-up loads an NSS module.
        include:
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04, flags: "" }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm, flags: "" }
          - { target: x86_64-apple-darwin, runner: macos-15-intel, flags: "" }
          - { target: aarch64-apple-darwin, runner: macos-15, flags: "" }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      # The templates and the skill are compiled in, and must keep their line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - name: Install musl's C compiler, for ring
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq musl-tools
          echo TARGET_CC=musl-gcc >> "$GITHUB_ENV"
      - run: cargo build --profile dist --locked --target "$TARGET"
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$("target/$TARGET/dist/goalify" --version)" = "goalify ${GITHUB_REF_NAME#v}"
      - run: bash .github/package.sh "$TARGET" "target/$TARGET/dist" dist
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  draft:
    needs: build
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: |
          downloads=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME
          bash .github/installers.sh "${GITHUB_REF_NAME#v}" "$downloads" dist > notes.md
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file notes.md --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
