// A column's button writes its name where the cursor was, with the sign that belongs before it.

for (const help of document.querySelectorAll(".formula-help")) {
  const field = help.closest("[data-field]");
  let used;
  field.addEventListener("focusin", ({ target }) => target.matches("input") && (used = target));

  help.addEventListener("click", ({ target }) => {
    if (!target.dataset.insert) return;
    const input = used?.isConnected ? used : field.querySelector("input");
    const [start, end] = input === used ? [input.selectionStart, input.selectionEnd] : [input.value.length, input.value.length];
    const before = input.value.slice(0, start);
    const hasOutcome = !input.placeholder.includes("as ~");
    let text = target.dataset.insert;
    if (!input.value.trim()) text = hasOutcome ? `${text} ~ ` : `~ ${text}`;
    else if (/[\p{L}\p{N}_`)]\s*$/u.test(before)) text = `${before.endsWith(" ") ? "" : " "}${input.value.includes("~") ? "+" : "~"} ${text}`;
    input.setRangeText(text, start, end, "end");
    input.focus();
  });

  // The columns are one stop for Tab, and the arrows move among them.
  help.addEventListener("keydown", ({ key, target }) => ({ ArrowRight: target.nextElementSibling, ArrowLeft: target.previousElementSibling })[key]?.focus());
}
