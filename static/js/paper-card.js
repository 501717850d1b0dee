// Typing in a paper card: the keys of any other card, and each line's total to check against the paper.

import { ScoreKeys } from "./score-keys.js";

const form = document.getElementById("paper");
const keys = new ScoreKeys(form, (by) => by > 0 && Boolean(form.querySelector("button").focus()));

function addUp() {
  for (const nine of form.querySelectorAll("[data-adds]")) {
    const values = [...nine.querySelectorAll("input[data-hole]")].map((box) => box.value).filter(Boolean);
    const total = values.reduce((sum, value) => sum + Number(value), 0);
    [...nine.querySelectorAll("output")].at(-1).textContent = total || "–";
  }
}

form.addEventListener("input", addUp);
addUp();
const start = form.querySelector("[aria-invalid]") ?? keys.boxes.find((box) => !box.value) ?? keys.boxes[0];
if (matchMedia("(pointer: fine)").matches) start.focus();
