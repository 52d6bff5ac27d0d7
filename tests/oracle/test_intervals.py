"""Interval arithmetic: whatever exact arithmetic gives for numbers within the operands lies within the result."""

from contextlib import nullcontext

import numpy as np
import pytest

from opconform.oracle.arithmetic import IntervalArithmetic
from opconform.oracle.interval import RANGED, Interval
from opconform.oracle.interval_arrays import ARRAY_RULES
from opconform.oracle.interval_functions import ELEMENTWISE
from opconform.spec import numbers
from opconform.spec.expression import Expression
from opconform.spec.operators import Several
from opconform.spec.reals import TRANSCENDENTAL, precisely

SHAPE = (1_500, 3)
NOTABLE = [
    -np.inf,
    -1e308,
    -1e30,
    -7,
    -3,
    -2,
    -1,
    -0.5,
    -1e-300,
    0,
    1e-300,
    0.5,
    1,
    np.pi / 2,
    2,
    3,
    65520,
    1e308,
    np.inf,
]
OF_FLOATS = [
    *(
        f"{name}(a)"
        for name in (*TRANSCENDENTAL, "abs", "floor", "ceil", "trunc", "round", "isnan", "isinf", "isfinite")
    ),
    *(f"a {sign} b" for sign in ("+", "-", "*", "/", "//", "%", "**", "<", "<=", ">", ">=", "==", "!=")),
    *(f"{name}(a, b)" for name in ("pow", "fmod", "maximum", "minimum", "within", "contract")),
    *(f"cast(a, {dtype})" for dtype in ("float16", "bfloat16", "float32", "int8", "uint64", "bool")),
    *(f"{name}(a)" for name in ("sum", "prod", "largest", "least", "cumulative", "sort", "position", "shape", "rank")),
    *(
        "-a",
        "+a",
        "a ** 3",
        "a ** -2",
        "ulp(a, float16)",
        "above(a, float32)",
        "a - midpoint(a) + midpoint(a) - a != 7",
    ),
    *("where(a < b or not b < 1, a, b)", "0 < a < b and b < 3", "any(a < b)", "all(a < b)", "anywhere(a > 1e300)"),
    *(
        "may_exceed(a, 2)",
        "count(a) + present(a) + absent(b)",
        "take(a, cast(reshape(b, [-1])[:9] > 0, int64), 1)",
        "a[1:][::2]",
        "a < b and possibly(a < b)",
    ),
    *("transpose(move(reshape(a, [-1, 2, 3]), 0, 1), [2, 0, 1])", "windows(pad(a, [1, 2], 5), [2], [2], [2])"),
    *("concat(a, broadcast(b[0], [2, 3]), 0)", "scatter(a, grid([1500, 1], 1), largest(b), 1)"),
    *(
        f"accumulate(a, reshape(range(4500) ** 2 % 4499, [-1, 3]), b, '{combination}')"
        for combination in ("+", "*", "maximum", "minimum")
    ),
]
OF_SEVERAL = ["split(join(x, 1), [2, 4], 1)[1]", "product(x)", "length(x) + ranks(x)", "shapes(x)"]
OF_INTEGERS = [
    *(f"a {sign} b" for sign in ("+", "-", "*", "//", "%", "&", "<", "==")),
    *("fmod(a, b)", "~a", "abs(a)", "sum(a)", "contract(a, b)", "cast(a, float32)", "cast(a, int8)", "cumulative(a)"),
]


def floats(random):
    """Intervals, and numbers within them: an end, a number between, or NaN."""
    ends = np.where(
        random.random((2, *SHAPE)) < 0.4, random.choice(NOTABLE, (2, *SHAPE)), random.normal(0, 3, (2, *SHAPE))
    )
    ends[1] = np.where(random.random(SHAPE) < 0.3, ends[0] + random.choice([0, 1e-3], SHAPE), ends[1])
    low, high = np.sort(ends, 0)
    candidates = [low, high, random.choice(NOTABLE, SHAPE), random.normal(0, 3, SHAPE)]
    inside = np.clip(np.choose(random.integers(0, 4, SHAPE), candidates), low, high)
    may_be_nan = random.random(SHAPE) < 0.05
    is_nan = may_be_nan & (random.random(SHAPE) < 0.5)
    low, high = (np.where(is_nan & (inside < 0), np.nan, end) for end in (low, high))
    return Interval.between(low, high, may_be_nan, RANGED), np.where(is_nan, np.nan, inside)


def integers(random, largest):
    low = random.integers(-9, 9, SHAPE) * random.choice([1, 1, largest], SHAPE)
    high = low + random.choice([0, 0, 1, 5], SHAPE)
    return Interval.of(low).including(Interval.of(high).high, True), random.integers(low, high + 1)


def assert_encloses(text, operands):
    expression = Expression(text)
    with precisely() if expression.functions & {"sum", "prod"} else nullcontext():  # or its own order would show
        exact = expression.tensor({name: point for name, (_, point) in operands.items()}.__getitem__)
    enclosed = expression.evaluate({name: x for name, (x, _) in operands.items()}.__getitem__, IntervalArithmetic(None))
    enclosed, values = Interval.of(enclosed), numbers.as_float(exact)
    outside = ~np.where(np.isnan(values), enclosed.nan, (enclosed.low <= values) & (values <= enclosed.high))
    assert enclosed.shape == exact.shape
    assert not outside.any(), (values[outside][:3], enclosed.low[outside][:3], enclosed.high[outside][:3])
    if exact.size > 100:  # or it says nothing
        assert np.mean(np.isfinite(enclosed.low) & np.isfinite(enclosed.high)) > 0.03


@pytest.mark.parametrize("text", OF_FLOATS)
def test_floats(text):
    random = np.random.default_rng(1)
    assert_encloses(text, {"a": floats(random), "b": floats(random)})


@pytest.mark.parametrize("largest", [30, 2**57 + 1])
@pytest.mark.parametrize("text", OF_INTEGERS)
def test_integers(text, largest):
    random = np.random.default_rng(2)
    assert_encloses(text, {"a": integers(random, largest), "b": integers(random, largest)})


@pytest.mark.parametrize("text", OF_SEVERAL)
def test_several_operands(text):
    random = np.random.default_rng(3)
    assert_encloses(text, {"x": tuple(map(Several, zip(floats(random), floats(random), strict=True)))})


def test_every_rule_is_tried():
    tried = {function for text in OF_FLOATS + OF_SEVERAL for function in Expression(text).functions}
    comparisons = {"and", "or", "<", "<=", ">", ">=", "==", "!="}
    assert {*ELEMENTWISE, *ARRAY_RULES} - tried - comparisons == set()
