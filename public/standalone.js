// Starts the one-file viewer from the gzipped files inside it.

/** @param {string} base64 */
function unpack(base64) {
  // The worker runs this too, and in WebKit it could not read a Blob.
  const packed = new Response(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
  return new Response(packed.body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** @param {string} role */
const packed = (role) => [...document.querySelectorAll(`[data-role=${role}]`)].map((file) => file.textContent ?? "");

/** @param {BlobPart[]} parts */
const script = (...parts) => URL.createObjectURL(new Blob(parts, { type: "text/javascript" }));

try {
  if (!CSS.supports("color", "light-dark(red, red)")) throw new Error("the browser is too old");
  const style = document.createElement("style");
  style.textContent = await new Blob(await Promise.all(packed("style").map(unpack))).text();
  document.head.append(style);

  const unpacking = (/** @type {string} */ role) => `${JSON.stringify(packed(role))}.map(${unpack})[0]`;
  const workerWasm = `globalThis.engineWasm = ${unpacking("worker-wasm")};\n`;
  document.documentElement.dataset.worker = script(workerWasm, ...(await Promise.all([...packed("detector"), ...packed("worker-script")].map(unpack))));

  const { default: start } = await import(script(await unpack(packed("page-script")[0])));
  await start({ module_or_path: await unpack(packed("page-wasm")[0]) });
} catch (error) {
  console.error(error);
  document
    .getElementById("loading")
    ?.replaceChildren("logpleat could not start. Download this file again, and open it from disk in Chrome or Edge 123, Firefox 128, Safari 17.5 or later.");
}

export {};
