// What the results can be traced to.

/** @import { Backend, Part } from "./types.js" */

import { run } from "./data.js";
import { h } from "./dom.js";
import { facts, table } from "./widgets.js";

/** @param {Backend} backend */
function backendCard({ backend, runtime, version, device, reads_onnx: readsOnnx, details, settings }) {
  /** @type {[string, string][]} */
  const options = Object.entries(settings).map(([name, value]) => [`option ${name}`, JSON.stringify(value)]);
  return h(
    "article",
    { class: "card" },
    h("h3", {}, backend),
    facts([
      ["runtime", `${runtime} ${version}`],
      ["device", device],
      ["is given", readsOnnx ? "ONNX models" : "calls from its mapping"],
      ...Object.entries(details),
      ...options,
    ]),
  );
}

/** @param {Part} part */
function partRow({ backend, selection, finished, environment }) {
  const machine = Object.entries(environment).map(([name, value]) => `${name} ${value}`);
  const cells = [backend, selection, finished ? "yes" : "no", machine.join(", ")].map((text) => h("td", {}, text));
  return h("tr", {}, cells);
}

export function environmentView() {
  const { suite_version: version, rules, started, environment, selection } = run.header;
  return [
    h("h1", {}, "Environment"),
    h(
      "article",
      { class: "card" },
      facts([
        ["opconform", version],
        ["rules", `${rules}: ${run.phrases.rules}`],
        ["selection", run.selection],
        ["seed", selection.seed],
        ["own specs", selection.specs.join(", ")],
        ["baseline", run.baseline],
        ["started", started],
        ["finished", run.finished ?? "never"],
        ...Object.entries(environment),
      ]),
    ),
    h("section", { class: "cards wide" }, run.backends.map(backendCard)),
    run.absent.length > 0 && [
      h("h2", {}, "Backends that did not run"),
      h("article", { class: "card" }, facts(run.absent.map(({ backend, reason }) => [backend, reason]))),
    ],
    run.parts.length > 0 && [
      h("h2", {}, "Merged from"),
      table("", ["Backend", "Selection", "Finished", "Machine"], run.parts.map(partRow)),
    ],
    h("h2", { class: "screen-only" }, "Keys"),
    h(
      "article",
      { class: "card screen-only" },
      facts([
        ["1 to 7", "the tabs"],
        ["/", "search"],
        ["j and k", "the next and the previous case, finding or page"],
        ["arrows", "move between the cells of a table"],
      ]),
    ),
  ];
}
