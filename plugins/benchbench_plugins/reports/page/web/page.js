// Sorts the tables, works the switches, and draws each chart when it is about to be seen.
// Users' text enters the page only through `textContent`.
"use strict";

const FOLDED_ROWS = 12;
const NARROW = 480;
const AXIS = {
  automargin: true,
  gridcolor: "#edf0f4",
  linecolor: "#c9ced6",
  showline: true,
  zeroline: false,
  zerolinecolor: "#c9ced6",
  ticks: "",
  ticklabelstandoff: 4,
  title: { standoff: 8, font: { size: 12 } },
};
const TEMPLATE = {
  layout: {
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: "#5b6573" },
    margin: { l: 10, r: 12, t: 22, b: 8 },
    xaxis: AXIS,
    yaxis: { ...AXIS, showline: false },
    bargap: 0.08,
    hovermode: "closest",
    hoverlabel: { bgcolor: "#fff", bordercolor: "#c9ced6", font: { color: "#1b2330" } },
  },
  data: {
    scatter: [{
      marker: { size: 8, line: { color: "#fff", width: 0.5 } },
      line: { width: 1.75 },
      textfont: { color: "#1b2330", size: 11 },
    }],
    heatmap: [{ colorbar: { thickness: 8, outlinewidth: 0, len: 0.5, tickfont: { size: 10 } } }],
  },
};
const CONFIG = { displayModeBar: false, showTips: false, typesetMath: false };

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A title with its table or chart, and the switches between their views. */
class Block {
  constructor(root) {
    Object.assign(this, JSON.parse(root.querySelector("script").textContent));
    this.root = root;
    this.chart = root.querySelector(".chart");
    this.tables = [...root.querySelectorAll(".view")];
    this.chosen = this.switches.map(() => 0);
    if (this.switches.length) {
      const switches = this.switches.map((choices, at) => this.makeSwitch(choices, at));
      root.querySelector(".reading").after(element("div", { className: "controls" }, ...switches));
    }
    this.tables.forEach(prepareTable);
    if (this.chart) {
      this.legend = element("div", { className: "legend" });
      this.chart.after(this.legend);
      const save = { className: "export", textContent: "Save SVG", onclick: () => this.save() };
      root.prepend(element("button", save));
      this.fillLegend();
    }
  }

  get view() {
    return this.chosen.reduce((view, choice, at) => view * this.switches[at].length + choice, 0);
  }

  get traces() {
    return [...this.beneath, ...this.figures[this.view].traces];
  }

  makeSwitch(choices, at) {
    if (choices.length === 1) return element("b", { textContent: choices[0] });
    if (choices.length > 7 || choices.some((choice) => choice.length > 15)) {
      const options = choices.map((textContent) => element("option", { textContent }));
      const onchange = ({ target }) => this.choose(at, target.selectedIndex);
      return element("select", { ariaLabel: "View", onchange }, ...options);
    }
    const buttons = choices.map((textContent, choice) => {
      const onclick = () => {
        buttons.forEach((button, other) => (button.ariaPressed = other === choice));
        this.choose(at, choice);
      };
      return element("button", { textContent, ariaPressed: choice === 0, onclick });
    });
    return element("div", { className: "switch", role: "group", ariaLabel: "View" }, ...buttons);
  }

  choose(at, choice) {
    this.chosen[at] = choice;
    this.tables.forEach((table, view) => (table.hidden = view !== this.view));
    if (this.chart) {
      this.fillLegend();
      this.draw();
    }
  }

  // Plotly's own legend neither wraps well on a phone nor leaves the chart its height.
  fillLegend() {
    const entries = this.traces.filter((trace) => trace.showlegend).map((trace) => {
      const symbol = trace.mode === "lines" ? "line" : trace.marker.symbol;
      const key = element("i", { className: `key ${Array.isArray(symbol) ? "circle" : symbol}` });
      key.style.color = (trace.marker ?? trace.line).color;
      if (trace.x[0] === null) return element("span", {}, key, trace.meta);
      const onclick = ({ currentTarget }) => {
        currentTarget.ariaPressed = trace.visible = trace.visible === false;
        this.draw();
      };
      const toggle = { title: "Hide or show", ariaPressed: trace.visible !== false, onclick };
      return element("button", toggle, key, trace.meta);
    });
    this.legend.replaceChildren(...entries);
  }

