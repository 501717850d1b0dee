// <input type="checkbox" data-tick-all="name"> ticks or unticks every box of that name in its form.

for (const all of document.querySelectorAll("[data-tick-all]")) {
  const boxes = [...all.form.querySelectorAll(`[type=checkbox][name="${all.dataset.tickAll}"]`)];
  all.closest("label").hidden = boxes.length < 2;
  all.form.addEventListener("change", ({ target }) => {
    if (target === all) for (const box of boxes) box.checked = all.checked;
    else all.checked = boxes.every((box) => box.checked);
  });
}
