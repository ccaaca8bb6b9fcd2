// <sw-chart>: a Vega-Lite chart that follows the page's width and theme, with a table view and downloads.

const TABLE_ROWS = 500;
const [NARROW, LETTER, SYMBOL] = [500, 6.6, 28]; // In pixels.
let library;

// Vega is large, so only pages with a chart load it.
function loadVega() {
  return (library ??= new Promise((onload, onerror) => {
    const src = new URL("../vega.js", import.meta.url);
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  }));
}

function embed(element, spec) {
  // These options keep Vega from evaluating code or adding styles, which the content policy forbids.
  const options = { renderer: "svg", actions: false, ast: true, defaultStyle: false, tooltip: { disableDefaultStyle: true } };
  return vegaEmbed(element, spec, options);
}

function longestLegendEntry(spec) {
  let longest = 0;
  for (const { encoding: { color } = {}, data = spec.data } of spec.layer) {
    if (!color) continue;
    const entries = color.field ? (data?.values ?? []).map((row) => row[color.field]) : [color.datum];
    for (const entry of entries) longest = Math.max(longest, String(entry).length);
  }
  return longest;
}

// Vega neither wraps a legend nor makes room for it, so its columns are counted here.
function fitted(spec, width) {
  const namesRows = spec.layer.some(({ encoding }) => ["nominal", "ordinal"].includes(encoding?.y?.type));
  // Names of rows leave a narrow chart little width, so its legend and title reach back over them.
  const reachesBack = namesRows && width < NARROW;
  const room = width - (reachesBack ? 10 : namesRows ? 190 : 70);
  const entry = Math.min(longestLegendEntry(spec) * LETTER + SYMBOL, room);
  const legend = { columns: Math.floor(room / entry), labelLimit: room - SYMBOL, titleLimit: room };
  if (!reachesBack) return { legend };
  return { legend: { ...legend, layout: { anchor: "end" } }, axisX: { titleAnchor: "end", titleLimit: room } };
}

function forPage(spec, width) {
  const soft = getComputedStyle(document.documentElement).getPropertyValue("--soft");
  const text = { labelColor: soft, titleColor: soft };
  const config = spec.config ?? {};
  const { legend, axisX } = fitted(spec, width);
  return {
    ...structuredClone(spec),
    title: undefined,
    width,
    background: "transparent",
    autosize: { type: "fit-x", contains: "padding" },
    config: {
      ...config,
      axis: { ...config.axis, ...text },
      axisX: { ...config.axisX, ...axisX },
      legend: { ...config.legend, ...text, ...legend },
      text: { color: soft, ...config.text },
    },
  };
}

// One table for each set of data in the chart, with the columns that its tooltips name.
function tablesOf(spec, format) {
  const columnsByRows = new Map();
  for (const layer of spec.layer) {
    const rows = (layer.data ?? spec.data)?.values;
    if (!rows?.length || !layer.encoding?.tooltip) continue;
    const columns = columnsByRows.get(rows) ?? new Map();
    for (const tip of layer.encoding.tooltip) columns.set(tip.field, tip);
    columnsByRows.set(rows, columns);
  }
  return [...columnsByRows].map(([rows, columns]) => tableOf(rows, [...columns.values()], format));
}

function tableOf(rows, columns, format) {
  const table = Object.assign(document.createElement("table"), { className: "table" });
  const addRow = (section, tag, textOf) => {
    const cells = columns.map((column) =>
      Object.assign(document.createElement(tag), { textContent: textOf(column), className: column.format ? "num" : "" }),
    );
    section.insertRow().append(...cells);
  };
  addRow(table.createTHead(), "th", (column) => column.title);
  const body = table.createTBody();
  for (const row of rows.slice(0, TABLE_ROWS)) {
    addRow(body, "td", ({ field, format: pattern }) => (row[field] === null ? "–" : pattern ? format(pattern)(row[field]) : row[field]));
  }
  if (rows.length > TABLE_ROWS) table.createCaption().textContent = `The first ${TABLE_ROWS} of ${rows.length} rows.`;
  return table;
}

class Chart extends HTMLElement {
  #spec;
  #drawn;
  #width = 0;
  #queue = Promise.resolve();
  #redraw = () => (this.#queue = this.#queue.then(() => this.#draw()).catch(console.error));
  #resized = new ResizeObserver(() => this.clientWidth !== this.#width && this.#redraw());

  get spec() {
    return (this.#spec ??= JSON.parse(this.querySelector("script").textContent));
  }

  set spec(spec) {
    this.#spec = spec;
    this.#redraw();
  }

  connectedCallback() {
    this.#resized.observe(this);
    addEventListener("themechange", this.#redraw);
    this.onclick = ({ target }) => {
      const button = target.closest("button");
      if (button?.matches("[data-table]")) this.#toggleTable(button);
      if (button?.dataset.download) this.#download(button.dataset.download);
    };
  }

  disconnectedCallback() {
    this.#resized.disconnect();
    removeEventListener("themechange", this.#redraw);
    this.#drawn?.finalize();
  }

  async #draw() {
    await loadVega();
    this.#width = this.clientWidth;
    if (!this.#width) return;
    // Drawn aside and then swapped in, so that a chart that changes does not flicker.
    const drawing = document.createElement("div");
    const drawn = await embed(drawing, forPage(this.spec, this.#width));
    this.#drawn?.finalize();
    this.#drawn = drawn;
    Object.assign(drawing, { role: "img", ariaLabel: this.spec.title });
    drawing.querySelector("svg").ariaHidden = "true"; // Screen readers get the table view. Vega leaves an empty layer unnamed.
    this.querySelector(".chart-view").replaceChildren(drawing);
    this.#fillTable();
  }

  #fillTable() {
    const holder = this.querySelector(".chart-table");
    if (!holder.hidden && this.#drawn) holder.replaceChildren(...tablesOf(this.spec, this.#drawn.view.locale().format));
  }

  #toggleTable(button) {
    const asTable = button.ariaPressed !== "true";
    button.ariaPressed = asTable;
    this.querySelector(".chart-view").hidden = asTable;
    this.querySelector(".chart-table").hidden = !asTable;
    this.#fillTable();
  }

  async #download(kind) {
    await loadVega();
    const drawn = await embed(document.createElement("div"), { ...structuredClone(this.spec), background: "white", padding: 16 });
    const href = await drawn.view.toImageURL(kind, 2);
    Object.assign(document.createElement("a"), { href, download: `${this.spec.title}.${kind}` }).click();
    drawn.finalize();
  }
}

customElements.define("sw-chart", Chart);
