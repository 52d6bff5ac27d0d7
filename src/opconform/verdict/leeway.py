"""Keeps one value of a pass whose error is not measured, so that reports can show how passing backends differ."""

import numpy as np

from opconform.adapter import STRING, Array, dtype_name
from opconform.spec import numbers
from opconform.spec.expression import silently
from opconform.spec.numbers import decimal
from opconform.verdict.model import Leeway
from opconform.verdict.values import Comparison


def _distances(comparison: Comparison) -> Array | None:
    """From each alternative's value, along a new first axis. None if its readings settle the output."""
    answers = [alternative.answers[comparison.output] for alternative in comparison.alternatives]
    # The answers of one op are its readings, which are recorded. In a graph they may be the two sides of a step.
    is_fixed = all(answer.low is None and answer.undefined is None for answer in answers)
    is_fixed &= len(answers) == 1 or comparison.case.is_one_op
    if is_fixed or dtype_name(comparison.actual) == STRING or not comparison.actual.size:
        return None
    if all(answer.low is None and answer.undefined is None and answer.flushable is None for answer in answers):
        return np.where(comparison.admitted, 0.0, np.inf)  # in a pass, each element is then the value of one of them
    actual, values = numbers.widen(comparison.actual), np.array([numbers.widen(answer.value) for answer in answers])
    with silently():
        apart = np.nan_to_num(np.abs(numbers.as_float(actual) - numbers.as_float(values)), nan=np.inf)
    # Two 64-bit integers may differ and still be the same float.
    return np.where(numbers.same(actual, values), 0.0, np.maximum(apart, np.finfo(np.float64).smallest_normal))


def leeway_taken(comparisons: list[Comparison]) -> Leeway | None:
    """The element that is furthest from the oracle's own value, where there is more than one right answer."""
    measured = [(one, distances) for one in comparisons if (distances := _distances(one)) is not None]
    if not measured:
        return None
    comparison, distances = max(measured, key=lambda item: float(item[1].min(0).max()))
    position = tuple(map(int, np.unravel_index(distances.min(0).argmax(), comparison.actual.shape)))
    nearest = comparison.alternatives[int(distances.argmin(0)[position])].answers[comparison.output]
    inputs = {name: decimal(value) for name, value in comparison.inputs_at(position).items()}
    return Leeway(
        place=comparison.output + (str(list(position[1:])) if position[1:] and not inputs else ""),
        inputs=inputs,
        omitted=comparison.omitted(inputs),
        actual=decimal(np.asarray(comparison.actual[position])),
        nominal=decimal(np.asarray(nearest.value[position])),
    )
