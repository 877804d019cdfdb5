#!/usr/bin/env bash
# Checks that the command installs from the committed Git tree and from packages, and opens a log in the viewer.
# Run ./run build first.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# The installs share their dependencies' builds. Nothing is optimised, which would take three times as long.
export CARGO_TARGET_DIR=$checkout/target/install
export CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16

opens_viewer() {
  LOGPLEAT_INSTALLED=$scratch/$1/bin/logpleat "$checkout/run" test-browser installed.spec.ts
}

cargo package --quiet --no-verify --allow-dirty -p logpleat-model -p logpleat-engine -p logpleat
cd "$scratch"

for package in logpleat-model logpleat-engine logpleat; do
  mkdir "$package"
  tar xzmf "$(find "$CARGO_TARGET_DIR/package" -maxdepth 1 -name "$package-[0-9]*.crate" | sort -V | tail -n 1)" -C "$package" --strip-components 1
done
cargo install --quiet --root from-packages --path logpleat \
  --config "patch.crates-io.logpleat-model.path='$scratch/logpleat-model'" \
  --config "patch.crates-io.logpleat-engine.path='$scratch/logpleat-engine'"
opens_viewer from-packages

from_git=(cargo install --quiet --locked --git "file://$checkout" --root)
without_trunk=$(tr : '\n' <<<"$PATH" | while read -r folder; do [ -x "$folder/trunk" ] || printf '%s:' "$folder"; done)
PATH=${without_trunk%:} "${from_git[@]}" without-trunk
printf 'one line\n' | without-trunk/bin/logpleat summary --json - | grep -q '"lines":1,'
if without-trunk/bin/logpleat html - </dev/null 2>message; then exit 1; fi
[ "$(wc -l <message)" = 1 ]
grep -q 'no site inside.*cargo install trunk' message

"$checkout/run" with-trunk "${from_git[@]}" "$scratch/with-trunk"
opens_viewer with-trunk
