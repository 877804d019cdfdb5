// Loads the page's wasm, from the addresses that Trunk wrote on this script's tag.
const tag = document.querySelector("script[data-wasm]");

/** The offline copy holds files that the first log seldom needs, so fetching them is put off. */
const OFFLINE_COPY_DELAY_MILLIS = 3000;

const loading = document.getElementById("loading");
const chooseButton = Object.assign(document.createElement("button"), { textContent: "Choose a file" });
loading?.replaceChildren("logpleat is starting. You can drop or paste a log already. ", chooseButton);

// On a slow connection the user may give a log before the wasm has loaded.
const earlyFiles = new DataTransfer();
const started = new AbortController();

/** @param {Event} event @param {DataTransfer | null} data */
function onDropOrPaste(event, data) {
  event.preventDefault();
  const text = data?.getData("text/plain");
  const files = data?.files.length || !text ? [...(data?.files ?? [])] : [new File([text], "Pasted text")];
  queueFiles(files);
}

/** @param {File[]} files */
function queueFiles(files) {
  earlyFiles.items.clear();
  files.forEach((file) => earlyFiles.items.add(file));
  if (files.length > 0) loading?.replaceChildren(`“${files[0].name}” opens as soon as logpleat has started.`);
  passFilesToPage();
}

function passFilesToPage() {
  const picker = document.querySelector("input[type=file]");
  if (picker instanceof HTMLInputElement && earlyFiles.files.length > 0) {
    picker.files = earlyFiles.files;
    picker.dispatchEvent(new Event("change", { bubbles: true }));
  }
}

/** A link's log needs the worker at once, so it loads beside the page. src/ui/worker_handle.rs takes it over. */
function startWorkerEarly() {
  const earlyWorker = new Worker(document.documentElement.dataset.worker ?? "");
  // The page then starts another, and reports the failure of that one.
  earlyWorker.onerror = () => Reflect.deleteProperty(globalThis, "earlyWorker");
  Object.assign(globalThis, { earlyWorker });
}

const chooser = Object.assign(document.createElement("input"), { type: "file", multiple: true });
chooser.addEventListener("change", () => queueFiles([...(chooser.files ?? [])]));
chooseButton.addEventListener("click", () => chooser.click());
addEventListener("dragover", (event) => event.preventDefault(), { signal: started.signal });
addEventListener("drop", (event) => onDropOrPaste(event, event.dataTransfer), { signal: started.signal });
addEventListener("paste", (event) => onDropOrPaste(event, event.clipboardData), { signal: started.signal });

try {
  // The styles need this, and every browser that has it has all else that the page uses.
  if (!CSS.supports("color", "light-dark(red, red)")) throw new Error("the browser is too old");
  if (location.hash.length > 1) startWorkerEarly();
  const { default: start } = await import(new URL(tag?.getAttribute("data-js") ?? "", location.href).href);
  await start({ module_or_path: tag?.getAttribute("data-wasm") });
  started.abort();
  passFilesToPage();
} catch (error) {
  console.error(error);
  loading?.replaceChildren(
    "logpleat could not start. It needs Chrome or Edge 123, Firefox 128, Safari 17.5 or later, with WebAssembly on. If you have that, reload the page.",
  );
}

// Without a service worker, as in a private window, the page only loses its offline copy.
// The address that the command serves is never used again, so it needs none.
if (!("served" in document.documentElement.dataset)) {
  setTimeout(() => navigator.serviceWorker?.register("service-worker.js").catch(() => {}), OFFLINE_COPY_DELAY_MILLIS);
}

export {};
