// The bench: each tap or key becomes a step in the outbox.

import "../samplewise/charts.js";
import { bench, lastKey, nextUnit, part, parts, say, show } from "./display.js";
import { defectsIn, isOutside, Mistake, readingsIn, shrunk } from "./entry.js";
import { listen } from "./keys.js";
import { newKey, Outbox } from "./outbox.js";

const POLL_MS = 2000;
const DOUBLE_TAP_MS = 250;
const FINGER_PX = 48;
const SHORTCUTS = { g: "good", d: "bad", m: "sheet", u: "undo" };
// A gauge may type its reading as a scanner does. A long row of digits is a serial number.
const GAUGED = /^(?!\d{7})[\d\s.,+−-]*$/;

const outbox = new Outbox(bench.dataset, JSON.parse(document.getElementById("state").textContent));
const [readings, choices, sheet] = [parts("reading"), parts("choice"), part("sheet")];
let photo = null;
let lastTap = { at: -Infinity };

function log(defects, text) {
  if (outbox.state.status !== "open") return;
  if (photo === "coming") throw new Mistake("The photo is not ready yet. Try again in a moment.");
  const [key, serial, note] = [newKey(), part("serial").value.trim(), part("note").value.trim()];
  const observations = { ...readingsIn(readings), ...defects.observations };
  const faults = [...readings.filter(isOutside).map((input) => input.dataset.name), ...(text ? [text] : [])];
  const entry = { ...defects, observations, serial, note, unit: nextUnit(outbox) };
  const item = { kind: "item", key, entry, bad: faults.length > 0, text: faults.join(", ") || "Good" };
  try {
    outbox.add(item, ...(photo ? [{ kind: "photo", key, photo }] : []));
  } catch {
    throw new Mistake("This device has no room for the item. Wait for a connection, or leave out the photo.");
  }
  photo = null;
  part("pad").reset();
  readings.forEach(flagReading);
  readings[0]?.focus();
  navigator.vibrate?.(20);
}

function setCount(choice, count) {
  choice.dataset.count = count;
  choice.ariaPressed = count > 0;
  choice.querySelector("b").textContent = count > 1 ? `× ${count}` : "";
}

const actions = {
  good: () => log({ defects: 0 }),
  bad: () => (choices.length > 1 ? actions.sheet() : log({ defects: 1 }, "Defective")),
  sheet() {
    if (outbox.state.status !== "open") return;
    readingsIn(readings);
    actions.clear();
    sheet.showModal();
  },
  choose(choice) {
    const count = +choice.dataset.count;
    setCount(choice, "several" in choice.dataset ? count + 1 : 1 - count);
  },
  clear: () => choices.forEach((choice) => setCount(choice, 0)),
  close: () => sheet.close(),
  confirm() {
    if (choices.every((choice) => choice.dataset.count === "0")) setCount(choices.at(-1), 1);
    const chosen = choices.filter((choice) => +choice.dataset.count).map((choice) => choice.dataset.name);
    sheet.close();
    log(defectsIn(choices), chosen.join(", "));
  },
  undo() {
    const key = lastKey(outbox);
    if (!key || ["held", "cancelled"].includes(outbox.state.status)) return;
    if (outbox.state.status === "decided" && !confirm("Undo your last item? If that changes the verdict, an editor must confirm it.")) return;
    const neverSent = outbox.steps.some((step) => step.kind === "item" && step.key === key && !step.tried);
    if (neverSent) outbox.remove((step) => step.key === key);
    else outbox.add({ kind: "undo", key });
    say("hint", "Your last item is undone.");
  },
  discard() {
    const { id, key, kind } = outbox.problem.step;
    outbox.remove((step) => (kind === "item" ? step.key === key : step.id === id));
    outbox.sync();
  },
  dismiss: () => outbox.remove((step) => step.refused),
};

function act(name, target) {
  say("hint", "");
  try {
    actions[name](target);
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    say("hint", error.message);
    error.field?.focus();
  }
}

