"""Chooses among the models that fit, by what they explain across an op's cases."""

from collections import Counter
from collections.abc import Sequence

from opconform.results.causes import cause_of
from opconform.results.model import ResultLine

_FEW = 2


def with_cause(result: ResultLine, cause: str | None) -> ResultLine:
    return result if result.cause == cause else result.model_copy(update={"cause": cause})


def fewest_causes(failures: Sequence[ResultLine]) -> list[ResultLine]:
    """One case may fit several models. The one that fits most cases takes all of its own, then the next."""
    waiting = {each.case: list(dict.fromkeys(map(cause_of, each.models))) for each in failures if each.models}
    chosen: dict[str, str] = {}
    while waiting:
        cases, preference = Counter[str](), Counter[str]()
        for causes in waiting.values():
            cases.update(causes)
            preference.update({cause: place for place, cause in enumerate(causes)})
        best = min(cases, key=lambda cause: (-cases[cause], preference[cause], cause))
        chosen |= {case: best for case, causes in waiting.items() if best in causes}
        waiting = {case: causes for case, causes in waiting.items() if case not in chosen}
    return [with_cause(each, chosen.get(each.case)) for each in failures]


def without_coincidences(failures: Sequence[ResultLine]) -> list[ResultLine]:
    """A fault that no model knows will look like one in a few cases. So a model's cause is withdrawn where it has
    fewer cases than are unexplained, among the wrong values of its dtypes, or of all dtypes if it has very few."""
    wrong = [each for each in failures if each.outcome == "wrong-value"]
    unexplained = Counter(each.dtype for each in wrong if each.cause is None)
    doubtful = set()
    for cause in {each.cause for each in wrong} - {None}:
        own = Counter(each.dtype for each in wrong if each.cause == cause)
        # Any coarse approximation fits a narrower type on some inputs, so there a single exception is enough.
        approximate = str(cause).startswith("computed-in-") and any(each.accuracy for each in wrong)
        rivals = unexplained.total() if own.total() <= _FEW else sum(unexplained[dtype] for dtype in own)
        if (0 if approximate else own.total()) < rivals:
            doubtful.add(cause)
    withdrawn = {each.case for each in wrong if each.cause in doubtful and each.cause in [*map(cause_of, each.models)]}
    return [with_cause(each, None) if each.case in withdrawn else each for each in failures]
