// The data that the page reads, once packing.js has undone what reports/html.py packed.
// A test holds a real report against these types.
// A field is optional where the page leaves out a default value.

/**
 * An outcome, or a kind of `unsupported` (`allowed` is a permitted refusal), or `known` for a failure in the baseline,
 * or `none` for no result.
 */
export type State = Outcome | "refused" | "allowed" | "not-attempted" | "known" | "none";
export type Outcome =
  | "pass"
  | "unjudged"
  | "wrong-value"
  | "wrong-dtype"
  | "wrong-shape"
  | "wrong-effect"
  | "error"
  | "crash"
  | "timeout"
  | "unsupported"
  | "not-run";
/** The colour and sign in which a state is shown. */
export type Tone = "pass" | "unjudged" | "fail" | "known" | "unsupported" | "not-run" | "none";

// The evidence of one result. verdict/model.py and results/model.py describe each field.

export interface StoredNumber {
  text: string;
  bits: string;
}

export interface Allowed {
  value: StoredNumber;
  low?: StoredNumber;
  high?: StoredNumber;
  readings?: string[];
}

export interface OutputElement {
  run: number;
  index: number[];
  inputs: Record<string, StoredNumber>;
  expected: Allowed[];
  all_allowed?: Allowed[];
  actual: StoredNumber;
  ulps?: number;
  omitted?: number;
}

export interface Plot {
  size: number;
  spread: string;
  input: string;
  at: string;
  actual: string;
  expected: string;
}

export interface Mismatch {
  output: string;
  count: number;
  elements: OutputElement[];
  held_to?: string[];
  whole_tensor?: boolean;
  plot?: Plot;
}

export interface ReadingUsed {
  corner: string;
  reading: string;
  inputs: Record<string, string>;
  actual: string;
  omitted?: number;
}

export interface Leeway {
  place: string;
  inputs: Record<string, string>;
  actual: string;
  nominal: string;
  omitted?: number;
}

/** Points of an input and the error there, in the unit of the bound. */
export type Curve = [number, number][];
/** With the bound at each point too. */
export type BoundedCurve = [number, number, number][];

export interface Accuracy {
  bound: string;
  worst_ulps: number;
  worst?: OutputElement;
  curve?: Curve;
  other_bounds?: [number, number][];
}

export interface Swept {
  inputs: number;
  failing: number;
  ranges?: { first: StoredNumber; last: StoredNumber; count: number }[];
  nans?: number;
  worst_ulps?: number;
  worst_input?: StoredNumber;
}

export interface Result {
  outcome: Outcome;
  elements?: number;
  message?: string;
  mismatch?: Mismatch;
  readings?: ReadingUsed[];
  accuracy?: Accuracy;
  leeway?: Leeway;
  sweep?: Swept;
  retried?: string;
  stdout?: string;
  extension?: string;
  nodes?: string[];
  program?: string;
  mapping?: string;
}

/** One case's results, by each backend's `column`. */
export type CaseResults = (Result | null)[];

/** What a plot of error needs, beside the entry of `Index.accuracy` at the same place. */
export interface ErrorDetail {
  worst: OutputElement;
  /** The worst element's distance from the correctly rounded result. */
  plain_ulps: number | null;
  curve: BoundedCurve;
  failure: { count: number; case: string; happened: string } | null;
}

// The index, which is unpacked when the page opens. A case's number is its place in `Index.cases`.

export interface OpInfo {
  rule: string;
  source: string;
  exported_as: string | null;
  readings: Record<string, string>;
  scenarios: Record<string, string>;
}

export interface OpCoverage {
  allowed: string[];
  specified: string[] | null;
  reason: string;
}

export interface Part {
  backend: string;
  selection: string;
  finished: boolean;
  environment: Record<string, string>;
}

export interface Header {
  suite_version: string;
  rules: number;
  started: string;
  selection: { specs: string[]; seed: number };
  environment: Record<string, string>;
  ops: Record<string, OpInfo>;
  coverage: Record<string, OpCoverage>;
}

/** The words of the commands that give a backend's results again. reports/rerun.py makes them. */
export interface Rerun {
  /** For an ordinary case, to be followed by its id. Null for a device, whose outputs came back as files. */
  case: string[] | null;
  /** By the id of a sweep or of a part of one. Null where the run did not record the sweep's options. */
  sweeps: Record<string, string[] | null>;
  /** For a device. */
  export: string[] | null;
  /** For every case of a model. Null too where the model or an input was not in a file. */
  check: string[] | null;
}

