// Keep #live up to date in place, with no jump in scroll or focus, and mark the viewer's own row.

import { drawStatus, Follower, keepingFocus } from "./live.js";

const region = document.getElementById("live");
const { url, version, mine } = region.dataset;
let waiting = null;
let pressed = false;

function markMine(root) {
  const row = mine && root.querySelector(`#r${mine}, [data-row~="${mine}"]`);
  if (!row) return;
  row.classList.add("mine");
  row.querySelector("a").after(" ", Object.assign(document.createElement("span"), { className: "tag", textContent: "You" }));
}

function draw() {
  // A row must not move from under a finger.
  if (pressed || waiting === null) return;
  const fresh = Object.assign(document.createElement("div"), { innerHTML: waiting });
  waiting = null;
  markMine(fresh);
  keepingFocus(() => Idiomorph.morph(region, [...fresh.childNodes], { morphStyle: "innerHTML" }));
  region.dispatchEvent(new Event("live:drawn"));
}

region.addEventListener("pointerdown", () => (pressed = true));
for (const name of ["pointerup", "pointercancel", "contextmenu", "blur"]) {
  addEventListener(name, () => {
    pressed = false;
    // After the click that follows.
    setTimeout(draw, 50);
  });
}

markMine(region);
const follower = new Follower(url, Number(version), {
  show(html) {
    waiting = html;
    draw();
  },
  report: () => drawStatus(document.getElementById("sync"), follower.status),
});
