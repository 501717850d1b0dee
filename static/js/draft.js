// Copies of half-filled forms in this browser's storage, so that a closed tab or a lapsed sign-in loses nothing.
// They are kept by member: the next person to sign in on this phone is never offered them.
// Each has a key of its own, so that one never replaces another.

import { withStorage } from "./storage.js";

const PREFIX = `draft:${document.body.dataset.scorer}:`;
const SAVED_TAG = "draft-";

export const newDraftKey = () => crypto.getRandomValues(new Uint32Array(3)).join("");

export function keepDraft(key, draft) {
  withStorage((storage) => storage.setItem(PREFIX + key, JSON.stringify({ ...draft, key, keptAt: Date.now() })));
}

export function forgetDraft(key) {
  withStorage((storage) => storage.removeItem(PREFIX + key));
}

/** This member's drafts, the latest first. */
export function drafts() {
  const names = withStorage((storage) => Object.keys(storage)) ?? [];
  return names
    .filter((name) => name.startsWith(PREFIX))
    .map((name) => withStorage((storage) => JSON.parse(storage.getItem(name))))
    .filter((draft) => draft?.values)
    .sort((one, other) => other.keptAt - one.keptAt);
}

/** Forget the drafts that this page's messages say are saved. The server puts their keys in the messages' classes. */
export function forgetSavedDrafts() {
  for (const notice of document.querySelectorAll(".notice.round-saved")) {
    for (const tag of notice.classList) {
      if (tag.startsWith(SAVED_TAG)) forgetDraft(tag.slice(SAVED_TAG.length));
    }
  }
}
