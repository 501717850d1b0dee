// The keyboard and keypad for a row of score boxes. It only edits inputs: all arithmetic is the server's.

import { gettext, interpolate, pgettext, showText } from "./words.js";

export const HIGHEST_SCORE = 30;
const MOST_PUTTS = 9;
const USUAL_PUTTS = 2;
export const PICKED_UP_KEY = "x";

const ACTION_FOR_KEY = {
  Enter: "accept",
  ArrowLeft: "back",
  ArrowRight: "skip",
  ArrowUp: "up",
  ArrowDown: "down",
  Backspace: "clear",
  Delete: "clear",
};

const isBox = (element) => element.matches("input[data-hole]");
const isPutts = (box) => "putts" in box.dataset;

/** `offered` is where the arrow keys start from in an empty box. */
function rangeOf(box) {
  if (isPutts(box)) return { lowest: 0, highest: MOST_PUTTS, offered: USUAL_PUTTS };
  return { lowest: 1, highest: HIGHEST_SCORE, offered: Number(box.dataset.par) };
}

/** The word under the button that holds the hole's par. The style sheet shows it. */
export function parCaption() {
  // Translators: the number of strokes that a good golfer is expected to take on a hole.
  return pgettext("under a score's button", "par");
}

export class ScoreKeys {
  #current = null;
  // Whether the current box holds digits typed since arriving at it.
  #typing = false;
  // Whether a space or a comma has ended them, so that the next digit is for the next box.
  #ended = false;

  /**
   * `root` holds the boxes and any keypad.
   * `movePastEnd(by)` is called on moving off either end of the row, and returns whether it found another box.
   */
  constructor(root, movePastEnd) {
    this.root = root;
    this.movePastEnd = movePastEnd;
    for (const arrival of ["focusin", "click"]) {
      root.addEventListener(arrival, ({ target }) => {
        if (isBox(target)) this.select(target);
      });
    }
    root.addEventListener("keydown", (event) => {
      if (isBox(event.target)) this.#pressKey(event);
    });
    root.addEventListener("click", ({ target }) => this.#tap(target.closest("#keypad button")));
    // A tap on the keypad must not take the focus from the box.
    root.addEventListener("mousedown", (event) => {
      if (event.target.closest("#keypad")) event.preventDefault();
    });
  }

  get boxes() {
    return [...this.root.querySelectorAll("input[data-hole]")].filter((box) => box.offsetParent);
  }

  select(box) {
    if (!box) return;
    this.#current?.classList.remove("current");
    this.#current = box;
    this.#typing = false;
    box.classList.add("current");
    const keypad = this.root.querySelector("#keypad");
    if (keypad) this.#drawKeypad(keypad, box);
  }

  #drawKeypad(keypad, box) {
    const { hole, par } = box.dataset;
    const heading = isPutts(box) ? gettext("Hole %(hole)s · putts") : gettext("Hole %(hole)s · par %(par)s");
    keypad.querySelector("p").textContent = interpolate(heading, { hole, par });
    showText(keypad.querySelector("[data-key=more]"), isPutts(box) ? "0" : "10+");
    keypad.querySelector("[data-key=pickUp]").disabled = isPutts(box);
    for (const key of keypad.querySelectorAll("[data-number]")) {
      key.classList.toggle("offered", key.dataset.number === par);
      key.dataset.caption = parCaption();
    }
  }

  #set(value) {
    this.#current.value = value;
    this.#current.removeAttribute("aria-invalid");
    this.#current.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** Returns false where there is no such box. */
  #move(by) {
    const box = this.boxes[this.boxes.indexOf(this.#current) + by];
    this.#typing = false;
    if (!box) return this.movePastEnd(by);
    box.focus({ preventScroll: true });
    box.scrollIntoView({ block: "nearest" });
    return true;
  }

  #step(by) {
    const box = this.#current;
    const { lowest, highest, offered } = rangeOf(box);
    const from = /^\d+$/.test(box.value) ? Number(box.value) : offered;
    this.#set(Math.min(highest, Math.max(lowest, from + by)));
    this.#typing = false;
  }

  // A digit that cannot continue the number just typed starts the next box. So "5 4 10" and
  // "5 Enter 4 Enter 10 Enter" both mean what they say, which moving on after every digit would not allow.
  #type(character) {
    const box = this.#current;
    const continues = this.#typing && !this.#ended && this.#couldHold(box, box.value + character);
    this.#ended = false;
    if (continues) {
      this.#set(box.value + character);
      return;
    }
    if (this.#typing && !this.#move(1)) return;
    // Putts cannot be picked up, and no score is 0.
    const meaningless = isPutts(this.#current) ? PICKED_UP_KEY : "0";
    if (character === meaningless) return;
    this.#set(character);
    this.#typing = true;
  }

  // Where putts come next, "30" is a three with no putts far more often than it is a thirty.
  #couldHold(box, digits) {
    if (isPutts(box)) return false;
    const next = this.boxes[this.boxes.indexOf(box) + 1];
    if (next && isPutts(next)) return /^1\d$/.test(digits);
    return /^(1\d|20|30)$/.test(digits);
  }

  #actions = {
    accept: () => {
      if (!this.#current.value && !isPutts(this.#current)) this.#set(this.#current.dataset.par);
      this.#move(1);
    },
    back: () => this.#move(-1),
    skip: () => this.#move(1),
    up: () => this.#step(1),
    down: () => this.#step(-1),
    clear: () => {
      this.#set("");
      this.#typing = false;
    },
    pickUp: () => this.#enter(PICKED_UP_KEY),
    more: () => {
      if (isPutts(this.#current)) this.#enter(0);
      else if (Number(this.#current.value) >= 10) this.#step(1);
      else this.#set(10);
    },
  };

  #enter(value) {
    this.#set(value);
    this.#move(1);
  }

  #pressKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const action = ACTION_FOR_KEY[event.key];
    // Keys such as Tab have names, and are left to the browser.
    if (!action && event.key.length > 1) return;
    if (action) this.#actions[action]();
    else if (/^[\dxX]$/.test(event.key)) this.#type(event.key.toLowerCase());
    else this.#ended = true;
    event.preventDefault();
  }

  #tap(button) {
    if (button?.dataset.number) this.#enter(button.dataset.number);
    else if (button) this.#actions[button.dataset.key]();
  }
}
