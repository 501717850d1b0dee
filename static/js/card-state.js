// What a phone knows of a card: what the server last said, with the phone's own newer edits laid over it.
// A "ball" is a player, or a pair who share a ball. A "slot" is a hole's place on the card, counted from 0.

import { addEdit, allEdits, dropEdit, isOurs, isShownOver, isUnsent } from "./outbox.js";
import { gettext, interpolate, ngettext } from "./words.js";

/** The score of a player who did not finish the hole. */
export const PICKED_UP = 0;

/** What the server says of the card in a live fragment. A group that has been broken up has nothing. */
export function stateIn(fragment) {
  const script = fragment.querySelector("#state");
  return script && JSON.parse(script.textContent);
}

export class CardState {
  constructor(fragment, scoresUrl, slot) {
    this.server = stateIn(fragment);
    this.scoresUrl = scoresUrl;
    /** The slot of the hole that is being scored. */
    this.slot = slot;
  }

  get hole() {
    return this.holeAway(0);
  }

  /** The hole that is so many after this one in the order of play, if there is one. */
  holeAway(by) {
    const position = this.server.holes.findIndex((hole) => hole.slot === this.slot);
    return this.server.holes[Math.max(0, position) + by];
  }

  get #edits() {
    return allEdits().filter((edit) => edit.url === this.scoresUrl && isOurs(edit));
  }

  /** This phone's edits that the server's state does not show yet. */
  get newerEdits() {
    return this.#edits.filter((edit) => isShownOver(edit, this.server.version));
  }

  get unsentCount() {
    return this.#edits.filter(isUnsent).length;
  }

  /** `field` is "scores", "putts" or "likely", which is a most likely score. */
  valueFor(ball, field) {
    const { hole } = this;
    const latest = this.newerEdits.findLast(
      (edit) => edit.ball === ball && edit.slot === hole.slot && edit.field === field,
    );
    return latest ? latest.value : (hole.balls[ball][field] ?? null);
  }

  enter({ ball, name, field, value }) {
    if (value === this.valueFor(ball, field)) return;
    const { hole } = this;
    addEdit({
      url: this.scoresUrl,
      page: location.pathname,
      label: interpolate(labelFor(field, value), { hole: hole.title, name, count: value }),
      ball,
      slot: hole.slot,
      field,
      value,
      saw: hole.balls[ball][field] ?? null,
      seenVersion: this.server.version,
    });
  }

  dropEditsStoredBy(version) {
    for (const edit of this.#edits) {
      if (!edit.refused && edit.storedIn <= version) dropEdit(edit);
    }
  }

  /** Go to the last hole that this phone has a newer edit for, or else to the one that the server says is next. */
  goToHoleReached() {
    const edits = this.newerEdits;
    const hasEdit = (hole) => edits.some((edit) => edit.slot === hole.slot && edit.ball in hole.balls);
    this.slot = this.server.holes.findLast(hasEdit)?.slot ?? this.server.next;
  }

  hasSameBalls(state) {
    const ballsIn = ({ holes }) => Object.keys(holes[0].balls).join();
    return Boolean(state) && ballsIn(state) === ballsIn(this.server);
  }
}

/** How an edit is named in the list of those that are not sent yet. */
function labelFor(field, value) {
  if (field === "likely" && value === null) return gettext("%(hole)s, %(name)s: no most likely score");
  if (field === "likely") return gettext("%(hole)s, %(name)s: most likely %(count)s");
  if (value === null) return gettext("%(hole)s, %(name)s: cleared");
  if (field === "putts")
    return ngettext("%(hole)s, %(name)s: %(count)s putt", "%(hole)s, %(name)s: %(count)s putts", value);
  // Translators: a golfer "picks up" the ball instead of finishing the hole.
  if (value === PICKED_UP) return gettext("%(hole)s, %(name)s: picked up");
  // Translators: as in "Hole 3, Ann: 5", where the count is of strokes.
  return gettext("%(hole)s, %(name)s: %(count)s");
}
