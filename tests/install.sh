#!/usr/bin/env bash
# Checks that the command in a release archive opens a log in the viewer. Run ./run build first.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$checkout/.github/action/package.sh" "$checkout/target/release/logpleat" host
tar xzf logpleat-host.tar.gz
LOGPLEAT_INSTALLED=$scratch/logpleat-host/logpleat "$checkout/run" test-browser installed.spec.ts
