// Choosing columns, and correcting their cells.

import { post, postForJson } from "./api.js";
import { bar, busy, el, percent, placeholder, tell } from "./dom.js";
import { cellEvidence } from "./evidence.js";
import { Grid } from "./grid.js";

const TICKED_AT_FIRST = 3;
const DOUBTFUL_BELOW = 0.7;

function samples(column) {
  const seen = new Set();
  for (const values of column.values) if (values.length && seen.add(values[0]).size === 4) break;
  return [...seen].join(" · ");
}

const ruler = Object.assign(el("canvas").getContext("2d"), { font: "600 14px system-ui, sans-serif" });

function widthOf(name, texts) {
  const widest = Math.max(...[name, ...texts].map((text) => ruler.measureText(text.slice(0, 60)).width));
  return `${Math.min(240, Math.max(70, 27 + widest))}px`;
}

export class ColumnsView {
  static waiting = "Looking for what else is known…";
  static suffix = "extended";

  static async load(table, fields) {
    return new ColumnsView(table, fields, await postForJson("extend", fields));
  }

  constructor(table, fields, { columns, notes }) {
    Object.assign(this, { table, fields, columns, corrections: new Map() });
    this.ticked = new Set(columns.slice(0, TICKED_AT_FIRST));
    this.list = el("div.list");
    this.panel = el("aside.panel");
    this.grid = new Grid(table.rows.length, (row) => this.cells(row), (row, column) => this.inspect(row, column));
    const name = el("input", { placeholder: "Ask for a column", ariaLabel: "Column name", required: true });
    const find = el("button", {}, "Find");
    const onsubmit = (event) => {
      event.preventDefault();
      busy(find, () => this.ask(name));
    };
    const side = el("aside.side", {}, el("form.line", { onsubmit }, name, find), this.list,
      notes.map((note) => el("p.notice", {}, note)));
    this.node = el("div.panes.three", {}, side, this.grid.node, this.panel);
    this.drawList();
  }

  get shown() {
    return this.columns.filter((column) => this.ticked.has(column));
  }

  get hasChoices() {
    return this.corrections.size > 0;
  }

  async ask(input) {
    const { columns: [found], notes } = await postForJson("extend", { ...this.fields, add: input.value.trim() });
    tell(notes.join(" "), false);
    if (!found) return;
    const earlier = this.columns.find((column) => column.name === found.name);
    if (this.corrections.has(earlier)) this.corrections.set(found, this.corrections.get(earlier));
    this.columns = [found, ...this.columns.filter((column) => column !== earlier)];
    this.ticked.add(found);
    input.value = "";
    this.drawList();
  }

  drawList() {
    const items = this.columns.map((column) => {
      const onchange = () => {
        if (!this.ticked.delete(column)) this.ticked.add(column);
        this.drawGrid();
      };
      return el("label.item", { title: column.reason },
        el("input", { type: "checkbox", checked: this.ticked.has(column), onchange }),
        el("span.line", {}, el("strong", {}, column.name),
          column.origin === "knowledge base" && el("span.tag", {}, "knowledge base")),
        el("span.line.quiet", {}, bar(column.coverage), percent(column.coverage)),
        el("span.quiet.samples", {}, samples(column)));
    });
    this.list.replaceChildren(...(items.length ? items : [placeholder("No new columns")]));
    this.drawGrid();
  }

  drawGrid() {
    const { headers, rows } = this.table;
    const top = rows.slice(0, 100);
    // The key first, then the new columns: in a wide table they would be out of sight.
    this.own = [this.fields.key - 1, ...headers.keys()].filter((position, at) => !at || position !== this.fields.key - 1);
    const [key, ...others] = this.own.map((position) => (
      { name: headers[position], width: widthOf(headers[position], top.map((row) => row[position])) }));
    const added = this.shown.map(({ name, values }) => (
      { name, kind: "new", width: widthOf(name, values.slice(0, 100).map((some) => some.join("; "))) }));
    this.grid.row = -1;
    this.grid.setColumns([{ ...key, kind: "key" }, ...added, ...others]);
    this.inspect(-1, 0);
  }

  cells(row) {
    const [key, ...others] = this.own.map((position, at) => el(`div.${at ? "own" : "key"}`, {}, this.table.rows[row][position]));
    const added = this.shown.map((column) => {
      const corrected = this.corrections.get(column)?.get(row);
      const { values = [], alternatives = [] } = column.cells[row] ?? {};
      const isDoubtful = values.length ? values.some((value) => value.confidence < DOUBTFUL_BELOW) : alternatives.length;
      const kind = corrected !== undefined ? "corrected" : isDoubtful ? "doubtful" : "";
      return el(`div.new.${kind}.${alternatives.length ? "contested" : ""}`, {}, corrected ?? column.values[row].join("; "));
    });
    return [key, ...added, ...others];
  }

  inspect(row, position) {
    const column = this.shown[position - 1];
    if (!column) {
      this.panel.replaceChildren(placeholder("Click a new cell", "to see its sources, or to pick another value.",
        el("p.legend", {}, el("span.doubtful", {}, "doubtful"), el("span.contested", {}, "sources differ"),
          el("span.corrected", {}, "your choice"))));
      return;
    }
    const own = this.corrections.get(column) ?? new Map();
    const onPick = (value) => {
      if (value === undefined) own.delete(row);
      else own.set(row, value);
      this.corrections.set(column, own);
      this.grid.select(row, position);
      this.grid.node.focus();
    };
    this.panel.replaceChildren(...cellEvidence(this.table.rows[row][this.own[0]], column, row, own.get(row), onPick));
  }

  download(format) {
    const numbered = (own) => Object.fromEntries([...own].map(([row, value]) => [this.table.row_numbers[row], value]));
    const choices = {
      columns: this.shown.map((column) => column.name),
      asked: this.shown.map((column) => column.asked).filter(Boolean),
      corrections: Object.fromEntries(this.shown.map((column) => [column.name, numbered(this.corrections.get(column) ?? [])])),
    };
    return post("extend", { ...this.fields, format, choices: JSON.stringify(choices) });
  }
}
