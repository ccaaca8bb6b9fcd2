// Showing how the lot stands: what the server has said, and what is still on its way there.

import { isUnsaved } from "./outbox.js";

export const bench = document.querySelector(".bench");
export const part = (name) => bench.querySelector(`[data-part="${name}"]`);
export const parts = (name) => [...bench.querySelectorAll(`[data-part="${name}"]`)];

const RECENT = 12;
const items = (count) => `${count} item${count === 1 ? "" : "s"}`;
let listed, charted, chartTimer;

// Only a change is written, or a screen reader would say it all again at every poll.
export function say(name, text) {
  if (part(name).textContent !== text) part(name).textContent = text;
}

// The items that the server's state does not show yet, and those that are undone but may still be in it.
export function awaited({ steps, state }) {
  const undone = new Set(steps.filter((step) => step.kind === "undo").map((step) => step.key));
  const known = new Set(state.recent.map((item) => item.key));
  const coming = steps.filter((step) => step.kind === "item" && !step.refused && !known.has(step.key) && !undone.has(step.key));
  return { coming, undone };
}

export function nextUnit(outbox) {
  const taken = new Set(awaited(outbox).coming.map((step) => step.entry.unit));
  return outbox.state.draws.find((unit) => !taken.has(unit));
}

export function lastKey(outbox) {
  const { coming, undone } = awaited(outbox);
  return [...outbox.state.mine, ...coming.map((step) => step.key)].findLast((key) => !undone.has(key));
}

export function show(outbox) {
  const { state } = outbox;
  const { coming } = awaited(outbox);
  const hadFocus = part("pad").contains(document.activeElement) || document.activeElement === document.body;
  const closing = bench.dataset.status === "open" && state.status !== "open";
  Object.assign(bench.dataset, { status: state.status, decision: state.decision });
  part("standing").className = `standing tone-${state.tone}`;
  say("headline", state.headline);
  say("detail", state.detail);
  say("number", (state.n + coming.length + 1).toLocaleString("en"));
  const unit = nextUnit(outbox);
  say("unit", unit ? `no. ${unit.toLocaleString("en")}` : "any that is left");
  for (const button of parts("undo")) button.disabled = !lastKey(outbox);
  part("pause").disabled = outbox.offline || outbox.steps.some(isUnsaved);
  showRecent(outbox);
  showSaving(outbox);
  showCharts(state);
  if (closing) {
    part("sheet").close();
    scrollTo(0, 0);
    if (hadFocus) part("standing").focus();
    navigator.vibrate?.(state.decision === "accept" ? 200 : [200, 100, 200]);
  }
}

function showRecent(outbox) {
  const { coming, undone } = awaited(outbox);
  const saved = outbox.state.recent.filter((item) => !undone.has(item.key));
  const last = saved.at(-1)?.number ?? 0;
  const waiting = coming.map((step, at) => ({ ...step, number: last + at + 1, unsaved: !step.saved }));
  const shown = [...saved, ...waiting].slice(-RECENT).map((item) => (outbox.offline ? { ...item, page: null } : item));
  // Redrawn at every poll, a link would go from under a finger, and lose the focus.
  if (listed === JSON.stringify(shown)) return;
  listed = JSON.stringify(shown);
  const chips = shown.map(({ number, bad, text, unsaved, page }) => {
    const chip = part(bad ? "bad-chip" : "good-chip").content.firstElementChild.cloneNode(true);
    chip.classList.toggle("unsaved", Boolean(unsaved));
    chip.title = `${text}${unsaved ? ", not saved yet" : ""}`;
    chip.querySelector("b").textContent = number;
    chip.querySelector("span").textContent = page ? `${chip.title}. Correct it` : chip.title;
    if (page) chip.querySelector("a").href = `${page}?from=bench`;
    return chip;
  });
  part("recent").replaceChildren(...chips);
  part("recent").hidden = !chips.length;
}

function showSaving(outbox) {
  const { steps, state, offline, problem } = outbox;
  const unsaved = steps.filter(isUnsaved);
  const count = unsaved.filter((step) => step.kind === "item").length;
  const { coming } = awaited(outbox);
  const enough = state.toAccept > 0 && coming.length >= state.toAccept && !coming.some((step) => step.bad);
  const waiting = count ? `${items(count)} not saved yet` : unsaved.length ? "A change is not saved yet" : "";
  const words = offline ? ["No connection", waiting, enough && "That may be enough to accept"] : [waiting || "All saved"];
  say("saving", words.filter(Boolean).join(". "));
  part("saving").dataset.state = offline ? "offline" : waiting ? "waiting" : "saved";

  part("problem").hidden = !problem;
  const signedOut = problem?.status === 403 ? " Reload the page to sign in again: unsaved items are kept." : "";
  say("problem-text", problem ? problem.detail + signedOut : "");
  part("discard").hidden = !problem?.step;
  say("discard", `Discard that ${problem?.step?.kind}`);

  const refused = steps.filter((step) => step.refused);
  const bad = refused.filter((step) => step.bad).map((step) => step.text);
  part("late").hidden = !refused.length;
  const among = bad.length ? ` Tell an editor of these: ${bad.join("; ")}.` : "";
  say("late-text", `${items(refused.length)} came after the lot was closed, and did not count.${among}`);
}

// On a phone the whole path must show above the pad, so the chart is low and its legend is one line.
function fitted(chart) {
  const spec = structuredClone(chart);
  for (const { encoding } of spec.layer) encoding.color.legend.columns = 3;
  return { ...spec, height: innerWidth < 768 ? 140 : 300 };
}

// Drawing takes longer than a tap, so a run of taps draws once.
function showCharts(state) {
  if (charted === state.revision) return;
  charted = state.revision;
  clearTimeout(chartTimer);
  chartTimer = setTimeout(() => {
    state.inspections.forEach(({ chart, text }, at) => {
      bench.querySelectorAll("sw-chart")[at].spec = fitted(chart);
      if (parts("progress")[at]) parts("progress")[at].textContent = text;
    });
  }, 60);
}
