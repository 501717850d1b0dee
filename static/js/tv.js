// A board on the clubhouse television: show as many rows as fit, and turn the page every few seconds.

import "./board-marks.js";
import { gettext, interpolate } from "./words.js";

const PAGE_MS = 10000;

const region = document.getElementById("live");
const counter = document.getElementById("page-number");
let page = 0;

/** Show only these rows, with the headings of the tables that they are in. */
function showOnly(shown, rows) {
  for (const row of rows) row.hidden = !shown.includes(row);
  for (const table of region.querySelectorAll("table")) {
    table.closest(".sheet").hidden = !shown.some((row) => table.contains(row));
  }
}

/** Each page is laid out to see what fits, since headings take room and a row's height depends on its neighbours. */
function intoPages(rows) {
  const pages = [[]];
  for (const row of rows) {
    showOnly([...pages.at(-1), row], rows);
    const overflows = row.getBoundingClientRect().bottom > region.getBoundingClientRect().bottom;
    if (overflows && pages.at(-1).length) pages.push([]);
    pages.at(-1).push(row);
  }
  return pages;
}

function draw() {
  const rows = [...region.querySelectorAll("tbody tr")];
  const pages = intoPages(rows);
  page %= pages.length;
  showOnly(pages[page], rows);
  const pageNumber = interpolate(gettext("Page %(page)s of %(pages)s"), { page: page + 1, pages: pages.length });
  counter.textContent = pages.length > 1 ? pageNumber : "";
}

function turn() {
  page += 1;
  draw();
}

const stayAwake = () => navigator.wakeLock?.request("screen").catch(() => null);

document.body.classList.add("paged");
region.addEventListener("live:drawn", draw);
new ResizeObserver(draw).observe(region);
document.addEventListener("visibilitychange", stayAwake);
setInterval(turn, PAGE_MS);
stayAwake();
draw();
