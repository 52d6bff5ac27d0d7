"""The oracle's arithmetic, against Python's exact fractions."""

import operator
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from opconform import dtypes
from opconform.spec import numbers
from opconform.spec.expression import Expression

QUICK = settings(derandomize=True, max_examples=150, deadline=None, database=None)
INTEGERS = st.integers(-(2**63), 2**64 - 1)


def evaluate(text, **names):
    return Expression(text).tensor(lambda name: np.asarray(names[name])).item()


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32"])
@QUICK
@given(value=st.floats(-6e4, 6e4) | INTEGERS)
@example(value=1 + 2**-8 + 2**-40)  # rounds down if it goes through float32 on its way to bfloat16
@example(value=2**60 + 2**36 + 1)  # and this, through float64 on its way to float32
def test_narrowing_rounds_once_to_the_nearest(dtype, value):
    stored = numbers.widen(numbers.narrow(np.asarray(value), dtype))
    neighbours = [numbers.step(stored, dtype, count).item() for count in (-1, 1)]
    if np.isinf(stored):
        assert abs(value) > dtypes.finite_range(dtype)[1]
    else:
        error = abs(Fraction(stored.item()) - Fraction(value))
        assert all(error <= abs(Fraction(other) - Fraction(value)) for other in neighbours if np.isfinite(other))


@QUICK
@given(a=INTEGERS, b=INTEGERS | st.floats())
@example(a=2**53 + 1, b=float(2**53))
@example(a=2**63, b=-1)
def test_comparisons_are_exact_across_types(a, b):
    assert [evaluate(f"a {sign} b", a=a, b=b) for sign in ("<", "==", ">")] == [a < b, a == b, a > b]


@QUICK
@given(a=INTEGERS, b=INTEGERS.filter(bool))
def test_integer_arithmetic_never_overflows(a, b):
    operations = {"+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv, "%": operator.mod}
    assert all(evaluate(f"a {sign} b", a=a, b=b) == apply(a, b) for sign, apply in operations.items())
