// The page's link to the draft: requests go one at a time, and each reply's panes are put in place.

export const root = document.getElementById("designer");
const { address, token } = root.dataset;
const saved = document.getElementById("saved");
const refusal = document.getElementById("refusal");
let queue = Promise.resolve();
let waiting = 0;
let clash = null;

export const isBusy = () => waiting > 0;

// Steps run in turn, so that each is sent with the revision that the one before it made.
export function inTurn(step) {
  waiting++;
  root.ariaBusy = "true";
  queue = queue.then(step).catch(unreachable).finally(() => (root.ariaBusy = --waiting ? "true" : null));
  return queue;
}

function unreachable(error) {
  if (!(error instanceof TypeError || error instanceof SyntaxError)) reportError(error);
  refuse({ error: "The server could not be reached, or you are signed out. What you typed is still here, and is sent again with your next change." });
}

const query = (more) => new URLSearchParams({ language: document.getElementById("preview-language")?.value ?? "", ...more });

export const read = (path, more) => fetch(`${address}${path}/?${query({ item: root.dataset.item, revision: root.dataset.revision, ...more })}`, { redirect: "error" });

// Gives the reply, or null if the edit was refused.
export async function send(body) {
  body.set("revision", root.dataset.revision);
  if (!body.has("item")) body.set("item", root.dataset.item);
  saved.textContent = "Saving…";
  const response = await fetch(`${address}edits/?${query()}`, { method: "POST", body, headers: { "X-CSRFToken": token }, redirect: "error" });
  const reply = await response.json();
  if (!response.ok) return refuse(reply, body.get("action") === "update");
  saved.textContent = "Saved";
  return reply;
}

function refuse(reply, keepable) {
  clash = reply.revision ?? null;
  saved.textContent = "Not saved";
  const beside = refuseBesideField(reply);
  refusal.hidden = Boolean(beside);
  beside?.scrollIntoView({ block: "nearest" });
  refusal.querySelector("span").textContent = reply.error;
  refusal.querySelector(".actions").hidden = clash === null;
  refusal.querySelector("[data-settle=mine]").hidden = !keepable;
  return null;
}

// Gives the line that now shows the refusal, if its field has one, and empties the others.
function refuseBesideField({ field, error }) {
  const lines = [...root.querySelectorAll("[data-refusal]")];
  for (const line of lines) line.textContent = line.dataset.refusal === field ? error : "";
  return lines.find((line) => line.textContent);
}

// Takes the other editor's change as seen, so that the next edit goes over it.
export function overrule() {
  root.dataset.revision = clash;
}

export function show(reply) {
  const focused = document.activeElement;
  const opened = reply.item === root.dataset.item || reply.values.name ? [...root.querySelectorAll("details[open]")] : [];
  const place = placeOf(focused);
  refusal.hidden = true;
  refuseBesideField({});
  Object.assign(root.dataset, { revision: reply.revision, item: reply.item });
  history.replaceState(null, "", reply.item ? `?${new URLSearchParams({ item: reply.item })}` : address);
  for (const [name, html] of Object.entries(reply.panes)) {
    const pane = root.querySelector(`[data-pane=${name}]`);
    if (pane) pane.innerHTML = html;
  }
  for (const { id } of opened) document.getElementById(id)?.setAttribute("open", "");
  for (const line of root.querySelectorAll("[data-trouble]")) {
    line.textContent = reply.troubles[line.dataset.trouble] ?? "";
    line.previousElementSibling.ariaInvalid = line.textContent ? "true" : null;
  }
  root.dispatchEvent(new Event("shown"));
  if (!focused.isConnected) place()?.focus({ preventScroll: true });
}

// How to find the same control again once its pane has been drawn anew.
function placeOf(control) {
  if (control.matches(".line")) return () => root.querySelector(".line[aria-current]");
  if (control.id || !control.name) return () => document.getElementById(control.id);
  const at = [...document.getElementsByName(control.name)].indexOf(control);
  return () => document.getElementsByName(control.name)[at];
}
