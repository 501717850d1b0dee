// A typed card has a box for every hole's most likely score. This leaves only those of the holes that were picked up.

import { PICKED_UP_KEY } from "./score-keys.js";

export function showLikelyBoxes(form) {
  for (const fold of form.querySelectorAll("details.likely")) {
    for (const box of fold.querySelectorAll("[data-likely-for]")) {
      const isPickedUp = form.elements[box.dataset.likelyFor].value.trim().toLowerCase() === PICKED_UP_KEY;
      // A box that is off is not sent, and still has its figure if the x comes back.
      box.disabled = !isPickedUp;
      box.closest("label").hidden = !isPickedUp;
    }
    fold.open = true;
    fold.hidden = !fold.querySelector("input:enabled");
  }
}

export const firstEmptyLikelyBox = (form) =>
  [...form.querySelectorAll("[data-likely-for]:enabled")].find((box) => !box.value);
