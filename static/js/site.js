// On every page: say so when a request made in the background fails, and make Print buttons work.

import { forgetSavedDrafts } from "./draft.js";
import { forgetOtherPeoplesCards } from "./offline.js";
import { gettext } from "./words.js";

const trouble = document.getElementById("trouble");

for (const name of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(name, () => {
    trouble.textContent = gettext(
      "The site is not answering, so this page is not up to date. What you typed is still here.",
    );
  });
}
// A progress bar that went on asking would begin its reload again, and lose an answer that is given only once.
document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr, elt } }) => {
  if (xhr.getResponseHeader("HX-Refresh")) elt.addEventListener("htmx:beforeRequest", (next) => next.preventDefault());
});

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const isPlainText = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  const reason = isPlainText ? xhr.responseText : "";
  trouble.textContent = reason || gettext("The site could not update this page. Reload it and try again.");
});
document.addEventListener("htmx:afterRequest", (event) => {
  if (event.detail.successful) trouble.textContent = "";
});

for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}

forgetSavedDrafts();
forgetOtherPeoplesCards();
