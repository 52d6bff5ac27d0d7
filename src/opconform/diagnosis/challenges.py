"""Tries to refute a hypothesis or a condition on the real backend, before it is named as a cause."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from typing import Literal

import numpy as np

from opconform import dtypes
from opconform.diagnosis import variations
from opconform.diagnosis.conditions import Condition
from opconform.diagnosis.hypotheses import predictions_of, reproduced_by
from opconform.diagnosis.new_inputs import with_more_runs, with_plain_data
from opconform.diagnosis.observed_output import ObservedOutput, observed_output
from opconform.diagnosis.prediction import NO_COINCIDENCE, holds
from opconform.diagnosis.reruns import Reruns
from opconform.diagnosis.variations import InvalidVariation
from opconform.engine.examiner import Examination
from opconform.graph.case import Case
from opconform.results.causes import OF_SUBNORMALS, SAY_WHAT_WAS_SEEN, cause_of
from opconform.results.messages import symptom

Standing = Literal["confirmed", "refuted", "untested"]
"""Confirmed: it reproduced wrong outputs that it was not fitted to."""


_OF_SPECIAL_OPERANDS = ("wrong-on-nan", "wrong-on-infinity", "subnormal-operands")


def can_be_refuted(hypothesis: str) -> bool:
    """A backend that flushes subnormal numbers mostly copies some unharmed, so a few that are right refute nothing."""
    return hypothesis in _OF_SPECIAL_OPERANDS or not hypothesis.startswith((*SAY_WHAT_WAS_SEEN, *OF_SUBNORMALS))


def observed_in(seen: Examination) -> ObservedOutput | None:
    if seen.expectation is None or not (seen.verdict.mismatch or seen.verdict.outcome == "pass"):
        return None
    return observed_output(seen.case, seen.expectation, seen.observation.runs, seen.library)


def _standing(hypothesis: str, observed: ObservedOutput | None, first_new_run: int) -> Standing:
    if observed is None:
        return "untested"
    made = [one for one in predictions_of(cause_of(hypothesis), observed) if one.hypothesis == hypothesis]
    standing = [one for one in made if holds(observed, one.hits, one.refutations)]
    if not standing:
        return "refuted" if any(one.refutations.any() for one in made) else "untested"
    is_new = observed.run >= first_new_run
    for values in (observed.values[one.hits & is_new] for one in standing if not one.loose):
        # Many faults turn floats into 0, so those must be several.
        if len(np.unique(values) if observed.dtype in dtypes.FLOATS else values) >= NO_COINCIDENCE:
            return "confirmed"
    return "untested"


class Challenger:
    """Holds hypotheses against what the backend does with one failing program on new inputs."""

    def __init__(self, case: Case, reruns: Reruns) -> None:
        self._case, self._reruns = case, reruns

    @cached_property
    def _on_new_inputs(self) -> ObservedOutput | None:
        return observed_in(self._reruns.examine(with_more_runs(self._case, self._reruns.library)))

    @cached_property
    def _on_plain_data(self) -> ObservedOutput | None:
        return observed_in(self._reruns.examine(with_plain_data(self._case, self._reruns.library)))

    def standing(self, hypothesis: str) -> Standing:
        if hypothesis in _OF_SPECIAL_OPERANDS:  # a fault of some position may have met such operands by chance
            plain = self._on_plain_data
            return "refuted" if plain and (plain.wrong & ~plain.slightly_off).any() else "untested"
        # New values in one operand are seldom equal to the other.
        if cause_of(hypothesis) == "wrong-at-equality" and _standing(hypothesis, self._on_plain_data, 0) == "refuted":
            return "refuted"
        return _standing(hypothesis, self._on_new_inputs, len(self._case.runs))


def _outside(condition: Condition, smallest: Examination, cause: str | None) -> Iterator[Callable[[], Case]]:
    """Cases that are not in the condition, beside its control."""
    case, library = smallest.case, smallest.library
    others = {
        "only-when-broadcasting": variations.expanded,
        "only-with-constant-parameters": variations.with_constants_fed,
        "only-with-fed-parameters": variations.with_parameters_constant,
    }
    if condition.cause == "only-when-broadcasting":
        observed = observed_in(smallest)
        if observed and observed.wrong.any():
            place = (reproduced_by(cause, observed) if cause else observed.wrong).argmax()
            one_element = partial(variations.repeated, case, library, int(observed.index[place]), 1)
            yield one_element
            yield lambda: variations.with_data(one_element(), library, lambda array: array.reshape(()))
    elif condition.cause in others:
        yield partial(variations.without_parameter_inputs, case, library)
    # Without a hypothesis, a failure on new inputs cannot be told from one by another fault.
    if cause and condition.cause in others:
        yield lambda: with_more_runs(others[condition.cause](case, library), library)


def is_refuted(condition: Condition, smallest: Examination, cause: str | None, reruns: Reruns) -> bool:
    """Whether the fault also shows outside the condition. `cause` is the hypothesis that tells that fault."""
    for build in _outside(condition, smallest, cause):
        with suppress(InvalidVariation):
            seen = reruns.examine(build())
            if symptom(seen.verdict) == symptom(smallest.verdict):
                observed = observed_in(seen) if cause else None
                if not (cause and observed) or np.any(reproduced_by(cause, observed)):
                    return True
    return False
