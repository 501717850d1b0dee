// The round form: ask the server for a new card or new totals as things change, and keep what is typed.

import { draftOf, forgetDrafts, keepDraft } from "./draft.js";
import { redrawing } from "./live-form.js";
import { ScoreKeys } from "./score-keys.js";

const CHANGES_THE_CARD = ["member", "tee", "extent", "method"];
const form = document.getElementById("round-form");
const entry = document.getElementById("entry");
const post = document.getElementById("post-round");
const abandon = document.getElementById("abandon");
const narrow = matchMedia("(max-width: 799px)");
let teeChosen = "correcting" in form.dataset;
let tappedAt = -Infinity;

const hasScores = () => [...form.querySelectorAll("[data-hole], [name=score]")].some((box) => box.value);
const keep = () => hasScores() && keepDraft(form);
const recalculate = () => htmx.trigger("#recalculate", "recalculate");

const keys = new ScoreKeys(entry, (by) => {
  if (by > 0) post.focus();
  return false;
});

function start({ focus }) {
  for (const box of entry.querySelectorAll("input[data-hole]")) box.inputMode = "none";
  for (const extra of entry.querySelectorAll("#keypad, #keys")) extra.hidden = false;
  const boxes = keys.boxes;
  const first = boxes.find((box) => box === document.activeElement) ?? boxes.find((box) => box.dataset.par && !box.value) ?? boxes[0];
  keys.select(first);
  if (focus) first?.focus({ preventScroll: true });
}

// A phone has room for the choices or for the card and keypad, not both.
function foldChoices() {
  if (narrow.matches && keys.boxes.length) entry.querySelector("details").open = false;
}

const redraw = redrawing(form, entry, (typedMeanwhile) => {
  if (typedMeanwhile) recalculate();
  start({ focus: document.activeElement === document.body });
  keep();
});
entry.addEventListener("htmx:beforeRequest", () => htmx.trigger("#recalculate", "htmx:abort"));

form.addEventListener("input", ({ target }) => {
  keep();
  teeChosen ||= target.name === "tee";
  if (target.name === "with_putts") start({ focus: false });
  // Until a tee is chosen, each golfer brings the one that they last played.
  if (target.name === "member" && !teeChosen) form.elements.follow.value = "1";
  if (CHANGES_THE_CARD.includes(target.name)) redraw();
  else recalculate();
});
entry.addEventListener("click", ({ target }) => {
  if (target.closest("#keypad")) tappedAt = performance.now();
  if (target.closest("#keypad, .holes")) foldChoices();
});

// The last hole scrolls these buttons under the finger, so a double tap or a held Enter must not reach them.
form.querySelector(".actions").addEventListener(
  "click",
  (event) => {
    if (!event.detail || performance.now() - tappedAt > 700) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
post.addEventListener("keydown", (event) => {
  if (event.repeat) event.preventDefault();
  if (event.key === "ArrowLeft") keys.boxes.at(-1)?.focus();
});

abandon.addEventListener("click", (event) => {
  if (hasScores() && !confirm(abandon.dataset.question)) event.preventDefault();
  else forgetDrafts();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.target.matches("select, [type=date]")) return;
  if (hasScores() || confirm(abandon.dataset.question)) abandon.click();
});

// htmx reads the page once it has loaded, which is after this module runs.
document.addEventListener("DOMContentLoaded", () => {
  const problems = document.getElementById("problems");
  start({ focus: !problems });
  problems?.focus();
  if ("sent" in form.dataset) return keep();
  foldChoices();
  const draft = draftOf();
  if (!draft) return;
  teeChosen = true;
  htmx.ajax("POST", form.dataset.cardUrl, { source: entry, target: entry, values: draft });
  document.getElementById("draft-restored").hidden = false;
});
