// A text box with a list of suggested people under it, after the ARIA combobox pattern. The focus stays in the box.

import { element } from "./people.js";
import { gettext, interpolate, ngettext } from "./words.js";

export const GUEST = "guest";
const PAUSE_MS = 90;
let listsMade = 0;

export const isSure = (answer) => answer?.people.length === 1 && !answer.isGuess;

export class Combobox {
  #people = [];
  #active = -1;
  // Whether the list is still to catch up with the box. Only the latest search's answer is used.
  #isBehind = false;
  #searches = 0;
  #timer;
  // Whether Enter or Tab came before the answer did, as it does from a quick typist.
  #takeIfSure = false;

  /**
   * `owner.find(text)` resolves to the site's answer, `owner.take(person, { byTouch })` is given whoever is chosen,
   * and `owner.typed` is the text to search for. It may have `leave()`, `undoTyping()` and `takeWhenKnown()`.
   */
  constructor(box, owner, { guests = false, tabChooses = true } = {}) {
    Object.assign(this, { box, owner, guests, tabChooses });
    this.#build();
    box.addEventListener("input", () => this.#search(PAUSE_MS));
    box.addEventListener("click", () => this.isOpen || this.open());
    box.addEventListener("keydown", (event) => this.#pressKey(event));
    box.addEventListener("blur", () => (this.#takeIfSure ? this.#hide() : this.close()));
    // A press on the list must not take the focus from the box.
    this.popup.addEventListener("mousedown", (event) => event.preventDefault());
    this.popup.addEventListener("pointerdown", ({ pointerType }) => {
      this.pointerType = pointerType;
    });
    this.list.addEventListener("click", ({ target }) => {
      const place = [...this.list.children].indexOf(target.closest("[role=option]"));
      if (place >= 0) this.#take(this.#people[place], { byTouch: this.pointerType === "touch" });
    });
  }

  #build() {
    const { box } = this;
    // A row that a script has copied comes with its original's list.
    for (const old of box.parentElement.querySelectorAll(".picker-popup, .picker-status")) old.remove();
    listsMade += 1;
    this.list = element("ul", { id: `picker-list-${listsMade}`, tabIndex: -1 });
    this.list.setAttribute("role", "listbox");
    this.list.setAttribute("aria-label", gettext("Suggestions"));
    this.hint = element("p");
    this.popup = element("div", { className: "picker-popup", hidden: true });
    this.popup.append(this.list, this.hint);
    this.status = element("span", { className: "picker-status visually-hidden" });
    this.status.setAttribute("aria-live", "polite");
    box.after(this.popup, this.status);
    box.setAttribute("role", "combobox");
    box.setAttribute("aria-autocomplete", "list");
    box.setAttribute("aria-expanded", "false");
    box.setAttribute("aria-controls", this.list.id);
    // Safari would otherwise turn a surname into a word that it knows.
    box.setAttribute("autocorrect", "off");
  }

  get isOpen() {
    return !this.popup.hidden;
  }

  get isAboutToChoose() {
    return this.#takeIfSure;
  }

  open() {
    this.#search(0);
  }

  close() {
    clearTimeout(this.#timer);
    this.#searches += 1;
    this.#isBehind = false;
    this.#takeIfSure = false;
    this.#hide();
  }

  #hide() {
    this.popup.hidden = true;
    this.box.setAttribute("aria-expanded", "false");
    this.#activate(-1);
  }

  #search(delay) {
    clearTimeout(this.#timer);
    this.#searches += 1;
    this.#isBehind = true;
    this.#takeIfSure = false;
    this.#activate(-1);
    this.#timer = setTimeout(() => this.#ask(), delay);
  }

  async #ask() {
    const search = this.#searches;
    const text = this.owner.typed;
    const answer = await this.owner.find(text);
    if (search !== this.#searches) return;
    const takeIfSure = this.#takeIfSure;
    this.#isBehind = false;
    this.#takeIfSure = false;
    if (takeIfSure && isSure(answer) && !this.guests) this.#take(answer.people[0]);
    else if (document.activeElement === this.box) this.#show(text, answer);
    else this.owner.leave?.();
  }

  #show(text, answer) {
    const found = answer?.people ?? [];
    this.#people = [...found];
    if (this.guests && text) {
      const words = interpolate(gettext("Add “%(name)s” as a guest"), { name: text });
      this.#people.push({ id: GUEST, label: text, words });
    }
    this.list.replaceChildren(...this.#people.map((person, place) => this.#option(person, place)));
    this.list.hidden = this.#people.length === 0;
    this.hint.textContent = hintFor(answer, this.guests);
    const count = ngettext("%(count)s suggestion.", "%(count)s suggestions.", this.#people.length);
    this.status.textContent = `${interpolate(count, { count: this.#people.length })} ${this.hint.textContent}`;
    this.popup.hidden = false;
    this.box.setAttribute("aria-expanded", String(!this.list.hidden));
    this.list.scrollTop = 0;
    // Enter alone never settles a guess, or which of two namesakes is meant.
    const isDoubtful = found.length > 0 && (answer.isGuess || found[0].name === found[1]?.name);
    this.#activate(text && answer && !isDoubtful && this.#people.length > 0 ? 0 : -1);
    this.#bringIntoView();
  }

  #option({ label, words, note }, place) {
    const option = element("li", { id: `${this.list.id}-${place}` });
    option.setAttribute("role", "option");
    option.append(element("span", { textContent: words ?? label }));
    if (note) option.append(" ", element("small", { textContent: note }));
    return option;
  }

  // A phone's keyboard covers the foot of the page, so the box moves up as far as the list needs.
  #bringIntoView() {
    const top = window.visualViewport?.offsetTop ?? 0;
    const height = window.visualViewport?.height ?? innerHeight;
    const covered = this.popup.getBoundingClientRect().bottom - top - height;
    const { top: boxTop, height: roomForLabel } = this.box.getBoundingClientRect();
    const distance = Math.min(covered, boxTop - top - roomForLabel);
    if (distance > 0) scrollBy(0, distance);
  }

  #activate(place) {
    this.#active = place;
    const active = this.list.children[place];
    for (const option of this.list.children) option.setAttribute("aria-selected", String(option === active));
    if (active) this.box.setAttribute("aria-activedescendant", active.id);
    else this.box.removeAttribute("aria-activedescendant");
  }

  #step(by) {
    const count = this.#people.length;
    if (!this.isOpen) this.open();
    if (!this.isOpen || this.#isBehind || count === 0) return;
    const from = this.#active < 0 && by < 0 ? 0 : this.#active;
    this.#activate((from + by + count) % count);
    this.list.children[this.#active].scrollIntoView({ block: "nearest" });
  }

  #take(person, how = {}) {
    this.close();
    this.owner.take(person, how);
  }

  /** Returns whether there was anything to accept. */
  #accept() {
    if (this.#active >= 0) {
      this.#take(this.#people[this.#active]);
      return true;
    }
    if (!this.owner.typed) return false;
    if (this.#isBehind && this.owner.takeWhenKnown) {
      this.close();
      this.owner.takeWhenKnown();
      return true;
    }
    if (this.#isBehind) {
      this.#search(0);
      this.#takeIfSure = true;
    }
    return this.#isBehind || (this.isOpen && this.#people.length > 0);
  }

  #pressKey(event) {
    if (event.isComposing || event.ctrlKey || event.metaKey) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      this.#step(event.key === "ArrowDown" ? 1 : -1);
    } else if (event.key === "Enter") {
      if (this.#accept()) event.preventDefault();
    } else if (event.key === "Tab" && this.tabChooses) {
      this.#accept();
    } else if (event.key === "Escape") {
      // On some pages Escape abandons the whole form.
      event.stopPropagation();
      if (!this.isOpen) this.owner.undoTyping?.();
      this.close();
    }
  }
}

function hintFor(answer, guests) {
  if (!answer) return gettext("Names cannot be looked up just now. Type the whole name, and carry on.");
  if (answer.notOnOffer) return answer.notOnOffer;
  if (answer.more) return gettext("There are more. Type to narrow the list.");
  if (!answer.isGuess) return "";
  if (guests) return gettext("No member has that name.");
  return gettext("Nobody who can be chosen here has that name.");
}
