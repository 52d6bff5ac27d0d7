// A table of cells, in groups of rows. It takes one press of Tab, and the arrow keys move within it.

import { fill, h } from "./dom.js";

const ROWS_AT_ONCE = 40;

function gridRows(columns, { title, names, cells }) {
  const heads = columns.map((column) => h("th", { scope: "col" }, column));
  const row = (name) =>
    h("tr", {}, h("th", { scope: "row", title: name }, name), cells(name).map((each) => h("td", {}, each)));
  return [h("tr", { class: "group" }, h("th", { scope: "rowgroup" }, title), heads), names.map(row)];
}

// A group has a title, the names of its rows, and a function from such a name to the row's cells.
// The first screenful is made at once and the rest in later turns, so that filtering never has to wait for it.
export function grid(columns, groups) {
  const bodies = groups.map(({ names }) => h("tbody", { style: `--rows: ${names.length}` }));
  const longest = Math.max(...groups.flatMap(({ title = "", names }) => [title, ...names]).map((name) => name.length));
  const element = h("table", { class: "grid", style: `--columns: ${columns.length}; --longest: ${longest}ch` }, bodies);
  let next = 0;
  function addSome() {
    for (let rows = 0; next < groups.length && rows < ROWS_AT_ONCE; rows += groups[next++].names.length) {
      fill(bodies[next], gridRows(columns, groups[next]));
    }
    if (next < groups.length) setTimeout(() => element.isConnected && addSome(), 30);
  }
  addSome();
  element.querySelector("a.cell")?.setAttribute("tabindex", 0);
  return h("div", { class: "scroll" }, element);
}

// Rows without titles of their own, with the columns' names repeated now and then.
export function plainGroups(names, cells) {
  const starts = names.map((_, place) => place).filter((place) => place % 20 === 0);
  return starts.map((start) => ({ names: names.slice(start, start + 20), cells }));
}

// A group for each op with a row for each backend, or for a single backend a row for each op.
export function opGroups(ops, backends, cells) {
  if (backends.length === 1) return plainGroups(ops, (op) => cells(op, backends[0]));
  return ops.map((op) => ({ title: op, names: backends, cells: (backend) => cells(op, backend) }));
}
