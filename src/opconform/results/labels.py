"""A finding's labels: whose rule it broke, which inputs show it, and so how much harm it does."""

from collections.abc import Sequence
from typing import Literal, get_args

from opconform.results.model import Basis, Reach, ResultLine, RunLine
from opconform.verdict.model import Element, Outcome

Harm = Literal["silent", "loud", "corner"]
"""A wrong answer on ordinary inputs; a crash, a hang or a valid model that does not run; and the rest."""
HARMS: tuple[Harm, ...] = get_args(Harm)
BASES: tuple[Basis, ...] = ("standard", "difference", "policy")
"""Both are worst first."""

EVERYDAY = (1e-4, 1e4)
"""The magnitudes of ordinary inputs, beside 0."""


def harm_of(outcome: Outcome, reach: Reach) -> Harm:
    """Whatever input kills a process or hangs it, someone can send that input."""
    if outcome in ("crash", "timeout"):
        return "loud"
    return "corner" if reach == "corner" else "loud" if outcome == "error" else "silent"


def _is_everyday(text: str) -> bool:
    try:
        size = abs(float(text))
    except ValueError:  # a bool or a string
        return True
    return size == 0 or EVERYDAY[0] <= size <= EVERYDAY[1]


def _listed_elements(result: ResultLine) -> tuple[Element, ...]:
    return result.mismatch.elements if result.mismatch else ()


def _looks_ordinary(result: ResultLine) -> bool:
    if elements := _listed_elements(result):
        return any(all(_is_everyday(number.text) for number in element.inputs.values()) for element in elements)
    return result.cause != "only-when-empty"


def reach_of(results: Sequence[ResultLine]) -> Reach:
    return "ordinary" if any(map(_looks_ordinary, results)) else "corner"


def _looks_required(result: ResultLine) -> bool:
    """ONNX sets no tolerances, and says nothing where the suite allows several readings."""
    elements = _listed_elements(result)
    return not elements or any(len(element.expected) == 1 and not element.expected[0].low for element in elements)


def _claims_onnx(header: RunLine, result: ResultLine) -> bool:
    info = header.ops.get(result.op)
    foreign = (info and info.exported_as) or (header.coverage and result.op not in header.coverage)
    reads_onnx = any(own.backend == result.backend and own.reads_onnx and not own.simulates for own in header.backends)
    return reads_onnx and not foreign and not result.extension


def basis_of(header: RunLine, results: Sequence[ResultLine]) -> Basis:
    claimed = [result for result in results if _claims_onnx(header, result)]
    if not claimed:
        return "difference"
    return "standard" if any(map(_looks_required, claimed)) else "policy"
