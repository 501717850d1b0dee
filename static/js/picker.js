// The person picker. It is a custom element, so one that is added to the page later starts by itself.
// clubhouse/forms/picker.py says what its inputs are for.

import { Combobox } from "./combobox.js";
import { PeoplePicker } from "./many-picker.js";
import { findPeople } from "./people.js";

class PersonPicker extends HTMLElement {
  connectedCallback() {
    if (this.combobox) return;
    for (const input of this.querySelectorAll("[data-part]")) this[input.dataset.part] = input;
    const { box } = this;
    this.combobox = new Combobox(box, this, { guests: "guests" in this.dataset });
    // The form hears of a choice, and not of each letter.
    for (const name of ["input", "change"]) {
      this.addEventListener(name, (event) => {
        if (event.target !== this.chosen) event.stopPropagation();
      });
    }
    this.addEventListener("change", ({ target }) => {
      if (target.type !== "radio") return;
      this.#record(target.value, target.dataset.label);
    });
    box.addEventListener("input", () => this.#removeChoices());
    box.addEventListener("focus", () => {
      if (box.value) this.#selectName();
      else this.combobox.open();
    });
    box.addEventListener("click", () => this.#selectName());
    box.addEventListener("blur", () => {
      if (!this.combobox.isAboutToChoose) this.leave();
    });
  }

  /** What there is to search for. A name that has been chosen is no search, so the list then offers everyone. */
  get typed() {
    return this.chosen.value && this.box.value === this.shown.value ? "" : this.box.value.trim();
  }

  /** Inside an element with `data-each-once`, such as a round's boards, nobody is offered twice. */
  find(text) {
    const others = this.closest("[data-each-once]")?.querySelectorAll("[data-part=chosen]") ?? [];
    const taken = [...others].filter((other) => other !== this.chosen && other.value).map((other) => other.value);
    return findPeople(this, { q: text, taken: taken.join(".") });
  }

  take(person, { byTouch }) {
    this.choose(person);
    // This puts a phone's keyboard away.
    if (byTouch) this.box.blur();
  }

  /** With no argument it empties the picker. */
  choose({ id, label } = { id: "", label: "" }) {
    this.#removeChoices();
    this.#record(String(id), label);
  }

  /** A name that was typed and not chosen is left for the server to make sense of. */
  leave() {
    // A box also loses the focus when the server redraws it.
    queueMicrotask(() => {
      if (this.isConnected && this.box.value !== this.shown.value) this.#record("", this.box.value);
    });
  }

  undoTyping() {
    this.box.value = this.shown.value;
  }

  // The next letter then starts a new name.
  #selectName() {
    if (!this.typed) this.box.select();
  }

  #removeChoices() {
    this.querySelector(".picker-choices")?.remove();
  }

  #record(id, label) {
    const hasChanged = id !== this.chosen.value || label !== this.shown.value;
    this.chosen.value = id;
    this.shown.value = label;
    this.box.value = label;
    if (!hasChanged) return;
    this.classList.remove("is-invalid");
    this.box.classList.remove("is-invalid");
    this.box.removeAttribute("aria-invalid");
    for (const name of ["input", "change"]) this.chosen.dispatchEvent(new Event(name, { bubbles: true }));
  }
}

customElements.define("person-picker", PersonPicker);
customElements.define("people-picker", PeoplePicker);
