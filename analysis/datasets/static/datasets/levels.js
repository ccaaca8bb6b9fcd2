// Suggests the chosen column's categories as the value of a filter.
const levels = new Map(JSON.parse(document.getElementById("column-levels").textContent));
const column = document.getElementById("id_column");

function suggest() {
  document.getElementById("levels").replaceChildren(...(levels.get(column.value) ?? []).map((level) => new Option(level, level)));
}

column.addEventListener("change", suggest);
suggest();
