// Asking the site for members, for the person pickers.

const PATIENCE_MS = 10000;

/**
 * `picker` says whom it offers, and `wanted` has the search's `q` or a `page` of the whole list.
 * Resolves to the site's answer, or to null if there is none, as with no signal or a lapsed sign-in.
 */
export async function findPeople(picker, wanted) {
  const address = new URL(picker.dataset.address, location.href);
  const among = picker.closest("[data-among]")?.dataset.among;
  if (among !== undefined) address.searchParams.set("among", among);
  for (const [name, value] of Object.entries(wanted)) address.searchParams.set(name, value);
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), PATIENCE_MS);
  try {
    const response = await fetch(address, { redirect: "error", signal: giveUp.signal });
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
