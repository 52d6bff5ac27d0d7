"""The grounds on which a refusal does not deny a certificate. `certify` and `verify` both ask here."""

from collections.abc import Callable
from dataclasses import dataclass

from opconform.backends.mapping import MappingFile, RecordFormat
from opconform.backends.observation import Observation
from opconform.graph.case import Case
from opconform.graph.onnx_model import has_onnx_form
from opconform.oracle.answers import Expectation
from opconform.spec.library import Library
from opconform.text import shorten
from opconform.verdict.model import Stored

NEWEST_ONLY = "A backend that does not read ONNX runs only each op's newest version."


class MappingFacts(Stored):
    """What matters here of a backend's mapping. A backend that reads ONNX has none."""

    records: RecordFormat | None = None
    exports_onnx: bool = False


@dataclass(frozen=True)
class Ground:
    reason: str
    declared: bool = False
    """It rests on the vendor's word. The others follow from the specs."""


def ground_for_refusal(
    case: Case,
    observation: Observation,
    expectation: Callable[[], Expectation],
    library: Library,
    mapping: MappingFile | MappingFacts | None,
    lacking: str | None,
) -> Ground | None:
    if observation.status not in ("unsupported", "error"):
        return None
    # Such a case never reached the backend: its adapter or its mapping turned it down.
    turned_down = observation.status == "unsupported" and observation.allowed and not observation.runs
    if turned_down and case.program.extension:
        return Ground(f"The extension '{case.program.extension}' is optional.")
    if turned_down and not mapping and not has_onnx_form(case.program, library):
        return Ground(f"ONNX does not define {case.op}.")
    if turned_down and mapping and not mapping.exports_onnx and case.node.version != library[case.op].versions[-1]:
        return Ground(NEWEST_ONLY)
    if expectation().may_refuse:
        return Ground(f"The spec of {case.op} lets a backend refuse these arguments.")
    if turned_down and mapping:
        return Ground(f"Its mapping declines {case.op}: {shorten(observation.message, 200)}", declared=True)
    if lacking != case.op and any(node.op == lacking for node in case.program.nodes):
        return Ground(f"It lacks {lacking}, in the dtype or opset that these chains need.", declared=True)
    return None