  figure(width) {
    const { layout, height } = this.figures[this.view];
    const data = this.traces.map((trace) => ({
      showlegend: false,
      ...(trace.type ? {} : { mode: "markers" }),
      ...structuredClone(trace),
    }));
    if (width < NARROW && this.root.dataset.name === "network") data.forEach(turnUpright);
    // A finger on a chart must scroll the page.
    const dragmode = matchMedia("(pointer: coarse)").matches ? false : "zoom";
    const frame = { template: TEMPLATE, width, height, dragmode, showlegend: false };
    return { data, layout: { ...structuredClone(layout), ...frame }, config: CONFIG };
  }

  draw() {
    this.drawnAt = this.chart.clientWidth;
    const figure = this.figure(this.drawnAt);
    this.chart.style.height = `${figure.layout.height}px`;
    Plotly.newPlot(this.chart, figure);
  }

  refresh() {
    const width = this.chart?.clientWidth;
    if (width && width !== this.drawnAt) this.draw();
  }

  save() {
    const figure = this.figure(900);
    const { width, height } = Object.assign(figure.layout, { showlegend: true });
    const filename = this.root.dataset.name;
    const tallEnough = Math.max(height, 60 + 20 * this.legend.children.length);
    Plotly.downloadImage(figure, { format: "svg", filename, width, height: tallEnough });
  }
}

/** Lays a network's long side along a phone's. */
function turnUpright(trace) {
  [trace.x, trace.y] = [trace.y, trace.x];
  if (typeof trace.marker?.size === "number") trace.marker.size *= 0.85;
  if (trace.text) trace.textfont = { ...trace.textfont, size: 10 };
}

function prepareTable(view) {
  const table = view.querySelector("table");
  for (const heading of table.tHead.rows[0].cells) heading.onclick = () => sortBy(table, heading);
  const count = table.tBodies[0].rows.length;
  if (!view.matches(".foldable") || count <= FOLDED_ROWS + 3) return;
  const more = element("button", { className: "more" });
  view.dataset.shown = `The first ${FOLDED_ROWS} of ${count} rows.`;
  more.onclick = () => {
    more.textContent = view.classList.toggle("folded") ? `Show all ${count} rows` : "Show fewer";
  };
  view.append(more);
  more.onclick();
}

function sortBy(table, heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const words = new Intl.Collator("en", { numeric: true });
  const rows = [...table.tBodies[0].rows].sort((...pair) => {
    const [a, b] = pair.map((row) => row.cells[heading.cellIndex]);
    const [aEmpty, bEmpty] = [a, b].map((cell) => !cell.textContent.trim());
    if (aEmpty || bEmpty) return aEmpty - bEmpty; // Last, whichever way round.
    const numeric = heading.matches(".n");
    return sign * (numeric ? a.dataset.v - b.dataset.v : words.compare(a.textContent, b.textContent));
  });
  table.tBodies[0].append(...rows);
}

const blocks = new Map();
const near = new Set();
const watcher = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) {
    near[isIntersecting ? "add" : "delete"](blocks.get(target));
  }
  refreshNear();
}, { rootMargin: "400px" });

function refreshNear() {
  near.forEach((block) => block.refresh());
}

/** Sets up the blocks that are on show. Those of a hidden problem cost nothing until then. */
function prepareBlocks() {
  for (const root of document.querySelectorAll("[data-name]:not([hidden] *)")) {
    if (blocks.has(root)) continue;
    blocks.set(root, new Block(root));
    watcher.observe(root);
  }
}

const chooser = document.getElementById("chooser");

function showProblems() {
  for (const problem of document.querySelectorAll(".problem")) {
    problem.hidden = chooser.value !== "" && chooser.value !== problem.id;
  }
  prepareBlocks();
}

function follow(hash) {
  const problem = document.getElementById(hash.slice(1))?.closest(".problem");
  if (problem) chooser.value = problem.id;
  showProblems();
  problem?.scrollIntoView();
}

chooser?.addEventListener("change", showProblems);
addEventListener("click", ({ target }) => target.hash && follow(target.hash));
addEventListener("hashchange", () => follow(location.hash));
addEventListener("resize", refreshNear);
addEventListener("beforeprint", () => {
  document.documentElement.classList.add("printing");
  blocks.forEach((block) => block.refresh());
});
addEventListener("afterprint", () => {
  document.documentElement.classList.remove("printing");
  refreshNear();
});
follow(location.hash);
