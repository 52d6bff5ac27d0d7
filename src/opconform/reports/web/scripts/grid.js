// A table of cells, in groups of rows. It takes one press of Tab, and the arrow keys move within it.

/** @import { Backend } from "./types.js" */

import { backendNamed } from "./data.js";
import { fill, h } from "./dom.js";
import { areMany } from "./selection.js";

/**
 * @typedef {object} RowGroup
 * @property {string} [title]
 * @property {string[]} names of its rows
 * @property {(name: string) => HTMLElement[]} cells of one row
 */

const ROWS_AT_ONCE = 26;
const ROWS_A_GROUP = 20;
const PIXELS_FOR_COLUMNS = 1000;

/** @param {HTMLElement | undefined} content */
const isBlank = (content) => content?.classList.contains("none") ?? true;

/**
 * Columns that do not fit follow in further bands, so that no failure is out of sight. Those have no blank row or column.
 * @param {string[]} columns
 * @param {RowGroup} group
 * @param {number} fitting
 */
function gridRows(columns, { title, names, cells }, fitting) {
  const rows = names.map((name) => ({ name, contents: cells(name) }));
  const kept = [...columns.keys()].filter((n) => n < fitting || rows.some(({ contents }) => !isBlank(contents[n])));
  const isSparse = Boolean(title) && areMany(names); // most backends may have been given a share
  const bands = Map.groupBy(kept, (_, place) => Math.floor(place / fitting));
  return [...bands].map(([number, band]) => {
    const heads = band.map((n) =>
      h(
        "th",
        { scope: "col" },
        columns[n]?.split(/(?<=_)|(?===)/).map((part) => [part, h("wbr", {})]),
      ),
    );
    const made = rows.map(({ name, contents }) => {
      const blank = band.every((n) => isBlank(contents[n]));
      const data = band.map((n) =>
        h("td", { class: isBlank(contents[n]) && "blank", "data-title": columns[n] }, contents[n]),
      );
      return (
        !(blank && (number || isSparse)) &&
        h("tr", { class: blank && "blank" }, h("th", { scope: "row", title: name }, name), data)
      );
    });
    return [h("tr", { class: "group" }, h("th", { scope: "rowgroup" }, !number && title), heads), made];
  });
}

/** @type {(most: number) => void} Fills more rows of the newest grid. */
let fillRows = () => {};

/** For what needs every row now, such as a return to one of them. */
export const finishGrids = () => fillRows(Infinity);

/**
 * The first screenful is made at once and the rest in later turns, so that filtering never has to wait for it.
 * @param {string[]} columns
 * @param {RowGroup[]} groups
 * @param {number} least the width of a column, in pixels
 * @param {number} most
 */
export function grid(columns, groups, least = 60, most = 150) {
  const unfilled = groups.map((group) => ({ group, body: h("tbody", { style: `--rows: ${group.names.length}` }) }));
  const longest = Math.max(...groups.flatMap(({ title = "", names }) => [title, ...names]).map((name) => name.length));
  const fitting = Math.min(columns.length, Math.floor(PIXELS_FOR_COLUMNS / least));
  const bodies = unfilled.map(({ body }) => body);
  const style = `--columns: ${fitting}; --longest: ${longest}ch; --narrowest: ${least}px; --widest: ${most}px`;
  const element = h("table", { class: "grid", style }, bodies);
  /** @param {number} wanted */
  function fillSome(wanted) {
    for (let rows = 0; rows < wanted; ) {
      const next = unfilled.shift();
      if (!next) return;
      fill(next.body, gridRows(columns, next.group, fitting));
      next.body.style.setProperty("--rows", "0");
      rows += next.group.names.length;
    }
    setTimeout(() => element.isConnected && fillSome(ROWS_AT_ONCE), 30);
  }
  fillRows = (wanted) => element.isConnected && fillSome(wanted);
  fillSome(ROWS_AT_ONCE);
  element.querySelector("a.cell")?.setAttribute("tabindex", "0");
  return h("div", { class: "scroll" }, element);
}

/**
 * Groups without titles, so that the columns' names are repeated now and then.
 * @param {string[]} names
 * @param {RowGroup["cells"]} cells
 * @returns {RowGroup[]}
 */
export function plainGroups(names, cells) {
  const starts = [...names.keys()].filter((place) => place % ROWS_A_GROUP === 0);
  return starts.map((start) => ({ names: names.slice(start, start + ROWS_A_GROUP), cells }));
}

/**
 * A group for each op with a row for each backend, or for a single backend a row for each op.
 * @param {string[]} ops
 * @param {Backend[]} backends
 * @param {(op: string, backend: Backend) => HTMLElement[]} cells
 * @returns {RowGroup[]}
 */
export function opGroups(ops, backends, cells) {
  const [first] = backends;
  if (first && backends.length === 1) return plainGroups(ops, (op) => cells(op, first));
  const names = backends.map(({ backend }) => backend);
  return ops.map((op) => ({ title: op, names, cells: (name) => cells(op, backendNamed(name)) }));
}
