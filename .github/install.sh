#!/bin/sh
# Installs goalify and goal-hook in ~/.local/bin, or in GOALIFY_BIN_DIR. It changes nothing else.
set -eu

# The release workflow fills these in.
version='@VERSION@'
downloads='@DOWNLOADS@'

fail() {
  printf 'goalify: %s\n' "$1" >&2
  exit 1
}

download() {
  if command -v curl >/dev/null; then
    curl -fsSL -o "$stage/$1" "$downloads/$1"
  else
    wget -q -O "$stage/$1" "$downloads/$1"
  fi || fail "cannot download $downloads/$1; check the connection, and that curl or wget is installed"
}

checksum() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

# All the work is in a function, so that a script that arrives cut short does none of it.
main() {
  case $downloads in @*) fail "this is the installer's template; use the install.sh of a release" ;; esac
  case $(uname -sm) in
    'Linux x86_64') target=x86_64-unknown-linux-musl ;;
    'Linux aarch64' | 'Linux arm64') target=aarch64-unknown-linux-musl ;;
    'Darwin x86_64') target=x86_64-apple-darwin ;;
    'Darwin arm64') target=aarch64-apple-darwin ;;
    MINGW* | MSYS* | CYGWIN*) fail 'on Windows, run install.ps1 in PowerShell' ;;
    *) fail "there is no build for $(uname -sm); build it with cargo install" ;;
  esac
  name=goalify-$version-$target
  folder=${GOALIFY_BIN_DIR:-$HOME/.local/bin}

  # Beside the programs' place, so that each is replaced by a rename and no hook sees half of one.
  { mkdir -p "$folder" && stage=$(mktemp -d "$folder/.goalify.XXXXXX"); } ||
    fail "cannot write to $folder; set GOALIFY_BIN_DIR to another folder"
  trap 'rm -rf "$stage"' EXIT
  trap 'exit 130' HUP INT TERM
  download SHA256SUMS
  download "$name.tar.gz"
  grep -Fqx "$(checksum <"$stage/$name.tar.gz")  $name.tar.gz" "$stage/SHA256SUMS" ||
    fail "$name.tar.gz does not match its checksum, so nothing was installed; try again"
  tar -xzof "$stage/$name.tar.gz" -C "$stage"
  mv -f "$stage/$name/goalify" "$stage/$name/goal-hook" "$folder"

  printf 'Installed goalify %s in %s.\n' "$version" "$folder"
  case :$PATH: in
    *":$folder:"*) ;;
    *) echo "Add that folder to PATH in your shell's profile." ;;
  esac
  echo 'Next, run: goalify install'
}

main
