// Reviewing links, the least certain first, by keyboard.

import { post, postForJson } from "./api.js";
import { bar, count, el, percent } from "./dom.js";
import { Grid } from "./grid.js";

const KEYS = [["↑ ↓", "move"], ["Enter", "accept"], ["1–4", "choose"], ["N", "none of these"], ["U", "undo"]];

const candidatesOf = (link) => [...(link.entity ? [link] : []), ...link.runners_up];

const certainty = (link) => (link.entity ? link.confidence : 1 - (link.runners_up[0]?.confidence ?? 0));

export class LinksView {
  static waiting = "Finding which entity each row is…";
  static suffix = "linked";

  static async load(table, fields) {
    return new LinksView(table, fields, await postForJson("link", fields));
  }

  constructor(table, fields, { rows, type, notes }) {
    Object.assign(this, { table, fields, type, decided: new Map() });
    this.links = rows.map((link, position) => ({ ...link, position })).sort((a, b) =>
      (b.status === "review") - (a.status === "review") || certainty(a) - certainty(b) || a.row - b.row);
    this.summary = el("span");
    this.panel = el("aside.panel");
    this.grid = new Grid(rows.length, (row) => this.cells(row), () => this.inspect());
    this.grid.node.classList.add("by-row");
    const keys = el("span.keys", {}, KEYS.map(([key, action]) => el("span", {}, el("kbd", {}, key), action)));
    const list = el("div.stack", {}, el("div.line.summary", {}, this.summary, keys),
      notes.map((note) => el("p.notice", {}, note)), this.grid.node);
    this.node = el("div.panes.two", { onkeydown: (event) => this.press(event) }, list, this.panel);
    this.grid.setColumns([["Row", "60px"], ["Name", "minmax(120px, 2fr)"], ["Entity", "minmax(120px, 2fr)"],
      ["Confidence", "140px"], ["Status", "100px"], ["Evidence", "minmax(120px, 3fr)"]].map(([name, width]) => ({ name, width })));
    this.grid.select(0);
  }

  get hasChoices() {
    return this.decided.size > 0;
  }

  chosen(link) {
    return this.decided.has(link) ? this.decided.get(link) : link.entity && link;
  }

  cells(row) {
    const link = this.links[row];
    const chosen = this.chosen(link);
    const status = this.decided.has(link) ? "decided" : link.status;
    return [
      el("div.quiet", {}, link.row), el("div", {}, link.key), el("div", {}, chosen?.label ?? "–"),
      el("div.line.quiet", {}, chosen && [bar(chosen.confidence, link.status), percent(chosen.confidence)]),
      el("div", {}, el(`span.tag.${status}`, {}, status)), el("div.quiet", {}, link.evidence.join("; ")),
    ];
  }

  inspect() {
    const link = this.links[this.grid.row];
    const cards = candidatesOf(link).map((candidate, rank) =>
      el(`section.card.choice.${candidate === this.chosen(link) ? "chosen" : ""}`, { onclick: () => this.decide(candidate) },
        el("div.line", {}, el("strong", {}, candidate.label), el("kbd", {}, rank + 1)),
        el("div.line.quiet", {}, bar(candidate.confidence, candidate === link ? link.status : "lost"), percent(candidate.confidence)),
        el("p", {}, candidate.description), el("p.quiet", {}, candidate.entity),
        candidate === link && el("ul", {}, link.evidence.map((line) => el("li", {}, line)))));
    const cells = this.table.rows[link.position].flatMap((cell, position) => (
      cell ? [el("dt", {}, this.table.headers[position]), el("dd", {}, cell)] : []));
    this.panel.replaceChildren(el("p.quiet", {}, `Row ${link.row}`), el("h2", {}, link.key || "(blank)"), el("dl", {}, cells),
      ...(cards.length ? cards : [el("p.notice", {}, "No entity has a name like it.")]),
      el("button", { onclick: () => this.decide(null) }, "None of these"));
    const open = this.links.filter((other) => other.status === "review" && !this.decided.has(other)).length;
    this.summary.replaceChildren(el("strong", {}, open ? `${count(open, "link")} to review` : "Nothing left to review"),
      el("span.quiet", {}, ` · ${this.decided.size} decided`, this.type && ` · type ${this.type}`));
  }

  decide(candidate) {
    this.decided.set(this.links[this.grid.row], candidate);
    this.grid.select(this.grid.row + 1);
    this.grid.node.focus();
  }

  undo() {
    const current = this.links[this.grid.row];
    const link = this.decided.has(current) ? current : [...this.decided.keys()].pop();
    if (this.decided.delete(link)) this.grid.select(this.links.indexOf(link));
  }

  press({ key, target, ctrlKey, metaKey, altKey }) {
    const link = this.links[this.grid.row];
    if (ctrlKey || metaKey || altKey) return;
    if (key === "Enter" && target.tagName !== "BUTTON") this.decide(this.chosen(link));
    else if (key.toLowerCase() === "n") this.decide(null);
    else if (key.toLowerCase() === "u") this.undo();
    else if (candidatesOf(link)[key - 1]) this.decide(candidatesOf(link)[key - 1]);
  }

  download(format) {
    // Two knowledge bases may use one id.
    const idOf = (chosen) => (chosen ? `${chosen.kb}::${chosen.entity}` : null);
    const decided = Object.fromEntries([...this.decided].map(([link, chosen]) => [link.row, idOf(chosen)]));
    return post("link", { ...this.fields, format, decided_rows: JSON.stringify(decided) });
  }
}
