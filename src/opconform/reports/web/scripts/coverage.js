// Which of ONNX's ops and dtypes have specs, and which have none.

/** @import { Address } from "./types.js" */

import { link } from "./address.js";
import { run } from "./data.js";
import { h } from "./dom.js";
import { grid, plainGroups } from "./grid.js";
import { required } from "./required.js";
import { matchesSearch } from "./selection.js";
import { cell, count, counted, legend, quiet, SIGNS, table } from "./widgets.js";

/** @param {string} op */
const coverageOf = (op) => required(run.header.coverage[op]);

/** @param {string[]} ops */
function byCoverage(ops) {
  const groups = Object.groupBy(ops, (op) => {
    const { specified, reason } = coverageOf(op);
    return specified === null ? "unread" : specified.length || !reason ? "specified" : "lacking";
  });
  return { specified: [], unread: [], lacking: [], ...groups };
}

/** @type {(op: string, dtype: string) => HTMLElement} */
function coverageCell(op, dtype) {
  const { allowed, specified } = coverageOf(op);
  if (!allowed.includes(dtype)) return cell("none", SIGNS.none);
  if (!specified?.includes(dtype)) {
    return cell("unsupported", SIGNS.unsupported, { label: `${op} has no spec for ${dtype}` });
  }
  return cell("pass", SIGNS.pass, { href: link("cases", { op, dtype }), label: `${op} has a spec for ${dtype}` });
}

/**
 * @param {string} title
 * @param {string[]} ops
 */
function opTags(title, ops) {
  const tags = ops.map((op) => h("span", { class: "tag", title: coverageOf(op).allowed.join(", ") }, op));
  return (
    ops.length > 0 && [
      h("h2", {}, `${title}: ${counted(ops.length, "op")}`),
      h("div", { class: "card row tags" }, tags),
    ]
  );
}

/** @param {string[]} ops */
function reasons(ops) {
  const byReason = Map.groupBy(ops, (op) => coverageOf(op).reason);
  const rows = [...byReason].map(([reason, named]) => h("tr", {}, h("td", {}, named.join(", ")), h("td", {}, reason)));
  return ops.length > 0 && [h("h2", {}, `No spec: ${counted(ops.length, "op")}`), table("", ["Ops", "Reason"], rows)];
}

/** @param {Address} at */
export function coverageView(at) {
  const ops = Object.keys(run.header.coverage);
  const covered = byCoverage(ops).specified;
  const { specified, unread, lacking } = byCoverage(ops.filter((op) => matchesSearch(at, op)));
  const dtypeLists = ops.map((op) => coverageOf(op).allowed).sort((a, b) => b.length - a.length);
  const dtypes = [...new Set(dtypeLists.flat())];
  /** @param {"allowed" | "specified"} field */
  const dtypeCount = (field) => count(covered.flatMap((op) => coverageOf(op)[field] ?? []).length);
  const groups = plainGroups(specified, (op) => dtypes.map((dtype) => coverageCell(op, dtype)));
  return [
    h("h1", {}, "Coverage of ONNX"),
    quiet(
      `This run's specs cover ${count(covered.length)} of the ${count(ops.length)} ops in the default domain of `,
      `onnx ${run.header.environment.onnx}, in ${dtypeCount("specified")} of those ops' ${dtypeCount("allowed")} dtypes. `,
      "Strings, complex numbers, and types narrower than 8 bits or 8-bit floats are outside the suite.",
    ),
    legend({ pass: "has a spec", unsupported: "ONNX allows it, and it has none", none: "ONNX does not allow it" }),
    specified.length > 0 && grid(dtypes, groups),
    opTags("Specs that this run did not select", unread),
    reasons(lacking),
  ];
}
