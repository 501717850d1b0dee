// The groups page: a second name swaps with the first at once, a search narrows the groups, and the page keeps its
// place. Without this the names are tick boxes, and there is a Swap button.

import { gettext, interpolate, ngettext } from "./words.js";

const form = document.getElementById("regroup");
const prompt = document.getElementById("prompt");
const swapButton = document.getElementById("swap");
const search = document.getElementById("find-name");
const groups = [...form.querySelectorAll(".group")];
const SCROLLED_TO = `scrolled-to:${location.pathname}`;

// A search ignores accents and capitals.
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const chosenBoxes = () => [...form.querySelectorAll(":checked")];
const groupOf = (box) => box.closest(".group").dataset.group;
const isWholeTeam = (box) => box.parentElement.classList.contains("team");

// Two names that cannot change places both stay chosen, so that they can be moved together.
function canSwap(one, other) {
  if (one.dataset.team && other.dataset.team && one.dataset.team !== other.dataset.team) return false;
  if (groupOf(one) !== groupOf(other)) return true;
  const areTwoPlayersOfAGroup = groupOf(one) !== "0" && !isWholeTeam(one) && !isWholeTeam(other);
  return areTwoPlayersOfAGroup && one.dataset.pair !== other.dataset.pair;
}

function promptFor(boxes) {
  if (boxes.length === 0) return gettext("Tap two names to swap them.");
  if (boxes.length === 1) {
    const name = boxes[0].parentElement.querySelector("b").textContent.trim();
    return interpolate(gettext("%(name)s: tap another to swap, or a place with room."), { name });
  }
  const count = boxes.length;
  return interpolate(ngettext("%(count)s chosen. Tap where they go.", "%(count)s chosen. Tap where they go.", count), {
    count,
  });
}

function drawBar() {
  if (!prompt) return;
  const boxes = chosenBoxes();
  prompt.textContent = promptFor(boxes);
  swapButton.hidden = boxes.length !== 2 || !canSwap(...boxes);
}

function showGroupsFound() {
  const words = folded(search.value).split(/\s+/).filter(Boolean);
  const isFound = (name) => words.every((word) => folded(name.textContent).includes(word));
  for (const name of form.querySelectorAll(".tile:not(.team) b")) {
    name.classList.toggle("found", words.length > 0 && isFound(name));
  }
  for (const group of groups) group.hidden = words.length > 0 && !group.querySelector(".found, :checked");
  document.getElementById("nobody-found").hidden = words.length === 0 || form.querySelector(".found") !== null;
}

// A browser may refuse storage. The address then still leads to the player who moved.
function rememberPlace() {
  try {
    sessionStorage.setItem(SCROLLED_TO, scrollY);
  } catch {}
}

function returnToPlace() {
  try {
    const place = sessionStorage.getItem(SCROLLED_TO);
    sessionStorage.removeItem(SCROLLED_TO);
    if (place !== null && form.querySelector(".said")) scrollTo(0, Number(place));
  } catch {}
}

form.addEventListener("change", ({ target }) => {
  drawBar();
  if (target.checked && !swapButton.hidden) swapButton.click();
});
// The boxes are cleared only after this event.
form.addEventListener("reset", () => setTimeout(drawBar));
form.addEventListener("submit", ({ submitter }) => {
  if (!search.value && submitter?.value !== "new") rememberPlace();
});
search.addEventListener("input", showGroupsFound);
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) form.reset();
  else returnToPlace();
});

form.classList.add("swaps-at-once");
search.hidden = groups.length === 0;
drawBar();
