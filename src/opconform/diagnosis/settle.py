"""Chooses among the hypotheses that fit, by what they explain across an op's cases."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence

from opconform import dtypes
from opconform.results.causes import (
    INACCURATE,
    OF_INTEGERS,
    OF_SUBNORMALS,
    SAY_WHAT_WAS_SEEN,
    SYMPTOMS,
    blames_a_parameter,
    cause_of,
    causes_of,
)
from opconform.results.model import ResultLine

_FEW = 2
_MINORITY = 4


def with_cause(result: ResultLine, cause: str | None) -> ResultLine:
    return result if result.cause == cause else result.model_copy(update={"cause": cause})


def chosen_model(result: ResultLine) -> str:
    """Empty if its cause is no hypothesis."""
    return next((model for model in result.models if cause_of(model) == result.cause), "")


def without(result: ResultLine, is_false: Callable[[str], bool]) -> ResultLine:
    """Hypotheses that fit only together fall together."""
    models = tuple(model for model in result.models if not any(map(is_false, model.split("+"))))
    return result if models == result.models else result.model_copy(update={"models": models})


def fewest_causes(failures: Sequence[ResultLine]) -> list[ResultLine]:
    """One case may fit several hypotheses. In each dtype, the one that fits most cases takes them, then the next."""
    fitting = {failure.case: list(dict.fromkeys(map(cause_of, failure.models))) for failure in failures}
    overall = Counter(cause for causes in fitting.values() for cause in causes if cause not in SYMPTOMS)
    chosen: dict[str, str] = {}
    for dtype in {failure.dtype for failure in failures}:
        waiting = {one.case: fitting[one.case] for one in failures if one.dtype == dtype and one.models}
        while waiting:
            cases, preference = Counter[str](), Counter[str]()
            for causes in waiting.values():
                cases.update(causes)
                preference.update({cause: place for place, cause in enumerate(causes)})
            best = min(cases, key=lambda one: (one in SYMPTOMS, -cases[one], -overall[one], preference[one], one))
            chosen |= {case: best for case, causes in waiting.items() if best in causes}
            waiting = {case: causes for case, causes in waiting.items() if case not in chosen}
    return [with_cause(failure, chosen.get(failure.case)) for failure in failures]


def with_strays_adopted(failures: Sequence[ResultLine], confirmed: Collection[str] = ()) -> list[ResultLine]:
    """A few cases that nothing fits join a hypothesis that many others show, if it may account for them too.

    One that new inputs have `confirmed` needs only as many cases as join it.
    """
    parts = (part for failure in failures for part in chosen_model(failure).split("+"))
    # Any misplaced bound looks like another parameter in part, so only the right elements can tell.
    shown = Counter(part for part in parts if not blames_a_parameter(part))
    strays: dict[str, list[ResultLine]] = defaultdict(list)
    for failure in (failure for failure in failures if not failure.models):
        disputed = [model for sighting in failure.sightings for model in sighting.disputed]
        if disputed:
            strays[max(disputed, key=lambda model: min(shown[part] for part in model.split("+")))].append(failure)
    adopted = {
        failure.case: failure.model_copy(update={"models": (model,), "cause": cause_of(model)})
        for model, own in strays.items()
        if all(shown[part] >= len(own) * (1 if part in confirmed else _MINORITY) for part in model.split("+"))
        for failure in own
    }
    return [adopted.get(failure.case, failure) for failure in failures]


def _coincidences(wrong: Sequence[ResultLine]) -> set[tuple[str, str]]:
    """As a cause and a dtype."""
    unexplained = Counter(failure.dtype for failure in wrong if failure.cause is None)
    fitting: dict[str, Counter[str]] = defaultdict(Counter)
    for failure in wrong:
        for cause in set(causes_of(chosen_model(failure))) - {""}:
            fitting[cause][failure.dtype] += 1
    doubtful = set()
    for cause, own in fitting.items():
        # Any coarse approximation fits a narrower type on some inputs, so there a single exception is enough.
        is_approximate = cause.startswith("computed-in-") and any(failure.accuracy for failure in wrong)
        for dtype, count in own.items():
            alike = [one for one in unexplained if (one in dtypes.FLOATS) == (dtype in dtypes.FLOATS)]
            rivals = sum(unexplained[one] for one in (alike if own.total() <= _FEW else [dtype]))
            if (0 if is_approximate and dtype in dtypes.FLOATS else count) < rivals:
                doubtful.add((cause, dtype))
    return doubtful


def _absorbing(own: Sequence[ResultLine], wrong: Sequence[ResultLine], *, is_confirmed: bool) -> str | None:
    """A symptom that all of a cause's cases have, and a good many others too, is the more likely story."""
    cause, dtype = str(own[0].cause), own[0].dtype
    shared = [symptom for symptom in SYMPTOMS if all(symptom in failure.models for failure in own)]
    needed = Counter((part, failure.dtype) for failure in wrong for part in causes_of(chosen_model(failure)))
    # An approximation is as coarse in one dtype as in another, and in 16 bits no output tells it from a narrower type.
    is_coarse = INACCURATE in shared and any(part == INACCURATE for part, _ in needed)
    if cause.startswith("computed-in-") and is_coarse and not (is_confirmed and dtypes.width(dtype) > 16):
        return INACCURATE
    if is_confirmed or cause.startswith(SAY_WHAT_WAS_SEEN):
        return None
    likely = (one for one in shared if one not in OF_SUBNORMALS and _MINORITY * needed[one, dtype] >= len(own))
    return next(likely, None)


