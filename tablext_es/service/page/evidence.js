// The panel for one cell: its value, the values that lost, and the source rows behind each.

import { get } from "./api.js";
import { bar, el, percent } from "./dom.js";

const MOST_SOURCES = 5;

export const fileName = (table) => table.split(/[/\\!]/).pop();

function sourceRow(source, { row, stated }) {
  const isFact = row === 0;
  const where = isFact ? `knowledge base ${source.table.slice(3)}` : `${fileName(source.table)}, row ${row}`;
  const cells = el("dl", {}, el("dt.used", {}, source.header), el("dd.used", {}, stated));
  if (!isFact) {
    get("tables/row", { table: source.table, row, stated }).then(
      (found) => cells.replaceChildren(...found.cells.flatMap((cell, position) => {
        const kind = position + 1 === source.column ? "used" : "";
        return cell ? [el(`dt.${kind}`, {}, found.headers[position]), el(`dd.${kind}`, {}, cell)] : [];
      })),
      (error) => cells.after(el("p.quiet", {}, error.message)),
    );
  }
  return el("div.source", {}, el("p", { title: source.table }, where, el("span.quiet", {}, source.date)), cells);
}

function valueCard(column, value, isChosen, onPick) {
  const more = value.evidence.length - MOST_SOURCES;
  return el(`section.card.${isChosen ? "chosen" : ""}`, {},
    el("div.line", {}, el("strong", {}, value.value),
      isChosen ? el("span.tag.linked", {}, "used") : el("button", { onclick: () => onPick(value.value) }, "Use this")),
    el("div.line.quiet", {}, bar(value.confidence, isChosen ? "" : "lost"), `${percent(value.confidence)} confident`),
    value.evidence.slice(0, MOST_SOURCES).map((piece) => sourceRow(column.sources[piece.source], piece)),
    more > 0 && el("p.quiet", {}, `and ${more} more`));
}

// `corrected` is the user's own choice, if any. `onPick(undefined)` takes it back.
export function cellEvidence(key, column, row, corrected, onPick) {
  const { values = [], alternatives = [] } = column.cells[row] ?? {};
  const isChosen = (value) => (corrected === undefined ? values.includes(value) : value.value === corrected);
  const cards = (some) => some.map((value) => valueCard(column, value, isChosen(value), onPick));
  const own = el("input", { placeholder: "Or type your own", ariaLabel: "Your own value", value: corrected ?? "" });
  const onsubmit = (event) => {
    event.preventDefault();
    onPick(own.value.trim());
  };
  return [
    el("p.quiet", {}, column.name), el("h2", {}, key),
    ...cards(values),
    !values.length && el("p.notice", {}, alternatives.length ? "Left empty: no value is sure enough." : "No source has a value."),
    alternatives.length > 0 && el("h3", {}, values.length ? "Values that lost" : "Doubtful values"),
    ...cards(alternatives),
    el("form.line", { onsubmit }, own, el("button", {}, "Set")),
    el("div.line", {}, el("button.plain", { onclick: () => onPick("") }, "Leave empty"),
      corrected !== undefined && el("button.plain", { onclick: () => onPick(undefined) }, "Undo my change")),
  ].filter(Boolean);
}
