// Sorts the tables, works the switches, and draws each chart when it is about to be seen.
// Users' text enters the page only through `textContent`.
"use strict";

const FOLDED_ROWS = 12;
const MOST_BUTTONS = 7;
const NARROW = Number(document.body.dataset.narrow);
// `ast` interprets Vega's expressions, since the page's policy lets no text become code.
const EMBEDDING = { mode: "vega", renderer: "svg", ast: true, actions: false, hover: false, logLevel: 1 };

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A fresh copy of JSON, with the parts that it shares put back. */
function unshared(value, shared) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((each) => unshared(each, shared));
  if ("$" in value) return unshared(shared[value.$], shared);
  return Object.fromEntries(Object.entries(value).map(([k, each]) => [k, unshared(each, shared)]));
}

/** A title with its table or chart, and the switches between their views. */
class Block {
  constructor(root) {
    Object.assign(this, JSON.parse(root.querySelector("script").textContent));
    this.root = root;
    this.chart = root.querySelector(".chart");
    this.tables = [...root.querySelectorAll(".view")];
    this.tables.forEach(prepareTable);
    this.view = 0;
    this.switches = this.choices[0].map((_, at) => this.makeSwitch(at));
    if (this.switches.length) {
      const controls = element("div", { className: "controls" }, ...this.switches);
      root.querySelector(".reading").after(controls);
      this.updateSwitches();
    }
    if (this.chart) {
      const save = { className: "export", textContent: "Save SVG", onclick: () => this.save() };
      root.prepend(element("button", save));
    }
  }

  makeSwitch(at) {
    const choices = [...new Set(this.choices.map((view) => view[at]))];
    if (choices.length === 1) return element("b", { textContent: choices[0] });
    if (choices.length > MOST_BUTTONS || choices.some((choice) => choice.length > 15)) {
      const options = choices.map((value) => element("option", { value, textContent: value }));
      const onchange = ({ target }) => this.choose(at, target.value);
      return element("select", { ariaLabel: "View", onchange }, ...options);
    }
    const buttons = choices.map((value) =>
      element("button", { value, textContent: value, onclick: () => this.choose(at, value) }));
    return element("div", { className: "switch", role: "group", ariaLabel: "View" }, ...buttons);
  }

  /** Marks what is chosen, and offers only what the switches to the left leave possible. */
  updateSwitches() {
    const chosen = this.choices[this.view];
    this.switches.forEach((control, at) => {
      const possible = this.choices.filter((view) => view.every((c, k) => k >= at || c === chosen[k]));
      for (const option of control.children) {
        option.disabled = !possible.some((view) => view[at] === option.value);
        option[option.matches("option") ? "selected" : "ariaPressed"] = option.value === chosen[at];
      }
    });
  }

  choose(at, choice) {
    const wanted = this.choices[this.view].with(at, choice);
    const agreeing = (last) =>
      this.choices.findIndex((view) => view.every((c, k) => k > last || c === wanted[k]));
    const exact = agreeing(wanted.length);
    return this.show(exact < 0 ? agreeing(at) : exact);
  }

  show(view) {
    this.view = view;
    this.updateSwitches();
    this.tables.forEach((table, at) => (table.hidden = at !== view));
    return this.chart && this.draw();
  }

  /** Draws after any drawing that is under way, so that the last one asked for stays. */
  draw() {
    this.drawnAt = this.chart.clientWidth;
    const width = this.drawnAt;
    const forms = unshared(this.charts, this.shared)[this.view];
    const chart = forms.at(width < NARROW ? -1 : 0);
    chart.width = chart.signals[0].value = width;
    const embed = async () => {
      this.drawing?.finalize();
      this.drawing = await vegaEmbed(this.chart, chart, EMBEDDING);
      this.chart.style.minHeight = `${this.chart.querySelector("svg").clientHeight}px`;
    };
    return (this.drawn = Promise.allSettled([this.drawn]).then(embed));
  }

  refresh() {
    const width = this.chart?.clientWidth;
    if (width && width !== this.drawnAt) this.draw();
  }

  async save() {
    await this.drawn;
    const drawing = new Blob([await this.drawing.view.toSVG()], { type: "image/svg+xml" });
    const { title } = this.root.closest("[data-title]").dataset;
    const words = [title, this.root.querySelector(".title").textContent, ...this.choices[this.view]];
    const name = words.join(" ").toLowerCase().match(/[\p{L}\p{N}.=]+/gu).join("-");
    element("a", { href: URL.createObjectURL(drawing), download: `${name}.svg` }).click();
  }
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

const blocks = (window.blocks = new Map());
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

/** Shows the problem that the address names. Each step of the history remembers its own. */
function follow() {
  const target = document.getElementById(location.hash.slice(1));
  if (chooser) {
    const named = target?.closest(".problem, .chooser")?.id;
    const first = chooser.options[0].value;
    chooser.value = named ?? history.state ?? (target ? chooser.value : first);
    history.replaceState(chooser.value, "");
    for (const problem of document.querySelectorAll(".problem")) {
      problem.hidden = chooser.selectedIndex < chooser.length - 1 && chooser.value !== problem.id;
    }
  }
  prepareBlocks();
  target?.scrollIntoView();
}

chooser?.addEventListener("change", () => (location.hash = chooser.value));
addEventListener("hashchange", follow);
addEventListener("resize", refreshNear);
addEventListener("beforeprint", () => {
  document.documentElement.classList.add("printing");
  blocks.forEach((block) => block.refresh());
});
addEventListener("afterprint", () => {
  document.documentElement.classList.remove("printing");
  refreshNear();
});
follow();
