// One finding: its evidence, and what is needed to report it upstream.

/** @import { Address, Finding, Reproduction } from "./types.js" */

import { link } from "./address.js";
import { caseTable } from "./cases.js";
import { rerunCommand } from "./commands.js";
import { backendNamed, dtypeOf, findingNamed, resultsOf, run } from "./data.js";
import { h } from "./dom.js";
import { ELEMENTS_NOTE, elementTables } from "./elements.js";
import { mismatchDetail } from "./evidence.js";
import { findingLabels } from "./overview.js";
import { required } from "./required.js";
import { copyable, count, counted, empty, facts, quiet, ruleCard } from "./widgets.js";

const CASES_PREVIEWED = 8;

/** @type {(name: string, href: string) => HTMLElement} */
const download = (name, href) => h("a", { class: "button screen-only", download: name, href }, `Save ${name}`);

/** @param {string} text */
const textUrl = (text) => `data:text/plain;charset=utf-8,${encodeURIComponent(text.toWellFormed())}`;

/**
 * @param {Reproduction} reproduction
 * @param {string} folder
 */
function reproductionSection({ script, markdown, onnx, program, elements }, folder) {
  return [
    h(
      "p",
      {},
      `The smallest failing input found has ${counted(elements, "element")}. The script does not need opconform.`,
    ),
    run.model && h("p", { class: "banner known" }, run.phrases.userData),
    h("pre", {}, program),
    h(
      "div",
      { class: "row" },
      download("reproduce.py", textUrl(script)),
      onnx && download("model.onnx", `data:application/octet-stream;base64,${onnx}`),
      download("issue.md", textUrl(markdown)),
      quiet("The run also wrote them to ", h("code", {}, folder)),
    ),
    copyable(script),
    h("details", {}, h("summary", {}, "Text for the upstream tracker"), copyable(markdown)),
  ];
}

/** @param {Finding} finding */
function findingFacts({ name, backend, op, cases, executed, how_seen: howSeen, evidence, cause }) {
  const byDtype = Map.groupBy(cases, dtypeOf);
  const tags = run.dtypes.map((dtype) => {
    const own = byDtype.get(dtype);
    const href = link("cases", { finding: name, dtype });
    return own && h("a", { class: "tag", href }, `${dtype}: ${count(own.length)}`);
  });
  const steps = evidence.map((step) => h("div", {}, step));
  return facts([
    ["Backend", backendNamed(backend).about],
    ["Reach", `${count(cases.length)} of ${counted(executed, `${howSeen} ${op} case`)}`],
    ["Dtypes", h("div", { class: "row tags" }, tags)],
    ["Evidence", steps.length ? steps : !cause && "None was recorded."],
  ]);
}

/** @param {Address} at */
export async function findingView(at) {
  const finding = findingNamed(at.finding);
  if (!finding) return empty(`This report has no finding ${at.finding ?? ""}.`);
  const backend = backendNamed(finding.backend);
  const number = run.cases.indexOf(finding.example);
  const results = await resultsOf(number);
  const result = required(results[backend.column]);
  const { mismatch } = result;
  const filters = { finding: finding.name };
  return [
    h("p", { class: "screen-only" }, h("a", { href: link("overview") }, "← All findings")),
    findingLabels(finding),
    h("h1", {}, finding.sentence),
    finding.where && h("p", {}, finding.where),
    h("section", { class: "cards wide" }, h("article", { class: "card" }, findingFacts(finding)), ruleCard(finding.op)),
    h("h2", {}, "An example"),
    h("p", {}, h("a", { class: "mono", href: link("case", { case: finding.example, ...filters }) }, finding.example)),
    mismatch?.elements[0] && [elementTables(number, results, finding.backend).leading[0], quiet(ELEMENTS_NOTE)],
    result.message && h("pre", {}, result.message),
    result.stdout && h("pre", {}, result.stdout),
    mismatch?.plot && mismatch.plot.size > 3 && h("div", { class: "card" }, mismatchDetail(result)),
    result.mapping && [h("h4", {}, "Mapping"), h("pre", {}, result.mapping)],
    h("h2", {}, "Reproduce it"),
    finding.reproduction && reproductionSection(finding.reproduction, finding.folder),
    h("h4", {}, "Run the example again"),
    rerunCommand(backend, finding.example),
    h("h2", {}, "Cases"),
    caseTable(finding.cases.slice(0, CASES_PREVIEWED), filters),
    finding.cases.length > CASES_PREVIEWED &&
      h("a", { href: link("cases", filters) }, `All ${count(finding.cases.length)}`),
  ];
}
