"""A wrong output as the kernel of a narrower type saw it. That kernel's own faults then show as in any other case."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, dtype_name
from opconform.backends.observation import ObservedRun, Output
from opconform.diagnosis import variations
from opconform.diagnosis.conversions import WHOLE_IN_FLOAT32, converted, same, saturated, survives
from opconform.diagnosis.narrowing import narrowing_to, with_saturated_constants
from opconform.diagnosis.observed_output import ObservedOutput, observed_output
from opconform.diagnosis.prediction import Prediction, hits_of
from opconform.graph.case import Case
from opconform.oracle.answers import expect
from opconform.results.causes import INTEGERS_IN_FLOAT32
from opconform.results.labels import EVERYDAY
from opconform.spec import numbers

_STAND_INS = {"float64": "float32", "float32": "float16", "int64": "int32", "uint64": "int32", "uint32": "int32"}

Fit = Callable[[ObservedOutput], list[Prediction]]
"""Gives the hypotheses that nothing refutes."""


def _runs(observed: ObservedOutput, actual: Array) -> list[ObservedRun]:
    if observed.as_vectors:
        return [ObservedRun([Output.of(actual)])]
    shapes = [one.actual.shape[1:] for one in observed.comparisons for _ in one.actual]
    parts = np.split(actual, np.flatnonzero(np.diff(observed.run)) + 1)
    return [ObservedRun([Output.of(part.reshape(shape))]) for part, shape in zip(parts, shapes, strict=True)]


def _view(observed: ObservedOutput, case: Case, actual: Array) -> ObservedOutput | None:
    try:
        library = observed.library
        view = observed_output(case, expect(case, library), _runs(observed, actual), library, may_sample=False)
    except Exception:  # the op means nothing in that type
        return None
    return view if view and view.wrong.shape == observed.wrong.shape else None


def _views(observed: ObservedOutput, own: str, other: str) -> Iterator[tuple[ObservedOutput | None, bool]]:
    """Each with whether its constants were saturated, while fed values wrapped."""
    actual = converted(observed.actual, other) if observed.dtype == own else observed.actual

    def retyped(case: Case, convert: Callable[..., Array]) -> Case:
        changed = variations.in_dtype(case, observed.library, own, other, partial(convert, dtype=other))
        return replace(changed, dtype=other)

    if own in dtypes.INTEGERS:
        yield _view(observed, retyped(observed.case, converted), actual), False
        if changed := with_saturated_constants(observed, own, other):
            yield _view(observed, retyped(changed, converted), actual), True
        return
    yield _view(observed, clamped := retyped(observed.case, saturated), actual), False
    if dtype_name(actual) == other and (at_limit := np.abs(actual) == dtypes.finite_range(other)[1]).any():
        yield _view(observed, clamped, np.where(at_limit, actual * actual.dtype.type(np.inf), actual)), False
    if observed.any_operand(lambda column: np.abs(column) > dtypes.finite_range(other)[1]).any():
        yield _view(observed, retyped(observed.case, converted), actual), False


def _is_changed(observed: ObservedOutput, view: ObservedOutput) -> Array:
    """Where the narrower type does not hold an operand."""
    pairs = zip(observed.sources, view.sources, strict=True)
    return np.asarray(np.logical_or.reduce([~same(*pair) for pair in pairs]))


def _seen_through(observed: ObservedOutput, view: ObservedOutput, name: str, fit: Fit) -> list[Prediction]:
    """The first is the narrowing. The kernel's faults get the wrong elements that it would not spoil without them."""
    faults = fit(view) if view.wrong.any() else []
    reproduced = ~view.wrong | hits_of([fault for fault in faults if not fault.loose], view.wrong)
    lost = ~view.wrong & view.judged
    if observed.case.dtype in dtypes.INTEGERS:  # a wrapped operand is another number altogether
        lost |= reproduced & view.judged & _is_changed(observed, view)
    refutations = view.wrong & ~hits_of(faults, view.wrong) & ~observed.wrong
    own = [replace(fault, hits=fault.hits & observed.wrong & ~lost, refutations=refutations) for fault in faults]
    return [Prediction(name, lost & observed.wrong, refutations), *own]


def in_a_narrower_type(observed: ObservedOutput, fit: Fit) -> Iterator[Prediction]:
    own = observed.case.dtype
    if not (other := _STAND_INS.get(own)) or len(observed.case.program.outputs) > 1 or observed.whole_tensor:
        return
    if observed.dtype == own and not survives(observed.actual, other).all():
        return
    reproduced = np.zeros_like(observed.wrong)
    for view, with_constants in _views(observed, own, other):
        if view is None or (not with_constants and not _is_changed(observed, view).any()):
            continue
        narrowing, *faults = _seen_through(observed, view, narrowing_to(own, other), fit)
        if with_constants:
            yield replace(narrowing, hypothesis=f"constants-saturated:{other}", hits=narrowing.hits & ~reproduced)
            narrowing = replace(narrowing, hits=narrowing.hits & reproduced)
        yield from (narrowing, *faults)
        reproduced |= hits_of([narrowing, *faults], reproduced)
        if not narrowing.refutations.any() and (reproduced == observed.wrong).all():
            return


def of_huge_integers(observed: ObservedOutput, standing: Sequence[Prediction]) -> list[str]:
    """The hypotheses under which all that the standing ones leave wrong may have overflowed, and so be anything."""
    own, left = observed.case.dtype, observed.wrong & ~hits_of(standing, observed.wrong)
    if own not in dtypes.INTEGERS or observed.dtype != own:
        return []
    sizes = np.abs([*observed.sources, numbers.as_float(numbers.widen(observed.expected))]).max(0)[left]
    names = [one.hypothesis for one in standing] if (sizes > EVERYDAY[1]).all() else []
    if (other := _STAND_INS.get(own)) and survives(observed.actual, other).all() and (sizes > EVERYDAY[1]).all():
        names.append(narrowing_to(own, other))
    if (sizes > WHOLE_IN_FLOAT32).all() and not other:
        names.append(INTEGERS_IN_FLOAT32)
    return names


def is_a_rarer_narrowing(observed: ObservedOutput, prediction: Prediction) -> bool:
    """Of integers, to another type than the usual one. Small results fit several, so the usual one is asked too."""
    own = observed.case.dtype
    if own not in dtypes.INTEGERS or own not in _STAND_INS:
        return False
    is_narrowing = prediction.hypothesis.startswith(("computed-in-int", "computed-in-uint", "unsigned-as-signed"))
    return is_narrowing and prediction.hypothesis != narrowing_to(own, _STAND_INS[own])
