"""Format 1 of `results.jsonl`. It is a stored format: fields may be added, but none changed or removed."""

import base64
import binascii
from typing import Any, Literal

from pydantic import Field

from opconform.errors import InputError
from opconform.results.sweep import Swept
from opconform.rules import FIRST_RULES
from opconform.sources.catalogue.selection import Selection
from opconform.sources.fuzz.request import FuzzRequest
from opconform.sources.model.summary import ModelSummary
from opconform.verdict.model import Element, Outcome, Stored, Verdict

NO_SPEC = "No spec has been written for it."

Basis = Literal["standard", "policy", "difference"]
"""ONNX's text requires the answer; only a bound or rule of this suite does; or the backend never claimed ONNX."""
Reach = Literal["ordinary", "corner"]
"""`ordinary` if finite, normal inputs of everyday size show the fault."""


class BackendInfo(Stored):
    backend: str
    """As given to `-b`. Results refer to it by this."""
    name: str
    release: str | None = None
    """The version asked for with `==`."""
    options: dict[str, str] = {}
    """Those that the user gave."""
    requested: bool = True
    """False for one that was tried only because no backend was named."""
    usable: bool
    reason: str = ""
    """Why it is not usable, and what to do."""
    runtime: str = ""
    version: str = ""
    device: str = ""
    details: dict[str, str] = {}
    settings: dict[str, Any] = {}
    """Every option, with the defaults filled in."""
    reads_onnx: bool = True
    holds_one_worker: bool = False
    """Its adapter's `max_workers` is 1."""
    adapter_digest: str = ""
    """Of the adapter's files and its mapping, which can change while the runtime's version does not."""
    given: str | None = None
    """What to give to `-b`, where a merge had to change `backend` to tell two of them apart."""
    timeout: float | None = None
    """`--timeout`, where it was not the default."""
    python: str | None = None
    """`--python`, as it was given."""
    export: str | None = None
    """The folder whose files answered, as given to `judge` or `certify --from`."""
    simulates: str | None = None
    """With `check --as`: it is no runtime, but the oracle computing in this dtype."""


class OpInfo(Stored):
    rule: str
    source: str
    exported_as: str | None = None
    """The ONNX op that backends which read ONNX run in its place."""
    readings: dict[str, str] = {}
    """The source of each reading, by `corner/reading`."""
    scenarios: dict[str, str] = {}
    """The reason for each scenario."""
    family: tuple[str, ...] = ()
    """The first two templates that its spec extends. Ops of one family tend to share a kernel."""
    functions: tuple[str, ...] = ()
    """Those that its meaning is built on."""
    digest: str = ""
    """Of the spec file. Runs whose digests differ were judged by different rules."""


class OpCoverage(Stored):
    allowed: tuple[str, ...]
    """The dtypes that ONNX's newest version of the op takes, among those that the suite knows."""
    specified: tuple[str, ...] | None = ()
    """Those that its spec has. None for a spec that this run did not read."""
    reason: str = NO_SPEC
    """Why the op has no spec. Empty for one that has, even with none of these dtypes. Older runs did not record it."""

    @property
    def is_specified(self) -> bool:
        return self.specified is not None and (bool(self.specified) or not self.reason)


class Part(Stored):
    """One backend's share of one of the runs that were merged."""

    backend: str
    selection: Selection
    shard: tuple[int, int] | None = None
    is_share: bool = False
    """Its shard is all that was meant to run, so the others are not missing."""
    finished: bool
    environment: dict[str, str] = {}
    profile: str | None = None
    """As `NAME@VERSION`. Earlier releases did not say."""


class RunLine(Stored):
    type: Literal["run"] = "run"
    format: Literal[1] = 1
    rules: int = FIRST_RULES
    """The number of the rules that judged."""
    suite_version: str
    started: str
    selection: Selection
    profile: str | None
    """As `NAME@VERSION`."""
    cases: int
    """How many each usable backend was to run."""
    shard: tuple[int, int] | None = None
    """This run's share of the selection, as I and N."""
    environment: dict[str, str]
    backends: list[BackendInfo]
    ops: dict[str, OpInfo]
    coverage: dict[str, OpCoverage] = {}
    """Every op of ONNX's default domain."""
    parts: tuple[Part, ...] = ()
    """What `opconform report` merged into this file."""
    sweeps: dict[str, tuple[str, ...]] = {}
    """By the id of each whole sweep, the arguments of `opconform sweep` that choose it."""
    model: ModelSummary | None = None
    """The one that `opconform check` took."""
    fuzz: FuzzRequest | None = None
    """What `opconform fuzz` was asked for."""


class FirstVerdict(Stored):
    """What rules 1 make of an output that later rules judged. Baselines and runs of rules 1 are compared with this."""

    outcome: Outcome
    message: str = ""
    wrong_elements: str = ""
    """Their digest, as in `Mismatch`."""
    sweep: Swept | None = None


class Traced(Stored):
    """The fields of a result that depend on the finding in which it stands."""

    traced_to: str
    cause: str | None = None
    models: tuple[str, ...] = ()


class Sighting(Stored):
    """How a fault shows in one case. A finding's labels come from these."""

    cause: str | None = None
    """None for any that has no sighting of its own."""
    required: bool
    """Something is wrong on which the op's readings agree, and by more than a bound of this suite."""
    ordinary: bool
    """Something is wrong whose inputs are finite, normal and of everyday size."""
    span: tuple[float, float] | None = None
    """The least and greatest first operand at which an elementwise op is slightly off."""
    least_size: float | None = None
    """Of those operands, since a span across 0 need not hold any small one."""
    element: Element | None = None
    """The one that shows it best, where that is not the first of the mismatch."""
    disputed: tuple[str, ...] = ()
    """Where no model fits: those that may account for every wrong element, if other cases show them to be at work."""


