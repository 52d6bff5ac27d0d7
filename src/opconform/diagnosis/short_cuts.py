"""Hypotheses that a backend takes a cheaper way: another rounding or none, a reciprocal, or shorter operands."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, dtype_name
from opconform.diagnosis import variations
from opconform.diagnosis.conversions import converted, flushed, same, toward_zero
from opconform.diagnosis.observed_output import ObservedOutput
from opconform.diagnosis.precision_hypotheses import ROUNDINGS
from opconform.diagnosis.prediction import Prediction, described, predicted
from opconform.diagnosis.wrongness import wrongness
from opconform.spec import numbers

_BELOW_TF32 = np.uint32(2**13 - 1)


def _as_if(hypothesis: str, observed: ObservedOutput, matching: Array, subject: Array) -> Prediction:
    return Prediction(hypothesis, subject & matching & observed.wrong, subject & ~matching & ~observed.wrong)


def other_roundings(observed: ObservedOutput) -> Iterator[Prediction]:
    operands = list(observed.operands.values())
    if operands and observed.dtype in dtypes.FLOATS and observed.dtype != observed.case.dtype:
        # Where the right result is the nearest to the operand, the op is a conversion.
        converts = same(numbers.narrow(operands[0], observed.dtype), observed.expected)
        if converts[observed.wrong].all():
            chopped = same(toward_zero(operands[0], observed.dtype), observed.actual)
            yield described("result-truncated", observed, converts, chopped)
    elif len(operands) == 2 and observed.dtype in dtypes.INTEGERS:
        a, b = map(numbers.as_float, operands)
        is_a_shift = (b >= 0) & (b < dtypes.width(observed.dtype))
        for quotient, whole, subject in ((a / b, np.trunc, np.True_), (a / np.exp2(b), np.floor, is_a_shift)):
            divides = subject & (whole(quotient) == numbers.widen(observed.expected))
            if divides[observed.wrong & subject].all():
                yield _as_if("rounded-to-nearest", observed, np.abs(observed.values - quotient) <= 0.5, divides)


def skipped_conversions(observed: ObservedOutput) -> Iterator[Prediction]:
    """For a node that feeds another, in a dtype that neither its operand nor the graph's output has."""
    given, between = next(iter(observed.operand_dtypes), None), observed.result_dtype
    if given and between not in (given, observed.dtype, "bool"):
        kept = variations.in_dtype(observed.case, observed.library, between, given, partial(converted, dtype=given))
        made = predicted("conversion-skipped", observed, [kept])
        yield replace(made, refutations=made.refutations & observed.judged)


def reciprocals(observed: ObservedOutput) -> Iterator[Prediction]:
    """For an op whose right results are quotients."""
    if len(observed.operands) != 2 or observed.dtype not in dtypes.FLOATS:
        return
    dividend, divisor = map(numbers.as_float, observed.operands.values())
    quotient = numbers.narrow(dividend / divisor, observed.dtype)
    divides = same(observed.expected, quotient) | (wrongness(observed.expected, quotient) == "slight")
    reciprocal = numbers.narrow(1 / divisor, observed.dtype)
    spoilt = numbers.widen(flushed(reciprocal))
    subject = divides & np.isfinite(divisor) & (divisor != 0) & (np.isinf(spoilt) | (spoilt == 0))
    if divides[observed.wrong].all():
        # A subnormal reciprocal that is not flushed does no harm, and so refutes nothing.
        subject &= observed.wrong | np.isinf(spoilt)
        yield _as_if("times-reciprocal", observed, same(dividend * spoilt, observed.values), subject)


def _chopped_to_tf32(values: Array) -> Array:
    return np.asarray((values.astype(np.float32).view(np.uint32) & ~_BELOW_TF32).view(np.float32))


def _rounded(_: str, array: Array, rounding: Callable[[Array], Array]) -> Array:
    return np.asarray(rounding(numbers.widen(array)), array.dtype) if dtype_name(array) == "float32" else array


def rounded_operands(observed: ObservedOutput) -> Iterator[Prediction]:
    """As the matrix units of accelerators do: they multiply short operands, and add up in float32."""
    multiplies = not observed.operands and observed.comparisons[0].batch.slices is None
    if multiplies and observed.dtype == "float32" and 2 * observed.slightly_off.sum() >= observed.wrong.sum():
        for name in ("TF32", "float16", "bfloat16"):
            ways = [ROUNDINGS[name], _chopped_to_tf32] if name == "TF32" else [ROUNDINGS[name]]
            cases = (variations.with_tensors(observed.case, partial(_rounded, rounding=way)) for way in ways)
            yield predicted(f"operand-rounded:{name}", observed, cases)
