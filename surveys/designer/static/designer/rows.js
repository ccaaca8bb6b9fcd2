// The editor's rows: choices, a table's statements, and the conditions of a skip rule.

import { inTurn, read, root } from "./draft.js";
import { draggable } from "./dragging.js";
import { changed, save } from "./saving.js";

const labelOf = (row) => row.querySelector("[name$='-label']");
let made = 0;

function addRow(section, after, label = "") {
  const row = section.querySelector("template").content.firstElementChild.cloneNode(true);
  row.querySelector("[name$='-id']").value = `new-${++made}`;
  labelOf(row).value = label;
  if (after) after.after(row);
  else section.querySelector(".rows").append(row);
  labelOf(row).focus();
  return row;
}

function addFromButton(button) {
  const section = button.closest("[data-rows]");
  const { addRow: label, mark } = button.dataset;
  // Real answers go above "Don't know" and its like.
  const plain = [...section.querySelectorAll(".entry")].filter((row) => !row.querySelector("[name=choice-mark]")?.value);
  const row = addRow(section, mark ? null : plain.at(-1), label);
  if (!mark) return;
  row.querySelector("[name=choice-mark]").value = mark;
  changed(row);
}

// The menus of a condition depend on the question that it tests, so the server draws them.
function drawCondition(question, put) {
  inTurn(async () => {
    if (!question && !(await save())) return;
    const holder = document.createElement("template");
    holder.innerHTML = await (await read("condition", { question })).text();
    put(holder.content.firstElementChild);
  });
}

root.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.matches("[data-add-row]")) addFromButton(button);
  if (button?.matches("[data-remove]")) {
    const row = button.closest(".entry");
    const rows = row.parentElement;
    const near = row.nextElementSibling ?? row.previousElementSibling;
    if (!near && row.closest("[data-rows=statement]")) return;
    row.remove();
    (near?.querySelector("[data-remove]") ?? rows.parentElement.querySelector(".rows ~ button, .rows ~ * button"))?.focus();
    changed(rows);
  }
  if (button?.id === "add-condition") {
    drawCondition("", (row) => {
      root.querySelector(".conditions .rows").append(row);
      row.querySelector("[name=rule-value]").focus();
    });
  }
});

root.addEventListener("change", ({ target }) => {
  if (target.name !== "rule-question") return;
  drawCondition(target.value, (row) => {
    target.closest(".entry").replaceWith(row);
    row.firstElementChild.focus();
    changed(row);
  });
});

root.addEventListener("paste", (event) => {
  const input = event.target;
  const lines = event.clipboardData.getData("text").split(/\r\n|[\r\n]/).map((line) => line.replace(/^\s*[•*–-]\s+/, "").trim()).filter(Boolean);
  if (!input.matches("[name$='-label']") || lines.length < 2) return;
  event.preventDefault();
  let row = input.closest(".entry");
  const section = row.closest("[data-rows]");
  if (input.selectionEnd - input.selectionStart === input.value.length) input.value = lines.shift();
  for (const line of lines) row = addRow(section, row, line);
  for (const empty of section.querySelectorAll(".entry")) if (!labelOf(empty).value && !empty.querySelector(".code").value) empty.remove();
  changed(row);
});

root.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const row = target.closest("[data-rows] .entry");
  if (!row) return;
  if (key === "Enter" && target === labelOf(row)) {
    event.preventDefault();
    const next = row.nextElementSibling;
    if (next && !labelOf(next).value) labelOf(next).focus();
    else if (target.value) addRow(row.closest("[data-rows]"), row);
  } else if (["ArrowUp", "ArrowDown"].includes(key) && target.matches("[data-grip]")) {
    event.preventDefault();
    if (key === "ArrowUp") row.previousElementSibling?.before(row);
    else row.nextElementSibling?.after(row);
    target.focus();
    changed(row);
  }
});

draggable("[data-rows] .entry", (row, other, side) => {
  other[side](row);
  changed(row);
});
