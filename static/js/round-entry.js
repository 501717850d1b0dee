// The round form: ask the server for a new card or new totals as things change, and keep what is typed.

import { draftOf, forgetDrafts, keepDraft } from "./draft.js";
import { ScoreKeys } from "./score-keys.js";

const form = document.getElementById("round-form");
const entry = document.getElementById("entry");
const abandon = document.getElementById("abandon");
const keys = new ScoreKeys(entry, document.getElementById("post-round"));
const CHANGES_THE_CARD = ["tee", "extent", "method"];

const hasScores = () => [...form.querySelectorAll("[data-hole], [name=score]")].some((box) => box.value);

function keep() {
  if (hasScores()) keepDraft(form);
}

form.addEventListener("input", ({ target }) => {
  keep();
  if (target.name === "with_putts") keys.start({ focus: false });
  if (CHANGES_THE_CARD.includes(target.name)) htmx.trigger(entry, "relayout");
  else htmx.trigger("#recalculate", "recalculate");
});

// Anything typed while a new card was on its way is carried over to it.
let sent = {};
let typedSince = [];
entry.addEventListener("htmx:beforeRequest", () => {
  sent = Object.fromEntries(new FormData(form));
  htmx.trigger("#recalculate", "htmx:abort");
});
entry.addEventListener("htmx:beforeSwap", () => {
  typedSince = [...new FormData(form)].filter(([name, value]) => value !== sent[name]);
});
entry.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target !== entry) return; // New totals, not a new card.
  for (const [name, value] of typedSince) {
    const field = form.elements[name];
    if (field) Object.assign(field, field.type === "checkbox" ? { checked: true } : { value });
  }
  if (typedSince.length) htmx.trigger("#recalculate", "recalculate");
  const focused = document.activeElement;
  keys.start({ focus: focused === document.body });
  if (focused.matches("[data-hole]")) focused.dispatchEvent(new Event("focusin", { bubbles: true }));
  keep();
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
  keys.start({ focus: !problems });
  problems?.focus();
  if ("sent" in form.dataset) return keep();
  const draft = draftOf(form);
  if (!draft) return;
  htmx.ajax("POST", form.dataset.cardUrl, { source: entry, target: entry, values: draft });
  document.getElementById("draft-restored").hidden = false;
});
