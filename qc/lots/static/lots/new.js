// Opening a lot with a scanner, or from an earlier delivery.

const form = document.querySelector("[data-scanned]");

// A scanner ends a code with Enter. That moves on to a blank field, or else to the size, so that what was carried
// over from the last lot is seen before it is sent.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  const blank = [...form.querySelectorAll("input[required]")].find((input) => !input.value);
  const next = blank ?? (event.target === form.elements.code && form.elements.size);
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.select();
});

const deliveries = document.querySelectorAll(".deliveries a");
for (const link of deliveries) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const given = new URLSearchParams(link.search);
    for (const name of ["part", "supplier", "size", "plan"]) form.elements[name].value = given.get(name) ?? "";
    for (const each of deliveries) each.ariaCurrent = each === link;
    if (!form.elements.code.value) form.elements.code.focus();
  });
}
