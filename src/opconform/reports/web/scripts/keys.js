// The keyboard.

import { matching } from "./places.js";
import { required } from "./required.js";

/** @type {Record<string, [down: number, across: number]>} */
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/**
 * The nearest cell in that direction which leads somewhere.
 * @param {HTMLElement} from
 * @param {[down: number, across: number]} direction
 */
function neighbour(from, [down, across]) {
  const { rows } = required(from.closest("table"));
  let row = required(from.closest("tr")).rowIndex + down;
  let column = required(from.closest("td")).cellIndex + across;
  for (; rows[row]?.cells[column]; row += down, column += across) {
    const found = rows[row]?.cells[column]?.querySelector("a");
    if (found) return found;
  }
  return null;
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof HTMLElement)) return;
  if (target.matches("input, select")) {
    if (key === "Escape") document.getElementById("main")?.focus();
    return;
  }
  const direction = ARROWS[key];
  const [search] = matching("#filters:not([hidden]) input");
  if (direction && target.matches("a.cell")) {
    const next = neighbour(target, direction) ?? target;
    target.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  } else if (key === "/" && search) {
    search.focus();
  } else if (key === "j" || key === "k") {
    matching(`a[rel=${key === "j" ? "next" : "prev"}]`)[0]?.click();
  } else if (/^[1-9]$/.test(key)) {
    matching("#top nav a")[Number(key) - 1]?.click();
  } else {
    return;
  }
  event.preventDefault();
}
