// The service worker, which keeps a copy of the page for when its host is out of reach.
// run.sh puts two constants before this text: FILES, the files to copy at once, and VERSION, their checksum.

const PREFIX = `tabia ${registration.scope} `;
const CACHE = PREFIX + VERSION;

async function install() {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: "no-cache" })));
  await skipWaiting();
}

async function activate() {
  const outdated = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(outdated.map((name) => caches.delete(name)));
  await clients.claim();
}

// The network is large, so it is copied when first asked for, and never fetched again.
async function copyOrHost(request) {
  const cache = await caches.open(CACHE);
  const copy = await cache.match(request);
  if (copy) return copy;
  const response = await fetch(request, { cache: "no-cache" });
  // A full disk costs only the copy.
  if (response.ok) await cache.put(request, response.clone()).catch(() => {});
  return response;
}

// The host comes first for the rest, so that a visitor gets a new version at once.
async function hostOrCopy(request) {
  const response = await fetch(request, { cache: "no-cache" }).catch(Response.error);
  if (response.ok) return response;
  return (await caches.match(request, { cacheName: CACHE, ignoreSearch: true })) ?? response;
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  event.respondWith(request.url.endsWith("/network.bin") ? copyOrHost(request) : hostOrCopy(request));
});
