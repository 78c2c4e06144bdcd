// A table that draws only the rows in view, so that its length costs nothing.

import { el } from "./dom.js";

const ROW_HEIGHT = 32;
const MARGIN_ROWS = 8;

export class Grid {
  // `cellsOf(row)` gives a row's elements. `onSelect(row, column)` is called on a click or an arrow key.
  constructor(rowCount, cellsOf, onSelect) {
    Object.assign(this, { rowCount, cellsOf, onSelect, row: -1, column: 0, columnCount: 0 });
    this.head = el("div.row.head", { role: "row" });
    this.body = el("div.body", { role: "rowgroup" });
    this.body.style.height = `${rowCount * ROW_HEIGHT}px`;
    this.node = el("div.grid", { tabIndex: 0, role: "grid", ariaRowCount: rowCount + 1 }, this.head, this.body);
    this.node.onscroll = () => this.draw();
    this.node.onkeydown = (event) => this.move(event);
    new ResizeObserver(() => this.draw()).observe(this.node);
  }

  setColumns(columns) {
    this.columnCount = columns.length;
    this.node.style.setProperty("--columns", columns.map((column) => column.width).join(" "));
    this.head.replaceChildren(
      ...columns.map(({ name, kind }) => el(`div.${kind ?? ""}`, { role: "columnheader", title: name }, name)),
    );
    this.draw();
  }

  draw() {
    const first = Math.max(0, Math.floor(this.node.scrollTop / ROW_HEIGHT) - MARGIN_ROWS);
    const end = Math.min(this.rowCount, first + Math.ceil(this.node.clientHeight / ROW_HEIGHT) + 2 * MARGIN_ROWS);
    const rows = [];
    for (let row = first; row < end; row++) {
      const cells = this.cellsOf(row);
      cells.forEach((cell, column) => {
        Object.assign(cell, { role: "gridcell", ariaSelected: row === this.row && column === this.column });
        cell.onclick = () => this.select(row, column);
      });
      rows.push(el(`div.row.${row === this.row ? "current" : ""}`, { role: "row", ariaRowIndex: row + 2 }, cells));
    }
    this.body.style.paddingTop = `${first * ROW_HEIGHT}px`;
    this.body.replaceChildren(...rows);
  }

  select(row, column = this.column) {
    this.row = Math.max(0, Math.min(this.rowCount - 1, row));
    this.column = Math.max(0, Math.min(this.columnCount - 1, column));
    const top = this.row * ROW_HEIGHT;
    this.node.scrollTop = Math.min(top, Math.max(this.node.scrollTop, top + 2 * ROW_HEIGHT - this.node.clientHeight));
    this.draw();
    this.body.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.onSelect(this.row, this.column);
  }

  move(event) {
    const step = { ArrowDown: [1, 0], j: [1, 0], ArrowUp: [-1, 0], k: [-1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.select(this.row + step[0], this.column + step[1]);
  }
}
