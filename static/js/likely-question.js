// Asking for a most likely score after a tap on "Picked up". It lies over the hole, so that no button moves.

import { gettext, interpolate, showText } from "./words.js";

const LOWEST = 2;
const DOUBLE_TAP_MS = 400;

export class LikelyQuestion {
  #asked = null;

  /** `card` is a CardState. */
  constructor(dialog, card) {
    this.dialog = dialog;
    this.card = card;
    // The card's own shortcuts are off while this is open.
    dialog.addEventListener("keydown", (event) => event.stopPropagation());
    dialog.addEventListener("click", (event) => this.#answer(event));
  }

  ask({ ball, name }) {
    const { hole } = this.card;
    const given = this.card.valueFor(ball, "likely");
    this.#asked = { ball, name, at: performance.now() };
    showText(this.dialog.querySelector("h2"), interpolate(gettext("What would %(name)s have scored?"), { name }));
    for (const button of this.dialog.querySelectorAll("[data-from-par]")) {
      const score = hole.balls[ball].par + Number(button.dataset.fromPar);
      button.value = score;
      button.hidden = score < LOWEST;
      button.setAttribute("aria-pressed", score === given);
      showText(button, score);
    }
    this.dialog.showModal();
  }

  #answer({ target, detail }) {
    const { ball, name, at } = this.#asked;
    // The second half of a double tap on "Picked up" is no answer. A key has no `detail`.
    if (detail && performance.now() - at < DOUBLE_TAP_MS) return;
    const button = target.closest("button");
    if (button) this.card.enter({ ball, name, field: "likely", value: Number(button.value) || null });
    // The dialog itself is the target only of a tap outside it.
    if (button || target === this.dialog) this.dialog.close();
  }
}
