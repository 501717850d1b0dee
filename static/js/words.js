// Translation for scripts. Django's catalogue is on the page only if the club's language is not English. Without it,
// or if it could not be fetched, these give the English that they were called with.

const catalogue = () => (window.django?.jsi18n_initialized ? window.django : null);

export function gettext(message) {
  return catalogue()?.gettext(message) ?? message;
}

export function pgettext(context, message) {
  return catalogue()?.pgettext(context, message) ?? message;
}

export function ngettext(singular, plural, count) {
  const english = count === 1 ? singular : plural;
  return catalogue()?.ngettext(singular, plural, count) ?? english;
}

/** Fill in each named placeholder of a translated message. */
export function interpolate(message, values) {
  return message.replace(/%\((\w+)\)s/g, (_placeholder, name) => values[name]);
}

/** "2026-12-25" with its weekday, in the club's language and date style. */
export function dayName(isoDate) {
  const day = new Date(isoDate);
  if (Number.isNaN(day.getTime())) return "…";
  const nameOf = (part) => day.toLocaleDateString(document.documentElement.lang, { [part]: "short", timeZone: "UTC" });
  const parts = {
    weekday: nameOf("weekday"),
    day: day.getUTCDate(),
    month: nameOf("month"),
    year: day.getUTCFullYear(),
  };
  if (document.querySelector("meta[name=date-style]")?.content === "month-first") {
    // Translators: a date, as in "Fri, Dec 25, 2026".
    return interpolate(gettext("%(weekday)s, %(month)s %(day)s, %(year)s"), parts);
  }
  // Translators: a date, as in "Fri 25 Dec 2026".
  return interpolate(gettext("%(weekday)s %(day)s %(month)s %(year)s"), parts);
}

/**
 * Leaves text that is already right alone. Safari drops a tap if the text under it is replaced before it is let go,
 * and a screen reader would say a live region again.
 */
export function showText(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}
