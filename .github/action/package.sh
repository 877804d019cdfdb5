#!/usr/bin/env bash
# usage: package.sh BINARY TARGET
# Writes logpleat-TARGET.tar.gz in the current folder, laid out as Cargo.toml tells cargo-binstall.
set -euo pipefail
checkout=$(dirname "$0")/../..
folder=logpleat-$2
mkdir -p "$folder"
cp "$1" "$checkout/README.md" "$checkout/LICENSE" "$folder"
tar czf "$folder.tar.gz" "$folder"
