// Setting a game up: as each choice is made, fetch the choices that fit it and the strokes that follow.

import { redrawnByServer } from "./live-form.js";

const form = document.getElementById("game-form");
const fields = document.getElementById("game");

// New fields arrive unfolded, so that the focus can go back into them. Each fold is then left as it was.
let openFolds = [];
fields.addEventListener("htmx:beforeSwap", () => {
  openFolds = [...fields.querySelectorAll("details[id][open]")].map((fold) => fold.id);
});
const redraw = redrawnByServer(form, fields, () => {
  for (const fold of fields.querySelectorAll("details[id]")) fold.open = openFolds.includes(fold.id);
  // A name that was being typed has been carried over, and needs its suggestions again.
  const box = document.activeElement;
  if (box.closest("person-picker")?.typed) box.dispatchEvent(new Event("input", { bubbles: true }));
});

// A format can drop off the list while one player is swapped for another. It comes back when it fits again.
let format = form.elements.format.value;
form.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.parameters.format = format;
});

form.addEventListener("change", ({ target }) => {
  // A course that is being typed changes nothing until it is added.
  if (target.closest(".new-course")) return;
  if (target.name === "format") format = target.value;
  // A handicap typed for one player must not pass to whoever takes their place.
  const row = target.name.match(/^player_(\d+)$/)?.[1];
  if (row) form.elements[`handicap_${row}`].value = "";
  // This waits until the focus has moved on, so that the new fields can put it back there.
  setTimeout(redraw);
});
document.getElementById("problems")?.focus();
