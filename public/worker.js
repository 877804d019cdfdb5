// Starts the engine and hands it each message. The build puts wasm-bindgen's script for the worker above this one.

/** @param {WebAssembly.Module} [compiled] What a helper gets from the worker that it helps. */
function start(compiled) {
  const source = compiled ?? globalThis.engineWasm ?? location.href.replace(/js$/, "wasm");
  const started = wasm_bindgen({ module_or_path: source });
  // A failure must become an error event, which is how the page learns of it.
  started.catch(reportError);
  return started;
}

let ready = self.name === "helper" ? undefined : start();

/** @param {MessageEvent} event */
function takeMessage({ data }) {
  // A helper's errands come through a port of its own.
  if (data.port) data.port.onmessage = onmessage;
  (ready ??= start(data.module)).then(() => wasm_bindgen.receive(data)).catch(reportError);
}
onmessage = takeMessage;
// The pause lets a link's log come first.
setTimeout(() => ready?.then(() => wasm_bindgen.rehearse(), () => {}), 200);

