// <input type="checkbox" data-tick-all="name"> ticks or unticks every box of that name in its form.

const boxesOf = (all) => [...all.form.querySelectorAll(`[type=checkbox][name="${all.dataset.tickAll}"]`)];

function showWhereUseful() {
  for (const all of document.querySelectorAll("[data-tick-all]")) all.closest("label").hidden = boxesOf(all).length < 2;
}

document.addEventListener("change", ({ target }) => {
  for (const all of target.form?.querySelectorAll("[data-tick-all]") ?? []) {
    if (target === all) for (const box of boxesOf(all)) box.checked = all.checked;
    else all.checked = boxesOf(all).every((box) => box.checked);
  }
});
document.addEventListener("htmx:afterSettle", showWhereUseful);
showWhereUseful();
