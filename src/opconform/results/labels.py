"""A finding's labels: whose rule it broke, which inputs show it, and so how much harm it does."""

from collections.abc import Sequence
from typing import Literal, get_args

from opconform.results.causes import LEFT_TO_THE_BACKEND
from opconform.results.model import Basis, Reach, ResultLine, RunLine, Sighting
from opconform.results.sweep import FailingRange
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


def sighting_of(result: ResultLine) -> Sighting | None:
    """That of its cause. Older files have none, nor has a case that was too large to try hypotheses on."""
    by_cause = {sighting.cause: sighting for sighting in result.sightings}
    return by_cause.get(result.cause) or by_cause.get(None)


def span_of(results: Sequence[ResultLine]) -> tuple[float, float] | None:
    """The inputs between which an op was seen to be slightly off."""
    ends = [end for sighting in map(sighting_of, results) if sighting for end in sighting.span or ()]
    return (min(ends), max(ends)) if ends else None


def least_size_of(results: Sequence[ResultLine]) -> float | None:
    """Of the inputs in that span. Older files do not say."""
    sizes = [sighting.least_size for sighting in map(sighting_of, results) if sighting and sighting.span]
    return min((size for size in sizes if size is not None), default=None)


def _listed_elements(result: ResultLine) -> tuple[Element, ...]:
    return result.mismatch.elements if result.mismatch else ()


def _has_an_everyday_value(failing: FailingRange) -> bool:
    if _is_everyday(failing.first.text) or _is_everyday(failing.last.text):
        return True
    low, high = float(failing.first.text), float(failing.last.text)
    return any(low <= far and near <= high for near, far in (EVERYDAY, (-EVERYDAY[1], -EVERYDAY[0])))


def is_ordinary(result: ResultLine) -> bool:
    if result.sweep and any(map(_has_an_everyday_value, result.sweep.ranges)):
        return True
    if sighting := sighting_of(result):
        return sighting.ordinary
    if elements := _listed_elements(result):
        return any(all(_is_everyday(number.text) for number in element.inputs.values()) for element in elements)
    return result.cause != "only-when-empty"


def reach_of(results: Sequence[ResultLine]) -> Reach:
    return "ordinary" if any(map(is_ordinary, results)) else "corner"


def _is_far_from_the_one_answer(element: Element) -> bool:
    (allowed, *others) = element.expected
    return not others and (not allowed.low or element.actual.text == "nan")


def breaks_the_text(result: ResultLine) -> bool:
    """ONNX sets no tolerances, does not say how to evaluate a formula, and is silent where readings differ."""
    if result.cause in LEFT_TO_THE_BACKEND or (result.mismatch and result.mismatch.whole_tensor):
        return False
    if sighting := sighting_of(result):
        return sighting.required
    elements = _listed_elements(result)
    return not elements or any(map(_is_far_from_the_one_answer, elements))


def _claims_onnx(header: RunLine, result: ResultLine) -> bool:
    info = header.ops.get(result.op)
    is_an_op = info and not result.is_graph and result.nodes is None
    foreign = (info and info.exported_as) or (is_an_op and header.coverage and result.op not in header.coverage)
    reads_onnx = any(own.backend == result.backend and own.reads_onnx and not own.simulates for own in header.backends)
    return reads_onnx and not foreign and not result.extension


def basis_of(header: RunLine, results: Sequence[ResultLine]) -> Basis:
    claimed = [result for result in results if _claims_onnx(header, result)]
    if not claimed:
        return "difference"
    return "standard" if any(map(breaks_the_text, claimed)) else "policy"


def telling_first(result: ResultLine) -> tuple[bool, bool]:
    """A key to sort by, so that a finding's example bears its labels out."""
    return not is_ordinary(result), not breaks_the_text(result)
