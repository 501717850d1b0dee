// Put an open card aside, so that the service worker can reload it with no signal. Browsers allow this only over HTTPS.

const CARDS_KEPT = 3;
const { scorer, serviceWorker } = document.body.dataset;
const possible = "serviceWorker" in navigator && "caches" in window;
const name = `${scorer} ${location.pathname}`;

// None of this is needed for scoring, so a browser that refuses is left to it.
const quietly = (work) => (...args) => (possible ? work(...args).catch(() => null) : Promise.resolve(null));

export const forgetOtherPeoplesCards = quietly(async () => {
  for (const key of await caches.keys()) if (!key.startsWith(`${scorer} `)) await caches.delete(key);
});

export const keepCard = quietly(async () => {
  await navigator.serviceWorker.register(serviceWorker);
  const loaded = performance.getEntriesByType("resource").map((entry) => new URL(entry.name).pathname);
  const page = await fetch(location.pathname);
  if (!page.ok || page.redirected) return;
  const cache = await caches.open(name);
  await cache.addAll([...new Set(loaded.filter((path) => path.startsWith("/static/")))]);
  await cache.put(location.pathname, page);
  for (const key of (await caches.keys()).slice(0, -CARDS_KEPT)) if (key !== name) await caches.delete(key);
});

export const keepPage = quietly(async (page) => page.redirected || (await caches.open(name)).put(location.pathname, page));
export const keepFragment = quietly(async (url, html) => (await caches.open(name)).put(url, new Response(html)));
export const keptFragment = quietly(async (url) => (await (await caches.open(name)).match(url))?.text());
