// A tee in admin: show only its own holes, add up par and length, and let Enter run down a column.

const count = document.getElementById("id_hole_count");
const table = document.getElementById("holes");
const rows = [...table.tBodies[0].rows];
const nines = document.querySelector("fieldset.nines");

const column = (name) => rows.filter((row) => !row.hidden).map((row) => row.querySelector(`[name^=${name}_]`));

function update() {
  rows.forEach((row, position) => (row.hidden = position >= Number(count.value)));
  nines.hidden = count.value !== "18" && ![...nines.elements].some((input) => input.value);
  for (const cell of table.querySelectorAll("[data-total]")) {
    cell.textContent = column(cell.dataset.total).reduce((sum, input) => sum + (Number(input.value) || 0), 0) || "";
  }
}

table.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  const inputs = ["par", "stroke_index", "length"].flatMap(column);
  (inputs[inputs.indexOf(event.target) + 1] ?? document.querySelector("[name=_save]")).focus();
});
table.addEventListener("focusin", ({ target }) => target.select());
table.addEventListener("input", update);
count.addEventListener("change", update);
table.tFoot.hidden = false;
update();
