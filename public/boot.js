// Loads the page's wasm, from the addresses that Trunk wrote on this script's tag.
const tag = document.querySelector("script[data-wasm]");

try {
  const { default: start } = await import(new URL(tag?.getAttribute("data-js") ?? "", location.href).href);
  await start({ module_or_path: tag?.getAttribute("data-wasm") });
} catch (error) {
  console.error(error);
  document
    .getElementById("loading")
    ?.replaceChildren("logpleat could not start. Reload the page, or try a current browser with WebAssembly on.");
}

// Without one, as in a private window, the page only loses its offline copy.
navigator.serviceWorker?.register("service-worker.js").catch(() => {});

export {};
