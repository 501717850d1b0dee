// The round form: ask the server for a new card or new totals as things change, and keep what is typed.

import { isSupported } from "./browser.js";
import { firstEmptyLikelyBox, showLikelyBoxes } from "./likely-boxes.js";
import { redrawnByServer } from "./live-form.js";
import { keepNineInView, showNine } from "./nine-in-view.js";
import { RoundDrafts } from "./round-drafts.js";
import { ScoreKeys } from "./score-keys.js";

const CHANGES_THE_CARD = ["member", "tee", "extent", "method"];
const DOUBLE_TAP_MS = 700;
const form = document.getElementById("round-form");
const fields = document.getElementById("entry");
const postButton = document.getElementById("post-round");
const abandonLink = document.getElementById("abandon");
const narrowScreen = matchMedia("(max-width: 799px)");
let teeChosen = "correcting" in form.dataset;
let keypadTappedAt = -Infinity;
let foldWhenDrawn = false;

const drafts = new RoundDrafts(form, fields);
const recalculate = () => htmx.trigger("#recalculate", "recalculate");

function pastTheEnd(by) {
  if (by > 0) (firstEmptyLikelyBox(form) ?? postButton).focus();
  return false;
}

// An older browser keeps its own keyboard and the plain boxes.
const keys = isSupported ? new ScoreKeys(fields, pastTheEnd) : null;

function startKeys({ focus }) {
  if (!keys) return;
  showLikelyBoxes(form);
  for (const box of fields.querySelectorAll("input[data-hole]")) box.inputMode = "none";
  for (const extra of fields.querySelectorAll("#keypad, #keys")) extra.hidden = false;
  const boxes = keys.boxes;
  const focused = boxes.find((box) => box === document.activeElement);
  const firstEmpty = boxes.find((box) => box.dataset.par && !box.value);
  const first = focused ?? firstEmpty ?? boxes[0];
  keys.select(first);
  if (focus) first?.focus({ preventScroll: true });
}

// A phone has room for the choices or for the card and keypad, not both.
function foldChoices() {
  if (narrowScreen.matches && keys?.boxes.length) fields.querySelector("details").open = false;
}

const redraw = redrawnByServer(form, fields, (typedMeanwhile) => {
  if (typedMeanwhile) recalculate();
  startKeys({ focus: document.activeElement === document.body });
  if (foldWhenDrawn) foldChoices();
  foldWhenDrawn = false;
  drafts.keep();
});
fields.addEventListener("htmx:beforeRequest", () => htmx.trigger("#recalculate", "htmx:abort"));

form.addEventListener("input", ({ target }) => {
  if (keys) showLikelyBoxes(form);
  teeChosen ||= target.name === "tee";
  if (target.name === "with_putts") startKeys({ focus: false });
  // Until a tee is chosen, each golfer brings the one that they last played.
  if (target.name === "member" && !teeChosen) form.elements.follow.value = "1";
  if (CHANGES_THE_CARD.includes(target.name)) redraw();
  else recalculate();
});
fields.addEventListener("click", ({ target }) => {
  if (target.closest("#keypad")) keypadTappedAt = performance.now();
  if (target.closest("#keypad, .holes")) foldChoices();
});

// This comes after the choices are folded, which moves the holes.
keepNineInView(fields);

// The last hole scrolls these buttons under the finger, so a double tap or a held Enter must not reach them.
form.querySelector(".actions").addEventListener(
  "click",
  (event) => {
    const isFromKeyboard = event.detail === 0;
    if (isFromKeyboard || performance.now() - keypadTappedAt > DOUBLE_TAP_MS) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
postButton.addEventListener("keydown", (event) => {
  if (event.repeat) event.preventDefault();
  if (event.key === "ArrowLeft") keys?.boxes.at(-1)?.focus();
});

abandonLink.addEventListener("click", (event) => {
  if (drafts.hasScores && !confirm(abandonLink.dataset.question)) event.preventDefault();
  else drafts.forget();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.target.matches("select, [type=date]")) return;
  if (drafts.hasScores || confirm(abandonLink.dataset.question)) abandonLink.click();
});

// htmx reads the page once it has loaded, which is after this module runs.
document.addEventListener("DOMContentLoaded", () => {
  const problems = document.querySelector("#problems, #question");
  const wasSent = "sent" in form.dataset;
  // The draft is filled in before the keys start, so that they start at the first hole that is still empty.
  const draft = wasSent ? null : drafts.bringBack();
  startKeys({ focus: !problems });
  problems?.focus();
  if (wasSent) {
    drafts.keep();
    return;
  }
  foldChoices();
  // The notice about a draft is read first, and the first tap on the keypad then brings the nine into view.
  if (!form.querySelector("#draft-restored:not([hidden]), #other-drafts > *")) showNine(fields);
  if (!draft) return;
  teeChosen = true;
  // The choices of another day's round stay in view.
  foldWhenDrawn = draft.values.date === form.elements.date.max;
  redraw();
});