class ResultLine(Verdict):
    type: Literal["result"] = "result"
    backend: str
    case: str
    op: str
    dtype: str
    cause: str | None = None
    models: tuple[str, ...] = ()
    """The models that reproduce the wrong output, as `CAUSE[:DETAIL]`. `+` joins those that do so together."""
    sightings: tuple[Sighting, ...] = ()
    fault: str = ""
    """Tells its finding from others with the same op and cause."""
    is_graph: bool = False
    """Set on a failure with no node under test, as of a pattern or a random graph. Any of its nodes may be at fault."""
    traced_to: str | None = None
    """The finding to which shrinking led from such a failure, as `SUBJECT/KEY`: a rewrite, or ops joined by `+`."""
    also_traced_to: tuple[Traced, ...] = ()
    """Other faults of the same graph, whose findings would have no graph without this one."""
    diagnosis_fault: str = ""
    """What went wrong in opconform while it tried those models. It says nothing of the backend."""
    retried: str = ""
    """What went wrong on a first attempt, such as a hang in a pack, after which the case was run alone."""
    declined_by: Literal["adapter", "runtime"] | None = None
    """On `unsupported`: whether the runtime refused the case, or was never given it. Earlier releases did not say."""
    extension: str | None = None
    nodes: tuple[str, ...] | None = None
    """In `check`, the names of the nodes that it judges. Empty for the model as a whole."""
    blamed: tuple[str, ...] = ()
    """For a whole model that fails, the cases of the parts that are at fault. The findings are theirs."""
    sweep: Swept | None = None
    first_verdict: FirstVerdict | None = None
    """On a wrong output of a case that rules 1 have, on a pass that a baseline of rules 1 has as a failure, and on a
    case that they kept from this backend."""
    seconds: float = 0.0
    program: str = ""
    """The program as text."""
    mapping: str = ""
    """The Python that the backend's mapping gave."""


class Reproduction(Stored):
    """The smallest failing input that was found, and what is needed to report it upstream."""

    case: str
    """The case from which it was shrunk."""
    program: str
    elements: int
    script: str
    """Standalone Python, for numpy and the backend alone."""
    onnx: str | None = None
    """The model, in base64."""
    markdown: str
    pinned: str | None = None
    """For a graph, YAML that `--specs` takes."""
    verdict: Verdict | None = None
    """For a graph, the verdict on this program, which may have little in common with the case."""
    draft: Any = Field(default=None, exclude=True)
    """What diagnosis needs to complete `markdown` at its end. It is never stored."""

    def files(self) -> dict[str, bytes]:
        """What its finding's folder holds, by name."""
        texts = {"reproduce.py": self.script, "issue.md": self.markdown}
        texts |= {"pinned.yaml": self.pinned} if self.pinned else {}
        files = {name: text.encode(errors="backslashreplace") for name, text in texts.items()}
        try:
            return files | ({"model.onnx": base64.b64decode(self.onnx)} if self.onnx else {})
        except binascii.Error:
            raise InputError(f"the model that reproduces {self.case} is not base64") from None


class Form(Stored):
    """One of the shrunk graphs of a finding."""

    name: str
    """As `OPS/KEY`, and the same in every run."""
    sentence: str
    cases: tuple[str, ...]
    """The graphs that have it, the plainest first."""


class FindingLine(Stored):
    type: Literal["finding"] = "finding"
    backend: str
    op: str
    key: str
    sentence: str
    group: str | None = None
    """The same for one backend's findings that share a root cause. Older files lack this and the next two."""
    basis: Basis | None = None
    reach: Reach | None = None
    evidence: tuple[str, ...] = ()
    """How the cause was established."""
    reproduction: Reproduction | None = None
    forms: tuple[Form, ...] = ()
    """For a finding of graphs."""


class Departure(Stored):
    """One way in which a run differs from its baseline."""

    kind: str
    """A short name, such as `new-failure`."""
    message: str
    advice: str = ""
    backend: str | None = None
    cases: tuple[str, ...] = ()
    """Empty where it concerns no case of the run, as an expired entry may."""


class ListedEntry(Stored):
    """An entry of the baseline, with those of its cases that failed or departed in this run."""

    backend: str
    name: str
    summary: str = ""
    reason: str = ""
    upstream: str = ""
    expires: str = ""
    cases: dict[str, tuple[str, ...]]
    """By the outcome that it pins for them, which is empty where it lets them vary."""


class ShardBaseline(Stored):
    """What one backend's shard was gated against, which the other shards of its selection must share."""

    backend: str
    selection: Selection
    digest: str
    """Of the backend's entries and pins."""
    updated: str | None = None
    """With `--update-baseline`, a digest of the file's full path."""


class GateLine(Stored):
    """How the run compares with its baseline. Reports then fail on departures, and not on known failures."""

    type: Literal["gate"] = "gate"
    baseline: str
    departures: tuple[Departure, ...] = ()
    known: dict[str, tuple[str, ...]] = {}
    """By backend, the cases that failed as the baseline says."""
    uncovered: dict[str, tuple[str, ...]] = {}
    """By backend, the cases of which a baseline of earlier rules says nothing. Whatever they do, they do not depart."""
    notes: tuple[str, ...] = ()
    """Sentences for the reader: what is uncovered and how to cover it, and what an update left out."""
    shards: tuple[ShardBaseline, ...] = ()
    entries: tuple[ListedEntry, ...] = ()


class EndLine(Stored):
    type: Literal["end"] = "end"
    finished: str
    results: int
