// A long list of tick boxes: narrow it by typing, and tick all that are shown.

const list = document.getElementById("tick-list");
const tools = document.getElementById("tick-tools");
const [search, all] = tools.querySelectorAll("input, button");
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const shown = () => [...list.querySelectorAll("label:not([hidden]) input")];

function count() {
  document.getElementById("ticked").textContent = `${list.querySelectorAll(":checked").length} ticked`;
  all.textContent = shown().every((box) => box.checked) ? "Untick all shown" : "Tick all shown";
}

search.addEventListener("input", () => {
  for (const label of list.children) label.hidden = !plain(label.textContent).includes(plain(search.value.trim()));
  count();
});
search.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  if (shown().length !== 1) return;
  shown()[0].checked = true;
  search.value = "";
  search.dispatchEvent(new Event("input"));
});
all.addEventListener("click", () => {
  const tick = !shown().every((box) => box.checked);
  for (const box of shown()) box.checked = tick;
  count();
});
list.addEventListener("change", count);
tools.hidden = false;
count();
