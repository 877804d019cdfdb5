// Keeps a copy of the site for use offline. It never stores a log.
//
// The page itself comes from the network when there is one. Every script and style that it names has its build in
// its name, so old and new files cannot mix, whichever of them come from the copy.

const BUILD = "{{build}}";
const FILES = "{{files}}".split(" ");
const NETWORK_TIMEOUT_MILLIS = 3000;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const PREFIX = `logpleat ${scope} `;

async function install() {
  const requests = FILES.map((file) => new Request(file, { cache: "no-cache" }));
  const cache = await caches.open(PREFIX + BUILD);
  await cache.addAll(requests);
  const page = await (await cache.match("index.html"))?.text();
  // The host is between two versions. The next visit tries again.
  if (!page?.includes(BUILD)) throw new Error("index.html is from another build");
  await worker.skipWaiting();
}

/** Deletes old caches. The previous build's cache stays, for tabs that still run it. */
async function activate() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + BUILD);
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {string} file */
async function fromCache(file) {
  return (await caches.match(file, { cacheName: PREFIX + BUILD })) ?? caches.match(file);
}

/** @param {Request} request */
async function fetchPage(request) {
  const fresh = fetch(request);
  const timeout = new Promise((resolve) => setTimeout(resolve, NETWORK_TIMEOUT_MILLIS));
  const response = await Promise.race([fresh.catch(() => {}), timeout]);
  if (response && response.status < 500) return response;
  const copy = await fromCache("index.html");
  // Hosts redirect index.html to its folder, and a page may not be answered with a redirected response.
  return copy ? new Response(copy.body, copy) : fresh;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const file = request.url.slice(scope.length).split(/[?#]/)[0];
  if (file === "" || file === "index.html") {
    event.respondWith(fetchPage(request));
  } else if (FILES.includes(file) || /^(worker|detector)-\d+\.(js|wasm)$/.test(file)) {
    event.respondWith(fromCache(file).then((copy) => copy ?? fetch(request)));
  }
});
