"""The measured error of each op, dtype and backend, over all their cases."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from operator import itemgetter

from opconform.results.model import ResultLine
from opconform.verdict.model import Accuracy

_POINTS = 48


@dataclass(frozen=True)
class Measured:
    result: ResultLine
    """The one with the worst error."""
    accuracy: Accuracy
    failed: bool
    """Whether any of the cases has a wrong value. The worst error may pass, by an absolute floor."""
    curve: list[tuple[float, float]]


def _worst_of_each_stretch(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    points = list(dict(sorted(points)).items())  # the worst at each input
    step = -(-len(points) // _POINTS) or 1
    return [max(points[start : start + step], key=itemgetter(1)) for start in range(0, len(points), step)]


def measured(results: Iterable[ResultLine]) -> list[Measured]:
    groups: dict[tuple[str, str, str], list[tuple[ResultLine, Accuracy]]] = defaultdict(list)
    wrong = set()
    for result in results:
        if result.accuracy:
            groups[result.op, result.dtype, result.backend].append((result, result.accuracy))
        if result.outcome == "wrong-value":
            wrong.add((result.op, result.dtype, result.backend))
    return [
        Measured(
            *max(group, key=lambda each: (each[1].worst_ulps, each[0].case)),
            failed=key in wrong,
            curve=_worst_of_each_stretch([point for _, accuracy in group for point in accuracy.curve]),
        )
        for key, group in sorted(groups.items())
    ]
