// The usual reasons for a correction take one tap.

for (const button of document.querySelectorAll("[data-reason]")) {
  button.addEventListener("click", () => (button.form.elements.reason.value = button.textContent));
}
