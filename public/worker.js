// Starts the engine and passes it each message. The build puts wasm-bindgen's script for the worker above this one.
// The message types are defined in src/wire/lib.rs.

/** The extras are fetched after this long, so that they neither delay the first log nor need the host much later. */
const EXTRAS_DELAY_MILLIS = 3000;
const extrasAddress = location.href.replace(/worker(-\d+)\.js$/, "extras$1.wasm");

/** @type {WebAssembly.Exports} */
let engine;
/** @type {ArrayBuffer | undefined} The code that src/site/shrink.sh has moved out of the engine's module. */
let extras;
let hasExtras = false;

/** @param {WebAssembly.Module} [compiled] A scan worker gets this from the main worker. */
function start(compiled) {
  const source = compiled ?? globalThis.engineWasm ?? location.href.replace(/js$/, "wasm");
  const started = Promise.all([wasm_bindgen({ module_or_path: source }), globalThis.extrasWasm]).then((parts) => ([engine, extras] = parts));
  // A failure must become an error event, which is how the page learns of it.
  started.catch(reportError);
  return started;
}

/** The engine is in the middle of a call, so this must block. */
function fetchExtrasNow() {
  const request = new XMLHttpRequest();
  request.open("GET", extrasAddress, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    // The status stays 0.
  }
  // src/ui/worker_handle.rs looks for these words.
  if (request.status !== 200) throw new Error("the extras could not be fetched");
  return request.response;
}

async function fetchExtrasEarly() {
  const response = hasExtras && !extras ? await fetch(extrasAddress) : undefined;
  if (response?.ok) extras = await response.arrayBuffer();
}

/** Loading the extras puts their functions in the engine's last table, in place of the placeholders. */
function loadExtras() {
  new WebAssembly.Instance(new WebAssembly.Module((extras ??= fetchExtrasNow())), { primary: engine });
  return Object.values(engine).findLast((value) => value instanceof WebAssembly.Table);
}

/** @param {object} _ @param {string} slot The placeholder's name, which is its position in the table. */
function placeholder(_, slot) {
  hasExtras = true;
  return (/** @type {unknown[]} */ ...values) => loadExtras()?.get(Number(slot))(...values);
}

globalThis.placeholders = new Proxy({}, { get: placeholder });

/** @type {Detector | undefined} */
let detector;

// Few logs need the encoding detector, so it is fetched when one does. The one-file viewer has it already.
globalThis.guessEncoding = (/** @type {Uint8Array} */ text) => {
  if (!("loadDetector" in globalThis)) importScripts(location.href.replace(/worker(-\d+\.js)$/, "detector$1"));
  return (detector ??= globalThis.loadDetector()).guess(text);
};

const isScanWorker = self.name === "scan";
let ready = isScanWorker ? undefined : start();

/** @type {MessagePort | undefined} A scan worker's connection to the main worker. */
let port;

onmessage = ({ data }) => {
  const setup = data.StartScan;
  if (setup) {
    port = setup.port;
    setup.port.onmessage = (/** @type {MessageEvent} */ event) => dispatchEvent(new MessageEvent("message", { data: event.data }));
  }
  (ready ??= start(setup?.module)).then(() => wasm_bindgen.receive(data)).catch(reportError);
};

// A scan worker that fails gives up, and the log is read without it.
addEventListener("error", (event) => {
  if (!isScanWorker) return;
  event.preventDefault();
  port?.postMessage("Failed");
  close();
});

if (!isScanWorker) setTimeout(() => ready?.then(fetchExtrasEarly).catch(() => {}), EXTRAS_DELAY_MILLIS);

// The delay lets the log of a link arrive first, which makes the warm-up unnecessary.
setTimeout(() => ready?.then(() => wasm_bindgen.warmUp(), () => {}), 200);
