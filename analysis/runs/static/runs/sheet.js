// A run sheet: keys move between the outcomes, and each is saved when it is left.

const form = document.querySelector(".run-sheet");
const boxes = [...form.querySelectorAll('[name^="outcome."]')];
const analyse = form.querySelector('[name="analyse"]');
const unitOf = (box) => box.name.split(".")[1];
const wasOf = (box) => form.elements[`was.${unitOf(box)}`];
const unsaved = (box) => box.value.trim() !== wasOf(box).value;

function show(box, text, wrong, ...buttons) {
  box.classList.toggle("is-invalid", wrong);
  box.ariaInvalid = wrong ? "true" : null;
  document.getElementById(`state-${unitOf(box)}`).replaceChildren(text, ...buttons);
}

function button(text, action) {
  return Object.assign(document.createElement("button"), { type: "button", className: "btn btn-quiet btn-sm", textContent: text, onclick: action });
}

// Until its user has chosen, the box goes on naming the old outcome, so that no later save can pass over the other's.
function offerChoice(box, theirs, problem) {
  const choose = (text) => () => {
    wasOf(box).value = theirs;
    box.value = text ?? box.value;
    box.focus();
    save(box);
  };
  show(box, problem, true, button("Keep mine", choose(null)), button("Keep theirs", choose(theirs)));
}

async function send(box) {
  if (!unsaved(box)) return void (box.ariaInvalid && show(box, "", false));
  const [sent, was] = [box.value, wasOf(box)];
  const body = new URLSearchParams({ csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value, quietly: "", [box.name]: sent, [was.name]: was.value });
  try {
    const { cells, filled } = await (await fetch(location.href, { method: "POST", body })).json();
    const cell = cells[unitOf(box)] ?? { text: was.value, was: was.value };
    form.querySelector("[data-filled]").textContent = filled.toLocaleString("en");
    if (cell.problem) return cell.was === was.value ? show(box, cell.problem, true) : offerChoice(box, cell.was, cell.problem);
    was.value = cell.was;
    if (box.value === sent) box.value = cell.text;
    show(box, "Saved", false);
  } catch {
    show(box, "Not saved. Check your connection, and that you are still signed in.", true, button("Try again", () => save(box)));
  }
}

// One at a time, since each save names the outcome that it replaces.
let saving = Promise.resolve();
const save = (box) => (saving = saving.then(() => send(box)));

form.addEventListener("change", ({ target }) => boxes.includes(target) && save(target));
addEventListener("online", () => boxes.filter(unsaved).forEach(save));
addEventListener("beforeunload", (event) => boxes.some(unsaved) && event.preventDefault());

form.addEventListener("keydown", (event) => {
  const step = { Enter: event.shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
  const at = boxes.indexOf(event.target);
  if (!step || at < 0) return;
  event.preventDefault();
  save(event.target);
  const next = at + step < boxes.length ? boxes[at + step] : analyse;
  next?.focus();
  next?.select?.();
});

// A column of cells from a spreadsheet fills downwards.
form.addEventListener("paste", (event) => {
  const lines = event.clipboardData.getData("text").replace(/\r?\n$/, "").split(/\r?\n/);
  const at = boxes.indexOf(event.target);
  if (lines.length < 2 || at < 0) return;
  event.preventDefault();
  if (lines.some((line) => line.includes("\t"))) return show(event.target, "Paste one column: the outcomes alone.", true);
  if (at + lines.length > boxes.length) return show(event.target, `Those are ${lines.length} cells, and there is room for ${boxes.length - at}.`, true);
  lines.forEach((line, offset) => {
    boxes[at + offset].value = line;
    save(boxes[at + offset]);
  });
});

analyse.addEventListener("click", async (event) => {
  event.preventDefault();
  boxes.filter(unsaved).forEach(save);
  await saving;
  const open = boxes.find(unsaved);
  open ? open.focus() : form.requestSubmit(analyse);
});