/** A backend that was usable. */
export interface Backend {
  backend: string;
  column: number;
  runtime: string;
  version: string;
  device: string;
  details: Record<string, string>;
  settings: Record<string, unknown>;
  reads_onnx: boolean;
  /** Its runtime, version and device, in words. */
  about: string;
  /** A letter for each case: `a` is the first of `Index.stateNames`. */
  states: string;
  tone: Tone;
  verdict: string;
  total: Record<"passed" | "unjudged" | "failed" | "unsupported" | "refused" | "not_attempted" | "not_run", number>;
  rerun: Rerun;
}

/** The block `findings` has one for each of `Index.findings`. */
export interface FindingDetail {
  /** The element of its example that shows it best. */
  element: OutputElement | null;
  reproduction: Reproduction | null;
}

export interface Reproduction {
  program: string;
  elements: number;
  script: string;
  onnx: string | null;
  markdown: string;
  pinned?: string | null;
}

export interface Phrase {
  words: string;
  /** A sentence for a reader who does not know the words. */
  meaning: string;
}

/** The harm that a finding does. */
export type Kind = "silent" | "crash" | "error" | "corner";

/** One backend's findings that share a root cause. */
export interface Group {
  title: string;
  label: Phrase;
}

export interface Finding {
  name: string;
  /** Its place in `Index.groups`. */
  group: number;
  label: Phrase;
  kind: Kind;
  basis: string;
  reach: string;
  /** How many cases fail, and in which dtypes. */
  extent: string;
  /** For the search: words that are true of some of its cases, each with those. */
  terms: Record<string, number[]>;
  known: boolean;
  uncovered: boolean;
  backend: string;
  op: string;
  cause: string | null;
  sentence: string;
  outcome: Outcome;
  example: string;
  happened: string;
  /** Whether `happened` is of the reproduction, which is only a part of the example's graph. */
  shrunk: boolean;
  cases: number[];
  executed: number;
  how_seen: string;
  /** The nodes of a model at which it shows, as a sentence. */
  where: string;
  evidence: string[];
}

export interface Departure {
  kind: string;
  message: string;
  advice: string;
  backend: string | null;
  cases: number[];
  /** What its first case did by the baseline, and does now. Either is empty where it is not known. */
  before: string;
  now: string;
}

/** An entry of the baseline, with those cases of this run for which it pins one outcome. */
export interface BaselineEntry {
  backend: string;
  name: string;
  did: string;
  reason: string;
  upstream: string;
  expires: string;
  cases: number[];
}

// reports/scoreboard.py describes these.

export interface Faults {
  groups: number;
  ops: number;
  elsewhere: number;
}

export interface Standing {
  backend: string;
  rank: number | null;
  scores: (number | null)[];
  supported: number;
  ops: number;
  faults: Record<Exclude<Kind, "corner">, Faults>;
  share: string;
}

export interface Scoreboard {
  standings: Standing[];
  score_titles: string[];
  titles: Record<"supported" | Exclude<Kind, "corner">, string>;
  method: string;
}

/** One reading that one backend takes. The reading is empty where the corner has none. */
export interface Taken {
  backend: string;
  reading: string;
  cases: number[];
  dtypes: string;
  /** The answer is empty where the results do not tell it. */
  example: { case: string; inputs: string; answer: string; remark: string };
  /** The answers that other cases show. */
  others: string;
}

export interface Corner {
  op: string;
  name: string;
  /** Those in which backends differ. */
  cases: number[];
  taken: Taken[];
}

export interface MeasuredError {
  op: string;
  dtype: string;
  backend: string;
  case: string;
  bound: string;
  bound_ulps: number;
  worst_ulps: number;
  /** Why some of its cases fail, if any does. */
  reason: Phrase | null;
  /** Whether the worst error is what fails. If not, a red figure would mislead. */
  past_bound: boolean;
}

export interface Sweep {
  backend: string;
  title: string;
  case: string;
  tone: Tone;
  words: string;
}

/** One backend's errors along a model, as shares of each value's size. 1e300 is infinite. */
export interface ModelErrors {
  backend: string;
  /** For each node, its error alone. */
  own: (number | null)[];
  /** A node's place, and the error that has gathered up to there. */
  along: [number, number][];
  /** A node's place, and the number of the failing case that holds it. */
  blamed: [number, number][];
}

