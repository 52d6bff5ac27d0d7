"""Format 1 of `results.jsonl`. It is a stored format: fields may be added, but none changed or removed."""

from typing import Any, Literal

from opconform.cases.selection import Selection
from opconform.results.sweep import Swept
from opconform.verdict.model import Stored, Verdict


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


class OpInfo(Stored):
    rule: str
    source: str
    exported_as: str | None = None
    """The ONNX op that backends which read ONNX run in its place."""
    readings: dict[str, str] = {}
    """The source of each reading, by `corner/reading`."""
    scenarios: dict[str, str] = {}
    """The reason for each scenario."""


class RunLine(Stored):
    type: Literal["run"] = "run"
    format: Literal[1] = 1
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


class ResultLine(Verdict):
    type: Literal["result"] = "result"
    backend: str
    case: str
    op: str
    dtype: str
    cause: str | None = None
    extension: str | None = None
    sweep: Swept | None = None
    seconds: float = 0.0
    program: str = ""
    """On a failure, the program as text."""
    mapping: str = ""
    """On a failure, the Python that the backend's mapping gave."""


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


class FindingLine(Stored):
    type: Literal["finding"] = "finding"
    backend: str
    op: str
    key: str
    sentence: str
    evidence: tuple[str, ...] = ()
    """How the cause was established."""
    reproduction: Reproduction | None = None


class EndLine(Stored):
    type: Literal["end"] = "end"
    finished: str
    results: int
