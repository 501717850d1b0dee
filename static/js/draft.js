// A copy of a half-filled form in this tab's storage, so that a reload or a lapsed sign-in loses nothing.
// It is kept by member: the next person to sign in on this phone is never offered it.

const PREFIX = "draft:";
const KEY = `${PREFIX}${document.body.dataset.scorer}:${location.pathname}${location.search}`;

// Storage can be full or switched off, and the form must work regardless.
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

export function keepDraft(form) {
  const values = Object.fromEntries(new FormData(form));
  delete values.csrfmiddlewaretoken;
  withStorage((storage) => storage.setItem(KEY, JSON.stringify(values)));
}

export const draftOf = () => withStorage((storage) => JSON.parse(storage.getItem(KEY)));

export function forgetDrafts() {
  withStorage((storage) => {
    for (const key of Object.keys(storage)) if (key.startsWith(PREFIX)) storage.removeItem(key);
  });
}
