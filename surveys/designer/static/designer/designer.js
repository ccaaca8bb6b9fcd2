// The designer's outline and buttons.

import { inTurn, overrule, read, root, send, show } from "./draft.js";
import { draggable } from "./dragging.js";
import "./rows.js";
import { discard, isUnsaved, save } from "./saving.js";

const find = document.getElementById("find");
const palette = document.getElementById("palette");
let illustrated;
const lines = () => [...root.querySelectorAll(".line")];

// What is typed is saved before anything else is done, and if it is refused nothing else is.
const afterSaving = (step) => inTurn(async () => (await save()) && step());

function act(fields) {
  afterSaving(async () => {
    const body = new FormData();
    for (const [name, value] of Object.entries(fields)) body.set(name, value);
    const reply = await send(body);
    if (!reply) return;
    show(reply);
    if (["add", "duplicate", "group"].includes(fields.action)) document.getElementById("label")?.focus();
  });
}

const load = async (more) => show(await (await read("panes", more)).json());

// Saving may rename the question in hand, whose line then has another key.
const keyOf = (line) => (line.ariaCurrent ? null : line.dataset.key);

function pick(line) {
  const key = keyOf(line);
  if (key !== null) afterSaving(() => load({ item: key }));
}

function markOutline() {
  const words = find.value.toLowerCase().split(/\s+/);
  for (const line of lines()) {
    const current = line.dataset.key === root.dataset.item;
    const text = `${line.dataset.key} ${line.textContent}`.toLowerCase();
    line.ariaCurrent = current ? "true" : null;
    line.hidden = !words.every((word) => text.includes(word));
    line.tabIndex = current || (find.value && !line.hidden) ? 0 : -1;
    if (current) keepInView(line);
  }
}

// scrollIntoView would move the page as well.
function keepInView(line) {
  const list = line.parentElement;
  const [inner, outer] = [line, list].map((element) => element.getBoundingClientRect());
  list.scrollTop += Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.bottom);
}

// A row gets its code on being saved, so that is read only when the edit is sent.
function actOnChoice(row, fields) {
  act({ ...fields, get choice() { return row.querySelector("[name=choice-was]").value; } });
}

function settle(whose) {
  inTurn(async () => {
    if (whose === "mine") {
      overrule();
      return save();
    }
    discard();
    await load({ revision: "" });
  });
}

root.addEventListener("click", (event) => {
  const line = event.target.closest(".line");
  if (line && !(event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    return pick(line);
  }
  if (event.target === palette) return palette.close();
  const row = event.target.closest("[data-rows=choice] .entry");
  if (event.target.closest("[data-illustrate]")) {
    illustrated = row;
    return document.getElementById("illustrate-choice").click();
  }
  const { open, settle: whose, ask, ...fields } = event.target.closest("button")?.dataset ?? {};
  if (open) palette.showModal();
  if (whose) settle(whose);
  if (!fields.action || (ask && !confirm(ask))) return;
  if (fields.action === "group") fields.through = document.getElementById("through").value;
  palette.close();
  if (row) actOnChoice(row, fields);
  else act(fields);
});

root.addEventListener("change", ({ target }) => {
  if (target.id === "preview-language") afterSaving(load);
  if (target.id === "attach" && target.files.length) act({ action: "attach", file: target.files[0] });
  if (target.id === "illustrate" && target.files.length) {
    act({ action: "illustrate", file: target.files[0], language: document.getElementById("media-language")?.value ?? "" });
  }
  if (target.id === "illustrate-choice" && target.files.length) actOnChoice(illustrated, { action: "illustrate", file: target.files[0] });
  // Or a refused file could not be chosen again.
  if (target.type === "file") target.value = "";
});

addEventListener("keydown", (event) => {
  const { target, key } = event;
  const step = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (step && target.matches(".line")) {
    event.preventDefault();
    if (event.altKey) return act({ action: "move", to: step < 0 ? "up" : "down" });
    const shown = lines().filter((line) => !line.hidden);
    const next = shown[shown.indexOf(target) + step];
    next?.focus();
    if (next) pick(next);
  } else if (key === "Enter" && target.matches(".line")) {
    afterSaving(() => document.getElementById("label")?.focus());
  } else if ((event.ctrlKey || event.metaKey) && key.toLowerCase() === "z" && !target.matches("textarea, input:not([type])")) {
    event.preventDefault();
    document.getElementById(event.shiftKey ? "redo" : "undo").click();
  }
});

// A link waits for the last words to be saved.
addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || !isUnsaved()) return;
  event.preventDefault();
  let stored;
  inTurn(async () => (stored = await save())).then(() => stored && location.assign(link.href));
});

draggable(".line", (line, other, to) => {
  const [item, target] = [keyOf(line), keyOf(other)];
  const current = () => root.dataset.item;
  act({ action: "move", to, get item() { return item ?? current(); }, get target() { return target ?? current(); } });
});
find.addEventListener("input", markOutline);
root.addEventListener("shown", markOutline);
markOutline();
