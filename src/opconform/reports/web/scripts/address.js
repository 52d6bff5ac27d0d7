// The view and its filters live in the URL's fragment, so that any state of the page can be linked.

/** @import { Address, AddressField, FilterName, SubsetName } from "./types.js" */

/** @type {FilterName[]} */
export const FILTERS = ["q", "backend", "op", "dtype", "outcome", "harm"];
/** @type {SubsetName[]} */
export const SUBSETS = ["finding", "group", "corner", "reading", "departure"];

/** @returns {Address} */
export const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {Address} fields */
export function fragment(fields) {
  const given = Object.entries(fields).filter(([, value]) => value);
  return `#${new URLSearchParams(given).toString().replaceAll("%2F", "/")}`;
}

/** @type {(fields: Address, names: AddressField[]) => Address} */
export const only = (fields, names) => Object.fromEntries(names.map((name) => [name, fields[name]]));

/**
 * A link to a view, with only the filters given.
 * @param {string} view
 * @param {Address} fields
 */
export function link(view, fields = {}) {
  return fragment({ view, ...fields, theme: document.documentElement.dataset.theme });
}

/**
 * Changes the address without a new entry in the history.
 * @param {Address} fields
 */
export function amend(fields) {
  history.replaceState(history.state, "", fragment({ ...address(), ...fields }));
}

/**
 * Changes the address so that Back undoes it.
 * @param {Address} fields
 */
export function advance(fields) {
  history.pushState({}, "", fragment({ ...address(), ...fields }));
}
