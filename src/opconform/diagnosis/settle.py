"""Chooses among the hypotheses that fit, by what they explain across an op's cases."""

from collections import Counter
from collections.abc import Sequence

from opconform.results.causes import cause_of
from opconform.results.model import ResultLine

_FEW = 2


def with_cause(result: ResultLine, cause: str | None) -> ResultLine:
    return result if result.cause == cause else result.model_copy(update={"cause": cause})


def fewest_causes(failures: Sequence[ResultLine]) -> list[ResultLine]:
    """One case may fit several hypotheses. The one that fits most cases takes all of its own, then the next."""
    waiting = {
        failure.case: list(dict.fromkeys(map(cause_of, failure.models))) for failure in failures if failure.models
    }
    chosen: dict[str, str] = {}
    while waiting:
        cases, preference = Counter[str](), Counter[str]()
        for causes in waiting.values():
            cases.update(causes)
            preference.update({cause: place for place, cause in enumerate(causes)})
        best = min(cases, key=lambda cause: (-cases[cause], preference[cause], cause))
        chosen |= {case: best for case, causes in waiting.items() if best in causes}
        waiting = {case: causes for case, causes in waiting.items() if case not in chosen}
    return [with_cause(failure, chosen.get(failure.case)) for failure in failures]


def without_coincidences(failures: Sequence[ResultLine]) -> list[ResultLine]:
    """Withdraws the causes that may fit by chance, as a fault that no hypothesis describes will in a few cases.

    A cause goes if it has fewer cases than are unexplained among the wrong values of its dtypes, or of all dtypes
    if it has very few.
    """
    wrong = [failure for failure in failures if failure.outcome == "wrong-value"]
    unexplained = Counter(failure.dtype for failure in wrong if failure.cause is None)
    doubtful = set()
    for cause in {failure.cause for failure in wrong} - {None}:
        own = Counter(failure.dtype for failure in wrong if failure.cause == cause)
        # Any coarse approximation fits a narrower type on some inputs, so there a single exception is enough.
        approximate = str(cause).startswith("computed-in-") and any(failure.accuracy for failure in wrong)
        rivals = unexplained.total() if own.total() <= _FEW else sum(unexplained[dtype] for dtype in own)
        if (0 if approximate else own.total()) < rivals:
            doubtful.add(cause)
    withdrawn = {
        failure.case
        for failure in wrong
        if failure.cause in doubtful and failure.cause in [*map(cause_of, failure.models)]
    }
    return [with_cause(failure, None) if failure.case in withdrawn else failure for failure in failures]
