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

// A state is an outcome, or "allowed" for a permitted refusal, "known" for a failure in the baseline, "none" for no result.
// Each is stored as a letter, for its place in `run.stateNames`.
export const statePlace = (backend, number) => backend.states.charCodeAt(number) - 97;
export const stateOf = (backend, number) => run.stateNames[statePlace(backend, number)];

const TONE_OF_STATE = { pass: "pass", known: "known", "not-run": "not-run", none: "none" };
TONE_OF_STATE.unsupported = TONE_OF_STATE.allowed = "unsupported";
export const toneOf = (state) => TONE_OF_STATE[state] ?? "fail";

export const opOf = (number) => run.ops[run.caseOps[number]];
export const dtypeOf = (number) => run.dtypes[run.caseDtypes[number]];
export const specOf = (op) => run.header.ops[op] ?? { readings: {}, scenarios: {} };

export const findingOf = (backend, number) =>
  run.findings.find((finding) => finding.backend === backend.backend && finding.cases.includes(number));

const unpacked = new Map();

function unpackOnce(id) {
  if (!unpacked.has(id)) unpacked.set(id, unpack(id));
  return unpacked.get(id);
}

// One case's results, by the backend's column.
export const resultsOf = async (number) => (await unpackOnce(`chunk-${Math.floor(number / run.chunk)}`))[number % run.chunk];

// The entries of `run.accuracy`, each with its worst element and its curve.
export const errorDetails = async () => (await unpackOnce("errors")).map((each, n) => ({ ...run.accuracy[n], ...each }));
