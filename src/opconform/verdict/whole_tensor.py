"""The limit on a whole tensor's error: its root mean square may not be more than rounding typically gives.

The bound on one element of a long sum must allow for the worst case, so alone it would let a narrower type through.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from opconform.adapter import Array
from opconform.oracle.answer import Answer
from opconform.oracle.answers import Batch
from opconform.oracle.rounding import stored
from opconform.spec import numbers
from opconform.spec.expression import silently


@dataclass(frozen=True)
class Excess:
    """One run whose errors are too large together."""

    run: int
    """Its place in the batch."""
    measured: Array
    """The elements of that run that were measured."""
    ratio: float
    """The root mean square of their errors, each divided by its typical error."""
    limit: float
    error: float
    """The root mean square of their errors, in the units of the bound."""

    def __str__(self) -> str:
        explained = self.error / self.ratio * self.limit
        return (
            f"each element is within its bound, but the root mean square error of {int(self.measured.sum()):,} elements"
            f" is {self.error:.3g} units of roundoff, where rounding explains at most {explained:.3g}"
        )


def _root_mean_square(values: Array) -> float:
    return math.sqrt(float(np.mean(np.square(values))))


def measurable(answer: Answer) -> Array:
    """The elements whose errors count, where the backend gives a finite number."""
    assert answer.ideal
    counted = np.isfinite(answer.ideal.exact) & (answer.ideal.bound > 0)
    counted &= True if answer.undefined is None else ~answer.undefined
    counted &= True if answer.flushable is None else ~answer.flushable
    return np.asarray(counted)


def excess_of(answer: Answer, actual: Array) -> Excess | None:
    """The run that is furthest past the limit, if the answer has one and any is."""
    if answer.ideal is None or answer.ideal.typical is None:
        return None
    with silently():
        values, errors = numbers.widen(actual), answer.ideal.errors(actual, answer.dtype)
        measured = measurable(answer) & np.isfinite(values)
        # A typical error is at least 1, so most runs are settled without working it out.
        doubtful = [run for run, mask in enumerate(measured) if mask.any() and _root_mean_square(errors[run][mask]) > 1]
        ratios = errors / answer.ideal.typical() if doubtful else errors
    found = []
    for run in doubtful:
        mask = np.asarray(measured[run])
        # Few errors scatter more than many, and equal results have equal errors.
        limit = 1 + 3 / math.sqrt(len(np.unique(answer.ideal.exact[run, ...][mask])))
        ratio, error = (_root_mean_square(array[run, ...][mask]) for array in (ratios, errors))
        found += [Excess(run, mask, ratio, limit, error)] if ratio > limit else []
    return max(found, key=lambda excess: excess.ratio / excess.limit, default=None)


def narrowed(batch: Batch, output: str, excess: Excess) -> Batch:
    """With that run's elements held to their typical error, so that those behind the excess are the wrong ones."""

    def held(answer: Answer) -> Answer:
        ideal = answer.ideal
        assert ideal and ideal.typical and answer.low is not None and answer.high is not None
        chosen = np.zeros(answer.value.shape, bool)
        chosen[excess.run] = excess.measured
        with silently():
            low, high = replace(ideal, bound=np.minimum(ideal.bound, ideal.typical())).ends(answer.dtype)
            value = numbers.widen(answer.value)
            low, high = stored(np.fmin(low, value), answer.dtype), stored(np.fmax(high, value), answer.dtype)
        chosen &= np.isfinite(value)
        return replace(answer, low=np.where(chosen, low, answer.low), high=np.where(chosen, high, answer.high))

    alternatives = [replace(a, answers={**a.answers, output: held(a.answers[output])}) for a in batch.alternatives]
    return replace(batch, alternatives=alternatives)
