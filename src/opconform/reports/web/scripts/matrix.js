// Op by dtype by backend.

import { link } from "./address.js";
import { dtypeOf, opOf, run, stateOf, toneOf } from "./data.js";
import { h } from "./dom.js";
import { grid, opGroups } from "./grid.js";
import { chosenBackends, chosenCases } from "./selection.js";
import { SIGNS, cell, count, empty, legend, quiet } from "./widgets.js";

const TALLY_WORDS = {
  pass: "passed",
  fail: "failed",
  known: "known failures",
  unsupported: "unsupported",
  allowed: "allowed refusals",
  "not-run": "not run",
};

function matrixCell(at, backend, op, dtype, numbers = []) {
  const tally = {};
  for (const number of numbers) {
    const state = stateOf(backend, number);
    const kind = state === "allowed" ? state : toneOf(state);
    tally[kind] = (tally[kind] ?? 0) + 1;
  }
  const kinds = Object.keys(TALLY_WORDS).filter((kind) => tally[kind]);
  if (!kinds.length) return cell("none", SIGNS.none);
  const worst = ["fail", "not-run", "known", "pass"].find((kind) => tally[kind]) ?? "unsupported";
  const tone = worst === "pass" && tally.unsupported ? "partial" : worst;
  const words = worst === "unsupported" ? SIGNS[tone] : `${SIGNS[tone]} ${count(tally[worst])}`;
  const counts = kinds.map((kind) => `${count(tally[kind])} ${TALLY_WORDS[kind]}`).join(", ");
  const href = link("cases", { q: at.q, backend: backend.backend, op, dtype, outcome: at.outcome });
  return cell(tone, words, href, `${op} ${dtype} on ${backend.backend}: ${counts}`);
}

export function matrixView(at) {
  const numbers = chosenCases(at);
  const occurring = new Set(numbers.map(dtypeOf));
  const dtypes = run.dtypes.filter((dtype) => occurring.has(dtype));
  const backends = chosenBackends(at);
  const byOp = Map.groupBy(numbers, opOf);
  function cells(op, name) {
    const [byDtype, backend] = [Map.groupBy(byOp.get(op), dtypeOf), backends.find((each) => each.backend === name)];
    return dtypes.map((dtype) => matrixCell(at, backend, op, dtype, byDtype.get(dtype)));
  }
  const groups = opGroups([...byOp.keys()], backends.map((each) => each.backend), cells);
  const oneBackend = backends.length === 1;
  return [
    h("h1", {}, oneBackend ? `Matrix of ${backends[0].backend}` : "Matrix"),
    legend([
      ["pass", "passed"],
      ["partial", "passed, and others unsupported"],
      ["fail", "failed"],
      ...(run.gate ? [["known", "known failures"]] : []),
      ["unsupported", "unsupported"],
      ["not-run", "not run"],
      ["none", "no case"],
    ]),
    groups.length ? grid(dtypes, groups) : empty(),
    quiet("A cell counts the cases with its worst outcome, and leads to them all. The arrow keys move between cells."),
    run.notes.map((note) => quiet(note)),
  ];
}
