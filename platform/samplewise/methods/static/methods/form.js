// A method's form: fields that depend on choices, the levels of the chosen column, and a distribution's picture.

import { addRow, inputsOf, layOut, paste, put, rowsOf } from "./lists.js";

const root = document.querySelector(".method-fields");
const given = JSON.parse(root.querySelector("script").textContent);
const levels = new Map(given.levels);
const families = new Map(given.families);
const statuses = new Map(given.statuses);
const all = (selector) => [...root.querySelectorAll(selector)];

function chosen(name) {
  const field = root.querySelector(`[data-field="${name}"]`);
  const inputs = field && shows(field) ? inputsOf(field) : [];
  return inputs.filter((input) => input.value && (input.type !== "checkbox" || input.checked)).map((input) => input.value);
}

function shows(field) {
  return Object.entries(JSON.parse(field.dataset.when ?? "{}")).every(([name, values]) => {
    const made = chosen(name);
    return (made.length ? made : [given.defaults[name]]).some((value) => values.includes(value));
  });
}

// Optional levels of a column that has not been chosen.
function awaitsItsColumn(field) {
  const of = "optional" in field.dataset && field.querySelector("[data-level-of]")?.dataset.levelOf;
  const column = of && root.querySelector(`[data-field="${of}"][data-optional]`);
  return Boolean(column) && !chosen(of).length && !inputsOf(field).some((input) => input.value);
}

function levelsFor(input) {
  const outerRow = input.closest(".items")?.closest(".items-row");
  const columns = input.dataset.levelOf === "key" ? [inputsOf(outerRow)[0].value] : chosen(input.dataset.levelOf);
  return columns.every((column) => levels.has(column)) ? [...new Set(columns.flatMap((column) => levels.get(column)))] : [];
}

// A level is picked from a list if its column has few enough, and typed otherwise.
function offerLevels(input) {
  const found = levelsFor(input);
  const signature = JSON.stringify(found);
  if ((input.dataset.levels ?? "[]") === signature) return;
  const next = document.createElement(found.length ? "select" : "input");
  for (const { name, value } of input.attributes) if (!["type", "value"].includes(name)) next.setAttribute(name, value);
  next.className = input.className.replace(/form-\w+/, found.length ? "form-select" : "form-control");
  next.dataset.levels = signature;
  if (found.length) next.append(new Option("Choose…", ""), ...found.map((level) => new Option(level, level)));
  if (!input.dataset.levels || found.includes(input.value)) put(next, input.value);
  input.replaceWith(next);
}

const keysOf = (grid) => rowsOf(grid).map((row) => inputsOf(row)[0]);
const listAround = (element) => element.parentElement.closest(".items");
const rowAround = (element) => element.closest(".items-row");

// The names that a grid is likely to need: its column's levels, the parameters of the family chosen beside it,
// or the names in an earlier grid of the same things.
function namesFor(grid) {
  const [key] = keysOf(grid);
  if (!key || grid.closest(".distribution")) return [];
  if (key.dataset.levelOf) return levelsFor(key);
  const beside = (element) => listAround(element) === listAround(grid);
  const chosenFamilies = all("select:not(.distribution *)").filter((select) => beside(select) && families.has(select.value));
  const family = chosenFamilies.find((select) => rowAround(select) === rowAround(grid));
  const first = all("[data-keyed]").find((other) => beside(other) && keysOf(other)[0]?.ariaLabel === key.ariaLabel);
  const names = families.get(family?.value) ?? (first === grid || chosenFamilies.length ? [] : keysOf(first).map((each) => each.value));
  return names.filter((name) => name && (!key.options || [...key.options].some((option) => option.value === name)));
}

function refresh() {
  for (const field of all("[data-when]")) field.hidden = !shows(field) || awaitsItsColumn(field);
  for (const grid of all("[data-keyed]")) {
    const names = namesFor(grid);
    if (names.length && grid.dataset.names !== JSON.stringify(names)) layOut(grid, names);
    grid.dataset.names = JSON.stringify(names);
  }
  all("[data-level-of]").forEach(offerLevels);
  all(".distribution").forEach(draw);
}

const endsOf = (control) => [...control.querySelectorAll('[name$=".range.lower"], [name$=".range.upper"]')];
const parametersOf = (control) => [...control.querySelectorAll(".distribution-parameters > .record input")];
const hasRange = (control) => endsOf(control).some((input) => input.value.trim());

// While a range is given, the parameters only show what it comes to.
async function draw(control) {
  const { name, preview } = control.dataset;
  const derived = hasRange(control) ? parametersOf(control) : [];
  const stated = inputsOf(control).filter((input) => !derived.includes(input));
  const query = new URLSearchParams(stated.map((input) => [input.name.slice(name.length + 1), input.value])).toString();
  if (query === (control.dataset.drawn ?? "family=")) return;
  control.dataset.drawn = query;
  const reply = await fetch(`${preview}?${query}`);
  const html = reply.ok && !reply.redirected ? await reply.text() : "";
  if (control.dataset.drawn !== query) return;
  control.querySelector(".distribution-preview").innerHTML = html.trim();
  if (!hasRange(control)) return;
  const numbers = JSON.parse(control.querySelector("[data-numbers]")?.dataset.numbers ?? "{}");
  for (const input of derived) input.value = numbers[input.name.split(".").pop()] ?? "";
}

// A status belongs to the lifetimes and not to the other columns, so it follows the column until it is set by hand.
function fillInStatus(status) {
  put(root.querySelector("[name=right_censored]"), status?.column ?? "");
  refresh();
  const list = root.querySelector("[data-field=censored_values] .items");
  for (const row of rowsOf(list)) row.remove();
  for (const mark of status?.marks ?? [""]) {
    const row = addRow(list);
    refresh();
    put(inputsOf(row)[0], mark);
  }
}

root.addEventListener("change", ({ target }) => {
  if (target.closest("[data-field=right_censored], [data-field=censored_values]")) statuses.clear();
  if (target.name === "column" && statuses.size) fillInStatus(statuses.get(target.value));
  if (target.matches(".distribution > select")) {
    const control = target.parentElement;
    const fields = root.querySelector(`template[data-family="${target.value}"]`)?.innerHTML ?? "";
    control.querySelector(".distribution-parameters").innerHTML = fields.replaceAll("@name@", control.dataset.name);
  }
  refresh();
});

let pause;
root.addEventListener("input", ({ target }) => {
  const control = target.closest(".distribution");
  if (control && parametersOf(control).includes(target)) for (const end of endsOf(control)) end.value = "";
  clearTimeout(pause);
  pause = setTimeout(() => all(".distribution").forEach(draw), 250);
});

root.addEventListener("paste", (event) => paste(event) && refresh());

root.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-add], [data-remove]");
  if (!button) return;
  const list = button.closest(".items");
  const row = "add" in button.dataset ? addRow(list) : button.closest(".items-row").remove();
  refresh();
  (row ? inputsOf(row)[0] : list.querySelector(":scope > .items-foot > button")).focus();
});

refresh();
