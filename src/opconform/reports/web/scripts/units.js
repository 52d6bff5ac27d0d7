// Errors, and the units in which they are measured.

import { h } from "./dom.js";

/** @type {[string, string][]} A word of a unit's name, and what it means. */
const UNIT_MEANINGS = [
  ["ULP", "A ULP is the step from one float to the next."],
  ["roundoff", "Sums are measured in units of roundoff: what one rounding can cost, given the size of the terms."],
  [
    "scaled",
    "Scaled means that the bound has an absolute floor. Near 0 the unit is then a share of that floor, so a small " +
      "figure can be millions of plain ULP.",
  ],
];

/** @param {number} ulps An unbounded error is stored as the largest float, and a measured one as 1e38 at most. */
export function ulpText(ulps) {
  if (ulps >= 1e38) return ulps > 1e300 ? "∞" : "over 1e38";
  if (ulps >= 1e6) return ulps.toExponential(1).replace("+", "");
  return ulps >= 100 ? Math.round(ulps).toLocaleString("en") : String(Number(ulps.toPrecision(3)));
}

/** @param {string} bound in words, as in `4 ULP` or `258 units of roundoff, with an absolute floor` */
export const unitOf = (bound) =>
  (bound.includes("floor") ? "scaled " : "") + (bound.includes("units of roundoff") ? "units of roundoff" : "ULP");

/** @param {{ worst_ulps: number, bound: string }} measured The error is in the unit of its bound. */
export const errorText = ({ worst_ulps: worst, bound }) => `${ulpText(worst)} ${unitOf(bound)}`;

/** @param {string[]} bounds */
export function unitMeanings(bounds) {
  const units = [...new Set(bounds.map(unitOf))].join();
  const meanings = UNIT_MEANINGS.filter(([word]) => units.includes(word)).map(([, meaning]) => meaning);
  return meanings.length > 0 && h("p", { class: "quiet" }, meanings.join(" "));
}
