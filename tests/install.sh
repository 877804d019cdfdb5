#!/usr/bin/env bash
# Checks that the command in a release archive has the viewer inside. Run ./run build first.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$checkout/.github/action/package.sh" "$checkout/target/release/logpleat" host
mkdir release
tar xzf logpleat-host.tar.gz -C release --strip-components 1
printf 'one line\n' >one.log
release/logpleat html one.log | grep -c page-wasm >/dev/null
mkfifo output
LOGPLEAT_DATA=$scratch/data release/logpleat open --no-browser one.log >output &
server=$!
trap 'kill $server; rm -rf "$scratch"' EXIT
read -r address <output
curl --fail --silent --noproxy '*' "$address" | sed 's/<html data-served [a-z-]*="[^"]*"/<html/' |
  cmp - "$checkout/dist/index.html"
curl --fail --silent --noproxy '*' "${address}file/0" | cmp - one.log
echo "ok: a release binary serves the viewer and a log"
