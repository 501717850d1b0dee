// The person picker for several people: a search that ticks whoever is chosen, above a list to tick from.
// The list comes from the site a page at a time.

import { Combobox } from "./combobox.js";
import { element, findPeople } from "./people.js";
import { gettext, interpolate, ngettext } from "./words.js";

export class PeoplePicker extends HTMLElement {
  #pagesListed = 0;
  #hasMore = true;
  #listing = null;

  connectedCallback() {
    if (this.combobox) return;
    for (const part of this.querySelectorAll("[data-part]")) this[part.dataset.part] = part;
    this.combobox = new Combobox(this.box, this, { tabChooses: false });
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

  /** They join the ticked ones at the head of the list, so those who are searched for stay in the order given. */
  take(person) {
    const row = this.#boxes.find((box) => box.value === person.id)?.parentElement ?? this.#newRow(person);
    if (!row.control.checked) {
      const firstUnticked = this.#boxes.find((box) => !box.checked)?.parentElement ?? this.more;
      if (firstUnticked !== row) firstUnticked.before(row);
      row.control.checked = true;
    }
    this.list.scrollTop = row.offsetTop - row.offsetHeight;
    this.box.value = "";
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
    this.lines.value = `${this.lines.value.trim()}\n${pasted}`.trim();
    this.pasting.open = true;
    this.lines.focus();
  }

  #drawCount(news = "") {
    const count = this.list.querySelectorAll(":checked").length;
    const ticked = interpolate(ngettext("%(count)s ticked", "%(count)s ticked", count), { count });
    this.count.replaceChildren(
      element("strong", { textContent: ticked }),
      " ",
      element("small", { textContent: news }),
    );
    this.tickAll.textContent = this.#allAreTicked ? gettext("Untick all") : gettext("Tick all");
  }
}
