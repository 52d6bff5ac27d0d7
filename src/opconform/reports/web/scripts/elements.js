// Every backend's answer for one element, side by side.

import { stateOf, usable } from "./data.js";
import { h } from "./dom.js";
import { assignments, badge, count, table, ulpText } from "./widgets.js";

const COLUMNS = ["Decimal", "Bits", "ULP distance"];

const placeOf = ({ output, index, run }) => `${output}[${index.join(", ")}]${run ? ` on run ${run + 1}` : ""}`;

const wrongElements = ({ mismatch }) => mismatch?.elements.map((each) => ({ ...each, output: mismatch.output })) ?? [];

// The digits that differ from `other` are marked.
function bitsOf(number, other) {
  const comparable = other?.bits.length === number.bits.length;
  return [...number.bits].map((digit, n) => (comparable && digit !== other.bits[n] ? h("mark", {}, digit) : digit));
}

function answerRow(style, title, outcome, decimal, bits, ulps) {
  const cells = [decimal, bits, ulps].map((each, n) => h("td", { class: "mono", "data-title": COLUMNS[n] }, each));
  return h("tr", { class: style }, h("th", { scope: "row" }, title), cells, h("td", {}, outcome));
}

function expectedRow(allowed, place) {
  const [decimal, bits] = ["text", "bits"].map((form) =>
    allowed.low ? `${allowed.low[form]} to ${allowed.high[form]}` : allowed.value[form],
  );
  const readings = h("span", { class: "quiet" }, allowed.readings?.join(", "));
  return answerRow("expected", place ? "or" : "Expected", readings, decimal, bits);
}

// A passing result stores no elements. Where its readings leave one allowed value, it gave that one.
function passedWith(result, expected) {
  const used = new Set(result.readings?.map((each) => `${each.corner}/${each.reading}`));
  const fitting = expected.filter((allowed) => (allowed.readings ?? []).every((reading) => used.has(reading)));
  const candidates = expected.length === 1 ? expected : fitting;
  return candidates.length === 1 && !candidates[0].low ? candidates[0].value : null;
}

// A failing result stores its first wrong elements, and how many lie in each stretch. That can clear another one.
function isRightAt(mismatch, { output, run, index }) {
  if (mismatch?.output !== output) return false;
  const first = mismatch.elements[0];
  const lead = [run - first.run, ...index.map((each, axis) => each - first.index[axis])].find(Boolean);
  if (lead < 0 || mismatch.count === mismatch.elements.length) return true;
  if (!mismatch.plot || index.length !== 1 || run !== first.run) return false;
  const stretches = mismatch.plot.spread.split(" ");
  return stretches[Math.floor((index[0] * stretches.length) / mismatch.plot.size)] === "0";
}

function backendRow(backend, number, result, element) {
  const { expected } = element;
  const row = (outcome, ...cells) => answerRow("", backend.backend, outcome, ...cells);
  const outcome = badge(stateOf(backend, number));
  const aside = (words) => h("span", { class: "quiet" }, words);
  const own = wrongElements(result).find((each) => placeOf(each) === placeOf(element));
  if (own) {
    const distance = own.ulps === undefined ? aside("none") : own.ulps < 1e15 ? count(own.ulps) : ulpText(own.ulps);
    return row(outcome, h("b", { class: "toned fail" }, own.actual.text), bitsOf(own.actual, expected[0].value), distance);
  }
  const passed = result.outcome === "pass";
  if (!passed && !isRightAt(result.mismatch, element)) return row(outcome, aside(result.elements ? "not recorded" : "no answer"));
  const verdict = passed ? outcome : aside("right here, wrong elsewhere");
  const value = passedWith(result, expected);
  if (!value) return row(verdict, aside("an allowed answer"));
  // The sign of a zero and the payload of a NaN are not judged, so a pass does not tell them.
  const loose = value.text === "nan" ? "any NaN" : /^-?0\.0$/.test(value.text) && "either zero";
  return row(verdict, value.text, loose ? aside(loose) : value.bits, "0");
}

// Tables for each backend's first wrong element, starting with the backend `first`, and tables for the others.
export function elementTables(number, results, first) {
  const backends = usable.filter((backend) => results[backend.column]);
  const lists = backends
    .toSorted((a, b) => (b.backend === first) - (a.backend === first))
    .map((backend) => wrongElements(results[backend.column]));
  const distinct = (elements) => [...Map.groupBy(elements, placeOf).values()].map(([element]) => element);
  const leading = distinct(lists.flatMap((list) => list.slice(0, 1)));
  const tables = distinct([...leading, ...lists.flat()]).map((element) => {
    const rows = backends.map((backend) => backendRow(backend, number, results[backend.column], element));
    const body = h("tbody", {}, element.expected.map(expectedRow), rows);
    const shown = table("elements", ["", ...COLUMNS, ""], body);
    const given = Object.keys(element.inputs).length > 0 && [" where ", h("code", {}, assignments(element.inputs))];
    shown.firstChild.prepend(h("caption", {}, h("b", { class: "mono" }, placeOf(element)), given));
    return shown;
  });
  return [tables.slice(0, leading.length), tables.slice(leading.length)];
}