// Nobody inspects an item in a quarter of a second. It goes by the spot, as the first tap may uncover another button.
function isDoubleTap({ detail, pointerType, timeStamp: at, x, y }) {
  const bounced = detail > 1 || (detail > 0 && pointerType === "touch");
  if (bounced && at - lastTap.at < DOUBLE_TAP_MS && Math.hypot(x - lastTap.x, y - lastTap.y) < FINGER_PX) return true;
  lastTap = { at, x, y };
  return false;
}

bench.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action]");
  if (!button) return;
  if (isDoubleTap(event)) say("hint", "A double tap counts once.");
  else act(button.dataset.action, button);
});

const isField = (target) => target.matches("input:not([type=file])");
const isFreeText = (target) => isField(target) && !readings.includes(target);

function commandFor({ target, key, shiftKey }) {
  if ((key === "Enter" || key === " ") && target.matches(".bench button")) return () => target.click();
  if (sheet.open) return /^[1-9]$/.test(key) && choices[key - 1] ? () => chooseByKey(choices[key - 1]) : null;
  if (key === "Enter" && isField(target)) return () => leave(target) || act("good");
  const name = !shiftKey && !isFreeText(target) && SHORTCUTS[key.toLowerCase()];
  return name ? () => act(name) : null;
}

function chooseByKey(choice) {
  act("choose", choice);
  part("confirm").focus();
}

// False for the last reading, which has no field after it.
function leave(field) {
  if (field === readings.at(-1)) return false;
  if (isFreeText(field)) field.blur();
  else readings[readings.indexOf(field) + 1].focus();
  return true;
}

function isTyped({ target, key }, run) {
  if (key === "Enter" || !isField(target)) return false;
  return isFreeText(target) || (key !== "Tab" && GAUGED.test(run.text));
}

// A scanner types a serial number wherever the focus is. Nothing here logs an item, whatever the text holds.
function onText({ text, target, before }) {
  const [said, ended] = [text.trim(), /[\n\t]$/.test(text)];
  if (!said || outbox.state.status !== "open") return;
  if (isFreeText(target)) return text.endsWith("\n") && target.blur();
  if (readings.includes(target)) {
    if (GAUGED.test(text)) return ended && !leave(target) && say("hint", "Press Enter to log the item.");
    target.value = before;
    flagReading(target);
  }
  part("extras").open = true;
  part("serial").value = said.replace(/\s/g, " ").slice(0, part("serial").maxLength);
  if (!ended) part("serial").focus();
}

listen({ commandFor, isTyped, onText });

function flagReading(input) {
  input.closest(".reading").classList.toggle("outside", isOutside(input));
}

async function takePhoto({ target }) {
  photo = "coming";
  try {
    photo = target.files[0] ? await shrunk(target.files[0]) : null;
  } catch {
    [photo, target.value] = [null, ""];
    say("hint", "That file is not a picture that this browser can read. Use a JPEG or PNG.");
  }
}

// Browsers allow this on HTTPS and loopback only. Elsewhere unsaved items still keep, but a reload needs the network.
async function keepForOffline() {
  if (!navigator.serviceWorker) return;
  await navigator.serviceWorker.register(bench.dataset.worker);
  const files = performance.getEntriesByType("resource").map(({ name }) => name).filter((url) => url.includes("/static/"));
  const wanted = new Set([bench.dataset.url, new URL("../vega.js", import.meta.url), ...files].map((url) => new URL(url, location).href));
  const cache = await caches.open("bench");
  await cache.addAll(wanted);
  for (const request of await cache.keys()) if (!wanted.has(request.url)) await cache.delete(request);
  await navigator.serviceWorker.ready;
  bench.dataset.kept = "";
}

for (const input of readings) input.addEventListener("input", () => flagReading(input));
part("photo").addEventListener("change", takePhoto);
part("pad").addEventListener("submit", (event) => event.preventDefault());
outbox.addEventListener("change", () => show(outbox));
show(outbox);
outbox.sync();
setInterval(() => (!document.hidden || outbox.steps.length) && outbox.sync(), POLL_MS);
addEventListener("load", () => keepForOffline().catch(console.warn));
