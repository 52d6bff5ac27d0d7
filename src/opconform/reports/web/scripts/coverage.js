// Which of ONNX's ops and dtypes have specs, and which have none.

import { link } from "./address.js";
import { run } from "./data.js";
import { h } from "./dom.js";
import { grid, plainGroups } from "./grid.js";
import { matchesSearch } from "./selection.js";
import { SIGNS, cell, count, counted, legend, quiet } from "./widgets.js";

export function coverageView(at) {
  const all = Object.entries(run.header.coverage).map(([op, each]) => ({ op, ...each }));
  const kindOf = ({ specified }) => (specified === null ? "unread" : specified.length ? "specified" : "lacking");
  const kinds = (ops) => ({ specified: [], unread: [], lacking: [], ...Object.groupBy(ops, kindOf) });
  const whole = kinds(all);
  const { specified, unread, lacking } = kinds(all.filter(({ op }) => matchesSearch(at, op)));
  const dtypes = [...new Set(all.toSorted((a, b) => b.allowed.length - a.allowed.length).flatMap((each) => each.allowed))];
  const pairs = (field) => whole.specified.reduce((sum, each) => sum + each[field].length, 0);
  function dtypeCell({ op, allowed, specified: own }, dtype) {
    if (!allowed.includes(dtype)) return cell("none", SIGNS.none);
    if (!own.includes(dtype)) return cell("unsupported", SIGNS.unsupported, null, `${op} has no spec for ${dtype}`);
    return cell("pass", SIGNS.pass, link("cases", { op, dtype }), `${op} has a spec for ${dtype}`);
  }
  const tags = (title, ops) =>
    ops.length > 0 && [
      h("h2", {}, `${title}: ${counted(ops.length, "op")}`),
      h("div", { class: "card row tags" }, ops.map(({ op, allowed }) => h("span", { class: "tag", title: allowed.join(", ") }, op))),
    ];
  const cells = (op) => dtypes.map((dtype) => dtypeCell({ op, ...run.header.coverage[op] }, dtype));
  return [
    h("h1", {}, "Coverage of ONNX"),
    quiet(
      `This run's specs cover ${count(whole.specified.length)} of the ${count(all.length)} ops in the default domain of `,
      `onnx ${run.header.environment.onnx}, in ${count(pairs("specified"))} of those ops' ${count(pairs("allowed"))} dtypes. `,
      "Strings, complex numbers, and types narrower than 8 bits or 8-bit floats are outside the suite.",
    ),
    legend([
      ["pass", "has a spec"],
      ["unsupported", "ONNX allows it, and it has none"],
      ["none", "ONNX does not allow it"],
    ]),
    specified.length > 0 && grid(dtypes, plainGroups(specified.map(({ op }) => op), cells)),
    tags("Specs that this run did not select", unread),
    tags("No spec", lacking),
  ];
}
