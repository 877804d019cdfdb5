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

/** @type {MessagePort | undefined} A helper's line to the worker that it helps. */
let port;

onmessage = ({ data }) => {
  if (data.port instanceof MessagePort) {
    port = data.port;
    data.port.onmessage = (/** @type {MessageEvent} */ event) => dispatchEvent(new MessageEvent("message", { data: event.data }));
  }
  (ready ??= start(data.module)).then(() => wasm_bindgen.receive(data)).catch(reportError);
};

// A helper that fails gives up, and the log is read without it.
addEventListener("error", (event) => {
  if (self.name !== "helper") return;
  event.preventDefault();
  port?.postMessage(false);
  close();
});

// The pause lets a link's log come first.
setTimeout(() => ready?.then(() => wasm_bindgen.rehearse(), () => {}), 200);
