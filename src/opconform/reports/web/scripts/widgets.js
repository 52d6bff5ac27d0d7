// Small parts that several views use.

import { link } from "./address.js";
import { run, specOf, toneOf } from "./data.js";
import { h } from "./dom.js";

// Each tone has a sign, so that nothing depends on colour.
export const SIGNS = { pass: "✓", partial: "◐", fail: "✕", known: "!", unsupported: "–", "not-run": "?", none: "·" };
const STATE_WORDS = { allowed: "allowed refusal", known: "known failure", "not-run": "not run", none: "no result" };

const THOUSANDS = new Intl.NumberFormat("en");
export const count = (number) => THOUSANDS.format(number);
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

export function ulpText(ulps) {
  if (ulps === null || ulps > 1e300) return "∞";
  if (ulps >= 1e6) return ulps.toExponential(1).replace("+", "");
  return count(ulps >= 100 ? Math.round(ulps) : Number(ulps.toPrecision(2)));
}

export const assignments = (values) =>
  Object.entries(values)
    .map(([name, value]) => `${name} = ${value.text ?? value}`)
    .join(", ");

export const badge = (state) =>
  h("span", { class: `badge ${toneOf(state)}` }, `${SIGNS[toneOf(state)]} ${STATE_WORDS[state] ?? state}`);

export const quiet = (...children) => h("p", { class: "quiet" }, children);
export const empty = (words = "Nothing matches these filters.") => h("p", { class: "card empty" }, words);

export function facts(entries) {
  const given = entries.filter(([, value]) => value !== undefined && value !== null && value !== "");
  return h("dl", {}, given.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
}

export function table(style, titles, ...bodies) {
  const head = h("thead", {}, h("tr", {}, titles.map((title) => h("th", { scope: "col" }, title))));
  return h("div", { class: "scroll" }, h("table", { class: style }, head, bodies));
}

// The items of the page that the address asks for, and the links to the other pages.
export function paged(view, at, items, size) {
  const pages = Math.ceil(items.length / size);
  const page = Math.max(1, Math.min(parseInt(at.page) || 1, pages));
  const turn = (to, rel, words) =>
    to >= 1 && to <= pages && h("a", { class: "button", rel, href: link(view, { ...at, page: to }) }, words);
  const links = [turn(page - 1, "prev", "Previous"), quiet(`Page ${count(page)} of ${count(pages)}`), turn(page + 1, "next", "Next")];
  return [items.slice((page - 1) * size, page * size), pages > 1 && h("div", { class: "row" }, links)];
}

export const cell = (tone, words, href, label) =>
  h(href ? "a" : "span", { class: `cell ${tone}`, href, title: label, "aria-label": label, tabindex: href && -1 }, words);

export const legend = (entries) =>
  h("div", { class: "row legend" }, entries.map(([tone, words]) => h("span", {}, cell(tone, SIGNS[tone]), words)));

export function copyable(text) {
  const block = h("pre", {}, text);
  async function copy({ target: button }) {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      // Pages served over plain HTTP, and some frames, have no clipboard.
      getSelection().selectAllChildren(block);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  }
  return h("div", { class: "copyable" }, block, h("button", { type: "button", onclick: copy }, "Copy"));
}

const shellWord = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

export function command(verb, ...words) {
  const { specs, seed } = run.header.selection;
  const rest = [...specs.flatMap((path) => ["--specs", path]), ...(seed ? ["--seed", String(seed)] : [])];
  return copyable(["opconform", verb, ...words, ...rest].map(shellWord).join(" "));
}

export function rule(op) {
  const { rule: words, source = "" } = specOf(op);
  const cited = /^https?:\/\/\S+$/.test(source) ? h("a", { href: source, rel: "noreferrer" }, source) : source;
  return [h("p", {}, words), quiet(cited)];
}
