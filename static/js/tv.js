// A board on the clubhouse television: show as many rows as fit, and turn the page every few seconds.

const PAGE_MS = 10000;

const region = document.getElementById("live");
const counter = document.getElementById("page-number");
let page = 0;

function draw() {
  const rows = [...region.querySelectorAll("tbody tr")];
  for (const row of rows) row.hidden = false;
  const room = region.getBoundingClientRect().bottom - (rows[0]?.getBoundingClientRect().top ?? 0);
  const pages = [[]];
  let used = 0;
  for (const row of rows) {
    const { height } = row.getBoundingClientRect();
    if (used && used + height > room) pages.push([]), (used = 0);
    pages.at(-1).push(row);
    used += height;
  }
  page %= pages.length;
  for (const row of rows) row.hidden = !pages[page].includes(row);
  counter.textContent = pages.length > 1 ? `Page ${page + 1} of ${pages.length}` : "";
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
