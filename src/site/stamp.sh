#!/bin/sh
# Trunk runs this on the finished site. It adds a build id to the names of the files that Trunk does not hash, so
# that no cache can mix two builds. It also lists the files for the service worker and for the one-file viewer.
set -eu
cd "$TRUNK_STAGING_DIR"

build=$(find . -type f | LC_ALL=C sort | xargs cat | cksum | cut -d' ' -f1)

rewrite() {
  sed "$2" "$1" >rewritten && mv rewritten "$1"
}

cat logpleat-worker.js worker.js >"worker-$build.js"
rm logpleat-worker.js worker.js
mv logpleat-worker_bg.wasm "worker-$build.wasm"
# The worker loads the detector in the middle of a call, which only a script allows. So the wasm goes inside one.
{
  echo 'globalThis.loadDetector = () => {'
  cat logpleat-detector.js
  echo "const base64 = '$(base64 <logpleat-detector_bg.wasm | tr -d '\n')';"
  echo 'wasm_bindgen.initSync({ module: Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)) });'
  echo 'return wasm_bindgen; };'
} >"detector-$build.js"
rm logpleat-detector.js logpleat-detector_bg.wasm
mv boot.js "boot-$build.js"
mv standalone.js "standalone-$build.js"
rewrite index.html "s/\"boot\.js\"/\"boot-$build.js\"/; s/\"worker\.js\"/\"worker-$build.js\"/"

{
  sed -n 's|.*rel="stylesheet" href="\./\([^"]*\)".*|style \1|p' index.html
  echo page-script logpleat-ui*.js
  echo page-wasm logpleat-ui*.wasm
  echo "worker-script worker-$build.js"
  echo "worker-wasm worker-$build.wasm"
  echo "detector detector-$build.js"
  echo "loader standalone-$build.js"
} >site.txt

files=$(find . -type f ! -name service-worker.js | LC_ALL=C sort | cut -c3- | xargs)
rewrite service-worker.js "s|{{build}}|$build|; s|{{files}}|$files|"
