// Opening a lot with a scanner, or from an earlier delivery. It loads before the form, so that no scan can outrun it.

// A scanner ends a code with Enter. That moves on to a blank field, or else to the size, so that what was carried
// over from the last lot is seen before it is sent.
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("[data-scanned] input")) return;
  const { form } = event.target;
  const blank = [...form.querySelectorAll("input[required]")].find((input) => !input.value);
  const next = blank ?? (event.target === form.elements.code && form.elements.size);
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.select();
});

addEventListener("click", (event) => {
  const link = event.target.closest(".deliveries a");
  if (!link) return;
  event.preventDefault();
  const { elements } = document.querySelector("[data-scanned]");
  const given = new URLSearchParams(link.search);
  for (const name of ["part", "supplier", "size", "plan"]) elements[name].value = given.get(name) ?? "";
  for (const each of document.querySelectorAll(".deliveries a")) each.ariaCurrent = each === link;
  if (!elements.code.value) elements.code.focus();
});