def without_coincidences(
    failures: Sequence[ResultLine], confirmed: Collection[tuple[str, str]] = ()
) -> list[ResultLine]:
    """Withdraws the causes that may fit by chance, as a fault that no hypothesis describes will in a few cases.

    A cause goes from a dtype in which it has fewer cases than are unexplained, unless new inputs have `confirmed` it
    there. One with very few cases is held against all floats, or all other dtypes.
    """
    wrong = {failure.case: failure for failure in failures if failure.outcome == "wrong-value"}
    by_cause, before = defaultdict(list), list(wrong.values())
    for failure in (failure for failure in before if chosen_model(failure)):
        by_cause[failure.cause, failure.dtype].append(failure)
    for key, own in by_cause.items():
        if symptom := _absorbing(own, before, is_confirmed=key in confirmed):
            wrong |= {failure.case: with_cause(failure, symptom) for failure in own}
    doubtful = _coincidences(list(wrong.values())) - set(confirmed)
    for case, failure in wrong.items():
        if any((cause, failure.dtype) in doubtful for cause in causes_of(chosen_model(failure))):
            wrong[case] = with_cause(failure, None)
    return [wrong.get(failure.case, failure) for failure in failures]


def _led_by(failure: ResultLine, cause: str) -> ResultLine:
    chosen = chosen_model(failure)
    led = "+".join(sorted(chosen.split("+"), key=lambda part: cause_of(part) != cause))
    models = tuple(led if model == chosen else model for model in failure.models)
    return failure.model_copy(update={"cause": cause, "models": models})


def with_none_hidden(failures: Sequence[ResultLine]) -> list[ResultLine]:
    """A fault that shows only beside another takes some of the cases that they share, and so gets a finding."""
    results = {failure.case: failure for failure in failures}
    for cause in sorted({cause for failure in failures for cause in causes_of(chosen_model(failure))} - {""}):
        sizes = Counter(failure.cause for failure in results.values())
        shared = defaultdict(list)
        for failure in () if sizes[cause] else results.values():
            # Two stories of the parameters that each fit a part are one fault that neither tells.
            is_another_fault = not (blames_a_parameter(cause) and blames_a_parameter(failure.cause))
            if cause in causes_of(chosen_model(failure)) and is_another_fault:
                shared[failure.cause].append(failure)
        for other, own in shared.items():
            results |= {one.case: _led_by(one, cause) for one in (own if len(own) < sizes[other] else own[1::2])}
    return list(results.values())


def _setting(result: ResultLine) -> tuple[str, ...]:
    """Its id without the dtypes."""
    words = result.case.split("/")
    return (*words[:2], *words[3:])


def told_apart(failures: Sequence[ResultLine]) -> list[ResultLine]:
    """Faults of integers are not those of floats, unless they are wrong in the same settings."""
    unexplained = [failure for failure in failures if failure.cause is None and failure.outcome == "wrong-value"]
    integers = [failure for failure in unexplained if failure.dtype in dtypes.INTEGERS]
    of_floats = {_setting(failure) for failure in unexplained if failure.dtype in dtypes.FLOATS}
    twins = sum(_setting(failure) in of_floats for failure in integers)
    apart = {failure.case for failure in integers} if of_floats and 2 * twins < len(integers) else set()
    # Nothing but integers can go through float64, so that needs no telling apart.
    apart |= {
        failure.case
        for failure in failures
        if chosen_model(failure).split("+")[0].endswith(f":{OF_INTEGERS}") and failure.cause != "computed-in-float64"
    }
    return [one.model_copy(update={"fault": OF_INTEGERS}) if one.case in apart else one for one in failures]
