// Telling a person's key from a scanner's burst. A key that would act waits a moment, and acts only if it stays alone.

const ALONE_MS = 80;
// Once a burst is plain to see, a stutter on a wireless link must not end it.
const [PLAIN_BURST, STUTTER_MS] = [4, 250];
const LATE_MS = 20;
const ENDINGS = { Enter: "\n", Tab: "\t" };

// `commandFor(event)` gives what the key would do alone, if anything. `isTyped(event, run)` says whether it may go into its field.
// `onText(run)` gets every other run of keys: {text, target, before}, with the field's value before it.
export function listen({ commandFor, isTyped, onText }) {
  let run = null;
  let timer;

  function finish() {
    const ended = run;
    run = null;
    if (ended.command) ended.command();
    else onText(ended);
  }

  // A timer that is late may have overtaken keys that arrived while the page was busy.
  function wait(ms) {
    const due = performance.now() + ms;
    timer = setTimeout(() => (performance.now() - due > LATE_MS ? wait(LATE_MS) : finish()), ms);
  }

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    // Scanners send the separators inside a code as control keys.
    const control = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (event.isComposing || !([...(key ?? "")].length === 1 || key in ENDINGS)) return;
    const command = control ? null : commandFor(event);
    // A key that is held down is one press.
    if (event.repeat) return command && event.preventDefault();

    clearTimeout(timer);
    if (run && event.timeStamp - run.at > run.patience) finish();
    const first = !run;
    run ??= { text: "", keys: 0, target, before: target.value };
    run.text += control ? "" : (ENDINGS[key] ?? key);
    run.patience = ++run.keys < PLAIN_BURST ? ALONE_MS : STUTTER_MS;
    Object.assign(run, { at: event.timeStamp, command: first ? command : null });
    const harmless = first && (control || key === "Enter" || key === " " || key === "Tab");
    if (run.command || !(harmless || isTyped(event, run))) event.preventDefault();
    wait(run.patience);
  });
}
