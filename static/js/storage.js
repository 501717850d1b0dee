// A browser's storage can be full or switched off, and a page must work regardless.

/** What `use` returns when given the lasting storage, or null if the browser refuses. */
export function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
