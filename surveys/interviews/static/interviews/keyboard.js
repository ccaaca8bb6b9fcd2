// Entry from the keyboard alone. Keys pressed while a page is on its way wait in a queue, and go to that page.

import { choose, clear, match, plain, retype } from "./codes.js";
import { post, refresh, settled } from "./live.js";

const COMMANDS = ["Enter", "Tab", "Backspace", "Delete", "PageUp"];
const touch = matchMedia("(pointer: coarse)").matches;
const queue = [];
let busy = false;
let halted = "";
let typed = "";

const form = () => document.querySelector("form.interview");
const button = (action) => form().querySelector(`button[value=${action}]`);
const questions = () => [...form().querySelectorAll(".question[data-kind]")];

function focusOn(question) {
  const target = question?.matches("[data-focus]") ? question : (question?.querySelector("[data-focus]") ?? button("next") ?? button("finish"));
  // A picker takes digits in the browser's own order, and cannot be given the keys that waited.
  if (!touch && ["date", "month", "time", "datetime-local"].includes(target.type)) target.type = "text";
  target.focus();
  // Text that was refused is not selected: a typist who has not looked up would overwrite it with the next answer.
  if (target.matches("[type=text], textarea")) target.setSelectionRange(target.ariaInvalid ? target.value.length : 0, target.value.length);
}

function show(code, question) {
  typed = code;
  document.querySelector("[data-typed]")?.removeAttribute("data-typed");
  if (code) question.dataset.typed = code;
}

/** Stops taking keys, so that none goes to the wrong question, and shows those that came since. */
function halt(reason) {
  halted = reason;
  const notice = document.querySelector("[data-halted]");
  const keys = queue.map((key) => ({ Enter: " ⏎ ", Backspace: "⌫" })[key] ?? (COMMANDS.includes(key) ? ` ${key} ` : key)).join("");
  notice.querySelector("p").textContent = reason + (keys && ` Typed since, and not entered: ${keys}`);
  notice.hidden = !reason;
  if (reason) notice.scrollIntoView({ block: "nearest" });
  show("");
}

function resume() {
  queue.length = 0;
  halt("");
}

async function wait(work) {
  busy = true;
  try {
    await work();
  } catch {
    halt("The server cannot be reached, so this page is not saved yet.");
  }
  busy = false;
  while (queue.length && !busy && !halted) press(queue.shift(), true);
}

function stopAtRefusal(refused) {
  focusOn(refused.matches("[data-kind]") ? refused : null);
  if (queue.length) halt("That answer was refused.");
}

function swap(page) {
  document.querySelector("main").replaceWith(page.querySelector("main"));
  document.title = page.title;
  if (form()) history.replaceState(null, "", `${form().action}?page=${encodeURIComponent(form().elements.page.value)}`);
  scrollTo({ top: 0, behavior: "instant" });
}

/** From a form that starts an interview, so that the first answers can be typed at once. */
async function leadIn(start) {
  const { page } = await post(start, "start").catch(() => ({}));
  if (page) swap(page);
  else start.submit();
  if (form()) return focusOn(questions()[0]);
  queue.length = 0;
  document.querySelector("[aria-invalid=true]")?.focus();
}

async function turn(action) {
  await settled();
  const before = new Set(questions().map((each) => each.dataset.path));
  const { reply, page } = await post(form(), action);
  if (!page.querySelector("form.interview")) return reply.redirected ? location.assign(reply.url) : halt(page.querySelector("main").innerText.trim());
  swap(page);
  const refused = form().querySelector(".question:has(.field-error)");
  if (refused) return stopAtRefusal(refused);
  focusOn(questions().find((each) => reply.redirected || !before.has(each.dataset.path)) ?? questions()[0]);
}

function advance(question) {
  const following = () => questions()[questions().findIndex((each) => each.dataset.path === question.dataset.path) + 1];
  if (!question.closest("[data-live]")) return following() ? focusOn(following()) : wait(() => turn("next"));
  wait(async () => {
    await refresh(form());
    const refused = questions().find((each) => each.dataset.path === question.dataset.path && each.querySelector(".field-error"));
    if (refused) stopAtRefusal(refused);
    else if (following()) focusOn(following());
    else await turn("next");
  });
}

function retreat(question) {
  const earlier = questions()[questions().indexOf(question) - 1];
  show("");
  if (earlier) focusOn(earlier);
  else if (button("back")) wait(() => turn("back"));
}

function pressAtChoices(question, key) {
  const moves = key === "Enter" || key === "Tab", ends = moves || key === " " || key === ",";
  if (key === "Delete" || key === "Backspace") return typed ? show(typed.slice(0, -1), question) : clear(question);
  const code = ends ? typed : typed + plain(key);
  if (!code) return moves && advance(question);
  const found = match(question, code, ends);
  if (found === "more") return show(code, question);
  if (!found) return halt(`“${code}” is not a code of this question.`);
  show("");
  choose(question, found);
  if (moves || question.dataset.kind === "one") advance(question);
}

/** On a page with nothing to answer, or on one of its buttons. */
function pressAtButtons(target, key, waited) {
  const adds = button("add");
  if (adds && ["0", "1"].includes(plain(key))) wait(() => turn(plain(key) === "1" ? "add" : "next"));
  else if (key === "Enter" && (waited || !target.matches("button, a"))) (button("next") ?? button("finish")).click();
  else if (COMMANDS.includes(key) || key === " ") return false;
  else halt(`“${key}” answers nothing here.`);
  return true;
}

/** Whether the key was dealt with. The browser deals with the rest, unless they waited. */
function press(key, waited) {
  const target = document.activeElement, question = target.closest(".question[data-kind]"), kind = question?.dataset.kind;
  if (key === "PageUp") retreat(question);
  else if (!question || target.matches("button, a")) return pressAtButtons(target, key, waited);
  else if (!waited && (key === "Tab" || (key === " " && !typed && target.matches("input:not([type=text])")))) return false;
  else if (kind !== "text" && kind !== "file") pressAtChoices(question, key);
  else if (key === "Enter" || key === "Tab") advance(question);
  else if (waited && target.matches("[type=text], textarea")) retype(target, key);
  else if (waited) halt(`“${key}” answers nothing here.`);
  else return false;
  return true;
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  const shortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (halted && key === "Escape") return resume();
  if (key === "F8" && !busy && form() && button("waive")) return resume(), wait(() => turn("waive"));
  if (shortcut || event.isComposing || !([...key].length === 1 || COMMANDS.includes(key))) return;
  if (busy || halted) {
    event.preventDefault();
    queue.push(key);
    return halted && halt(halted);
  }
  if (!form()) return;
  const newLine = key === "Enter" && target.matches("textarea") && (event.shiftKey || touch);
  if (!newLine && (target === document.body || form().contains(target)) && press(key, false)) event.preventDefault();
});

addEventListener("pointerdown", () => (halted ? resume() : show("")));

document.addEventListener("submit", (event) => {
  const action = event.submitter?.value;
  const leads = event.target.dataset.leadsIn;
  if (!leads && !["next", "back", "add", "waive"].includes(action)) return;
  event.preventDefault();
  if (!busy) wait(() => (leads ? leadIn(event.target) : turn(action)));
});

if (form()) focusOn(form().querySelector(".question[data-kind]:has(.field-error)") ?? questions()[0]);
