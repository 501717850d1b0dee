// Refuse a backup that is too large before it is sent, and say that any other is on its way.

const input = document.getElementById("id_file");
const sending = document.getElementById("sending");
const trouble = document.getElementById("trouble");

if (input) {
  input.addEventListener("change", () => {
    const problem = input.files[0]?.size > Number(input.dataset.mostBytes) ? input.dataset.tooLarge : "";
    input.setCustomValidity(problem);
    input.classList.toggle("is-invalid", Boolean(problem));
    document.getElementById("file-problem").textContent = problem;
  });
  input.form.addEventListener("submit", () => {
    sending.hidden = false;
  });
  // sending.js writes there when the form could not leave after all.
  new MutationObserver(() => {
    if (trouble.textContent) sending.hidden = true;
  }).observe(trouble, { childList: true });
  addEventListener("pageshow", () => {
    sending.hidden = true;
  });
}
