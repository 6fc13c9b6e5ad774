#!/usr/bin/env bash
# Adds the checksums and the installers to a folder of archives, and prints the release's notes.
set -euo pipefail
usage='usage: installers.sh VERSION DOWNLOAD_ADDRESS FOLDER'
version=${1:?$usage} downloads=${2:?$usage} folder=${3:?$usage}

# Both go into quoted strings of the installers, through sed.
if [[ $version$downloads == *[^A-Za-z0-9._+:/-]* ]]; then
  echo 'the version and the address may hold only letters, digits and ._+:/-' >&2
  exit 2
fi
for installer in install.sh install.ps1; do
  sed "s|@VERSION@|$version|; s|@DOWNLOADS@|$downloads|" "$(dirname "$0")/$installer" > "$folder/$installer"
done
(cd "$folder" && sha256sum goalify-* > SHA256SUMS)

cat <<NOTES
Install on macOS or Linux:

    curl -fsSL $downloads/install.sh | sh

On Windows, in PowerShell:

    irm $downloads/install.ps1 | iex
NOTES
