// The run, as html.py packed it.

/** @import { Backend, Finding, OpInfo, State, Tone } from "./types.js" */

import { unpackChunk, unpackErrors, unpackFindings, unpackIndex } from "./packing.js";
import { required } from "./required.js";

/**
 * @param {string} id of the element that holds the data, as compressed JSON in base64
 * @returns {Promise<unknown>}
 */
async function inflate(id) {
  const text = atob(required(document.getElementById(id)).textContent);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  const packed = required(new Response(bytes).body);
  return new Response(packed.pipeThrough(new DecompressionStream("deflate"))).json();
}

export const run = unpackIndex(await inflate("index"));

/** The op of a random graph, and of several nodes of a model. */
export const ANY_GRAPH = "graph";

/** @type {(backend: Backend, number: number) => number} The place of a case's state in `run.stateNames`. */
export const statePlace = (backend, number) => backend.states.charCodeAt(number) - "a".charCodeAt(0);

/** @type {(backend: Backend, number: number) => State} */
export const stateOf = (backend, number) => required(run.stateNames[statePlace(backend, number)]);

/** @type {Record<State, Tone>} */
const TONE_OF_STATE = {
  pass: "pass",
  unjudged: "unjudged",
  "wrong-value": "fail",
  "wrong-dtype": "fail",
  "wrong-shape": "fail",
  "wrong-effect": "fail",
  error: "fail",
  crash: "fail",
  timeout: "fail",
  known: "known",
  unsupported: "unsupported",
  refused: "unsupported",
  allowed: "unsupported",
  "not-attempted": "unsupported",
  "not-run": "not-run",
  none: "none",
};

/** @param {State} state */
export const toneOf = (state) => TONE_OF_STATE[state];

/** @param {number} number */
export const idOf = (number) => required(run.cases[number]);

/** @param {number} number */
export const opOf = (number) => required(run.ops[required(run.caseOps[number])]);

/** @param {number} number */
export const dtypeOf = (number) => required(run.dtypes[required(run.caseDtypes[number])]);

/** @type {(op: string) => OpInfo} */
export const specOf = (op) =>
  run.header.ops[op] ?? { rule: "", source: "", exported_as: null, readings: {}, scenarios: {} };

/** @type {(op: string, name: string) => string} Of a reading as `corner/reading`, or of a corner that has none. */
export const meaningOf = (op, name) => specOf(op).readings[name] ?? run.meanings[name] ?? "";

/** @param {Finding} finding */
export const groupOf = ({ group }) => required(run.groups[group]);

const findingsByGroup = Map.groupBy(run.findings, ({ group }) => group);

/** @param {Finding} finding All findings of its group, itself among them. */
export const siblingsOf = ({ group }) => required(findingsByGroup.get(group));

/** @param {string} name */
export const backendNamed = (name) => required(run.backends.find((backend) => backend.backend === name));

/** @param {string | undefined} name */
export const findingNamed = (name) => run.findings.find((finding) => finding.name === name);

/**
 * @param {Backend} backend
 * @param {number} number
 */
export const findingOf = (backend, number) =>
  run.findings.find((finding) => finding.backend === backend.backend && finding.cases.includes(number));

/** @type {Map<string, Promise<unknown>>} */
const unpacked = new Map();

/**
 * @template Data
 * @param {string} id
 * @param {(packed: unknown) => Data} unpack
 */
function unpackOnce(id, unpack) {
  if (!unpacked.has(id)) unpacked.set(id, inflate(id).then(unpack));
  return /** @type {Promise<Data>} */ (unpacked.get(id));
}

/** @param {number} number */
export async function resultsOf(number) {
  const chunk = Math.floor(number / run.chunk);
  const resultsIn = await unpackOnce(`chunk-${chunk}`, (packed) => unpackChunk(packed, run, chunk));
  return resultsIn(number);
}

/** @param {Finding} finding */
export async function detailOf(finding) {
  const all = await unpackOnce("findings", unpackFindings);
  return required(all[run.findings.indexOf(finding)]);
}

/** The entries of `run.accuracy`, each with its worst element and its curve. */
export async function errorDetails() {
  const details = await unpackOnce("errors", unpackErrors);
  return run.accuracy.map((measured, place) => ({ ...measured, ...required(details[place]) }));
}
