// Op by dtype by backend.

/** @import { Address, Backend, State, Tone } from "./types.js" */

import { link } from "./address.js";
import { opOf, run, stateOf, toneOf } from "./data.js";
import { h } from "./dom.js";
import { grid, opGroups, plainGroups } from "./grid.js";
import { required } from "./required.js";
import { areMany, chosenBackends, chosenCases, hasOutcome } from "./selection.js";
import { cell, count, empty, howMany, legend, quiet, SIGNS } from "./widgets.js";

/** @type {[Tone | State, string][]} */
const TALLY_WORDS = [
  ["pass", "passed"],
  ["fail", "failed"],
  ["known", "known failures"],
  ["unjudged", "unjudged"],
  ["unsupported", "unsupported"],
  ["refused", "refused"],
  ["allowed", "allowed refusals"],
  ["not-attempted", "not attempted"],
  ["not-run", "not run"],
];
/** @type {Tone[]} The first that any of its cases has is what a cell shows. */
const CELL_TONES = ["fail", "not-run", "known", "pass", "unjudged"];

/**
 * The outcome filter chooses the cells. It never changes their colour, which is that of all their cases.
 * @param {Address} at
 * @param {Backend} backend
 * @param {string} op
 * @param {string | undefined} dtype
 * @param {number[]} numbers of the cases
 */
function matrixCell(at, backend, op, dtype, numbers = []) {
  const states = numbers.map((number) => stateOf(backend, number)).filter((state) => state !== "none");
  const wanted = states.filter((state) => hasOutcome(state, at.outcome)).length;
  if (!wanted) return cell("none", SIGNS.none);
  /** @type {Map<Tone | State, State[]>} */
  const kinds = Map.groupBy(states, (state) => (toneOf(state) === "fail" ? "fail" : state));
  /** @param {Tone | State} kind */
  const tally = (kind) => kinds.get(kind)?.length ?? 0;
  const counts = TALLY_WORDS.filter(([kind]) => kinds.has(kind)).map(
    ([kind, words]) => `${count(tally(kind))} ${words}`,
  );
  const shown = CELL_TONES.find((kind) => kinds.has(kind)) ?? "unsupported";
  const isWhole = tally(shown) === states.length;
  const tone = shown === "pass" && !isWhole ? "partial" : shown;
  const figure = isWhole ? count(states.length) : `${count(tally(shown))}/${count(states.length)}`;
  const words = shown === "unsupported" ? SIGNS[tone] : `${SIGNS[tone]} ${figure}`;
  return cell(tone, [words, at.outcome && h("small", {}, `${count(wanted)} ${at.outcome}`)], {
    href: link("cases", { q: at.q, backend: backend.backend, op, dtype, outcome: at.outcome }),
    label: `${op} ${dtype ?? "in all dtypes"} on ${backend.backend}: ${counts.join(", ")}`,
    share: tally("pass") / states.length,
  });
}

/** @param {number[]} numbers of cases. A dtype is given by its place in `run.dtypes`. */
function byOpAndDtype(numbers) {
  /** @type {Map<string, number[][]>} */
  const cells = new Map();
  for (const number of numbers) {
    const byDtype = cells.get(opOf(number)) ?? [];
    const place = required(run.caseDtypes[number]);
    if (!byDtype.length) cells.set(opOf(number), byDtype);
    byDtype[place] ??= [];
    byDtype[place].push(number);
  }
  return cells;
}

/** @param {Address} at */
export function matrixView(at) {
  const numbers = chosenCases(at);
  const cells = byOpAndDtype(numbers);
  const dtypes = run.dtypes.filter((_, place) => [...cells.values()].some((byDtype) => byDtype[place]));
  const backends = chosenBackends(at);
  const whole = at.outcome ? byOpAndDtype(chosenCases({ ...at, outcome: undefined })) : cells;
  const ops = [...cells.keys()];
  // A row for each op and backend would run to thousands.
  const isByBackend = areMany(backends) && ops.length > 1;
  const groups = isByBackend
    ? plainGroups(ops, (op) => {
        const own = whole.get(op)?.flat();
        return backends.map((backend) => matrixCell(at, backend, op, at.dtype, own));
      })
    : opGroups(ops, backends, (op, backend) =>
        dtypes.map((dtype) => matrixCell(at, backend, op, dtype, whole.get(op)?.[run.dtypes.indexOf(dtype)])),
      );
  const columns = isByBackend ? backends.map(({ backend }) => backend) : dtypes;
  const someUnjudged = run.backends.some(({ total }) => total.unjudged);
  return [
    h("h1", {}, backends.length === 1 ? `Matrix of ${backends[0]?.backend}` : "Matrix"),
    howMany(numbers.length, run.cases.length, "case"),
    isByBackend && quiet("Choose an op or a backend to see each dtype."),
    legend({
      pass: "all passed",
      partial: `some passed, and the rest were declined${someUnjudged ? " or unjudged" : ""}`,
      fail: "some failed",
      known: run.baseline !== null && "known failures",
      unjudged: someUnjudged && "unjudged",
      unsupported: "all declined",
      "not-run": run.backends.some(({ total }) => total.not_run) && "not run",
      none: at.outcome ? "no such case" : "no case",
    }),
    groups.length ? grid(columns, groups, 76) : empty(),
    quiet(
      "A cell counts the cases that its sign stands for, out of all. The outcome filter chooses cells, and leaves ",
      "their colours. The arrow keys move between cells.",
    ),
    run.notes.map((note) => quiet(note)),
  ];
}
