// <button data-copy="id"> copies that input's text.

import { gettext } from "./words.js";

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    document.getElementById(button.dataset.copy).select();
    // navigator.clipboard does not exist on plain HTTP, which is how a club's own network serves the site.
    button.textContent = document.execCommand("copy") ? gettext("Copied") : gettext("Press Ctrl-C");
  });
}

// "Copy for a group chat" copies as it opens, so that it takes one tap.
for (const summary of document.querySelectorAll(".group-chat > summary")) {
  summary.addEventListener("click", (event) => {
    const details = summary.parentElement;
    if (details.open) return;
    // Text that is folded away cannot be selected, and the browser would open it only after this.
    event.preventDefault();
    details.open = true;
    details.querySelector("[data-copy]").click();
  });
}
