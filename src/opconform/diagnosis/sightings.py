"""Says of a failure whose rule it broke and which inputs show it, while its outputs are at hand."""

from collections.abc import Mapping

import numpy as np

from opconform import dtypes
from opconform.adapter import STRING, Array, dtype_name
from opconform.diagnosis import variations
from opconform.diagnosis.conversions import is_subnormal, same
from opconform.diagnosis.observed_output import ObservedOutput
from opconform.diagnosis.wrongness import wrongness
from opconform.engine.examiner import Examination
from opconform.graph.case import Case
from opconform.results.causes import INACCURATE
from opconform.results.labels import EVERYDAY
from opconform.results.model import Sighting
from opconform.spec import numbers
from opconform.spec.library import Library
from opconform.verdict.model import Element
from opconform.verdict.values import Comparison

_TAME_RESULTS = (1e-20, 1e20)


def _has_ordinary_parameters(case: Case, library: Library) -> bool:
    """And data that is not empty. A parameter may be tiny, as an epsilon is."""
    data, arrays = variations.data_names(case, library), variations.tensors(case)
    values = [
        numbers.widen(array) for name, array in arrays.items() if name not in data and dtype_name(array) != STRING
    ]
    values += [np.asarray(v) for node in case.program.nodes for v in node.attributes.values() if type(v) is float]
    is_empty = any(not arrays[name].size for name in data)
    return not is_empty and all((np.abs(numbers.as_float(value)) <= EVERYDAY[1]).all() for value in values)


def of_a_whole_case(examination: Examination) -> Sighting:
    """For a failure that is in no one element. Whether it needs special data, only a rerun can tell."""
    is_open = examination.spec_allows_refusal()
    return Sighting(
        required=not is_open, ordinary=not is_open and _has_ordinary_parameters(examination.case, examination.library)
    )


def _within(sizes: Array, ends: tuple[float, float]) -> Array:
    return np.asarray((sizes == 0) | ((sizes >= ends[0]) & (sizes <= ends[1])))


def _ordinary(observed: ObservedOutput) -> Array:
    if observed.case.dtype == STRING:
        return observed.wrong
    sizes, result = np.abs(observed.sources), np.abs(numbers.as_float(numbers.widen(observed.expected)))
    # exp(88) has an everyday input, and lies at the end of float32 all the same.
    is_tame = ~np.isfinite(result) | _within(result, _TAME_RESULTS)
    if observed.operands:
        is_minus_zero = (sizes == 0) & np.signbit(observed.sources)
        return np.asarray(is_tame & (_within(sizes, EVERYDAY) & ~is_minus_zero).all(0))
    # Among many everyday numbers, one will be near 0.
    ordinary = is_tame & _within(sizes.max(0), EVERYDAY)
    if observed.case.dtype in dtypes.FLOATS and observed.case.dtype != "float16":
        ordinary &= ~is_subnormal(sizes, observed.case.dtype).any(0)
    return np.asarray(ordinary & _has_ordinary_parameters(observed.case, observed.library))


def _left_open(comparison: Comparison) -> Array:
    """Where the readings give unlike answers, or a backend may refuse: ONNX is silent there, or at odds with itself."""
    alternatives = comparison.batch.alternatives
    if any(alternative.may_refuse for alternative in alternatives):
        return np.asarray(True)
    first, *others = (alternative.answers[comparison.output] for alternative in alternatives)
    left_open = np.zeros(comparison.actual.shape, bool)
    for other in (other for other in others if (other.dtype, other.value.shape) == (first.dtype, first.value.shape)):
        differs = ~same(first.value, other.value) & comparison.wrong
        differs[differs] = wrongness(first.value[differs], other.value[differs]) != "slight"
        left_open |= differs
    return left_open


def _element(observed: ObservedOutput, place: int) -> Element | None:
    """None for the first wrong one, which the verdict has."""
    if place == observed.wrong.argmax():
        return None
    run = int(observed.run[place])
    comparison = next(one for one in observed.comparisons if run in one.batch.runs)
    index = np.unravel_index(observed.index[place], comparison.actual.shape[1:])
    return comparison.wrong_element((run - comparison.batch.runs.start, *map(int, index)))


def sightings(observed: ObservedOutput, shares: Mapping[str | None, Array]) -> tuple[Sighting, ...]:
    """`shares` has the wrong elements of each cause. One that is as the first, that of None, is left out."""
    required, ordinary = ~observed.slightly_off & ~observed.column(_left_open), _ordinary(observed)
    merit, found = 2 * ordinary + required, []
    for cause, share in shares.items():
        if cause not in (None, INACCURATE) and (share == shares[None]).all():
            continue
        operand = observed.sources[0][share] if cause == INACCURATE and observed.operands else np.zeros(0)
        operand = operand[np.isfinite(operand)]
        found.append(
            Sighting(
                cause=cause,
                required=bool(required[share].any()),
                ordinary=bool(ordinary[share].any()),
                span=(float(operand.min()), float(operand.max())) if operand.size else None,
                least_size=float(np.abs(operand).min()) if operand.size else None,
                element=None if observed.whole_tensor else _element(observed, int(np.where(share, merit, -1).argmax())),
            )
        )
    return tuple(found)
