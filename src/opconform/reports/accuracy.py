"""The measured error of each op, dtype and backend, over all their cases."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from operator import itemgetter

from opconform.results.model import ResultLine
from opconform.verdict.model import Accuracy

_CURVE_POINTS = 48


@dataclass(frozen=True)
class MeasuredError:
    """How far one backend is off on one op in one dtype."""

    result: ResultLine
    """The one with the worst error."""
    accuracy: Accuracy
    failed: bool
    """Whether any of the cases has a wrong value. The worst error may pass, by an absolute floor."""
    curve: list[tuple[float, float]]
    """Points of an input and the error there, in the unit of the bound."""


def _worst_of_each_stretch(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    points = list(dict(sorted(points)).items())  # the worst at each input
    step = -(-len(points) // _CURVE_POINTS) or 1
    return [max(points[start : start + step], key=itemgetter(1)) for start in range(0, len(points), step)]


def measured_errors(results: Iterable[ResultLine]) -> list[MeasuredError]:
    """In order of op, dtype and backend."""
    groups: dict[tuple[str, str, str], list[tuple[ResultLine, Accuracy]]] = defaultdict(list)
    wrong = set()
    for result in results:
        if result.accuracy:
            groups[result.op, result.dtype, result.backend].append((result, result.accuracy))
        if result.outcome == "wrong-value":
            wrong.add((result.op, result.dtype, result.backend))
    return [
        MeasuredError(
            *max(group, key=lambda pair: (pair[1].worst_ulps, pair[0].case)),
            failed=key in wrong,
            curve=_worst_of_each_stretch([point for _, accuracy in group for point in accuracy.curve]),
        )
        for key, group in sorted(groups.items())
    ]
