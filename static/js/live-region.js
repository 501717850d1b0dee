// Keep #live up to date in place, with no jump in scroll or focus, and mark the viewer's own row.
// Another script can add to what is drawn. "live:arrived" gives it each new fragment, and "live:drawing" a copy of the
// latest one to change.

import { drawStatus, Follower, keepingFocus, onceFinished } from "./live.js";
import { pgettext } from "./words.js";

export const region = document.getElementById("live");
const { mine } = region.dataset;
let latest = region.cloneNode(true);
let follower = null;
let needsDrawing = false;
let isPressed = false;

function markOwnRow(root) {
  if (!mine) return;
  for (const row of root.querySelectorAll(`#r${mine}, [data-row~="${mine}"]`)) {
    row.classList.add("mine");
    const tag = document.createElement("span");
    tag.className = "tag";
    tag.textContent = pgettext("beside the viewer's own name", "You");
    row.querySelector("a").after(" ", tag);
  }
}

function drawIfNeeded() {
  // A row must not move from under a finger.
  if (isPressed || !needsDrawing) return;
  needsDrawing = false;
  const fresh = latest.cloneNode(true);
  markOwnRow(fresh);
  region.dispatchEvent(new CustomEvent("live:drawing", { detail: fresh }));
  // Most rows are as they were, and a wide board has thousands of cells.
  const callbacks = { beforeNodeMorphed: (shown, next) => !shown.isEqualNode(next) };
  keepingFocus(() => Idiomorph.morph(region, [...fresh.childNodes], { morphStyle: "innerHTML", callbacks }));
  region.dispatchEvent(new Event("live:drawn"));
}

export function redraw() {
  needsDrawing = true;
  drawIfNeeded();
}

export const latestFragment = () => latest;

function show(html) {
  latest = Object.assign(document.createElement("div"), { innerHTML: html });
  region.dispatchEvent(new CustomEvent("live:arrived", { detail: latest }));
  redraw();
}

function report() {
  const isFinished = latest.querySelector("[data-finished]") !== null;
  drawStatus(document.getElementById("sync"), isFinished ? onceFinished(follower.status) : follower.status);
}

/** Show another feed in place of the one that the page came with. */
export function followInstead(url) {
  follower.stop();
  // No fragment has version 0, so the whole of this one is sent.
  follower = new Follower(url, 0, { show, report });
  follower.poll();
}

region.addEventListener("pointerdown", () => {
  isPressed = true;
});
for (const name of ["pointerup", "pointercancel", "contextmenu", "blur"]) {
  addEventListener(name, () => {
    isPressed = false;
    // The click that follows must land before the rows move.
    setTimeout(drawIfNeeded, 50);
  });
}

markOwnRow(region);
follower = new Follower(region.dataset.url, Number(region.dataset.version), { show, report });
