// One finding: its evidence, and what is needed to report it upstream.

import { link } from "./address.js";
import { mismatchDetail } from "./case.js";
import { caseTable } from "./cases.js";
import { dtypeOf, resultsOf, run } from "./data.js";
import { h } from "./dom.js";
import { elementTables } from "./elements.js";
import { findingLabels } from "./overview.js";
import { command, copyable, count, counted, empty, facts, quiet, rule } from "./widgets.js";

const CASES_PREVIEWED = 8;

function download(name, href) {
  return h("a", { class: "button screen-only", download: name, href }, `Save ${name}`);
}

function reproductionSection({ script, markdown, onnx, program, elements }, folder) {
  const asText = (text) => `data:text/plain;charset=utf-8,${encodeURIComponent(text.toWellFormed())}`;
  return [
    h("p", {}, `The smallest failing input found has ${counted(elements, "element")}. The script does not need opconform.`),
    h("pre", {}, program),
    h(
      "div",
      { class: "row" },
      download("reproduce.py", asText(script)),
      onnx && download("model.onnx", `data:application/octet-stream;base64,${onnx}`),
      download("issue.md", asText(markdown)),
      quiet("Also in ", h("code", {}, folder)),
    ),
    copyable(script),
    h("details", {}, h("summary", {}, "Text for the upstream tracker"), copyable(markdown)),
  ];
}

export async function findingView(at) {
  const finding = run.findings.find((each) => each.name === at.finding);
  if (!finding) return empty(`This report has no finding ${at.finding ?? ""}.`);
  const backend = run.backends.find((each) => each.backend === finding.backend);
  const number = run.cases.indexOf(finding.example);
  const results = await resultsOf(number);
  const result = results[backend.column];
  const filters = { finding: finding.name };
  const byDtype = Map.groupBy(finding.cases, dtypeOf);
  const dtypeTag = (dtype) =>
    h("a", { class: "tag", href: link("cases", { ...filters, dtype }) }, `${dtype}: ${count(byDtype.get(dtype).length)}`);
  const unexplained = "No model of a cause reproduced this, and no change made it pass, or there was no time to try.";
  return [
    h("p", { class: "screen-only" }, h("a", { href: link("overview") }, "← All findings")),
    findingLabels(finding),
    h("h1", {}, finding.sentence),
    h(
      "section",
      { class: "cards wide" },
      h(
        "article",
        { class: "card" },
        facts([
          ["Backend", backend.about],
          ["Reach", `${count(finding.cases.length)} of ${counted(finding.executed, `${finding.how_seen} ${finding.op} case`)}`],
          ["Dtypes", h("div", { class: "row tags" }, run.dtypes.filter((dtype) => byDtype.has(dtype)).map(dtypeTag))],
          ["Evidence", finding.evidence.length ? finding.evidence.map((each) => h("div", {}, each)) : finding.cause ? "" : unexplained],
        ]),
      ),
      h("article", { class: "card" }, h("h3", {}, `The rule of ${finding.op}`), rule(finding.op)),
    ),
    h("h2", {}, "An example"),
    h("p", {}, h("a", { class: "mono", href: link("case", { case: finding.example, ...filters }) }, finding.example)),
    result.mismatch && elementTables(number, results, finding.backend)[0][0],
    result.message && h("pre", {}, result.message),
    result.stdout && h("pre", {}, result.stdout),
    result.mismatch?.plot?.size > 3 && h("div", { class: "card" }, mismatchDetail(result)),
    result.mapping && [h("h4", {}, "Mapping"), h("pre", {}, result.mapping)],
    h("h2", {}, "Reproduce it"),
    finding.reproduction && reproductionSection(finding.reproduction, finding.folder),
    !result.sweep && command("run", "-b", backend.given ?? backend.backend, "--case", finding.example),
    h("h2", {}, "Cases"),
    caseTable(finding.cases.slice(0, CASES_PREVIEWED), filters),
    finding.cases.length > CASES_PREVIEWED && h("a", { href: link("cases", filters) }, `All ${count(finding.cases.length)}`),
  ];
}
