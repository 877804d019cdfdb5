#!/usr/bin/env bash
# Puts a release binary on the job's PATH, unless one is there.
set -euo pipefail
command -v logpleat >/dev/null && exit

case $RUNNER_OS-$RUNNER_ARCH in
  Linux-X64) target=x86_64-unknown-linux-musl ;;
  Linux-ARM64) target=aarch64-unknown-linux-musl ;;
  macOS-X64) target=x86_64-apple-darwin ;;
  macOS-ARM64) target=aarch64-apple-darwin ;;
  Windows-X64 | Windows-ARM64) target=x86_64-pc-windows-msvc ;;
  *) echo "::error::logpleat has no binary for this runner. Install it with cargo in an earlier step." && exit 1 ;;
esac
case $LOGPLEAT_VERSION in
  v[0-9]*.*.*) release=download/$LOGPLEAT_VERSION ;;
  *) release=latest/download ;;
esac

cd "$RUNNER_TEMP"
address=$GITHUB_SERVER_URL/$LOGPLEAT_REPOSITORY/releases/$release/logpleat-$target.tar.gz
if ! curl --fail --silent --show-error --location --retry 3 --output logpleat.tar.gz "$address"; then
  echo "::error::The logpleat release could not be downloaded. Check the action's version input."
  exit 1
fi
tar xzf logpleat.tar.gz
echo "$RUNNER_TEMP/logpleat-$target" >>"$GITHUB_PATH"
