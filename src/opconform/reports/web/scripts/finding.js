// One finding: its evidence, and what is needed to report it upstream.

/** @import { Address, Child, Finding, Reproduction } from "./types.js" */

import { FILTERS, link, only } from "./address.js";
import { baselineNotes } from "./baseline.js";
import { caseTable } from "./cases.js";
import { rerunCommand } from "./commands.js";
import {
  ANY_GRAPH,
  backendNamed,
  detailOf,
  dtypeOf,
  findingNamed,
  opOf,
  resultsOf,
  run,
  siblingsOf,
  specOf,
} from "./data.js";
import { h } from "./dom.js";
import { ELEMENTS_NOTE, elementTables } from "./elements.js";
import { mismatchDetail } from "./evidence.js";
import { findingLabels, findingLink, GROUPS_A_PAGE, memberTags } from "./overview.js";
import { required } from "./required.js";
import { chosenGroups } from "./selection.js";
import { copyable, count, counted, empty, facts, pageOf, quiet, ruleCard, stepper, upLink } from "./widgets.js";

const CASES_PREVIEWED = 8;

/** @type {(name: string, href: string) => HTMLElement} */
const download = (name, href) => h("a", { class: "button screen-only", download: name, href }, `Save ${name}`);

/** @param {string} text */
const textUrl = (text) => `data:text/plain;charset=utf-8,${encodeURIComponent(text.toWellFormed())}`;

/**
 * @param {Reproduction} reproduction
 * @param {Finding} finding
 */
function reproductionSection({ script, markdown, onnx, program, elements, pinned }, { shrunk, happened }) {
  const needs = /^(from|import) opconform\b/m.test(script)
    ? "needs opconform, for the adapter"
    : "does not need opconform";
  return [
    h("p", {}, `The smallest failing input found has ${counted(elements, "element")}. The script ${needs}.`),
    run.model && h("p", { class: "banner known" }, run.phrases.userData),
    h("pre", {}, program),
    shrunk && h("p", {}, h("code", {}, happened)),
    h(
      "div",
      { class: "row" },
      download("reproduce.py", textUrl(script)),
      onnx && download("model.onnx", `data:application/octet-stream;base64,${onnx}`),
      download("issue.md", textUrl(markdown)),
      pinned && download("pinned.yaml", textUrl(pinned)),
    ),
    pinned && quiet("To keep it as a test: ", h("code", {}, "opconform run --case 'pinned-*' --specs pinned.yaml")),
    copyable(script),
    h("details", {}, h("summary", {}, "Text for the upstream tracker"), copyable(markdown)),
  ];
}

/** @param {Finding} finding */
function findingFacts({ name, backend, cases, executed, how_seen: howSeen, evidence, cause, label, kind, reach }) {
  const ops = [...new Set(cases.map(opOf))].filter((op) => op !== ANY_GRAPH);
  const byDtype = Map.groupBy(cases, dtypeOf);
  const tags = run.dtypes.map((dtype) => {
    const own = byDtype.get(dtype);
    const href = link("cases", { finding: name, dtype });
    return own && h("a", { class: "tag", href }, `${dtype}: ${count(own.length)}`);
  });
  const steps = evidence.map((step) => h("div", {}, step));
  return facts([
    ["Backend", backendNamed(backend).about],
    ["Whose rule", label.meaning],
    ["Harm", [run.kinds[kind].meaning, kind === "crash" && reach === "corner" && ` ${run.kinds.corner.meaning}`]],
    [
      "Fails",
      `${count(cases.length)} of ${counted(executed, `${howSeen} case`)}${ops.length ? ` of ${ops.join(", ")}` : ""}`,
    ],
    ["Dtypes", h("div", { class: "row tags" }, tags)],
    ["Evidence", steps.length ? steps : !cause && "None was recorded."],
  ]);
}

/** @type {(finding: Finding, at: Address) => HTMLElement} */
function findingStepper(finding, at) {
  const groups = chosenGroups(at);
  const findings = groups.flat();
  const place = findings.indexOf(finding);
  const page = pageOf(
    groups.findIndex(([lead]) => lead?.group === finding.group),
    GROUPS_A_PAGE,
  );
  const words = findings.length < run.findings.length ? counted(findings.length, "finding") : "All findings";
  /** @param {Finding | undefined} to */
  const step = (to) => place >= 0 && to && findingLink(to, at);
  const up = upLink(link("overview", { ...only(at, FILTERS), page }), words);
  return stepper(up, step(findings[place - 1]), step(findings[place + 1]));
}

/** @type {(finding: Finding, example: number) => Child} Of the ops at fault, or else of the case. */
function ruleCards({ op }, example) {
  const ops = [...new Set(op.split("+"))].filter((name) => specOf(name).rule);
  return (ops.length ? ops : [opOf(example)]).map(ruleCard);
}

/** @param {Address} at */
export async function findingView(at) {
  const finding = findingNamed(at.finding);
  if (!finding) return empty(`This report has no finding ${at.finding ?? ""}.`);
  const backend = backendNamed(finding.backend);
  const number = run.cases.indexOf(finding.example);
  const [results, { element, reproduction }] = await Promise.all([resultsOf(number), detailOf(finding)]);
  const others = siblingsOf(finding).filter((other) => other !== finding);
  const result = required(results[backend.column]);
  const { mismatch } = result;
  const leading = mismatch && element && { ...result, mismatch: { ...mismatch, elements: [element] } };
  const reproduce = reproduction && [h("h2", {}, "Reproduce it"), reproductionSection(reproduction, finding)];
  const filters = { finding: finding.name };
  return [
    findingStepper(finding, at),
    findingLabels([finding], finding.label),
    h("h1", {}, finding.sentence),
    finding.where && h("p", {}, finding.where),
    h(
      "section",
      { class: "cards wide" },
      h("article", { class: "card" }, findingFacts(finding), baselineNotes([finding])),
      ruleCards(finding, number),
    ),
    others.length > 0 && [h("h4", {}, "Findings with the same root cause"), memberTags(others, at)],
    finding.shrunk && reproduce,
    h("h2", {}, finding.shrunk ? "The graph in which it was found" : "An example"),
    h("p", {}, h("a", { class: "mono", href: link("case", { case: finding.example, ...filters }) }, finding.example)),
    finding.shrunk && h("pre", {}, result.program),
    leading && [
      elementTables(number, results.with(backend.column, leading), finding.backend).leading[0],
      quiet(ELEMENTS_NOTE),
    ],
    result.message && h("pre", {}, result.message),
    result.stdout && h("pre", {}, result.stdout),
    mismatch?.plot && mismatch.plot.size > 3 && h("div", { class: "card" }, mismatchDetail(result)),
    result.mapping && [h("h4", {}, "Mapping"), h("pre", {}, result.mapping)],
    !finding.shrunk && reproduce,
    h("h4", {}, "Run the example again"),
    rerunCommand(backend, finding.example),
    h("h2", {}, "Cases"),
    caseTable(finding.cases.slice(0, CASES_PREVIEWED), filters),
    finding.cases.length > CASES_PREVIEWED &&
      h("a", { href: link("cases", filters) }, `All ${count(finding.cases.length)}`),
  ];
}
