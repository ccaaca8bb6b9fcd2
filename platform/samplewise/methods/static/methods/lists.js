// Lists and grids: adding, removing and pasting rows.

let added = 0;

export const rowsOf = (list) => [...list.querySelector(":scope > .items-rows").children];
export const inputsOf = (element) => [...element.querySelectorAll("input, select")];

export function addRow(list) {
  const html = list.querySelector(":scope > template").innerHTML.replaceAll(list.dataset.mark, `new${added++}`);
  const rows = list.querySelector(":scope > .items-rows");
  rows.insertAdjacentHTML("beforeend", html);
  return rows.lastElementChild;
}

// Gives a grid a row for each of `names`. A grid that holds any value is left as it is.
export function layOut(list, names) {
  if (rowsOf(list).some((row) => inputsOf(row).slice(1).some((input) => input.value))) return;
  rowsOf(list).forEach((row) => row.remove());
  for (const name of names) inputsOf(addRow(list))[0].value = name;
}

// In a select, text finds its option by value or label, in any letter case. Unknown text is kept, for the server to name.
export function put(input, text) {
  if (!input.options || !text) return void (input.value = text);
  const same = (other) => other.trim().toLowerCase() === text.trim().toLowerCase();
  const options = [...input.options];
  const found = options.find((option) => option.value === text) ?? options.find((option) => same(option.value) || same(option.text));
  (found ?? input.appendChild(new Option(text, text))).selected = true;
}

export function paste(event) {
  const row = event.target.closest(".items-row");
  const list = row?.closest(".items");
  const text = event.clipboardData.getData("text").trimEnd();
  if (!list || list.matches(".items-boxes") || !/[\t\n]/.test(text)) return false;
  event.preventDefault();
  const oneColumn = list.matches(".items-line");
  // In one column of a table, a blank line is a blank cell, and the cells below it must keep their rows.
  const blanksCount = !oneColumn && !text.includes("\t");
  const lines = text.split(oneColumn ? /\t|\r?\n/ : /\r?\n/).filter((line) => blanksCount || line.trim());
  const cells = lines.map((line) => line.split("\t").map((cell) => cell.trim()));
  const width = inputsOf(row).length;
  const start = Math.max(Math.min(inputsOf(row).indexOf(event.target), width - cells[0].length), 0);
  const keyed = "keyed" in list.dataset;
  const figures = (line) => line.slice(keyed && !start ? 1 : 0).join("");
  const headed = cells.length > 1 && /^\D+$/.test(figures(cells[0])) && cells.some((line) => /\d/.test(figures(line)));
  if (headed && !oneColumn) cells.shift();
  // A name pasted with its value goes to that name's own row, whatever the order.
  const byName = keyed && cells[0].length > 1;
  const rows = rowsOf(list).slice(byName ? 0 : rowsOf(list).indexOf(row));
  const rowNamed = (name) => rows.findIndex((each) => inputsOf(each)[0].value.toLowerCase() === name.toLowerCase());
  for (const line of cells) {
    const at = byName ? [line[0], ""].map(rowNamed).find((index) => index >= 0) : 0;
    const inputs = inputsOf(rows.splice(at ?? rows.length, 1)[0] ?? addRow(list));
    line.slice(0, width - start).forEach((cell, column) => put(inputs[start + column], cell));
  }
  return true;
}
