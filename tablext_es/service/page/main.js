// The page's flow: take a table, then show one of its two views.

import { get, postForJson, save } from "./api.js";
import { ColumnsView } from "./columns.js";
import { busy, byId, count, el, placeholder, tell, waiting } from "./dom.js";
import { LinksView } from "./links.js";

const VIEWS = { columns: ColumnsView, links: LinksView };
const tabs = document.querySelectorAll("[data-view]");
const downloads = document.querySelectorAll("[data-format]");

let opened = null; // the table, the fields that every request about it sends, and its loaded views
let viewName = "columns";
let turn = 0; // an answer that arrives after the user has moved on is dropped

const hasChoices = () => Object.values(opened?.views ?? {}).some((view) => view.hasChoices);
const mayDiscard = () => !hasChoices() || confirm("This drops the choices that you have made. Go on?");

async function showStore() {
  const { tables, entities } = await get("status");
  byId("store").textContent = `${count(tables, "table")} · ${count(entities, "entity", "entities")}`;
  byId("empty-store").hidden = tables + entities > 0;
  if (!opened && !tables && entities) viewName = "links";
}

function showWork(isShown) {
  byId("start").hidden = isShown;
  byId("work").hidden = !isShown;
}

function drawToolbar() {
  const { table, fields } = opened;
  byId("file-name").textContent = fields.file.name;
  byId("file-size").textContent = count(table.rows.length, "row");
  byId("key").replaceChildren(...table.headers.map((header, i) => new Option(header, i + 1, false, i + 1 === fields.key)));
  byId("sheet").replaceChildren(...table.sheets.map((name) => new Option(name, name, false, name === fields.sheet)));
  byId("sheet-field").hidden = !table.sheets.length;
  byId("has-header").checked = table.has_header;
}

async function show(name) {
  viewName = name;
  for (const tab of tabs) tab.ariaSelected = tab.dataset.view === name;
  if (!opened) return; // the file is still being read
  const own = ++turn;
  const { table, fields, views } = opened;
  for (const button of downloads) {
    Object.assign(button, { disabled: true, hidden: name === "links" && button.dataset.format === "recipe" });
  }
  byId("view").replaceChildren(waiting(VIEWS[name].waiting));
  try {
    views[name] ??= await VIEWS[name].load(table, fields);
    if (own !== turn) return;
    byId("view").replaceChildren(views[name].node);
    views[name].grid.node.focus();
    for (const button of downloads) button.disabled = false;
  } catch (error) {
    const retry = el("button", { onclick: () => show(name) }, "Try again");
    if (own === turn) byId("view").replaceChildren(placeholder("That did not work", el("p.error", {}, error.message), retry));
  }
}

async function open(fields) {
  if (!mayDiscard()) return drawToolbar();
  const own = ++turn;
  opened = null;
  for (const button of downloads) button.disabled = true;
  tell("");
  showWork(true);
  byId("view").replaceChildren(waiting(`Reading ${fields.file.name}…`));
  try {
    const table = await postForJson("read", { ...fields, key: undefined });
    if (own !== turn) return;
    opened = { table, fields: { sheet: table.sheets[0], key: table.key ?? 1, ...fields }, views: {} };
    drawToolbar();
    await show(viewName);
  } catch (error) {
    showWork(false);
    tell(error.message);
  }
}

function openPasted(text) {
  if (text.includes("\t")) return open({ file: new File([text], "pasted.tsv") });
  const quoted = text.trim().split(/\r?\n/).map((name) => `"${name.replaceAll('"', '""')}"`);
  return open({ file: new File([quoted.join("\n")], "names.csv"), header: false, separator: "," });
}

byId("file").onchange = ({ target }) => {
  open({ file: target.files[0] });
  target.value = "";
};
byId("paste").onsubmit = (event) => {
  event.preventDefault();
  openPasted(event.target.elements[0].value);
};
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  event.preventDefault();
  document.ondragleave();
  if (event.dataTransfer.files.length) open({ file: event.dataTransfer.files[0] });
};

byId("key").onchange = ({ target }) => opened && open({ ...opened.fields, key: Number(target.value) });
byId("sheet").onchange = ({ target }) => opened && open({ file: opened.fields.file, sheet: target.value });
byId("has-header").onchange = ({ target }) => opened && open({ ...opened.fields, header: target.checked });
byId("again").onclick = () => {
  if (!mayDiscard()) return;
  [opened, turn] = [null, turn + 1];
  showWork(false);
};
for (const tab of tabs) tab.onclick = () => show(tab.dataset.view);
for (const button of downloads) {
  button.onclick = () => busy(button, async () => {
    const { format } = button.dataset;
    const stem = opened.fields.file.name.replace(/\.[^.]*$/, "");
    const name = format === "recipe" ? `${stem}.recipe.json` : `${stem}-${VIEWS[viewName].suffix}.${format}`;
    await save(await opened.views[viewName].download(format), name);
  });
}

byId("corpus-files").onchange = ({ target }) => busy(target, async () => {
  const file = [...target.files];
  target.value = "";
  tell(`Indexing ${count(file.length, "file")}…`, false);
  const { added, updated, unchanged, failed, skipped, notes } = await postForJson("tables", { file });
  const problems = Object.entries({ ...failed, ...skipped }).map(([name, reason]) => ` Cannot use ${name}: ${reason}`);
  problems.push(...Object.entries(notes).map(([name, note]) => ` ${name}: ${note}`));
  await showStore();
  if (opened && !hasChoices()) await open(opened.fields);
  tell(`${count(added, "table")} added, ${updated} updated, ${unchanged} unchanged.${problems.join("")}`, problems.length > 0);
});
byId("message").lastChild.onclick = () => tell("");
window.onbeforeunload = (event) => {
  if (hasChoices()) event.preventDefault();
};

showStore().catch((error) => tell(error.message));
