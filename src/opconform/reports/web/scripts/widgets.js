// Small parts that several views use.

/** @import { Address, Child, State, StoredNumber, Tone } from "./types.js" */

import { link } from "./address.js";
import { ANY_GRAPH, specOf, toneOf } from "./data.js";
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
const STATE_WORDS = {
  allowed: "allowed refusal",
  known: "known failure",
  "not-run": "not run",
  "not-attempted": "not attempted",
  none: "no result",
};

const THOUSANDS = new Intl.NumberFormat("en");

/** @param {number} number */
export const count = (number) => THOUSANDS.format(number);

/** @type {(number: number, noun: string) => string} */
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/**
 * With a sign where the result comes from more elements than these.
 * @param {{ inputs: Record<string, StoredNumber | string>, omitted?: number }} element
 */
export function assignments({ inputs, omitted }) {
  const given = Object.entries(inputs).map(
    ([name, value]) => `${name} = ${typeof value === "string" ? value : value.text}`,
  );
  if (omitted) given.push(`and ${counted(omitted, "more element")}`);
  // Results of earlier releases do not say how many they left out.
  if (omitted === undefined && Object.keys(inputs).some((name) => name.includes("["))) given.push("and perhaps more");
  return given.join(", ");
}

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

/**
 * @param {CellTone} tone
 * @param {Child} words
 * @param {{ href?: string, label?: string, share?: number }} more `share` is how much of a partial cell is filled.
 */
export function cell(tone, words, { href, label, share } = {}) {
  const style = tone === "partial" && `--share: ${100 * (share ?? 0.5)}%`;
  const attributes = { class: `cell ${tone}`, href, style, title: label, "aria-label": label, tabindex: href && -1 };
  return h(href ? "a" : "span", attributes, words);
}

/** @type {(shown: number, all: number, noun: string, more?: string) => HTMLElement} The size of a filtered list. */
export const howMany = (shown, all, noun, more = "") =>
  h("p", { class: "how-many", role: "status" }, shown < all && `${count(shown)} of `, counted(all, noun), more);

/** @type {(href: string, words: string) => HTMLElement} It leads to where the reader last was in that list. */
export const upLink = (href, words) => h("a", { href, rel: "up" }, `← ${words}`);

/**
 * The way back to a list, and the links to an item's neighbours in it.
 * @param {HTMLElement} up
 * @param {string | false | undefined} previous
 * @param {string | false | undefined} next
 */
export function stepper(up, previous, next) {
  const steps = [
    previous && h("a", { class: "button", rel: "prev", title: "Key: k", href: previous }, "Previous"),
    next && h("a", { class: "button", rel: "next", title: "Key: j", href: next }, "Next"),
  ];
  return h("div", { class: "row spread stepper screen-only" }, h("p", {}, up), h("div", { class: "row" }, steps));
}

/** @type {(place: number, size: number) => string | undefined} The page of a list that has the item at this place. */
export const pageOf = (place, size) => (place < size ? undefined : String(Math.floor(place / size) + 1));

/** @param {string} text Web addresses in it become links. */
export const linked = (text) =>
  text
    .split(/(https?:\/\/[^\s<>"]*[^\s<>".,;)])/)
    .map((part, n) => (n % 2 ? h("a", { href: part, rel: "noreferrer" }, part) : part));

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
  return (
    rule &&
    h(
      "article",
      { class: "card" },
      h("h3", {}, `The rule of ${op === ANY_GRAPH ? "a graph" : op}`),
      h("p", {}, rule),
      quiet(linked(source)),
    )
  );
}
