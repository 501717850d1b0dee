// Say that a crosstable slides sideways, whenever it is wider than the page.
// The mark is on the body, because the table and all around it are redrawn as results come in.

const live = document.getElementById("live");

function check() {
  const frame = live.querySelector(".crosstable")?.parentElement;
  document.body.classList.toggle("crosstable-slides", Boolean(frame) && frame.scrollWidth > frame.clientWidth + 1);
}

new ResizeObserver(() => requestAnimationFrame(check)).observe(live);
new MutationObserver(check).observe(live, { childList: true, subtree: true });
check();
