// Open one row of a board in place, with its card. The card is a live feed of its own.

import { followButtons, originalId, toggleFollowing } from "./board-following.js";
import { element, ROWS, rowsIn } from "./board-rows.js";
import { Follower } from "./live.js";
import { redraw, region } from "./live-region.js";
import { gettext } from "./words.js";

// The row that is open, if any: its id, the follower of its card, and the card as it last came.
let opened = null;

function close() {
  opened?.follower.stop();
  opened = null;
}

function open(row) {
  const address = new URL(row.querySelector("a").href);
  address.pathname += "live/";
  const card = { id: row.id, html: null, trouble: null };
  card.follower = new Follower(address, 0, {
    show(html) {
      const isFirst = card.html === null;
      card.html = html;
      redraw();
      if (isFirst) bringIntoView();
    },
    report() {
      if (card.trouble === card.follower.trouble) return;
      card.trouble = card.follower.trouble;
      redraw();
    },
  });
  card.follower.poll();
  opened = card;
}

/** As much of the card as fits, without losing the row that it belongs to. */
function bringIntoView() {
  const panel = document.getElementById("opened");
  panel?.scrollIntoView({ block: "nearest" });
  panel?.previousElementSibling.scrollIntoView({ block: "nearest" });
}

function panelFor(row) {
  const card = element("div", { innerHTML: opened.html ?? "" });
  if (!opened.html) card.append(element("p", {}, opened.trouble ?? gettext("Fetching the card…")));
  const working = element("a", { href: row.querySelector("a").getAttribute("href") }, gettext("See the working"));
  const actions = element("p", { className: "actions" }, ...followButtons(row), working);
  return element("tr", { id: "opened" }, element("td", { colSpan: columnsShown(row) }, card, actions));
}

/** A cell that spanned hidden columns too would make the table give them room. */
function columnsShown(row) {
  const headings = region.querySelector(".leaderboard")?.tHead.rows[0].cells ?? row.cells;
  return [...headings].filter((heading) => getComputedStyle(heading).display !== "none").length;
}

export function addOpenedCard(fresh) {
  const rows = rowsIn(fresh);
  // A player who is no longer followed has lost their copy at the top, so their card goes back to their place.
  const withId = (id) => rows.find((row) => row.id === id);
  const openRow = opened && (withId(opened.id) ?? withId(originalId(opened.id)));
  for (const row of rows) row.querySelector("a").setAttribute("aria-expanded", row === openRow);
  if (!openRow) return close();
  opened.id = openRow.id;
  openRow.classList.add("open");
  openRow.after(panelFor(openRow));
}

/** Draw again, and scroll so that a row stays where it is on the screen. */
function redrawAround(id) {
  const top = () => document.getElementById(id)?.getBoundingClientRect().top ?? 0;
  const before = top();
  redraw();
  if (document.getElementById(id)) scrollBy(0, top() - before);
}

// An open card does not jump about the screen as scores move its row.
let topOfOpenCard = null;
region.addEventListener("live:arrived", () => {
  const box = document.getElementById("opened")?.getBoundingClientRect();
  topOfOpenCard = box && box.bottom > 0 && box.top < innerHeight ? box.top : null;
});
region.addEventListener("live:drawn", () => {
  const panel = document.getElementById("opened");
  if (panel && topOfOpenCard !== null) scrollBy(0, panel.getBoundingClientRect().top - topOfOpenCard);
  topOfOpenCard = null;
});

region.addEventListener("click", (event) => {
  const star = event.target.closest(".follow");
  if (star) {
    toggleFollowing(star.dataset.name);
    return redrawAround("opened");
  }
  const row = event.target.closest(ROWS);
  // With a key held down, the link opens its page in another tab.
  if (!row || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const wasOpen = opened?.id === row.id;
  close();
  if (!wasOpen) open(row);
  redrawAround(row.id);
  // A pinned row may be far from its place, which is where its card is.
  if (!wasOpen) bringIntoView();
});
