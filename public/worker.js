// Starts the engine and passes it each message. The build puts wasm-bindgen's script for the worker above this one.
// The message types are defined in src/wire/lib.rs.

/** @param {WebAssembly.Module} [compiled] A scan worker gets this from the main worker. */
function start(compiled) {
  const source = compiled ?? globalThis.engineWasm ?? location.href.replace(/js$/, "wasm");
  const started = wasm_bindgen({ module_or_path: source });
  // A failure must become an error event, which is how the page learns of it.
  started.catch(reportError);
  return started;
}

/** @type {Detector | undefined} */
let detector;

// Few logs need the encoding detector, so it is fetched when one does. The one-file viewer has it already.
globalThis.guessEncoding = (/** @type {Uint8Array} */ text) => {
  if (!("loadDetector" in globalThis)) importScripts(location.href.replace(/worker(-\d+\.js)$/, "detector$1"));
  return (detector ??= globalThis.loadDetector()).guess(text);
};

/** @type {Record<string, Intl.DateTimeFormat | undefined>} */
const zones = Object.create(null);

// The browser has the table of time zones, so the engine is built without one.
globalThis.zoneOffset = (/** @type {string} */ timeZone, /** @type {number} */ time) => {
  const written = (zones[timeZone] ??= new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" })).format(time);
  const [, sign, hours = 0, minutes = 0] = /GMT(\D)(\d+):(\d+)/.exec(written) ?? [];
  return (sign === "+" ? 1 : -1) * (Number(hours) * 60 + Number(minutes));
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

// The delay lets the log of a link arrive first, which makes the warm-up unnecessary.
setTimeout(() => ready?.then(() => wasm_bindgen.warmUp(), () => {}), 200);
