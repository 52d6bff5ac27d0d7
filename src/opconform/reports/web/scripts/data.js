// The run, as html.py packed it.

async function unpack(id) {
  const text = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

export const run = await unpack("index");
run.backends.forEach((backend, column) => (backend.column = column));
export const usable = run.backends.filter((backend) => backend.usable);

// An outcome, or "allowed" for a permitted refusal, "known" for a failure in the baseline, "none" for no result.
export const stateOf = (backend, number) => run.stateNames[backend.states.charCodeAt(number) - 97];

const TONE_OF_STATE = { pass: "pass", known: "known", "not-run": "not-run", none: "none" };
TONE_OF_STATE.unsupported = TONE_OF_STATE.allowed = "unsupported";
export const toneOf = (state) => TONE_OF_STATE[state] ?? "fail";

export const opOf = (number) => run.ops[run.caseOps[number]];
export const dtypeOf = (number) => run.dtypes[run.caseDtypes[number]];
export const specOf = (op) => run.header.ops[op] ?? { readings: {}, scenarios: {} };

export const findingOf = (backend, number) =>
  run.findings.find((finding) => finding.backend === backend.backend && finding.cases.includes(number));

const chunks = new Map();

// One case's results, by the backend's column.
export async function resultsOf(number) {
  const chunk = Math.floor(number / run.chunk);
  if (!chunks.has(chunk)) chunks.set(chunk, unpack(`chunk-${chunk}`));
  return (await chunks.get(chunk))[number % run.chunk];
}
