// Typing in a paper card with the keys of any other card. The server adds it up as it is typed.

import { isSupported } from "./browser.js";
import { showLikelyBoxes } from "./likely-boxes.js";
import { ScoreKeys } from "./score-keys.js";

if (isSupported) {
  const form = document.getElementById("paper");
  const keys = new ScoreKeys(form, (by) => {
    if (by > 0) form.querySelector("button").focus();
    return false;
  });
  showLikelyBoxes(form);
  form.addEventListener("input", () => showLikelyBoxes(form));
  const firstEmpty = keys.boxes.find((box) => !box.value);
  const start = form.querySelector("[aria-invalid]") ?? firstEmpty ?? keys.boxes[0];
  if (matchMedia("(pointer: fine)").matches) start.focus();
}
