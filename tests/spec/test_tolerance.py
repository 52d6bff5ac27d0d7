import numpy as np
import pytest

from opconform import dtypes
from opconform.oracle.meaning import evaluate
from opconform.oracle.tolerance import Ideal
from opconform.sources.catalogue.values import every_value
from opconform.spec.numbers import narrow, step, ulp, widen
from opconform.verdict.values import ulp_distance


def stored(value, dtype):
    return narrow(np.asarray(value, np.float64), dtype)


def ideal(exact, bound, dtype, residual=0.0, floor=None):
    floor = None if floor is None else np.asarray(floor)
    return Ideal.of(np.asarray(exact, np.float64), np.asarray(residual), np.asarray(float(bound)), floor, None, dtype)


def answer(library, op, dtype, **given):
    spec = library[op]
    given = {name: stored(value, dtype) for name, value in given.items()}
    return evaluate(spec, spec.versions[-1], {"T": dtype}, given)[0].answers["y"]


@pytest.mark.parametrize("dtype", dtypes.GROUPS["floats"])
def test_distance_counts_steps_across_zero_subnormals_and_overflow(dtype):
    info = dtypes.float_info(dtype)
    tiny, normal, highest = float(info.smallest_subnormal), float(info.smallest_normal), float(info.max)
    pairs = {
        (0.0, -0.0): 0,
        (tiny, -tiny): 2,
        (normal, normal - tiny): 1,
        (normal, -normal): 2 ** (info.nmant + 1),
        (highest, np.inf): 1,
        (1.0, 2.0): 2**info.nmant,
        (np.nan, 1.0): None,
    }
    assert {pair: ulp_distance(*(stored(each, dtype) for each in pair)) for pair in pairs} == pairs
    assert ulp_distance(stored(-np.inf, dtype), stored(np.inf, dtype)) == 2 * (2**info.nexp - 1) * 2**info.nmant


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_a_ulp_is_the_gap_to_the_next_value_away_from_zero(dtype):
    values = widen(every_value(dtype))
    values = values[np.abs(values) < dtypes.finite_range(dtype)[1]]
    assert np.array_equal(ulp(values, dtype), step(np.abs(values), dtype, 1) - np.abs(values))


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize("bound", [0.5, 1, 2.5, 34])
def test_the_ends_hold_exactly_the_values_within_the_bound(dtype, bound):
    values = widen(every_value(dtype))
    values = values[np.isfinite(values)]
    info = dtypes.float_info(dtype)
    tiny, normal, highest = float(info.smallest_subnormal), float(info.smallest_normal), float(info.max)
    for exact in (0, 0.3 * tiny, -1.5 * tiny, normal, 1, -1, 0.9999, 1 / 3, -1000.1, 0.99 * highest):
        each = ideal(exact, bound, dtype)
        low, high = each.ends(dtype)
        within = np.abs(values - exact) <= bound * ulp(np.asarray(float(exact)), dtype)
        assert np.array_equal((low <= values) & (values <= high), within), exact
        assert np.array_equal(each.errors(stored(values, dtype), dtype) <= bound, within), exact


def test_float64_ends_count_from_the_unrounded_result():
    epsilon = 2.0**-52
    assert ideal(1.5, 2, "float64", residual=0.25).ends("float64") == (1.5 - epsilon, 1.5 + 2 * epsilon)
    assert ideal(1.5, 2, "float64").ends("float64") == (1.5 - 2 * epsilon, 1.5 + 2 * epsilon)
    assert ideal(1.0, 1, "float64").ends("float64") == (1 - epsilon, 1 + epsilon)  # two steps below a power of two
    assert ideal(5e-324, 2, "float64").ends("float64") == (-5e-324, 1.5e-323)


def test_a_floor_widens_the_unit_only_where_it_allows_more():
    each = ideal([1e-10, 1.0], 4, "float32", floor=1e-7)
    assert each.unit.tolist() == [2.5e-8, 2.0**-23]


def test_overflow_is_required_only_beyond_the_tolerance(library):
    product = answer(library, "Mul", "float16", a=[65504, 65504, 32752], b=[1, 2, 1.999])
    assert product.admits(stored([np.inf] * 3, "float16")).tolist() == [True, True, False]
    assert product.admits(stored([65504] * 3, "float16")).tolist() == [True, False, True]


def test_a_subnormal_result_may_be_flushed_but_a_normal_one_may_not(library):
    power = answer(library, "Exp", "float32", x=[-100, -100, -87])
    assert power.admits(stored([0, 1e-40, 0], "float32")).tolist() == [True, False, False]
    assert not answer(library, "Abs", "float32", x=[1e-40]).admits(stored([0], "float32")).any()


def test_special_values_and_the_range_hold_whatever_the_tolerance(library):
    below_one, above_one = 1 - 2.0**-24, 1 + 2.0**-23
    tanh = answer(library, "Tanh", "float32", x=[20, np.inf, 20, np.nan, 0])
    given = stored([below_one, below_one, above_one, 1, 1e-45], "float32")
    assert tanh.admits(given).tolist() == [True, False, False, False, False]


def test_the_oracle_does_not_take_a_half_power_for_a_square_root(library):
    for dtype in ("float32", "float64"):
        given = {"a": stored([-np.inf] * 9, dtype), "b": stored(0.5, dtype)}
        (alternative,) = evaluate(library["Pow"], 15, {"T": dtype, "T1": dtype}, given)
        assert (alternative.answers["y"].value == np.inf).all()
