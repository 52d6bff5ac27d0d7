"""Finite intervals take shorter ways through the arithmetic, which must end where the careful ones do."""

import math

import numpy as np
import pytest

from opconform.oracle.interval import RANGED, ROUNDING, Interval
from opconform.oracle.interval_arrays import ARRAY_RULES
from opconform.oracle.interval_functions import ELEMENTWISE
from opconform.spec.expression import silently
from opconform.spec.reals import TRANSCENDENTAL


def ranges(seed, shape, offset=0.0):
    random = np.random.default_rng(seed)
    low = np.round(random.standard_normal(shape), 1) + offset
    return Interval.between(low, low + random.choice([0, 1e-7, 0.5], shape), False, RANGED)


def with_a_row_of_nan(x):
    low, high = (np.concatenate([end, np.full_like(end[:1], np.nan)]) for end in (x.low, x.high))
    return Interval.between(low, high, np.isnan(low), RANGED)


def assert_starts_with(careful, quick):
    for theirs, ours in zip(careful.parts, quick.parts, strict=True):
        np.testing.assert_array_equal(theirs[:-1], ours)


@pytest.mark.parametrize("function", ["+", "-", "*", "/", "pow"])
@pytest.mark.parametrize("offset", [0.0, 9.0])
def test_a_nan_elsewhere_changes_no_element(function, offset):
    a, b, apply = ranges(0, (20, 8), offset), ranges(1, (20, 8), offset), ELEMENTWISE[function]
    with silently():
        assert_starts_with(apply(with_a_row_of_nan(a), with_a_row_of_nan(b)), apply(a, b))


@pytest.mark.parametrize("offset", [0.0, 9.0])
@pytest.mark.parametrize("are_flags", [False, True])
def test_exact_weights_give_the_sums_that_their_intervals_give(offset, are_flags):
    x, weights, contract = ranges(0, (5, 1, 8), offset), ranges(1, (3, 8), offset).low, ARRAY_RULES["contract"]
    weights = weights > offset if are_flags else weights
    with silently():
        for quick, careful in zip(contract(weights, x).parts, contract(Interval.of(weights), x).parts, strict=True):
            np.testing.assert_allclose(quick, careful, rtol=0, atol=1e-14 * (1 + offset) ** 2)


def test_erf_of_a_large_tensor_is_well_within_the_room_that_intervals_give_it():
    x = np.concatenate([np.linspace(-7, 7, 30_001), np.geomspace(1e-300, 0.02, 10_000), [-0.0, np.inf, -np.inf]])
    np.testing.assert_allclose(TRANSCENDENTAL["erf"].fast(x), list(map(math.erf, x)), rtol=3 * ROUNDING, atol=0)
