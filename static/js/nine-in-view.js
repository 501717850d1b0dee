// On a phone, keep the whole of the nine that is being entered on the screen, above the keypad.

// Nine holes and their total.
const CELLS_IN_A_NINE = 10;
const GAP = 4;

/** The place of the current hole's nine on the screen, or only of that hole where the nine has no `room`. */
function wanted(box, room) {
  const hole = box.closest(".hole");
  const cells = [...hole.parentElement.children];
  const first = Math.floor(cells.indexOf(hole) / CELLS_IN_A_NINE) * CELLS_IN_A_NINE;
  const nine = cells.slice(first, first + CELLS_IN_A_NINE);
  const { top } = nine[0].getBoundingClientRect();
  const { bottom } = nine.at(-1).getBoundingClientRect();
  return bottom - top <= room ? { top, bottom } : hole.getBoundingClientRect();
}

/** Scroll no further than it takes. `fields` holds the holes and the keypad. */
export function showNine(fields) {
  const box = fields.querySelector("input.current");
  const dock = fields.querySelector(".dock");
  if (!box || getComputedStyle(dock).position !== "sticky") return;
  const room = innerHeight - dock.offsetHeight - GAP;
  const { top, bottom } = wanted(box, room);
  if (bottom > room) scrollBy(0, bottom - room);
  else if (top < 0) scrollBy(0, Math.max(top - GAP, bottom - room));
}

export function keepNineInView(fields) {
  let isEntering = false;
  // After the last hole the focus is on the button that posts the round, which then has to be seen.
  const follow = () => {
    isEntering = !document.activeElement.closest(".actions");
    if (isEntering) showNine(fields);
  };
  for (const name of ["click", "keydown", "keyup"]) {
    fields.addEventListener(name, ({ target }) => {
      if (target.closest("#keypad, .holes")) follow();
    });
  }
  // New totals can take another line. Someone who has scrolled away to read is left where they are.
  document.addEventListener("htmx:afterSettle", () => isEntering && follow());
  const stopFollowing = () => {
    isEntering = false;
  };
  for (const name of ["wheel", "touchmove"]) {
    addEventListener(name, stopFollowing, { passive: true });
  }
}
