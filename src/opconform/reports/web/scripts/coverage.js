// Which of ONNX's ops and dtypes have specs. What has none comes first.

/** @import { Address, Child } from "./types.js" */

import { link } from "./address.js";
import { dtypeOf, opOf, run } from "./data.js";
import { h } from "./dom.js";
import { grid, plainGroups } from "./grid.js";
import { required } from "./required.js";
import { matchesSearch } from "./search.js";
import { aside, cell, count, counted, empty, howMany, legend, SIGNS, table } from "./widgets.js";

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

/** @type {(op: string, dtype: string, ran: Set<string>) => HTMLElement} `ran` has `op/dtype` for the run's cases. */
function coverageCell(op, dtype, ran) {
  const { allowed, specified } = coverageOf(op);
  if (!allowed.includes(dtype)) return cell("none", SIGNS.none);
  if (!specified?.includes(dtype)) {
    return cell("unsupported", SIGNS.unsupported, { label: `${op} has no spec for ${dtype}` });
  }
  const label = `${op} has a spec for ${dtype}`;
  if (!ran.has(`${op}/${dtype}`))
    return cell("unjudged", SIGNS.unjudged, { label: `${label}, and no case in this run` });
  return cell("pass", SIGNS.pass, { href: link("cases", { op, dtype }), label });
}

/** @type {(title: string, ops: string[]) => HTMLElement} */
const opsHeading = (title, ops) => h("h2", {}, `${title} `, aside(counted(ops.length, "op")));

/** @type {(title: string, column: string, ops: string[], words: (op: string) => string) => Child} */
function opsBy(title, column, ops, words) {
  const rows = [...Map.groupBy(ops, words)].map(([said, named]) =>
    h("tr", {}, h("td", {}, named.join(", ")), h("td", {}, said)),
  );
  return ops.length > 0 && [opsHeading(title, ops), table("gaps", ["Ops", column], rows)];
}

/** @param {string} op */
function dtypesLacking(op) {
  const { allowed, specified } = coverageOf(op);
  return allowed.filter((dtype) => !specified?.includes(dtype)).join(", ");
}

/** @param {string[]} ops which have specs */
function coverageGrid(ops) {
  const dtypeLists = ops.map((op) => coverageOf(op).allowed).sort((a, b) => b.length - a.length);
  const dtypes = [...new Set(dtypeLists.flat())];
  const ran = new Set(run.cases.map((_, number) => `${opOf(number)}/${dtypeOf(number)}`));
  return [
    opsHeading("Specs that this run selected", ops),
    legend({
      pass: "has cases in this run",
      unjudged: "has a spec, and no case in this run",
      unsupported: "ONNX allows it, and it has no spec",
      none: "ONNX does not allow it",
    }),
    grid(
      dtypes,
      plainGroups(ops, (op) => dtypes.map((dtype) => coverageCell(op, dtype, ran))),
      76,
    ),
  ];
}

/** @param {Address} at */
export function coverageView(at) {
  const ops = Object.keys(run.header.coverage);
  const whole = byCoverage(ops);
  const chosen = ops.filter((op) => matchesSearch(at, op, whole.lacking.includes(op) ? coverageOf(op).reason : ""));
  const { specified, unread, lacking } = byCoverage(chosen);
  /** @param {"allowed" | "specified"} field */
  const dtypeCount = (field) => count(whole.specified.flatMap((op) => coverageOf(op)[field] ?? []).length);
  const tags = unread.map((op) => h("span", { class: "tag", title: coverageOf(op).allowed.join(", ") }, op));
  return [
    h("h1", {}, "Coverage of ONNX"),
    h(
      "p",
      {},
      `Of the ${count(ops.length)} ops in the default domain of onnx ${run.header.environment.onnx}, `,
      h("b", {}, whole.lacking.length ? `${count(whole.lacking.length)} had no spec` : "every one had a spec"),
      `. This run selected ${count(whole.specified.length)}, whose specs have ${dtypeCount("specified")} of the `,
      `${dtypeCount("allowed")} dtypes that ONNX allows them, not counting complex numbers.`,
    ),
    at.q && howMany(chosen.length, ops.length, "op"),
    !chosen.length && empty(),
    opsBy("No spec", "Reason", lacking, (op) => coverageOf(op).reason),
    opsBy("No spec for some dtypes", "Dtypes", specified.filter(dtypesLacking), dtypesLacking),
    specified.length > 0 && coverageGrid(specified),
    unread.length > 0 && [
      opsHeading("Specs that this run did not select", unread),
      h("div", { class: "card row tags" }, tags),
    ],
  ];
}