/** A model on one set of inputs. Each list has an entry for each node. */
export interface ModelRun {
  cases: (number | null)[];
  spreads: number[];
  backends: ModelErrors[];
}

export interface CheckedModel {
  name: string;
  wholes: { tone: Tone; words: string }[];
  names: string[];
  ops: string[];
  inputs: ModelRun[];
}

export interface Index {
  header: Header;
  parts: Part[];
  finished: string | null;
  selection: string;
  tone: Tone;
  headline: string;
  incomplete: string[];
  notes: string[];
  /** Sentences that the page shares with the other reports. */
  phrases: { tolerancePolicy: string; unjudged: string; rules: string; elements: string; userData: string };
  /** In the order of harm. */
  kinds: Record<Kind, Phrase>;
  /** Of the corners and readings that no spec describes. */
  meanings: Record<string, string>;
  scoreboard: Scoreboard | null;
  /** Whether `opconform run` now judges by other rules than this run did. */
  earlierRules: boolean;
  baseline: string | null;
  baselineNotes: string[];
  departures: Departure[];
  entries: BaselineEntry[];
  stateNames: State[];
  backends: Backend[];
  absent: { backend: string; reason: string }[];
  /** The words of `opconform show`, to be followed by a case's id. */
  show: string[];
  ops: string[];
  dtypes: string[];
  cases: string[];
  /** For each case, its place in `ops`. */
  caseOps: number[];
  caseDtypes: number[];
  groups: Group[];
  /** Group by group. */
  findings: Finding[];
  corners: Corner[];
  accuracy: MeasuredError[];
  sweeps: Sweep[];
  /** The one that `opconform check` took. */
  model: CheckedModel | null;
  /** How many cases' evidence is packed together. */
  chunk: number;
  /** Whether most cases have lost their plots, to keep the file small. */
  abridged: boolean;
}

// The compact forms. reports/packing.py describes each.

export type Pool<Item> = [items: Item[], picks: number[]];
export type PackedNumber = string | [text: string, bits: string];
export type PackedAllowed = [
  value: PackedNumber,
  low?: PackedNumber | null,
  high?: PackedNumber | null,
  readings?: string[],
];
export type PackedElement = [
  run: number,
  index: number[],
  inputs: Record<string, PackedNumber>,
  expected: PackedAllowed[],
  actual: PackedNumber,
  ulps?: number | null,
  allAllowed?: PackedAllowed[] | true | null,
  omitted?: number,
];

/** One result's row of a chunk. */
export type PackedResult = Omit<Result, "mismatch" | "accuracy"> & {
  mismatch?: [output: string, count: number, elements: PackedElement[], heldTo: string[], wholeTensor: boolean];
  plot?: Plot;
  bound?: string;
  worst_ulps?: number;
  course?: [worst: PackedElement, axes: number[][], otherBounds: [number, number][]];
};

export interface PackedFindings {
  /** Each text of a reproduction is given as the number of its `lines`. */
  details: [element: PackedElement | null, reproduction: [elements: number, texts: number[]] | null][];
  lines: Pool<string>;
  models: Pool<string>;
}

export type PackedError = Omit<ErrorDetail, "worst" | "curve"> & { worst: PackedElement; curve: number[][] };

/** Its lists of case numbers hold the steps between those. */
export type PackedIndex = Omit<Index, "cases"> & { cases: [heads: Pool<string>, tails: Pool<string>] };

// The page's own types.

export type FilterName = "q" | "backend" | "op" | "dtype" | "outcome" | "harm";
export type SubsetName = "finding" | "group" | "corner" | "reading" | "departure";
export type AddressField = FilterName | SubsetName | "view" | "case" | "of" | "page" | "theme";
/** The fields of the URL's fragment. */
export type Address = Partial<Record<AddressField, string>>;

/** What an element may hold. Undefined, null, false and the empty string are left out. */
export type Child = Node | string | number | false | null | undefined | Child[];
export type Attributes = Record<string, string | number | false | null | undefined | ((event: Event) => void)>;

/** A wrong element. With `typical`, the output failed as a whole, and `expected` is narrower than what is allowed. */
export type PlacedElement = OutputElement & { output: string; typical: boolean };
