#!/bin/sh
# Trunk runs this on the built site. It optimises a release's wasm for size.
set -eu
cd "$TRUNK_STAGING_DIR"

[ "$TRUNK_PROFILE" = release ] || exit 0
if ! command -v wasm-opt >/dev/null; then
  echo "The site will be larger than it need be, because Binaryen's wasm-opt is not installed." >&2
  exit 0
fi

# Functions with similar names have similar code, so this order compresses better. A browser compiles a whole function
# on its first call, so code that may never run is not inlined into its only caller. The second pass finds more to drop.
for module in *.wasm; do
  wasm-opt "$module" -Oz -Oz --one-caller-inline-max-function-size 8 --reorder-functions-by-name --strip-debug -o "$module"
done
