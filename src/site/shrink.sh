#!/bin/sh
# Trunk runs this on a release build. It moves the code that few visits need from the worker's module to a second one,
# which public/worker.js loads on demand. Without Binaryen the site works alike, but is larger.
set -eu
site=$(cd "$(dirname "$0")" && pwd)
cd "$TRUNK_STAGING_DIR"

[ "$TRUNK_PROFILE" = release ] || exit 0
# public/worker.js relies on how this version names the placeholders.
if ! wasm-split --version 2>/dev/null | grep -q 'version 121'; then
  echo "Binaryen 121 is not installed, so the site's wasm is left at its full size." >&2
  exit 0
fi

# These patterns match the names of functions. A wrong match costs a fetch, and never a wrong result.
sharing='engine::share::(job|secret|writer|summary|mask|comment|fitter|cache|markdown|spell|line_filter|queries|edited|digest)'
tools='engine::(bundle|compare|stats::(StatsJob|Totals|keys|locator|accumulator)|log::baseline|view::picked)|worker::bundle_role|sketches'
following='engine::(log::growth|service::live|source::growing)'
codecs='lzma_rust2::(enc|lz::(bt4|hc4|hash|lz_enc)|filter)|Zstd|ruzstd|bzip2|libbz2|rawzip|(^|<)tar::|oem_cp'

wasm-opt --quiet --print-call-graph logpleat-worker_bg.wasm |
  awk -v pattern="$sharing|$tools|$following|$codecs" -f "$site/on-demand.awk" >functions
wasm-split logpleat-worker_bg.wasm --debuginfo --split-funcs=@functions -o1 first.wasm -o2 logpleat-extras.wasm
mv first.wasm logpleat-worker_bg.wasm
rm functions

# Functions with similar names have similar code, so this order compresses better.
for module in *.wasm; do
  wasm-opt "$module" -Oz --reorder-functions-by-name --strip-debug -o "$module"
done
