#!/usr/bin/env bash
# Checks that the command installs and runs outside the checkout: from the committed Git tree, and from packages.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Both installs share their dependencies' builds.
export CARGO_TARGET_DIR=$checkout/target/install

check() {
  printf 'one line\n' | "$1/bin/logpleat" summary --json - | grep -q '"lines":1,'
  if "$1/bin/logpleat" html - </dev/null 2>message; then exit 1; fi
  [ "$(wc -l <message)" = 1 ]
  grep -q 'no site inside.*binstall' message
  echo "ok: installs $2"
}

cargo package --quiet --no-verify --allow-dirty -p logpleat-model -p logpleat-engine -p logpleat
cd "$scratch"

cargo install --quiet --debug --locked --root from-git --git "file://$checkout" \
  --config profile.dev.package.logpleat-engine.opt-level=0
check from-git "from a Git URL"

for package in logpleat-model logpleat-engine logpleat; do
  mkdir "$package"
  tar xzmf "$(find "$CARGO_TARGET_DIR/package" -maxdepth 1 -name "$package-[0-9]*.crate" | sort -V | tail -n 1)" -C "$package" --strip-components 1
done
cargo install --quiet --debug --root from-packages --path logpleat \
  --config "patch.crates-io.logpleat-model.path='$scratch/logpleat-model'" \
  --config "patch.crates-io.logpleat-engine.path='$scratch/logpleat-engine'"
check from-packages "from its packages"
