// Turns the keys typed at a question into its answer.

import { keepExclusive, toggleRank } from "./controls.js";

// The zeros of the Arabic, Persian, Devanagari and Bengali digits.
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6];

export function plain(key) {
  const zero = ZEROS.find((each) => key.codePointAt(0) >= each && key.codePointAt(0) < each + 10);
  return zero ? String(key.codePointAt(0) - zero) : key.toLowerCase();
}

/** The choice that `typed` names; "more" if another key could still change that; null if there is none. */
export function match(question, typed, complete) {
  const names = (choice) => [choice.dataset.key, choice.dataset.code.toLowerCase()];
  const choices = [...question.querySelectorAll("[data-key]")];
  const begun = choices.filter((choice) => names(choice).some((name) => name.startsWith(typed)));
  const exact = begun.find((choice) => names(choice).includes(typed)) ?? null;
  return complete || !begun.length || (exact && begun.length === 1) ? exact : "more";
}

export function choose(question, choice) {
  if (choice.matches("select")) return toggleRank(choice);
  if (choice.matches("option")) return void (choice.selected = true);
  choice.checked = question.dataset.kind === "one" || !choice.checked;
  if (question.dataset.kind === "many") keepExclusive(choice);
}

export function clear(question) {
  for (const input of question.querySelectorAll("input:checked")) input.checked = false;
  for (const select of question.querySelectorAll("select")) select.selectedIndex = 0;
}

/** Does to a text field what the browser would have done, had the field been there when the key was pressed. */
export function retype(input, key) {
  const { selectionStart: start, selectionEnd: end } = input;
  if (key === "Backspace") input.setRangeText("", start === end ? Math.max(start - 1, 0) : start, end, "end");
  else if (key === "Delete") input.setRangeText("", start, start === end ? end + 1 : end, "end");
  else input.setRangeText(key, start, end, "end");
}
