// Divergences: legal, and a hazard for a model that moves between backends.

/** @import { Address, Corner, Taken } from "./types.js" */

import { link } from "./address.js";
import { meaningOf, run } from "./data.js";
import { h } from "./dom.js";
import { matchesSearchOrCase } from "./search.js";
import { aside, counted, empty, facts, howMany, paged, quiet, table } from "./widgets.js";

const CORNERS_A_PAGE = 30;

/** @param {Taken} taken */
function exampleCell({ backend, example, others }) {
  const { inputs, answer, remark } = example;
  const href = link("case", { case: example.case, backend });
  if (!answer) return [aside("No value was recorded. "), h("a", { href }, "A case")];
  return [
    h("a", { class: "mono example", href, title: example.case }, inputs && `${inputs} → `, h("b", {}, answer)),
    remark && h("div", { class: "quiet" }, remark),
    others && h("div", { class: "quiet" }, `In other cases: ${others}`),
  ];
}

/**
 * @param {Corner} corner
 * @param {Taken} taken
 * @param {number} place among the backend's readings
 */
function takenRow({ op, name }, taken, place) {
  const { backend, reading, cases, dtypes } = taken;
  const href = link("cases", { corner: `${op}/${name}`, reading, backend, outcome: "pass" });
  return h(
    "tr",
    { class: place > 0 && "further" },
    h("th", { scope: "row" }, backend),
    reading && h("td", {}, h("span", { class: "tag" }, reading)),
    h("td", {}, h("a", { href }, counted(cases.length, "case")), " ", aside(`in ${dtypes}`)),
    h("td", {}, exampleCell(taken)),
  );
}

/** @param {Corner} corner */
const readingsOf = ({ taken }) => [...new Set(taken.map(({ reading }) => reading))].filter(Boolean);

/** @param {Corner} corner */
function cornerCard(corner) {
  const { op, name, cases } = corner;
  const readings = readingsOf(corner);
  const byBackend = Map.groupBy(corner.taken, ({ backend }) => backend);
  const rows = run.backends.map(({ backend }) => byBackend.get(backend)?.map((own, n) => takenRow(corner, own, n)));
  const missing = run.backends.map(({ backend }) => backend).filter((backend) => !byBackend.has(backend));
  const href = link("cases", { corner: `${op}/${name}` });
  return h(
    "article",
    { class: "card corner" },
    h(
      "div",
      { class: "row spread" },
      h("h3", {}, `${op}: ${name}`),
      cases.length > 0 && h("a", { href }, `Backends differ in ${counted(cases.length, "case")}`),
    ),
    readings.length
      ? facts(readings.map((reading) => [reading, meaningOf(op, `${name}/${reading}`)]))
      : quiet(meaningOf(op, name)),
    table("portability", ["Backend", ...(readings.length ? ["Reading"] : []), "Cases", "Such as"], rows),
    missing.length > 0 && quiet(`No pass shows what ${missing.join(" or ")} does here.`),
  );
}

/** @type {(at: Address, corner: Corner) => boolean} */
function isChosenCorner(at, corner) {
  const { op, name } = corner;
  const taken = corner.taken.filter(({ backend }) => !at.backend || backend === at.backend);
  const texts = taken.flatMap(({ backend, reading, dtypes, example, others }) => {
    const full = `${name}/${reading}`;
    return [backend, full, meaningOf(op, full), dtypes, example.inputs, example.answer, others];
  });
  const caseLists = taken.map(({ cases }) => cases);
  return taken.length > 0 && (!at.op || op === at.op) && matchesSearchOrCase(at, [op, ...texts], caseLists);
}

/** @param {Address} at */
export function portabilityView(at) {
  const corners = run.corners.filter((corner) => isChosenCorner(at, corner));
  const { shown, pager } = paged("portability", at, corners, CORNERS_A_PAGE);
  const others = shown.filter(({ cases }) => !cases.length);
  const none = run.backends.length < 2 ? "A divergence takes two backends." : "None.";
  const hasDivergences = run.corners.some(({ cases }) => cases.length);
  return [
    h("h1", {}, "Divergences"),
    quiet(
      "Backends pass these cases with different answers. Each answer is legal, so a model that moves between them may ",
      "change. Every reading that a backend takes is listed, with the cases in which it takes it.",
    ),
    run.corners.length > 0 && howMany(corners.length, run.corners.length, "corner"),
    hasDivergences ? !corners.length && empty() : empty(none),
    shown.filter(({ cases }) => cases.length).map(cornerCard),
    others.length > 0 && [
      h("h2", {}, "Other readings taken"),
      quiet("Several answers are allowed here too, and in no case did two backends take different readings."),
      others.map(cornerCard),
    ],
    pager,
  ];
}
