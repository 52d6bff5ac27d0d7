"""Whatever a kernel gives for numbers within its operands' intervals lies within what its rule gives."""

import numpy as np
import pytest

from opconform.oracle.arithmetic import IntervalArithmetic
from opconform.oracle.interval import RANGED, Interval
from opconform.oracle.interval_kernels import KERNEL_RULES
from opconform.oracle.meaning import evaluate
from opconform.spec.expression import Expression

TEXTS = [
    "ranking(x)",
    "cumulative_product(x)",
    "cumulative_log_sum_exp(x)",
    "fourier(reshape(x, [-1, 8, 2]), false)",
    "fourier(reshape(x, [-1, 8, 2]), true)",
    "singular_values(x)",
    "determinant(x)",
    "sum(product(einsum_factors('bij,bjk->bik', split(x, [250, 250], 0))))",
]


def ranged(random, shape, reach):
    """Intervals, and numbers at their ends or between. Many are tied, some are single, and a few may be NaN."""
    low = np.where(random.random(shape) < 0.5, random.integers(-2, 3, shape) / 2, random.normal(0, 1, shape))
    high = low + random.choice([0, reach], shape)
    inside = low + (high - low) * random.choice([0, 0.3, 1], shape)
    may_be_nan = random.random(shape) < 0.005
    return Interval.between(low, np.maximum(high, inside), may_be_nan, RANGED), np.where(may_be_nan, np.nan, inside)


@pytest.mark.parametrize("reach", [1e-9, 0.5])
@pytest.mark.parametrize("text", TEXTS)
def test_a_rule_encloses_its_kernel(text, reach):
    intervals, inside = ranged(np.random.default_rng(0), (500, 4, 4), reach)
    exact = Expression(text).tensor(lambda _: inside)
    found = Expression(text).evaluate(lambda _: intervals, IntervalArithmetic(None))
    assert np.where(np.isnan(exact), found.nan, (found.low <= exact) & (exact <= found.high)).all()
    assert np.mean(found.high - found.low < 1e-6) > 0.6 or reach > 0.1


@pytest.mark.parametrize(("op", "gates"), [("RNN", 1), ("GRU", 3), ("LSTM", 4)])
def test_a_recurrence_encloses_its_states_for_any_input_state_and_weights_within_their_intervals(op, gates, library):
    random = np.random.default_rng(1)
    intervals, inside = {}, {}
    intervals["X"], inside["X"] = ranged(random, (3, 200, 2), 1e-3)
    intervals["initial_h"], inside["initial_h"] = ranged(random, (1, 200, 2), 1e-3)
    for name in ("W", "R"):
        weights = random.normal(0, 0.5, (1, 2 * gates, 2))
        intervals[name], inside[name] = Interval.between(weights, weights + 1e-3, False, RANGED), weights + 1e-3
    lows = {name: x.low for name, x in intervals.items()}
    (exact,) = evaluate(library[op], 22, {"T": "float64"}, inside)
    found = evaluate(library[op], 22, {"T": "float64"}, lows, intervals=intervals)[0]
    for name, answer in found.answers.items():
        assert answer.admits(exact.answers[name].value).all()
        assert np.mean(answer.high - answer.low < 0.1) > 0.8


def test_every_rule_is_tried():
    assert set(KERNEL_RULES) - {function for text in TEXTS for function in Expression(text).functions} == {"recurrence"}
