// Setting a game up: as each choice is made, fetch the choices that fit it and the strokes that follow.

import { redrawing } from "./live-form.js";

const form = document.getElementById("game-form");
const redraw = redrawing(form, document.getElementById("game"), () => {
  // Text that was carried over would otherwise leave the caret at its start.
  const box = document.activeElement;
  if (box.type === "text") box.setSelectionRange(box.value.length, box.value.length);
});

form.addEventListener("change", ({ target }) => {
  // A handicap typed for one player must not pass to whoever takes their place.
  const row = target.name.match(/^player_(\d+)$/)?.[1];
  if (row) form.elements[`handicap_${row}`].value = "";
  // After the focus has moved on, so that the new fields can put it back there.
  setTimeout(redraw);
});
document.getElementById("problems")?.focus();
