// Starts the engine and hands it each message. The build puts wasm-bindgen's script for the worker above this one.
const ready = wasm_bindgen({ module_or_path: globalThis.engineWasm ?? location.href.replace(/js$/, "wasm") });

// A failure must become an error event, which is how the page learns of it.
ready.catch(reportError);
onmessage = (event) => ready.then(() => wasm_bindgen.receive(event.data)).catch(reportError);
