// Keeping a half-entered round, and bringing it back. It comes back by itself only on the same form and for the
// same golfer, with its date named. Any other is offered by name.

import { drafts, forgetDraft, keepDraft, newDraftKey } from "./draft.js";
import { dayName } from "./words.js";

// These belong to the page as it was drawn, and not to the round.
const NOT_KEPT = ["csrfmiddlewaretoken", "shown", "follow", "asked_about", "restore", "which_card", "same_round"];
// A draft has its golfer's id and name, and not what the picker was showing.
const PICKER_PARTS = /^member_/;
const SCORE = /^(h\d+|score)$/;
// These describe a course that is not one of the club's own.
const AWAY_DETAILS = ["course", "rating", "slope", "par"];

export class RoundDrafts {
  #typedAwayDetails = false;
  // The page lives on until the fresh one loads, and a late answer from the server must not keep the draft again.
  #isDiscarded = false;
  #lastGolfer = { id: document.body.dataset.scorer, name: document.body.dataset.scorerName };

  /** `fields` is the part of the form that the server redraws. */
  constructor(form, fields) {
    this.form = form;
    this.fields = fields;
    this.correcting = "correcting" in form.dataset;
    form.addEventListener("input", ({ target }) => {
      this.#typedAwayDetails ||= AWAY_DETAILS.includes(target.name);
      this.keep();
    });
  }

  get hasScores() {
    return [...new FormData(this.form)].some(([name, value]) => SCORE.test(name) && value);
  }

  get #key() {
    const field = this.form.elements.draft_key;
    field.value ||= newDraftKey();
    return field.value;
  }

  /** Only the committee's form has a choice of golfer. While it is empty, a draft stays with the last one. */
  get #golfer() {
    const { member, member_shown: shown } = this.form.elements;
    if (member?.value) this.#lastGolfer = { id: member.value, name: shown.value };
    return this.#lastGolfer;
  }

  keep() {
    if (this.#isDiscarded || (!this.hasScores && !this.#typedAwayDetails)) {
      this.forget();
      return;
    }
    const key = this.#key;
    const isKept = ([name]) => !NOT_KEPT.includes(name) && !PICKER_PARTS.test(name);
    const values = Object.fromEntries([...new FormData(this.form)].filter(isKept));
    keepDraft(key, { path: location.pathname, golfer: this.#golfer, values });
  }

  forget() {
    forgetDraft(this.form.elements.draft_key.value);
  }

  /** Fill in the draft that belongs here and return it, if there is one, and offer the rest. */
  bringBack() {
    const here = drafts().filter((draft) => draft.path === location.pathname);
    const fitting = here.filter((draft) => this.correcting || draft.golfer.id === this.#golfer.id);
    const asked = new URLSearchParams(location.search).get("draft");
    const draft = fitting.find((each) => each.key === asked) ?? fitting[0];
    for (const other of here) {
      if (other !== draft) this.#offer(other);
    }
    if (!draft) return null;

    const { id, name } = draft.golfer;
    const golfer = this.form.elements.member ? { member: id, member_name: name, member_shown: name } : {};
    this.#fillIn({ ...draft.values, ...golfer });
    this.#typedAwayDetails = AWAY_DETAILS.some((name) => draft.values[name]);
    const notice = document.getElementById("draft-restored");
    describe(notice, draft, () => {
      this.#isDiscarded = true;
      location.replace(addressOf(draft));
    });
    notice.hidden = false;
    return draft;
  }

  #offer(draft) {
    const notice = document.getElementById("other-draft").content.firstElementChild.cloneNode(true);
    notice.querySelector("a").href = addressOf(draft);
    describe(notice, draft, () => notice.remove());
    document.getElementById("other-drafts").append(notice);
  }

  // The form holds the whole draft at once, even what this card has no box for, so nothing is lost if the
  // server cannot be reached to draw the right card.
  #fillIn(values) {
    for (const box of this.fields.querySelectorAll("[type=checkbox]")) box.checked = box.name in values;
    for (const [name, value] of Object.entries(values)) {
      const field = this.form.elements[name];
      if (!field) {
        this.fields.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
      } else if (field.options && ![...field.options].some((option) => option.value === value)) {
        field.add(new Option("…", value, false, true));
      } else if (field.type !== "checkbox") {
        field.value = value;
      }
    }
  }
}

const addressOf = (draft) => `${draft.path}?${new URLSearchParams({ member: draft.golfer.id, draft: draft.key })}`;

/** Name the draft in a notice, and make the notice's Discard button work. */
function describe(notice, draft, afterDiscarding) {
  const words = { golfer: draft.golfer.name, date: dayName(draft.values.date) };
  const sentence = notice.querySelector("[data-sentence]");
  sentence.textContent = sentence.dataset.sentence.replace(/\{(\w+)\}/g, (_placeholder, name) => words[name]);
  const discard = notice.querySelector("button");
  discard.addEventListener("click", () => {
    if (!confirm(discard.dataset.question)) return;
    forgetDraft(draft.key);
    afterDiscarding();
  });
}
