// Reading the rows of a competition's board. A ranked field has a row for each side, and a team day one for each match.

export const ROWS = ".leaderboard > tbody > tr[id]:not(#opened)";

export const rowsIn = (root) => [...root.querySelectorAll(ROWS)];

const isMatch = (row) => row.querySelector("th") === null;

/** The elements that hold the row's names: one for a side, and two for a match. */
export const nameHolders = (row) => (isMatch(row) ? [row.cells[0], row.cells[2]] : [row.querySelector("a")]);

export const namesIn = (row) => nameHolders(row).map((holder) => holder.textContent.trim());

/** A number, whatever letter marks a shared place. It is null for a match, and for a side that has no place. */
export function placeOf(row) {
  const digits = isMatch(row) ? null : row.cells[0].textContent.match(/\d+/);
  return digits ? Number(digits[0]) : null;
}

/** Text that changes when the row's own score does, and is the same on the narrow board and the wide one. */
export function scoreOf(row) {
  if (isMatch(row)) return row.cells[1].textContent;
  const holes = row.cells[row.closest("table").querySelector(".thru").cellIndex];
  return `${holes.textContent} ${row.lastElementChild.firstChild?.textContent}`;
}

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
