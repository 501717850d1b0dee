// A form that the server draws afresh as its choices change.

/** Returns a function that asks for the new fields. Whatever is typed while they are on their way is carried over. */
export function redrawing(form, fields, afterwards = () => {}) {
  let sent = new Map();
  let typedSince = [];
  let caret;
  const values = () => new Map([...form.elements].filter((each) => each.name).map((each) => [each.name, each.type === "checkbox" ? each.checked : each.value]));

  fields.addEventListener("htmx:beforeRequest", () => (sent = values()));
  fields.addEventListener("htmx:beforeSwap", () => {
    typedSince = [...values()].filter(([name, value]) => value !== sent.get(name));
    const { id, selectionStart, selectionEnd } = document.activeElement;
    caret = { id, selectionStart, selectionEnd };
  });
  fields.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target !== fields) return; // Something inside it, swapped out of band.
    for (const [name, value] of typedSince) {
      const field = form.elements[name];
      if (field) field[field.type === "checkbox" ? "checked" : "value"] = value;
    }
    const box = document.activeElement;
    if (box.type === "text" && box.id === caret.id) box.setSelectionRange(caret.selectionStart, caret.selectionEnd);
    afterwards(typedSince.length > 0);
  });
  const redraw = () => htmx.trigger(fields, "relayout");
  // On a slow connection a choice can be made before htmx is listening.
  document.addEventListener("DOMContentLoaded", () => {
    if ([...fields.querySelectorAll("option[selected]")].some((option) => !option.selected)) redraw();
  });
  return redraw;
}
