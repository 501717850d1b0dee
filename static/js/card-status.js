// Saying truthfully which of a card's scores are saved.

import { PICKED_UP } from "./card-state.js";
import { drawStatus, onceFinished } from "./live.js";
import { hasEditsOnlyInMemory } from "./outbox.js";
import { gettext, interpolate, ngettext, showText } from "./words.js";

/** The rules live on the server alone, so until it answers a cell can show only its gross score. */
export function drawUnsentScores(fragment, card) {
  for (const { ball, slot, field, value } of card.newerEdits) {
    if (field !== "scores") continue;
    for (const cell of fragment.querySelectorAll(`[data-cell="${ball} ${slot}"]`)) {
      cell.className = "mark unsent";
      showText(cell, value === PICKED_UP ? gettext("Picked up") : value);
    }
  }
}

/** The sentence under a hole's scores. */
export function holeSummary(card, hasTrouble) {
  if (hasTrouble && card.newerEdits.length) return gettext("The result will follow when there is a signal.");
  return card.hole.said || card.server.state;
}

/** `following` is a Follower's status. Waiting scores matter more than the page's age, so they take its place. */
export function drawSavingStatus(line, card, following, mayScore) {
  const status = card.server.finished ? onceFinished(following) : following;
  const count = card.unsentCount;
  const sentences = [];
  if (count) {
    sentences.push(
      interpolate(ngettext("%(count)s score not sent yet.", "%(count)s scores not sent yet.", count), { count }),
    );
    if (hasEditsOnlyInMemory()) sentences.push(gettext("Keep this page open."));
    if (status.stale) sentences.push(status.words);
  } else {
    sentences.push(status.words);
    if (mayScore && status.heard && !status.stale) sentences.push(gettext("All scores saved."));
  }
  drawStatus(line, { ...status, words: sentences.join(" ").trim(), age: count ? "" : status.age });
}
