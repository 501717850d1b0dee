// One hole's screen. It draws what the server last said, with this phone's own newer taps laid over it.

import { PICKED_UP } from "./card-state.js";
import { LikelyQuestion } from "./likely-question.js";
import { HIGHEST_SCORE, PICKED_UP_KEY, parCaption, ScoreKeys } from "./score-keys.js";
import { gettext, interpolate, showText } from "./words.js";

function asText(field, value) {
  if (value === null) return "";
  return field === "scores" && value === PICKED_UP ? PICKED_UP_KEY : String(value);
}

function fromText(text) {
  if (text === "") return null;
  return text.toLowerCase() === PICKED_UP_KEY ? PICKED_UP : Number(text);
}

export class HoleScreen {
  /** `card` is a CardState. `moveByHoles(by)` shows another hole, and returns whether there was one. */
  constructor(form, card, moveByHoles) {
    this.form = form;
    this.card = card;
    this.keys = new ScoreKeys(form, (by) => {
      if (!moveByHoles(by)) return false;
      return this.focusBox(by < 0 ? -1 : 0);
    });
    const question = document.getElementById("likely");
    this.likelyQuestion = question && new LikelyQuestion(question, card);
    for (const plain of form.querySelectorAll(".plain-likely")) plain.remove();
    for (const control of form.querySelectorAll(".taps, [data-step]")) control.hidden = false;
    for (const button of form.querySelectorAll('[data-over="0"]')) button.dataset.caption = parCaption();
    for (const box of form.querySelectorAll("[data-field=scores][data-hole]")) box.inputMode = "none";
    form.addEventListener("click", ({ target }) => {
      const button = target.closest("button[type=button]");
      if (button) this.#tap(button);
      if (target.id === "hole-picture") this.#part("hole-view").open = false;
    });
    form.addEventListener("input", ({ target }) => {
      if (target.dataset.field) this.#enter(target, target.dataset.field, fromText(target.value));
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      moveByHoles(1);
    });
  }

  /** 0 is the first box, and -1 the last. Returns whether there is one. */
  focusBox(position) {
    const box = this.keys.boxes.at(position);
    box?.focus({ preventScroll: true });
    this.keys.select(box);
    return Boolean(box);
  }

  focusBall(ball) {
    const box = this.form.querySelector(`[data-ball="${ball}"] input`);
    box?.focus();
    this.keys.select(box);
  }

  get #inputs() {
    return [...this.form.querySelectorAll("input[data-field]")];
  }

  #part(id) {
    return this.form.querySelector(`#${id}`);
  }

  #enter(control, field, value) {
    const { ball, name } = control.closest("[data-ball]").dataset;
    if (Number.isNaN(value)) return;
    const isHoledOut = field === "scores" && value !== PICKED_UP;
    const dropsLikelyScore = isHoledOut && this.#likelyScoreOf(ball);
    this.card.enter({ ball, name, field, value });
    if (dropsLikelyScore) this.card.enter({ ball, name, field: "likely", value: null });
  }

  #likelyScoreOf(ball) {
    return this.card.valueFor(ball, "scores") === PICKED_UP ? this.card.valueFor(ball, "likely") : null;
  }

  #tap(button) {
    if (button.id === "hole-clear") {
      this.#clear();
    } else if (button.dataset.step) {
      this.#stepScore(button);
    } else {
      // A tap on the lit score changes nothing: another phone may have lit it a moment ago.
      this.#enter(button, button.parentElement.dataset.field, Number(button.dataset.value));
      const player = button.closest("[data-ball]").dataset;
      if (button.matches(".words") && "likely" in this.card.hole.balls[player.ball]) this.likelyQuestion?.ask(player);
    }
  }

  #clear() {
    if (!confirm(interpolate(gettext("%(hole)s: clear every score?"), { hole: this.card.hole.title }))) return;
    for (const box of this.#inputs) this.#enter(box, box.dataset.field, null);
  }

  /** One more or one fewer, starting from par if there is no score. */
  #stepScore(button) {
    const { ball } = button.closest("[data-ball]").dataset;
    const from = this.card.valueFor(ball, "scores") || this.card.hole.balls[ball].par;
    const score = from + Number(button.dataset.step);
    this.#enter(button, "scores", Math.min(HIGHEST_SCORE, Math.max(1, score)));
  }

  draw(summary) {
    const { hole } = this.card;
    showText(this.#part("hole-title"), hole.title);
    showText(this.#part("hole-facts"), hole.facts);
    showText(this.#part("said"), summary);

    const previous = this.card.holeAway(-1);
    this.#part("hole-before").hidden = !previous;
    this.#part("hole-before").href = `?show=hole-${previous?.slot}`;
    showText(this.#part("hole-after"), this.card.holeAway(1) ? gettext("Next hole") : gettext("See the result"));

    this.#drawPicture(hole.picture);
    for (const row of this.form.querySelectorAll("[data-ball]")) this.#drawBall(row, hole.balls[row.dataset.ball]);
    this.#part("hole-clear").hidden = !this.#inputs.some((box) => box.value);
  }

  #drawPicture(attributes) {
    const picture = this.#part("hole-picture");
    const fold = this.#part("hole-view");
    if (picture.getAttribute("src") === attributes?.src) return;
    fold.open = false;
    fold.hidden = !attributes;
    picture.hidden = !attributes;
    if (!attributes) {
      picture.removeAttribute("src");
      return;
    }
    Object.assign(picture, attributes);
    picture.onerror = () => {
      fold.hidden = true;
    };
  }

  #drawBall(row, facts) {
    for (const fact of row.querySelectorAll("[data-fact]")) showText(fact, facts[fact.dataset.fact] ?? "");
    for (const button of row.querySelectorAll("[data-over]")) {
      const score = facts.par + Number(button.dataset.over);
      button.dataset.value = score;
      showText(button, score);
    }
    row.querySelector("[data-par]").dataset.par = facts.par;
    const likely = this.#likelyScoreOf(row.dataset.ball);
    const pickedUp = likely ? interpolate(gettext("Picked up (%(score)s)"), { score: likely }) : gettext("Picked up");
    showText(row.querySelector(".words"), pickedUp);
    for (const field of ["scores", "putts"]) {
      const value = this.card.valueFor(row.dataset.ball, field);
      row.querySelector(`input[data-field=${field}]`).value = asText(field, value);
      for (const button of row.querySelectorAll(`[data-field=${field}] button`)) {
        button.setAttribute("aria-pressed", Number(button.dataset.value) === value);
      }
    }
  }
}
