#!/usr/bin/env bash
# `find` gives a cache key unless goalify is on PATH. `build` builds it from this action's own source.
set -euo pipefail
cd "$(dirname "$0")/../.."

if [ "$1" = build ]; then
  toolchain=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  if ! cargo --version 2>/dev/null | grep -qF "cargo $toolchain."; then
    rustup toolchain install "$toolchain" --profile minimal --no-self-update
    export RUSTUP_TOOLCHAIN=$toolchain
  fi
  cargo install --locked --path . --bin goalify --root "$RUNNER_TEMP/goalify" --target-dir "$RUNNER_TEMP/goalify-build"
elif ! command -v goalify >/dev/null; then
  source=$(find Cargo.toml Cargo.lock src templates evals -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
  echo "key=goalify-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$source" >>"$GITHUB_OUTPUT"
  echo "$RUNNER_TEMP/goalify/bin" >>"$GITHUB_PATH"
fi
