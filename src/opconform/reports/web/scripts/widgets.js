// Small parts that several views use.

/** @import { Address, Child, State, StoredNumber, Tone } from "./types.js" */

import { link } from "./address.js";
import { specOf, toneOf } from "./data.js";
import { h, present } from "./dom.js";

/** @typedef {Tone | "partial"} CellTone */

/** @type {Record<CellTone, string>} Each tone has a sign, so that nothing depends on colour. */
export const SIGNS = {
  pass: "✓",
  partial: "◐",
  unjudged: "○",
  fail: "✕",
  known: "!",
  unsupported: "–",
  "not-run": "?",
  none: "·",
};

/** @type {Partial<Record<State, string>>} */
const STATE_WORDS = { allowed: "allowed refusal", known: "known failure", "not-run": "not run", none: "no result" };

const THOUSANDS = new Intl.NumberFormat("en");

/** @param {number} number */
export const count = (number) => THOUSANDS.format(number);

/** @type {(number: number, noun: string) => string} */
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} ulps An unbounded error is stored as the largest float. */
export function ulpText(ulps) {
  if (ulps > 1e300) return "∞";
  if (ulps >= 1e6) return ulps.toExponential(1).replace("+", "");
  return ulps >= 100 ? count(Math.round(ulps)) : String(Number(ulps.toPrecision(2)));
}

/** @param {string} bound in words, as in `4 ULP` or `258 units of roundoff, with an absolute floor` */
export const unitOf = (bound) => (bound.includes("units of roundoff") ? "units of roundoff" : "ULP");

/** @param {{ worst_ulps: number, bound: string }} measured The error is in the unit of its bound. */
export const errorText = ({ worst_ulps: worst, bound }) => `${ulpText(worst)} ${unitOf(bound)}`;

/** @param {Record<string, StoredNumber | string>} values */
export const assignments = (values) =>
  Object.entries(values)
    .map(([name, value]) => `${name} = ${typeof value === "string" ? value : value.text}`)
    .join(", ");

/** @param {State} state */
export const badge = (state) =>
  h("span", { class: `badge ${toneOf(state)}` }, `${SIGNS[toneOf(state)]} ${STATE_WORDS[state] ?? state}`);

/** @param {...Child} children */
export const quiet = (...children) => h("p", { class: "quiet" }, children);

/** @param {...Child} children */
export const aside = (...children) => h("span", { class: "quiet" }, children);

export const empty = (words = "Nothing matches these filters.") => h("p", { class: "card empty" }, words);

/** @param {[string, Child][]} entries Those without a value are left out. */
export function facts(entries) {
  const given = entries.filter(([, value]) => present(value));
  const items = given.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]);
  return h("dl", {}, items);
}

/**
 * @param {string} style
 * @param {string[]} titles
 * @param {Child} rows
 * @param {Child} [caption]
 */
export function table(style, titles, rows, caption) {
  const heads = titles.map((title) => h("th", { scope: "col" }, title));
  const parts = [caption && h("caption", {}, caption), h("thead", {}, h("tr", {}, heads)), h("tbody", {}, rows)];
  return h("div", { class: "scroll" }, h("table", { class: style }, parts));
}

/**
 * The items of the page that the address asks for, and the links to the other pages.
 * @template Item
 * @param {string} view
 * @param {Address} at
 * @param {Item[]} items
 * @param {number} size
 */
export function paged(view, at, items, size) {
  const pages = Math.ceil(items.length / size);
  const page = Math.max(1, Math.min(Number.parseInt(at.page ?? "", 10) || 1, pages));
  /** @type {(to: number, rel: string, words: string) => Child} */
  const turn = (to, rel, words) =>
    to >= 1 && to <= pages && h("a", { class: "button", rel, href: link(view, { ...at, page: String(to) }) }, words);
  const links = [
    turn(page - 1, "prev", "Previous"),
    quiet(`Page ${count(page)} of ${count(pages)}`),
    turn(page + 1, "next", "Next"),
  ];
  return { shown: items.slice((page - 1) * size, page * size), pager: pages > 1 && h("div", { class: "row" }, links) };
}

/** @type {(tone: CellTone, words: string, more?: { href?: string, label?: string }) => HTMLElement} */
export const cell = (tone, words, { href, label } = {}) =>
  h(
    href ? "a" : "span",
    { class: `cell ${tone}`, href, title: label, "aria-label": label, tabindex: href && -1 },
    words,
  );

/** @param {Partial<Record<CellTone, string | false>>} meanings */
export function legend(meanings) {
  const tones = /** @type {CellTone[]} */ (Object.keys(meanings));
  const items = tones.map((tone) => meanings[tone] && h("span", {}, cell(tone, SIGNS[tone]), meanings[tone]));
  return h("div", { class: "row legend" }, items);
}

/** @param {string} text */
export function copyable(text) {
  const block = h("pre", {}, text);
  const button = h("button", { type: "button", onclick: copy }, "Copy");
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      // Pages served over plain HTTP, and some frames, have no clipboard.
      getSelection()?.selectAllChildren(block);
      button.textContent = "Selected";
    }
    setTimeout(() => button.replaceChildren("Copy"), 1500);
  }
  return h("div", { class: "copyable" }, block, button);
}

/** @param {string} op */
export function ruleCard(op) {
  const { rule, source } = specOf(op);
  const cited = /^https?:\/\/\S+$/.test(source) ? h("a", { href: source, rel: "noreferrer" }, source) : source;
  return h("article", { class: "card" }, h("h3", {}, `The rule of ${op}`), h("p", {}, rule), quiet(cited));
}
