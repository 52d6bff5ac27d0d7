// What the results can be traced to.

import { run, usable } from "./data.js";
import { h } from "./dom.js";
import { facts, table } from "./widgets.js";

const backendCard = ({ backend, runtime, version, device, reads_onnx: readsOnnx, details, settings }) =>
  h(
    "article",
    { class: "card" },
    h("h3", {}, backend),
    facts([
      ["runtime", `${runtime} ${version}`],
      ["device", device],
      ["is given", readsOnnx ? "ONNX models" : "calls from its mapping"],
      ...Object.entries(details),
      ...Object.entries(settings).map(([name, value]) => [`option ${name}`, JSON.stringify(value)]),
    ]),
  );

function partRow({ backend, shard, finished, environment }) {
  const machine = Object.entries(environment).map(([name, value]) => `${name} ${value}`);
  const cells = [backend, shard?.join("/") ?? "whole", finished ? "yes" : "no", machine.join(", ")];
  return h("tr", {}, cells.map((each) => h("td", {}, each)));
}

export function environmentView() {
  const { suite_version: version, started, environment, selection, parts } = run.header;
  const absent = run.backends.filter((backend) => !backend.usable);
  return [
    h("h1", {}, "Environment"),
    h(
      "article",
      { class: "card" },
      facts([
        ["opconform", version],
        ["selection", run.selection],
        ["seed", selection.seed],
        ["own specs", selection.specs.join(", ")],
        ["baseline", run.gate?.baseline],
        ["started", started],
        ["finished", run.finished ?? "never"],
        ...Object.entries(environment),
      ]),
    ),
    h("section", { class: "cards wide" }, usable.map(backendCard)),
    absent.length > 0 && [
      h("h2", {}, "Backends that did not run"),
      h("article", { class: "card" }, facts(absent.map(({ backend, reason }) => [backend, reason]))),
    ],
    parts.length > 0 && [
      h("h2", {}, "Merged from"),
      table("", ["Backend", "Shard", "Finished", "Machine"], h("tbody", {}, parts.map(partRow))),
    ],
    h("h2", { class: "screen-only" }, "Keys"),
    h(
      "article",
      { class: "card screen-only" },
      facts([
        ["1 to 7", "the tabs"],
        ["/", "search"],
        ["j and k", "the next and the previous case or page"],
        ["arrows", "move between the cells of a table"],
      ]),
    ),
  ];
}
