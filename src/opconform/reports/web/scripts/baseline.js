// What a baseline says: departures from it, and why a failure is known.

/** @import { Backend, BaselineEntry, Child, Departure, Finding } from "./types.js" */

import { link } from "./address.js";
import { idOf, run } from "./data.js";
import { h } from "./dom.js";
import { counted, facts, linked, quiet } from "./widgets.js";

/** @type {Map<string, Map<number, BaselineEntry>>} By backend and case. */
const entriesByCase = new Map();
for (const entry of run.entries) {
  const byCase = entriesByCase.get(entry.backend) ?? new Map();
  entriesByCase.set(entry.backend, byCase);
  for (const number of entry.cases) byCase.set(number, entry);
}

/** @type {(backend: string, numbers: number[]) => BaselineEntry[]} */
function entriesOf(backend, numbers) {
  const byCase = entriesByCase.get(backend);
  const entries = byCase ? numbers.flatMap((number) => byCase.get(number) ?? []) : [];
  return [...new Map(entries.map((entry) => [entry.name, entry])).values()];
}

/** @type {(entry: BaselineEntry) => [string, Child][]} */
const entryFacts = ({ reason, upstream, expires }) => [
  ["Reason", reason],
  ["Upstream", upstream && linked(upstream)],
  ["Expires", expires],
];

/** @param {BaselineEntry} entry */
const hasNotes = ({ reason, upstream, expires }) => Boolean(reason || upstream || expires);

/** @param {Finding[]} findings of one backend */
export function baselineNotes(findings) {
  const entries = entriesOf(
    findings[0]?.backend ?? "",
    findings.flatMap(({ cases }) => cases),
  );
  if (!entries.length) return null;
  const noted = entries.filter(hasNotes).map((entry) => facts([["Baseline", entry.name], ...entryFacts(entry)]));
  return h("div", { class: "baseline" }, noted.length ? noted : quiet("The baseline gives no reason."));
}

/** @type {(backend: Backend, number: number) => Child} */
export function baselineOfCase({ backend }, number) {
  const departure = run.departures.find((own) => own.backend === backend && own.cases.includes(number));
  return entriesOf(backend, [number]).map((entry) => [
    h("h4", {}, departure ? `It departs from the baseline: ${departure.kind}` : "Known to the baseline"),
    facts([["Entry", entry.name], ["Before", departure && entry.did], ...entryFacts(entry)]),
    departure?.kind === "changed-failure" &&
      quiet("A baseline keeps a digest of the old outputs, and not their values."),
  ]);
}

/**
 * @param {Departure} departure
 * @param {number} place
 */
export function departureCard({ kind, backend, message, advice, cases, before, now }, place) {
  const href = link("cases", { departure: String(place + 1) });
  const [first] = cases;
  const [entry] = entriesOf(backend ?? "", cases.slice(0, 1));
  const example = first !== undefined && idOf(first);
  return h(
    "article",
    { class: "card edged fail departure" },
    h("div", { class: "row" }, backend && h("b", {}, backend), h("span", { class: "badge fail" }, kind)),
    h("p", {}, message, cases.length > 0 && [". ", h("a", { href }, `See ${counted(cases.length, "case")}`)]),
    facts([
      [
        "Such as",
        example &&
          h("a", { class: "mono", href: link("case", { case: example, departure: String(place + 1) }) }, example),
      ],
      ["Before", before],
      ["Now", now && h("code", {}, now)],
      ...(entry ? entryFacts(entry) : []),
    ]),
    quiet(advice),
  );
}
