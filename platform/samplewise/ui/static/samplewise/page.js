// Small behaviours that any page can ask for with a data attribute.

// data-confirm on a form or its button asks first. A form that is on its way is not sent again.
addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (form.ariaBusy || (question && !confirm(question))) return event.preventDefault();
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), 5000); // The reply may be a download, which leaves the page in place.
});
addEventListener("pageshow", () => document.querySelectorAll("form[aria-busy]").forEach((form) => (form.ariaBusy = null)));

// data-submit-on-change on a form of filters applies them at once.
addEventListener("change", ({ target }) => target.form?.hasAttribute("data-submit-on-change") && target.form.requestSubmit());

// data-copy on a button copies the input before it.
addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const input = button.previousElementSibling;
  input.select();
  // Browsers offer the clipboard only on loopback and HTTPS.
  await navigator.clipboard?.writeText(input.value);
  button.querySelector("span").textContent = navigator.clipboard ? "Copied" : "Press Ctrl-C";
});

// A page reloads when its job ends, which would cancel a click that is under way. It lets the next poll do it instead.
let reloadAfter = 0;
const holdReload = (milliseconds) => (reloadAfter = Math.max(reloadAfter, performance.now() + milliseconds));
for (const type of ["pointerdown", "pointerup"]) addEventListener(type, () => holdReload(1000), true);
addEventListener("beforeunload", () => void holdReload(10_000)); // It ends, since a download leaves the page in place.
addEventListener("pageshow", () => (reloadAfter = 0));
addEventListener("htmx:beforeOnLoad", (event) => {
  if (event.detail.xhr.getResponseHeader("HX-Refresh") && performance.now() < reloadAfter) event.preventDefault();
});

document.querySelector("[aria-invalid=true]")?.focus();

// On a narrow screen the current tab may lie past the edge of its row.
for (const tab of document.querySelectorAll(".tabs > [aria-current]")) {
  const row = tab.parentElement;
  row.scrollLeft = tab.offsetLeft - row.firstElementChild.offsetLeft - (row.clientWidth - tab.offsetWidth) / 2;
}
