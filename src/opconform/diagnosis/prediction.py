"""What a hypothesis says of an output: the wrong elements that it explains, and the right ones that refute it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from opconform.adapter import Array
from opconform.diagnosis.observed_output import Check, ObservedOutput
from opconform.graph.case import Case
from opconform.oracle.answer import Answer
from opconform.verdict.judged import judged_mask
from opconform.verdict.whole_tensor import excess_of

VECTOR_WIDTHS = (2, 4, 8, 16, 32, 64)
NO_COINCIDENCE = 3
MANY_VALUES = 8
"""So many different ones are not reproduced by chance."""


@dataclass(frozen=True)
class Prediction:
    hypothesis: str
    """`CAUSE` or `CAUSE:DETAIL`."""
    hits: Array
    """The wrong elements that it reproduces."""
    refutations: Array
    """The right elements that it says would be wrong."""
    loose: bool = False
    """It says where its hits are and not what they are, so it gets only the elements that nothing else reproduces."""


def hits_of(predictions: Sequence[Prediction], like: Array) -> Array:
    return np.asarray(np.logical_or.reduce([np.zeros_like(like), *(one.hits for one in predictions)]))


def score(prediction: Prediction) -> int:
    return int(prediction.hits.sum()) - int(prediction.refutations.sum())


def best_of(ways: Iterable[Prediction]) -> Prediction:
    """A kernel takes one way throughout. Any of them, element by element, would fit nearly every output."""
    return max(ways, key=lambda way: (way.hits.any(), score(way)))


def vouched_for(observed: ObservedOutput, hits: Array) -> bool:
    """What overflows a type may come out as anything in it. A few reproduced elements vouch for the others."""
    return bool(hits.any() and hits.sum() >= min(NO_COINCIDENCE, observed.wrong.sum()))


def holds(observed: ObservedOutput, hits: Array, refutations: Array) -> bool:
    """Whether nothing refutes a hypothesis: at all, or in the vector bodies or the tails where it has its hits."""
    if not hits.any() or not refutations.any():
        return bool(hits.any())
    for width in VECTOR_WIDTHS if observed.operands else ():
        tail = observed.index >= observed.size - observed.size % width
        for zone in (tail, ~tail):
            if not (hits & ~zone).any() and not (refutations & zone).any():
                return True
    return False


def _admits(answer: Answer, actual: Array) -> Array:
    return answer.admits(actual)


def _fits_as_a_whole(observed: ObservedOutput, answer: Answer, place: slice) -> bool:
    """Elements that are too far off only together pass one by one, so even a change that does nothing admits them."""
    if not observed.whole_tensor or answer.dtype != observed.dtype or not observed.run[place].size:
        return True
    runs = len(np.unique(observed.run[place]))
    return not excess_of(answer.map(lambda array: array.reshape(runs, -1)), observed.actual[place].reshape(runs, -1))


def predicted(hypothesis: str, observed: ObservedOutput, cases: Iterable[Case], check: Check = _admits) -> Prediction:
    """The backend behaves as if given one of these cases."""
    reproduced, open_ = np.zeros((2, len(observed.wrong)), bool)
    for case in cases:
        for place, answer in observed.answers_of(case):
            bounded = replace(answer, undefined=None)
            # A range that allows every number reproduces none.
            fitting = check(bounded, observed.actual[place]) & judged_mask([bounded])
            reproduced[place] |= fitting & _fits_as_a_whole(observed, answer, place)
            open_[place] |= ~judged_mask([answer])
        if reproduced.all():
            break
    hits = reproduced & observed.wrong & ~observed.under_another_reading  # those need no change
    return Prediction(hypothesis, hits, ~(reproduced | open_ | observed.wrong))


def described(hypothesis: str, observed: ObservedOutput, subject: Array, symptom: Array) -> Prediction:
    """Elements of one kind show one symptom. A few that do are no coincidence, even if others do not."""
    hits = subject & symptom & observed.wrong
    spared = subject & ~symptom & ~observed.wrong
    return Prediction(hypothesis, hits, spared & (hits.sum() < NO_COINCIDENCE))
