// When the network fails, answer from what an open card has put aside (static/js/offline.js). It stores nothing itself.

const PATIENCE_MS = 4000;
const LOOSELY = { ignoreSearch: true, ignoreVary: true };

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("fetch", (event) => {
  const { method, mode, destination } = event.request;
  // A script's own requests must fail when there is no signal: that is how the page knows.
  if (method === "GET" && (mode === "navigate" || destination)) event.respondWith(answer(event.request));
});

async function answer(request) {
  const kept = await caches.match(request, LOOSELY);
  const fresh = fetch(request);
  if (!kept) return request.mode === "navigate" ? fresh.catch(() => noSignal(request)) : fresh;
  // One bar of signal neither fails nor answers.
  const slow = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, kept));
  return Promise.race([fresh.then((response) => (response.status >= 500 ? kept : response), () => kept), slow]);
}

async function noSignal(request) {
  const card = (await caches.keys()).at(-1)?.split(" ")[1];
  const hasCard = card && (await caches.match(card, LOOSELY));
  // The home screen's icon opens the home page.
  if (hasCard && new URL(request.url).pathname === "/") return Response.redirect(card);
  const back = hasCard ? `<p><a href="${card}">Go back to the card</a>, where you can go on scoring.</p>` : "";
  const page = `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>No signal</title><h1>No signal</h1><p>This page needs a connection.</p>${back}`;
  return new Response(page, { status: 503, headers: { "Content-Type": "text/html; charset=utf-8" } });
}
