// The person picker for several people: a search that ticks whoever is chosen, above a list to tick from.
// The list comes from the site a page at a time.

import { Combobox, isSure } from "./combobox.js";
import { element, findPeople } from "./people.js";
import { gettext, interpolate, ngettext } from "./words.js";

export class PeoplePicker extends HTMLElement {
  #pagesListed = 0;
  #hasMore = true;
  #listing = null;
  #earlierNames = Promise.resolve();

  connectedCallback() {
    if (this.combobox) return;
    for (const part of this.querySelectorAll("[data-part]")) this[part.dataset.part] = part;
    this.combobox = new Combobox(this.box, this, { tabChooses: false });
    // A name that is still in the box when the form is sent is not dropped.
    this.box.name = this.lines.name;
    this.search.hidden = false;
    this.tools.hidden = false;
    this.pasting.open = this.lines.value !== "";
    // Enter is for adding one name after another, so one too many must not send the form.
    this.box.addEventListener("keydown", (event) => {
      if (event.key === "Enter") event.preventDefault();
    });
    this.box.addEventListener("paste", (event) => this.#pasteList(event));
    this.list.addEventListener("change", () => this.#drawCount());
    this.more.addEventListener("click", () => this.#showMore());
    this.tickAll.addEventListener("click", () => this.#tickAll());
    this.#hasMore = !("listsEveryone" in this.dataset);
    this.#drawCount();
    this.#listNextPage();
  }

  get typed() {
    return this.box.value.trim();
  }

  get #boxes() {
    return [...this.list.querySelectorAll("input")];
  }

  get #allAreTicked() {
    return !this.#hasMore && this.#boxes.every((box) => box.checked);
  }

  async find(text) {
    const answer = await findPeople(this, { q: text });
    const ticked = new Set(this.#boxes.filter((box) => box.checked).map((box) => box.value));
    for (const person of answer?.people ?? []) {
      if (ticked.has(person.id)) person.note = gettext("Ticked");
    }
    return answer;
  }

  take(person) {
    this.box.value = "";
    this.#tick(person);
  }

  /** Enter came before the site's answer. The box is emptied at once, since the next name is on its way. */
  takeWhenKnown() {
    const text = this.typed;
    const waiting = element("input", { type: "hidden", name: this.lines.name, value: text });
    const asking = this.find(text);
    this.append(waiting);
    this.box.value = "";
    this.#earlierNames = this.#earlierNames.then(async () => {
      const answer = await asking;
      waiting.remove();
      if (isSure(answer)) {
        this.#tick(answer.people[0]);
      } else if (this.typed) {
        this.#addLines(text);
        this.#drawCount(interpolate(gettext("“%(name)s” is kept below, to ask about."), { name: text }));
      } else {
        this.box.value = text;
        this.combobox.open();
      }
    });
  }

  /** They join the ticked ones at the head of the list, so those who are searched for stay in the order given. */
  #tick(person) {
    const row = this.#boxes.find((box) => box.value === person.id)?.parentElement ?? this.#newRow(person);
    if (!row.control.checked) {
      const firstUnticked = this.#boxes.find((box) => !box.checked)?.parentElement ?? this.more;
      if (firstUnticked !== row) firstUnticked.before(row);
      row.control.checked = true;
    }
    this.list.scrollTop = row.offsetTop - row.offsetHeight;
    this.#drawCount(interpolate(gettext("%(name)s is ticked."), { name: person.label }));
  }

  #newRow({ id, label }) {
    const row = element("label", { className: "switch" });
    row.append(element("input", { type: "checkbox", name: this.dataset.name, value: id }), label);
    return row;
  }

  /** Resolves to whether the site answered. */
  #listNextPage() {
    if (!this.#hasMore) return true;
    this.#listing ??= findPeople(this, { page: this.#pagesListed + 1 }).then((answer) => {
      this.#listing = null;
      if (answer) {
        const listed = new Set(this.#boxes.map((box) => box.value));
        this.more.before(...answer.people.filter(({ id }) => !listed.has(id)).map((each) => this.#newRow(each)));
        this.#pagesListed += 1;
        this.#hasMore = answer.more;
      }
      this.more.hidden = !this.#hasMore;
      this.#drawCount(answer ? "" : gettext("The list of members could not be fetched. Try again."));
      return answer !== null;
    });
    return this.#listing;
  }

  async #showMore() {
    const count = this.#boxes.length;
    await this.#listNextPage();
    this.#boxes[count]?.focus();
  }

  async #tickAll() {
    const tick = !this.#allAreTicked;
    while (this.#hasMore) {
      if (!(await this.#listNextPage())) return;
    }
    for (const box of this.#boxes) box.checked = tick;
    this.#drawCount();
  }

  // A box of one line would run a pasted column of names together.
  #pasteList(event) {
    const pasted = event.clipboardData.getData("text").trim();
    if (!pasted.includes("\n")) return;
    event.preventDefault();
    this.#addLines(pasted);
    this.lines.focus();
  }

  #addLines(text) {
    this.lines.value = `${this.lines.value.trim()}\n${text}`.trim();
    this.pasting.open = true;
  }

  #drawCount(news = "") {
    const count = this.list.querySelectorAll(":checked").length;
    const ticked = interpolate(ngettext("%(count)s ticked", "%(count)s ticked", count), { count });
    const figure = element("strong", { textContent: ticked });
    this.count.replaceChildren(figure, " ", element("small", { textContent: news }));
    this.tickAll.textContent = this.#allAreTicked ? gettext("Untick all") : gettext("Tick all");
  }
}
