// Mark the rows of a board that have just changed, and those that have moved up or down.
// Both come from comparing the board with what this browser showed before, so a phone that comes out of a pocket, or
// back from the card, shows what happened meanwhile.

import { element, placeOf, rowsIn, scoreOf } from "./board-rows.js";
import { latestFragment, redraw, region } from "./live-region.js";
import { withStorage } from "./storage.js";
import { interpolate, ngettext } from "./words.js";

const CHANGED_FOR_MS = 10000;
const MOVED_FOR_MS = 120000;
const LOOK_EVERY_MS = 2000;
const KEY = `board:${location.pathname}${location.search}`;

// The boards that were shown before the present one, oldest first, each with the time when it was replaced.
let earlier = [];
let present = withStorage(() => JSON.parse(sessionStorage.getItem(KEY)));
let comparedWith = [];

function remember(fragment) {
  const rows = Object.fromEntries(rowsIn(fragment).map((row) => [row.id, [placeOf(row), scoreOf(row)]]));
  if (present) earlier.push({ rows: present, until: Date.now() });
  present = rows;
  withStorage(() => sessionStorage.setItem(KEY, JSON.stringify(rows)));
}

/** The boards to compare with for changes and for moves. Either is undefined if nothing has changed that lately. */
function boardsToCompare() {
  earlier = earlier.filter(({ until }) => Date.now() - until < MOVED_FOR_MS);
  return [earlier.find(({ until }) => Date.now() - until < CHANGED_FOR_MS), earlier[0]];
}

function moveMark(gained) {
  const count = Math.abs(gained);
  const words =
    gained > 0
      ? ngettext("Up %(count)s place", "Up %(count)s places", count)
      : ngettext("Down %(count)s place", "Down %(count)s places", count);
  const mark = element("small", { className: gained > 0 ? "up" : "down" }, `${gained > 0 ? "▲" : "▼"}${count}`);
  mark.setAttribute("role", "img");
  mark.setAttribute("aria-label", interpolate(words, { count }));
  return mark;
}

function markRows(fresh) {
  comparedWith = boardsToCompare();
  const [beforeChanges, beforeMoves] = comparedWith;
  for (const row of rowsIn(fresh)) {
    const [place, score] = present[row.id];
    const scoreWas = beforeChanges?.rows[row.id]?.[1];
    const placeWas = beforeMoves?.rows[row.id]?.[0];
    if (scoreWas !== undefined && scoreWas !== score) row.classList.add("changed");
    if (place && placeWas && place !== placeWas) row.cells[0].append(moveMark(placeWas - place));
  }
}

remember(latestFragment());
region.addEventListener("live:arrived", ({ detail }) => remember(detail));
region.addEventListener("live:drawing", ({ detail }) => markRows(detail));
setInterval(() => {
  if (boardsToCompare().some((board, index) => board !== comparedWith[index])) redraw();
}, LOOK_EVERY_MS);
