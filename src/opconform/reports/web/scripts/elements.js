// Every backend's answer for one element, side by side.

import { stateOf, usable } from "./data.js";
import { h } from "./dom.js";
import { assignments, badge, count, table, ulpText } from "./widgets.js";

const ELEMENTS_SHOWN = 4;

const placeOf = (output, element) => `${output}[${element.index.join(", ")}]${element.run ? ` on run ${element.run + 1}` : ""}`;

// The digits that differ from `other` are marked.
function bitsOf(number, other) {
  const comparable = other?.bits.length === number.bits.length;
  return [...number.bits].map((digit, n) => (comparable && digit !== other.bits[n] ? h("mark", {}, digit) : digit));
}

function answerRow(style, title, outcome, decimal, bits, ulps) {
  const cells = [decimal, bits, ulps].map((each) => h("td", { class: "mono" }, each));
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

function backendRow(backend, number, result, place, expected) {
  const row = (...cells) => answerRow("", backend.backend, badge(stateOf(backend, number)), ...cells);
  const aside = (words) => h("span", { class: "quiet" }, words);
  const { output, elements = [] } = result.mismatch ?? {};
  const own = elements.find((element) => placeOf(output, element) === place);
  if (own) {
    const distance = own.ulps === undefined ? aside("NaN") : own.ulps < 1e15 ? count(own.ulps) : ulpText(own.ulps);
    return row(h("b", { class: "toned fail" }, own.actual.text), bitsOf(own.actual, expected[0].value), distance);
  }
  if (result.outcome !== "pass") return row(aside(result.elements ? "not recorded" : "no answer"));
  const value = passedWith(result, expected);
  if (!value) return row(aside("an allowed answer"));
  // The sign of a zero and the payload of a NaN are not judged, so a pass does not tell them.
  const loose = value.text === "nan" ? "any NaN" : /^-?0\.0$/.test(value.text) && "either zero";
  return row(value.text, loose ? aside(loose) : value.bits, "0");
}

// A table for each of the first wrong elements, starting with those of the backend `first`.
export function elementTables(number, results, first, most = ELEMENTS_SHOWN) {
  const backends = usable.filter((backend) => results[backend.column]);
  const wrong = new Map();
  for (const backend of backends.toSorted((a, b) => (b.backend === first) - (a.backend === first))) {
    const { output, elements = [] } = results[backend.column].mismatch ?? {};
    for (const element of elements) wrong.set(placeOf(output, element), element);
  }
  return [...wrong].slice(0, most).map(([place, { inputs, expected }]) => {
    const rows = backends.map((backend) => backendRow(backend, number, results[backend.column], place, expected));
    const shown = table("elements", ["", "Decimal", "Bits", "ULP distance", ""], h("tbody", {}, expected.map(expectedRow), rows));
    const given = Object.keys(inputs).length > 0 && [" where ", h("code", {}, assignments(inputs))];
    shown.firstChild.prepend(h("caption", {}, h("b", { class: "mono" }, place), given));
    return shown;
  });
}
