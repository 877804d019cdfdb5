#!/usr/bin/env bash
# Checks that the command installs and runs outside the checkout: from a release archive, from the committed Git tree,
# and from packages. Run ./run build first.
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

"$checkout/.github/action/package.sh" "$checkout/target/release/logpleat" host
mkdir release
tar xzf logpleat-host.tar.gz -C release --strip-components 1
printf 'one line\n' >one.log
release/logpleat html one.log | grep -c page-wasm >/dev/null
mkfifo address
release/logpleat open --no-browser one.log >address &
server=$!
trap 'kill $server; rm -rf "$scratch"' EXIT
read -r address <address
curl --fail --silent --noproxy '*' "$address" | cmp - <(sed '0,/<html/s//<html data-served/' "$checkout/dist/index.html")
curl --fail --silent --noproxy '*' "${address}file/0" | cmp - one.log
echo "ok: a release binary serves the viewer and a log"

cargo install --quiet --debug --locked --root from-git --git "file://$checkout"
check from-git "from a Git URL"

for package in logpleat-model logpleat-engine logpleat; do
  mkdir "$package"
  tar xzmf "$(find "$CARGO_TARGET_DIR/package" -maxdepth 1 -name "$package-[0-9]*.crate" | sort -V | tail -n 1)" -C "$package" --strip-components 1
done
cargo install --quiet --debug --root from-packages --path logpleat \
  --config "patch.crates-io.logpleat-model.path='$scratch/logpleat-model'" \
  --config "patch.crates-io.logpleat-engine.path='$scratch/logpleat-engine'"
check from-packages "from its packages"
