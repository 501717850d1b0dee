// Keep scores that have not been sent in view, on every page, with the reason where there is one.

import { drop, everything, isOurs, isUnsent, reasonFor, retry } from "./outbox.js";

export const scores = (count) => `${count} score${count === 1 ? "" : "s"}`;

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function button(text, action) {
  const onclick = () => {
    action();
    show();
  };
  return element("button", text, { type: "button", className: "btn btn-outline-primary", onclick });
}

function describe(edits) {
  const [first] = edits;
  const here = first.page === location.pathname;
  const reason = isOurs(first) ? reasonFor(first) : `They will go when ${first.scorerName} signs in on this phone.`;
  // The card's own page counts what is only waiting for a signal.
  if (here && !reason) return [];
  const block = element("div", "");
  block.append(element("strong", `${scores(edits.length)} on this phone not sent yet. `), reason ?? "");
  if (isOurs(first)) {
    block.append(" ", element("a", here ? "Reload the card" : "Open the card", { href: first.page }));
    const list = element("details", "");
    list.append(element("summary", "Show them"), ...edits.map((edit) => element("p", edit.label)));
    if (first.refused) list.append(button("Try again", () => edits.forEach(retry)), " ");
    if (reason) list.append(button("Discard them", () => confirm("Discard these scores for good?") && edits.forEach(drop)));
    block.append(list);
  }
  return [block];
}

let shown;
function show() {
  const groups = new Map();
  for (const edit of everything().filter(isUnsent)) {
    const key = `${edit.scorer} ${edit.page} ${reasonFor(edit)}`;
    groups.set(key, [...(groups.get(key) ?? []), edit]);
  }
  const now = JSON.stringify([...groups].map(([key, edits]) => [key, edits.map((edit) => edit.token)]));
  if (now === shown) return;
  shown = now;
  const box = document.getElementById("unsent");
  box.replaceChildren(...[...groups.values()].flatMap(describe));
  box.hidden = !box.firstChild;
}

document.addEventListener("outbox:changed", show);
show();
