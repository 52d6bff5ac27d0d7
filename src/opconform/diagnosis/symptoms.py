"""Hypotheses of last resort. Each names the kind of element that is wrong, and reproduces no value."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, dtype_name
from opconform.diagnosis import variations
from opconform.diagnosis.conversions import converted, is_subnormal, same
from opconform.diagnosis.observed_output import ObservedOutput
from opconform.diagnosis.prediction import NO_COINCIDENCE, Prediction
from opconform.results.causes import INACCURATE
from opconform.spec import numbers

_NEARLY_SUBNORMAL = 256  # times the least normal number
_ROUNDINGS = 2
_NEARLY_ALL = 0.9  # a default bound is no operand


def _is_the_input(observed: ObservedOutput) -> bool:
    """For a reduction over no axis, or the like. An elementwise op that does so has ignored its parameters."""
    if observed.operands or len(observed.case.program.nodes) > 1 or observed.wrong.sum() < NO_COINCIDENCE:
        return False
    given = np.concatenate([next(iter(run.values()), np.zeros(0)).ravel() for run in observed.case.runs])
    if given.shape != observed.actual.shape or dtype_name(given) != observed.dtype:
        return False
    kept = same(given, observed.actual)
    if observed.dtype == "float64":  # which may have lost digits on the way, by another fault
        kept |= same(converted(given, "float32"), observed.actual)
    return bool(kept.all())


def _by_operands(observed: ObservedOutput) -> dict[str, Array]:
    own, subjects = observed.case.dtype, {}
    if own in dtypes.FLOATS:
        subnormal = observed.any_operand(partial(is_subnormal, dtype=own))
        if observed.dtype == own and own != "float16":  # where subnormal numbers are everyday ones
            subnormal |= is_subnormal(observed.values, own) | is_subnormal(numbers.widen(observed.expected), own)
        subjects["subnormal-operands"] = subnormal & ~observed.slightly_off if own == "float16" else subnormal
    subjects["wrong-on-nan"] = observed.any_operand(np.isnan)
    return subjects | {"wrong-on-infinity": observed.any_operand(np.isinf)}


def _only_selects(observed: ObservedOutput) -> bool:
    """Such an op does no arithmetic that could overflow or cancel."""
    if any(observed.library[node.op].tolerance for node in variations.suspects(observed.case)):
        return False
    expected = numbers.widen(observed.expected)
    is_given = observed.any_operand(lambda column: same(converted(column, observed.dtype), observed.expected))
    return not observed.operands or bool((is_given | (expected == 0)).mean() >= _NEARLY_ALL)


def _by_results(observed: ObservedOutput) -> Iterator[tuple[str, Array]]:
    expected, actual = numbers.widen(observed.expected), observed.values
    greatest = dtypes.finite_range(observed.dtype)[1]
    sizes = np.abs(observed.sources)
    finite = np.isfinite(sizes).all(0) & np.isfinite(expected)
    # An exponential is what overflows first, and dividing by a tiny number does too.
    extreme = (sizes >= np.floor(np.log(greatest))) | ((sizes > 0) & (sizes < greatest**-0.5))
    is_new = finite
    if not observed.operands:  # an infinity among the terms may count for nothing, as in a sum of exponentials
        is_new = np.isfinite(expected) & ~observed.any_operand(np.isnan) & ~observed.any_operand(actual.__eq__)
        is_new &= finite | np.isinf(actual)
    yield "overflows-early", is_new & (extreme & np.isfinite(sizes)).any(0) & ~np.isfinite(actual)
    yield INACCURATE, observed.slightly_off
    if len(observed.operands) > 1:
        noise = _ROUNDINGS * numbers.ulp(sizes.max(0), observed.dtype)
        # A remainder that is nearly the divisor may come out as nearly 0.
        error = np.fmin(np.abs(actual - expected), np.abs(np.abs(actual - expected) - sizes.min(0)))
        yield "cancellation", finite & (error <= noise) & (sizes.max(0) > np.abs(expected))


def _symptoms(observed: ObservedOutput) -> Iterator[tuple[str, Array]]:
    if _is_the_input(observed):
        yield "input-returned", observed.wrong
    computes = observed.dtype in dtypes.FLOATS and not _only_selects(observed)
    if computes and observed.dtype in ("bfloat16", "float32", "float64"):
        least = float(dtypes.float_info(observed.dtype).smallest_normal)
        size = np.abs(numbers.widen(observed.expected))
        yield "underflows-early", (observed.values == 0) & (size >= least) & (size < _NEARLY_SUBNORMAL * least)
    for hypothesis, subject in _by_operands(observed).items():
        if (~subject & ~observed.wrong).sum() >= NO_COINCIDENCE:  # or it would say nothing
            yield hypothesis, subject
    if computes:
        yield from _by_results(observed)


def symptoms(observed: ObservedOutput) -> Iterator[Prediction]:
    """An error that only a whole tensor shows belongs to no kind of element."""
    for hypothesis, subject in () if observed.whole_tensor else _symptoms(observed):
        yield Prediction(hypothesis, subject & observed.wrong, np.zeros_like(observed.wrong), loose=True)


def showing(symptom: str, observed: ObservedOutput) -> Array:
    """The wrong elements that have a symptom which is already known, and so needs no right ones beside them."""
    subjects = _by_operands(observed) | dict(_symptoms(observed))
    return np.asarray(observed.wrong & subjects.get(symptom, False) & (not observed.whole_tensor))
