// A competition's board, on a phone or a desk. Everyone is sent the same board, and this makes it the viewer's own.

import { repeatStarredAtTheTop, starRows } from "./board-following.js";
import "./board-marks.js";
import { addOpenedCard } from "./board-opening.js";
import { namesIn, rowsIn } from "./board-rows.js";
import { followInstead, latestFragment, redraw, region } from "./live-region.js";

// Phones ask for their own part of the page at scattered times, so that the site is not met by all of them at once.
const SCATTER_MS = 3000;
const RETRY_MS = 10000;
const ROOM_FOR_THE_WIDE_BOARD = "(min-width: 800px)";

const findButton = document.getElementById("find-button");
const findPanel = document.getElementById("find");
const findBox = findPanel.querySelector("input");

/** In lower case and without accents or apostrophes, so that "odowd" finds O'Dowd and "siobhan" Siobhán. */
const plain = (text) =>
  text
    .normalize("NFD")
    .replace(/[\p{M}'’]/gu, "")
    .toLowerCase();

function keepOnlyRowsFound(fresh, words) {
  for (const row of rowsIn(fresh)) {
    const names = plain(namesIn(row).join(" "));
    if (!words.every((word) => names.includes(word))) row.remove();
  }
}

function showOutlook(fresh) {
  const line = document.getElementById("own-line");
  if (line && stateOf(fresh) !== "closed") line.textContent = fresh.querySelector("tr.mine")?.dataset.outlook ?? "";
}

function makeItTheViewers(fresh) {
  showOutlook(fresh);
  starRows(fresh);
  const words = plain(findBox.value).split(/\s+/).filter(Boolean);
  if (words.length) keepOnlyRowsFound(fresh, words);
  else repeatStarredAtTheTop(fresh);
  document.getElementById("nobody-found").hidden = !words.length || rowsIn(fresh).length > 0;
  addOpenedCard(fresh);
}

const stateOf = (fragment) => fragment.querySelector("[data-state]")?.dataset.state;
let stateOfOwnParts = stateOf(latestFragment());

/** The start of play and the close change what only the server can say, such as where a player came. */
async function fetchOwnParts() {
  try {
    const response = await fetch(location.href);
    if (!response.ok) throw new Error(response.statusText);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!page.getElementById("my-part")) return;
    for (const id of ["tabs", "my-part"]) document.getElementById(id).replaceWith(page.getElementById(id));
    redraw();
  } catch {
    setTimeout(fetchOwnParts, RETRY_MS);
  }
}

region.addEventListener("live:arrived", ({ detail }) => {
  const state = stateOf(detail);
  const isMember = document.body.dataset.scorer !== "guest";
  if (!isMember || !state || state === stateOfOwnParts) return;
  stateOfOwnParts = state;
  setTimeout(fetchOwnParts, Math.random() * SCATTER_MS);
});
region.addEventListener("live:drawing", ({ detail }) => makeItTheViewers(detail));

findButton.addEventListener("click", () => {
  findPanel.hidden = !findPanel.hidden;
  findButton.setAttribute("aria-expanded", !findPanel.hidden);
  findBox.value = "";
  findBox.focus();
  redraw();
});
findBox.addEventListener("input", redraw);

const wideLink = document.getElementById("wide-link");
if (wideLink) {
  const room = matchMedia(ROOM_FOR_THE_WIDE_BOARD);
  const chooseFeed = () => {
    wideLink.hidden = room.matches;
    followInstead(room.matches ? wideLink.dataset.liveUrl : region.dataset.url);
  };
  room.addEventListener("change", chooseFeed);
  if (room.matches) chooseFeed();
}

findButton.hidden = false;
document.getElementById("board-key").hidden = false;
// The width decides how many columns an open card has to span.
addEventListener("resize", redraw);
redraw();
