"""The measured error of each op, dtype and backend, over all their cases."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter

from opconform.reports.labelled import Phrase
from opconform.results.model import ResultLine
from opconform.results.shelf import has
from opconform.verdict.model import Accuracy, Element

_CURVE_POINTS = 48
_NOT_FINITE = {"nan", "inf", "-inf"}
PAST_THE_BOUND = Phrase("past the bound", "An error is larger than its bound.")
_AS_A_WHOLE = Phrase("as a whole", "Each error is within its bound, but together they are more than rounding explains.")
_SPECIAL = Phrase("NaN or ∞", "An answer is, or should be, NaN or infinite. Such an error has no size.")
_UNMEASURED = Phrase("unmeasured case", "A case fails in which no error is measured, such as a graph of several ops.")
_NOT_ALLOWED = Phrase(
    "value not allowed", "An answer is outside the op's range, or misses a value that must be met more closely."
)

Point = tuple[float, float, float]
"""An input, the error there and the bound there."""


@dataclass(frozen=True)
class MeasuredError:
    """How far one backend is off on one op in one dtype."""

    result: ResultLine
    """The one with the worst error, among those that fail by it if there are any."""
    accuracy: Accuracy
    curve: list[Point]
    failures: Sequence[ResultLine]
    """The cases with a wrong value. The first is the one that `reason` is about."""
    reason: Phrase | None
    """Why they fail. The worst error alone does not tell: it may be within its bound."""


def bound_of(accuracy: Accuracy) -> float:
    """The earliest results have it only in words."""
    figure = accuracy.bound.partition(" ")[0]
    return accuracy.bound_ulps or (float(figure) if figure.replace(".", "", 1).isdigit() else 0.0)


def plain_ulps(element: Element) -> int | None:
    """How many floats lie from the correctly rounded answer to the actual one. None for a dtype of one byte."""
    ordinals = []
    for number in (element.actual, *(allowed.value for allowed in element.expected)):
        if number.text == "nan" or len(number.bits) not in (6, 10, 18):
            return None
        bits, sign = int(number.bits, 16), 1 << (4 * len(number.bits) - 9)
        ordinals.append(sign - bits if bits & sign else bits)
    return min((abs(ordinals[0] - other) for other in ordinals[1:]), default=None)


def _fails_by_its_error(result: ResultLine) -> bool:
    mismatch, accuracy = result.mismatch, result.accuracy
    return bool(mismatch and not mismatch.whole_tensor and accuracy and accuracy.worst_ulps > bound_of(accuracy))


def _why_it_fails(result: ResultLine) -> Phrase:
    if _fails_by_its_error(result):
        return PAST_THE_BOUND
    if result.mismatch and result.mismatch.whole_tensor:
        return _AS_A_WHOLE
    for element in result.mismatch.elements[:1] if result.mismatch else ():
        if _NOT_FINITE & {element.actual.text, *(allowed.value.text for allowed in element.expected)}:
            return _SPECIAL
    return _NOT_ALLOWED if result.accuracy else _UNMEASURED


def _curve(measured: Iterable[Accuracy]) -> list[Point]:
    """The worst point of each stretch of the input."""
    worst_at: dict[float, Point] = {}
    for accuracy in measured:
        bounds, usual = dict(accuracy.other_bounds), bound_of(accuracy)
        for at, error in accuracy.curve:
            if at not in worst_at or error > worst_at[at][1]:
                worst_at[at] = (at, error, bounds.get(at, usual))
    points = sorted(worst_at.values())
    step = -(-len(points) // _CURVE_POINTS) or 1
    return [max(points[start : start + step], key=itemgetter(1)) for start in range(0, len(points), step)]


def _measured_error(measured: Sequence[ResultLine], failures: list[ResultLine]) -> MeasuredError:
    group = [(result, accuracy) for result in measured if (accuracy := result.accuracy)]
    result, accuracy = max(group, key=lambda pair: (_fails_by_its_error(pair[0]), pair[1].worst_ulps, pair[0].case))
    if _fails_by_its_error(result):
        failures.sort(key=lambda failure: failure is not result)
    else:
        failures.sort(key=lambda failure: (not failure.accuracy, failure.elements, failure.case))
    curve = _curve(own for _, own in group if own.curve and own.unit == accuracy.unit)
    return MeasuredError(result, accuracy, curve, failures, _why_it_fails(failures[0]) if failures else None)


def measured_errors(results: Iterable[ResultLine]) -> Iterator[MeasuredError]:
    """In order of op, dtype and backend."""
    groups, failures = defaultdict(list), defaultdict(list)
    for result in results:
        if has(result, "accuracy"):
            groups[result.op, result.dtype, result.backend].append(result)
        if result.outcome == "wrong-value":
            failures[result.op, result.dtype, result.backend].append(result)
    return (_measured_error(groups[key], failures[key]) for key in sorted(groups))
