"""Pointwise programs, which get the same machine code in a module with others as they do alone.

Others need not. A module returns a tuple, so XLA lays out a transposed or reduced result differently. Its buffers are
planned as a whole, which decides whether a kernel overwrites the result of another. And a reduction that goes to a
library is handed its first value as an operand, once another reduction has the same.
"""

from collections.abc import Iterator
from typing import Any

_CALLS = {"jit", "custom_jvp_call"}
_POINTWISE = {
    *("abs", "add", "div", "integer_pow", "max", "min", "mul", "neg", "pow", "rem", "sign", "sqrt", "square", "sub"),
    *("ceil", "floor", "round", "erf", "erfc", "exp", "expm1", "log", "log1p", "logistic"),
    *("acos", "acosh", "asin", "asinh", "atan", "atanh", "cos", "cosh", "sin", "sinh", "tan", "tanh"),
    *("eq", "ge", "gt", "is_finite", "le", "lt", "ne", "select_n"),
    *("and", "not", "or", "xor", "shift_left", "shift_right_arithmetic", "shift_right_logical"),
    *("bitcast_convert_type", "broadcast_in_dim", "convert_element_type", "copy"),
}


def _primitives(jaxpr: Any) -> Iterator[str]:
    for equation in jaxpr.eqns:
        if equation.primitive.name in _CALLS:
            for inner in equation.params.values():
                yield from _primitives(inner) if hasattr(inner, "eqns") else ()
        else:
            yield equation.primitive.name


def _reads_an_input(jaxpr: Any) -> bool:
    """If not, it is left to XLA's constant folding."""
    read = [*(operand for equation in jaxpr.eqns for operand in equation.invars), *jaxpr.outvars]
    return not set(map(id, jaxpr.invars)).isdisjoint(map(id, read))


def is_pointwise(jaxpr: Any) -> bool:
    return _POINTWISE.issuperset(_primitives(jaxpr)) and _reads_an_input(jaxpr)
