"""How much the allowed answers of a case really say: which elements they judge, and whether that earns a pass."""

from collections.abc import Iterator
from functools import cache, reduce

import numpy as np

from opconform import dtypes
from opconform.adapter import STRING, Array, dtype_name
from opconform.graph.case import Case
from opconform.oracle.answer import Answer
from opconform.oracle.answers import Batch, Expectation
from opconform.spec import numbers
from opconform.spec.expression import silently
from opconform.verdict.whole_tensor import excess_of

_TENTH = 0.1
_GLANCE = 64  # elements
_SHARE_OF_INPUT = 1 / 64
"""A result of exactly 0 has no tenth, so its range is compared with the largest input."""


def _outputs(case: Case, expectation: Expectation) -> Iterator[tuple[Batch, list[Answer]]]:
    for batch in expectation.batches:
        for value in case.program.outputs:
            yield batch, [alternative.answers[value.name] for alternative in batch.alternatives]


@cache
def _bits_of_the_ends(dtype: str) -> list[Array]:
    """numpy compares 16-bit floats slowly."""
    ends = (-np.inf, np.inf) if dtypes.has_infinity(dtype) else dtypes.finite_range(dtype)
    return [np.asarray(end, dtypes.storage(dtype)).view(dtypes.bits_type(dtype)) for end in ends]


def _free(answer: Answer) -> Array:
    """Where the answer allows every number."""
    free = np.asarray(False) if answer.undefined is None or answer.invariants else answer.undefined
    if answer.low is None or answer.high is None:
        return free
    low, high = _bits_of_the_ends(answer.dtype)
    return np.asarray(free | (answer.low.view(low.dtype) == low) & (answer.high.view(low.dtype) == high))


def judged_mask(answers: list[Answer]) -> Array:
    """The elements that every one of an output's answers holds to a value, a range or an invariant."""
    return numbers.broadcast(np.asarray(~reduce(np.logical_or, map(_free, answers))), answers[0].value.shape)


def _count_judged(answers: list[Answer]) -> int:
    if all(answer.undefined is None and answer.low is None for answer in answers):
        return answers[0].value.size
    return int(np.count_nonzero(judged_mask(answers)))


def judged_elements(case: Case, expectation: Expectation) -> int:
    return sum(_count_judged(answers) for _, answers in _outputs(case, expectation))


def _spread(answer: Answer, alone: bool) -> tuple[Array, Array]:
    """The size of each value, and how far its range reaches from it."""
    value = numbers.as_float(numbers.widen(answer.value))
    if answer.low is None or answer.high is None:
        return np.abs(value), np.zeros(value.shape)
    low, high = (numbers.as_float(numbers.widen(end)) for end in (answer.low, answer.high))
    reach = np.where(low < high, np.maximum(value - low, high - value), 0.0)
    # A range is as tight as it can be if one op only rounds an integer either way, or a zero may only be subnormal.
    if answer.dtype in dtypes.FLOATS:
        least = np.where(value == 0, float(dtypes.float_info(answer.dtype).smallest_normal), 0.0)
    else:
        least = np.asarray(1.0 if alone and answer.dtype != "bool" else 0.0)
    return np.abs(value), np.where(reach <= least, 0.0, reach)


def _scatter(answers: list[Answer]) -> Array:
    """How far apart the finite values of the answers are."""
    if answers[0].dtype == STRING:
        return np.zeros(answers[0].value.shape)
    values = np.array([numbers.as_float(numbers.widen(answer.value)) for answer in answers])
    finite = np.isfinite(values)
    return np.asarray(
        np.fmax(values.max(0, initial=-np.inf, where=finite) - values.min(0, initial=np.inf, where=finite), 0)
    )


def _largest_input(case: Case) -> float:
    arrays = [*(array for inputs in case.runs for array in inputs.values()), *(c.array for c in case.program.constants)]
    sizes = [np.abs(numbers.as_float(numbers.widen(array))) for array in arrays if dtype_name(array) != STRING]
    return max((float(size.max(initial=0, where=np.isfinite(size))) for size in sizes), default=0.0)


def _rejects_a_tenth_as_a_whole(answer: Answer) -> bool:
    off = numbers.narrow(numbers.as_float(numbers.widen(answer.value)) * (1 + _TENTH), answer.dtype)
    return excess_of(answer, off) is not None


def _plainly_tight(answer: Answer) -> bool:
    """For most answers this is enough: they are exact, or have a bound of a few ULPs."""
    if (ideal := answer.ideal) is None or ideal.floored or ideal.own_unit:
        return answer.low is None
    return float(ideal.bound.max(initial=0)) * float(dtypes.float_info(answer.dtype).eps) < _TENTH / 2


def _tightness(answers: list[Answer], alone: bool) -> tuple[Array, Array, Array, list[Array]]:
    """The elements that are judged, those of them that are numbers other than 0, the tight ones, and the reaches."""
    judged, spreads = judged_mask(answers), [_spread(answer, alone) for answer in answers]
    largest = reduce(np.maximum, [np.where(np.isfinite(size), size, 0.0) for size, _ in spreads])
    if not alone:  # the answers of one op are its readings, but in a graph they may be the two sides of a step
        spreads.append((largest, _scatter(answers)))
    tight = reduce(np.logical_and, [(reach == 0) | (reach < _TENTH * size) for size, reach in spreads])
    return judged, judged & (largest > 0), tight, [reach for _, reach in spreads]


def _is_tight(case: Case, expectation: Expectation) -> bool:
    """Whether results that are off by a tenth would fail. If all are 0 or not finite, whether one is held closely."""
    has_numbers, least_reach, alone = False, np.inf, case.is_one_op
    for _, answers in _outputs(case, expectation):
        if answers[0].value.size > _GLANCE**2:  # one tight element is enough, and is seldom far from the start
            _, numeric, tight, _ = _tightness([a.map(lambda array: array.flat[:_GLANCE]) for a in answers], alone)
            if (numeric & tight).any():
                return True
        judged, numeric, tight, reaches = _tightness(answers, alone)
        if (numeric & tight).any() or (numeric.any() and _rejects_a_tenth_as_a_whole(answers[0])):
            return True
        has_numbers |= bool(numeric.any())
        widest = reduce(np.maximum, reaches)
        least_reach = min(least_reach, float(widest.min(initial=np.inf, where=judged)))
    return not has_numbers and least_reach <= min(_SHARE_OF_INPUT * _largest_input(case), _TENTH)


def why_unjudged(case: Case, expectation: Expectation, judged: int) -> str | None:
    """Why outputs that the oracle allows are still no pass, or None. `judged` is from `judged_elements`."""
    outputs = list(_outputs(case, expectation))
    unsized = any(answer.any_size and not answer.invariants for _, answers in outputs for answer in answers)
    if not (unsized or any(answers[0].value.size for _, answers in outputs)):
        return None
    if not judged:
        return "no element has a defined answer"
    simple = case.is_one_op or all(len(answers) == 1 for _, answers in outputs)
    if case.partial or (simple and all(_plainly_tight(answer) for _, answers in outputs for answer in answers)):
        return None
    with silently():
        tight = _is_tight(case, expectation)
    return None if tight else "rounding could move every element by a tenth or more, so the ranges say too little"
