// A scanner ends a code with Enter, which here moves to the next blank field instead of sending a half-filled form.

document.querySelector("[data-scanned]").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  const blank = [...event.target.form.querySelectorAll("input[required]")].find((input) => !input.value);
  if (!blank) return;
  event.preventDefault();
  blank.focus();
});
