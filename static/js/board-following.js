// The players whom a viewer has starred, whose rows are repeated at the top of a board.
// They are kept on the phone by name, so a friend is still followed in next week's competition.

import { element, nameHolders, namesIn, rowsIn } from "./board-rows.js";
import { withStorage } from "./storage.js";
import { gettext, interpolate } from "./words.js";

const KEY = `following:${document.body.dataset.scorer}`;
const COPY = "followed-";

const followed = new Set(withStorage((storage) => JSON.parse(storage.getItem(KEY))));

// A side of several is followed through its players, whose partners change from one competition to the next.
const playersOf = (side) => side.split(" & ");
const isFollowed = (side) => playersOf(side).some((player) => followed.has(player));

export function toggleFollowing(side) {
  const wasFollowed = isFollowed(side);
  for (const player of playersOf(side)) {
    if (wasFollowed) followed.delete(player);
    else followed.add(player);
  }
  withStorage((storage) => storage.setItem(KEY, JSON.stringify([...followed])));
}

/** One for each of the row's names. */
export function followButtons(row) {
  const names = namesIn(row);
  return names.map((name, index) => {
    const words = names.length > 1 ? interpolate(gettext("Follow %(name)s"), { name }) : gettext("Follow");
    const button = element("button", { type: "button", id: `follow-${index}`, className: "btn follow" }, words);
    button.dataset.name = name;
    button.setAttribute("aria-pressed", isFollowed(name));
    return button;
  });
}

export function starRows(fresh) {
  for (const holder of rowsIn(fresh).flatMap(nameHolders)) {
    if (isFollowed(holder.textContent.trim())) holder.classList.add("starred");
  }
}

/** The rows stay in their places too, so that the order of the field has no gaps. */
export function repeatStarredAtTheTop(fresh) {
  for (const table of fresh.querySelectorAll(".leaderboard")) {
    const copies = [...table.querySelectorAll("tr:has(.starred)")].map((row) => row.cloneNode(true));
    for (const copy of copies) {
      copy.id = COPY + copy.id;
      copy.classList.remove("mine");
    }
    if (copies.length) table.tHead.after(element("tbody", { className: "following" }, ...copies));
  }
}

/** The id of the row in the field that a row is a copy of, or else its own. */
export const originalId = (id) => id.replace(COPY, "");
