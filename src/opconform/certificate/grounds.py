"""The grounds on which a refusal does not deny a certificate.

The engine decides whether a refusal is allowed. A certificate must also say why, in a way that a verifier can check.
"""

from dataclasses import dataclass, replace
from typing import Literal

from opconform.backends.matching import runs_version
from opconform.engine.examiner import Examination
from opconform.graph.onnx_model import has_onnx_form


@dataclass(frozen=True)
class Ground:
    """It has no words of its own: each format of certificate has those, in its `grounds.yaml`."""

    kind: Literal["extension", "outside-onnx", "old-version", "spec", "mapping", "lacking"]
    name: str = ""
    """The op or the extension that it is about."""
    message: str = ""
    """What the mapping said."""

    @property
    def declared(self) -> bool:
        """Whether it rests on the vendor's word. The others follow from the specs."""
        return self.kind in ("mapping", "lacking")


def _ground_to_withhold(examination: Examination) -> Ground | None:
    """Why the specs let a case be kept from a backend of this kind."""
    case, library, mapping = examination.case, examination.library, examination.mapping
    if case.program.extension:
        return Ground("extension", case.program.extension)
    if mapping is None:
        return None if has_onnx_form(case.program, library) else Ground("outside-onnx", case.op)
    tested = case.tested_node
    return None if tested is None or runs_version(mapping, tested, library) else Ground("old-version")


def ground_of(examination: Examination) -> Ground | None:
    """The ground of a refusal that the engine allowed. One that follows from the specs is preferred."""
    case, observation = examination.case, examination.observation
    if not examination.verdict.allowed or observation.status not in ("unsupported", "error"):
        return None
    withheld = observation.status == "unsupported" and observation.allowed and not observation.runs
    if withheld and (ground := _ground_to_withhold(examination)):
        return ground
    if examination.spec_allows_refusal():
        return Ground("spec", case.op)
    if withheld and examination.mapping:
        return Ground("mapping", case.op, observation.message)
    return Ground("lacking", examination.lacking) if examination.lacking else None


def require_ground(examination: Examination) -> Examination:
    """A refusal stays allowed only if it has a ground, since a signer can mark any refusal as allowed."""
    if not examination.verdict.allowed or ground_of(examination):
        return examination
    return replace(examination, verdict=examination.verdict.model_copy(update={"allowed": False}))
