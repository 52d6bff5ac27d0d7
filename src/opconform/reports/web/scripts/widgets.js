// Small parts that several views use.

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

// A table of `.cell` links. It takes one press of Tab, and the arrow keys move within it.
export function grid(titles, groups) {
  const bodies = groups.map(({ title, rows }) =>
    h(
      "tbody",
      {},
      title && h("tr", { class: "group" }, h("th", { scope: "rowgroup" }, title), h("td", { colspan: titles.length - 1 })),
      rows.map(([name, ...cells]) =>
        h("tr", {}, h("th", { scope: "row", title: name }, name), cells.map((each) => h("td", {}, each))),
      ),
    ),
  );
  const element = table("grid", titles, bodies);
  element.querySelector("a.cell")?.setAttribute("tabindex", 0);
  return element;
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
