// Loads the engine and hands it each message. The query names the build, and keeps older files in the cache away.
importScripts(`logpleat-worker.js${location.search}`);

const ready = wasm_bindgen({ module_or_path: `logpleat-worker_bg.wasm${location.search}` });

// A failure must become an error event, which is how the page learns of it.
ready.catch(reportError);
onmessage = (event) => ready.then(() => wasm_bindgen.receive(event.data)).catch(reportError);
