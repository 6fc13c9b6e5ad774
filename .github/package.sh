#!/usr/bin/env bash
# Archives both binaries with their completions and manual pages. Run it from the top folder.
set -euo pipefail
usage='usage: package.sh TARGET BINARIES_FOLDER OUT_FOLDER'
target=${1:?$usage} binaries=${2:?$usage} out=${3:?$usage}

exe=
[[ $target == *windows* ]] && exe=.exe
version=$("$binaries/goalify$exe" --version)
name=goalify-${version#goalify }-$target
mkdir -p "$out"
out=$(cd "$out" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

mkdir -p "$stage/$name/completions"
cp -R "$binaries/goalify$exe" "$binaries/goal-hook$exe" README.md LICENSE docs "$stage/$name"
cd "$stage/$name"
./goal-hook --version
./goalify man --out man > /dev/null
for pair in bash:NAME.bash zsh:_NAME fish:NAME.fish powershell:_NAME.ps1 elvish:NAME.elv; do
  shell=${pair%:*} file=completions/${pair#*:}
  ./goalify completions "$shell" > "${file/NAME/goalify}"
  ./goalify completions "$shell" --hook > "${file/NAME/goal-hook}"
done

cd "$stage"
if [[ -n $exe ]]; then
  7z a -tzip "$out/$name.zip" "$name" > /dev/null
else
  COPYFILE_DISABLE=1 tar -czf "$out/$name.tar.gz" "$name"
fi
