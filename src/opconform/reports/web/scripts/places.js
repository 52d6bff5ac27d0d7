// Where the reader was in a view, so that Back and the links to a list return there.

import { address, fragment } from "./address.js";
import { finishGrids } from "./grid.js";

/**
 * @typedef {object} Place
 * @property {number} scroll
 * @property {number} focus among the elements that can take it, or -1
 * @property {boolean[]} open for each `details`
 * @property {number[]} across how far each table is scrolled sideways
 */

const FOCUSABLE = "a[href], button, summary, input, select";

/** @type {Map<string, Place>} By address. */
const places = new Map();

/** @type {(selector: string) => HTMLElement[]} */
export const matching = (selector) => Array.from(document.querySelectorAll(selector));

/** The same for all spellings of the address, and in either theme. */
function placeKey() {
  const at = address();
  const fields = { ...at, view: at.view ?? "overview", page: at.page ?? "1", theme: undefined };
  return fragment(Object.fromEntries(Object.entries(fields).sort()));
}

/** @param {Element | null} focused Some browsers do not focus a link that is clicked, so that is passed in. */
export function rememberPlace(focused = document.activeElement) {
  const target = focused?.closest(FOCUSABLE) ?? null;
  const place = {
    scroll: scrollY,
    focus: matching(FOCUSABLE).findIndex((element) => element.isSameNode(target)),
    open: matching("details").map((details) => details.hasAttribute("open")),
    across: matching(".scroll").map((table) => table.scrollLeft),
  };
  places.set(placeKey(), place);
  history.replaceState({ place }, "");
  return place;
}

/** @returns {Place | undefined} Where the reader last was at this address, in any entry of the history. */
export const lastPlace = () => places.get(placeKey());

/** @param {Place | undefined} place With none, the top of the view. */
export function returnTo(place) {
  if (place) finishGrids();
  for (const [n, details] of matching("details").entries()) details.toggleAttribute("open", place?.open[n] ?? false);
  for (const [n, table] of matching(".scroll").entries()) table.scrollLeft = place?.across[n] ?? 0;
  const focused = matching(FOCUSABLE)[place?.focus ?? -1] ?? document.getElementById("main");
  focused?.focus({ preventScroll: true });
  scrollTo(0, place?.scroll ?? 0);
}
