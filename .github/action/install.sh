#!/usr/bin/env bash
# Puts a release binary on the job's PATH, unless one that will do is there.
set -euo pipefail
fail() { echo "::error::$1" && exit 1; }

version=${LOGPLEAT_VERSION#v}
if installed=$(logpleat --version 2>/dev/null) && [[ -z $version || $installed = "logpleat $version" ]]; then
  exit
fi
# The action may be named by a commit or a moving tag, so its version is read from its own files.
version=${version:-$(sed -n 's/^version = "\(.*\)".*/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")}
if [ "$version" = latest ]; then
  release=latest/download
elif [[ $version =~ ^[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.]+)?$ ]]; then
  release=download/v$version
else
  fail "The action's version input names no release. Give a whole version, such as v0.2.0, or latest."
fi

case $RUNNER_OS-$RUNNER_ARCH in
  Linux-X64) target=x86_64-unknown-linux-musl ;;
  Linux-ARM64) target=aarch64-unknown-linux-musl ;;
  macOS-X64) target=x86_64-apple-darwin ;;
  macOS-ARM64) target=aarch64-apple-darwin ;;
  Windows-X64 | Windows-ARM64) target=x86_64-pc-windows-msvc ;;
  *) fail "logpleat has no binary for this runner. Install it with cargo in an earlier step." ;;
esac

folder=$(mktemp -d "$RUNNER_TEMP/logpleat.XXXXXX")
cd "$folder"
archive=logpleat-$target.tar.gz
for file in "$archive" SHA256SUMS; do
  curl --fail --silent --show-error --location --retry 3 --output "$file" \
    "$GITHUB_SERVER_URL/$LOGPLEAT_REPOSITORY/releases/$release/$file" ||
    fail "$file of logpleat $version could not be downloaded. Check the action's version input."
done
# macOS has no sha256sum.
read -r sum _ < <(sha256sum "$archive" 2>/dev/null || shasum -a 256 "$archive")
grep -qxF "$sum  $archive" SHA256SUMS || fail "The download of logpleat $version does not match its checksum. Run the job again."
tar xzf "$archive"
echo "$folder/logpleat-$target" >>"$GITHUB_PATH"
