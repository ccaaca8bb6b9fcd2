// Saves the editor's form while someone types in it.

import { inTurn, isBusy, root, send, show } from "./draft.js";

const PAUSE = 450;
const form = () => document.getElementById("editor");
let unsaved = false;
let redraw = false;
let timer, changing, lastSaved;

export function changed(control, { wait = 0 } = {}) {
  const zone = control.closest("[data-zone]");
  const from = control.closest("[data-from]");
  if (zone && from) form().elements[`${zone.dataset.zone}-from`].value = from.dataset.from;
  unsaved = true;
  redraw ||= control.hasAttribute("data-redraw");
  changing = control;
  clearTimeout(timer);
  if (wait !== Infinity) timer = setTimeout(() => inTurn(save), wait);
}

// Whether everything typed is now stored.
export async function save() {
  clearTimeout(timer);
  if (!unsaved) return true;
  const body = new FormData(form());
  const control = changing;
  body.set("action", "update");
  if (redraw) body.set("redraw", "");
  if (control === lastSaved && control.matches("textarea, input:not([type])")) body.set("continues", "");
  unsaved = false;
  let reply;
  try {
    reply = await send(body);
  } finally {
    unsaved ||= !reply;
  }
  if (!reply) return false;
  lastSaved = control;
  // Drawing the form again now would lose what was typed in the meantime.
  if (unsaved) for (const pane of ["editor", "rule_menus", "check_menus"]) delete reply.panes[pane];
  else redraw = false;
  takeValues(reply, body);
  show(reply);
  return save();
}

// The server makes up names, codes and expressions, and the form must send them back as they now are.
function takeValues({ values, marks }, sent) {
  const { elements } = form();
  elements.name.placeholder = values.name;
  for (const [name, zone] of [["relevant", "rule"], ["constraint", "check"]]) {
    const input = elements[name];
    if (input && input !== document.activeElement && input.value === sent.get(name)) input.value = values[name];
    if (input && !unsaved) elements[`${zone}-from`].value = "";
  }
  for (const id of form().querySelectorAll("[name$='-id']")) {
    const part = (name) => id.parentElement.querySelector(`[name$='-${name}']`);
    if (!sent.getAll(id.name).includes(id.value)) continue;
    part("was").value = values[id.value] ?? "";
    part("code").placeholder = values[id.value] ?? "code";
    if (marks[id.value] && !part("mark").value && !unsaved) part("mark").value = marks[id.value];
  }
}

export function discard() {
  unsaved = redraw = false;
}

export const isUnsaved = () => unsaved || isBusy();

const isField = (control) => control.form === form() && control.name && control.name !== "rule-question";

// A name or a number is saved once it is complete, since half of one would be refused.
root.addEventListener("input", ({ target }) => {
  if (!isField(target)) return;
  const typed = target.matches("textarea, input:not([type])");
  changed(target, { wait: target.hasAttribute("data-late") ? Infinity : typed ? PAUSE : 0 });
});
root.addEventListener("change", ({ target }) => isField(target) && target.hasAttribute("data-late") && changed(target));
root.addEventListener("submit", (event) => event.target === form() && event.preventDefault());
addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
