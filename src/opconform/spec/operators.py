"""The operators of the expression language. Integers never overflow; floats follow IEEE 754."""

import ast
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from opconform import limits
from opconform.adapter import Array
from opconform.spec import numbers

Operand = Array | str | None
"""A tensor, text (which is also how dtypes are named), or an absent input or attribute."""


def tensor(operand: Operand) -> Array:
    if operand is None:
        raise TypeError("it uses an operand that is absent. Guard it: 'a if present(a) else b'")
    if isinstance(operand, str):
        raise TypeError(f"'{operand}' is text or a dtype, where a number is needed")
    return operand


def truth(operand: Operand) -> Array:
    array = tensor(operand)
    if array.dtype != bool:
        raise TypeError("a condition must be true or false, not a number")
    return array


def where(condition: Operand, chosen: Operand, otherwise: Operand) -> Array:
    return np.where(truth(condition), *numbers.align(tensor(chosen), tensor(otherwise)))


def _arithmetic(on_integers: Callable[[Any, Any], Any], on_floats: np.ufunc) -> Callable[..., Array]:
    def apply(left: Operand, right: Operand) -> Array:
        a, b = tensor(left), tensor(right)
        if not (numbers.is_integral(a) and numbers.is_integral(b)):
            return np.asarray(on_floats(numbers.as_float(a), numbers.as_float(b)))
        if max(numbers.magnitude(a), numbers.magnitude(b)) < 2**31:
            return np.asarray(on_floats(a.astype(np.int64), b.astype(np.int64)))
        return numbers.compact(numbers.each(on_integers, a, b))

    return apply


def _integer_power(base: int, exponent: int) -> int:
    if (abs(base).bit_length() - 1) * exponent > limits.INTEGER_BITS:
        raise OverflowError(f"a power is past the limit of {limits.INTEGER_BITS} bits")
    return int(base**exponent)


def _power(left: Operand, right: Operand) -> Array:
    base, exponent = tensor(left), tensor(right)
    if numbers.is_integral(base) and numbers.is_integral(exponent) and np.all(exponent >= 0):
        return numbers.compact(numbers.each(_integer_power, base, exponent))
    return np.asarray(np.power(numbers.as_float(base), numbers.as_float(exponent)))


def _divide(left: Operand, right: Operand) -> Array:
    return np.asarray(numbers.as_float(tensor(left)) / numbers.as_float(tensor(right)))


def negate(operand: Operand) -> Array:
    array = tensor(operand)
    if array.dtype.kind == "f":
        return np.asarray(-array)
    return BINARY[ast.Sub](np.asarray(0), array)


def _comparison(compare: Callable[[Any, Any], Any]) -> Callable[..., Array]:
    def apply(left: Operand, right: Operand) -> Array:
        if isinstance(left, str) and isinstance(right, str) and compare in (operator.eq, operator.ne):
            return np.asarray(compare(left, right))
        return np.asarray(compare(*numbers.align(tensor(left), tensor(right))), dtype=bool)

    return apply


BINARY: dict[type[ast.AST], Callable[..., Array]] = {
    ast.Add: _arithmetic(operator.add, np.add),
    ast.Sub: _arithmetic(operator.sub, np.subtract),
    ast.Mult: _arithmetic(operator.mul, np.multiply),
    # An integer divided by zero gives 0 here; a spec says that it is undefined.
    ast.FloorDiv: _arithmetic(lambda a, b: a // b if b else 0, np.floor_divide),
    ast.Mod: _arithmetic(lambda a, b: a % b if b else 0, np.mod),
    ast.Div: _divide,
    ast.Pow: _power,
}

UNARY: dict[type[ast.AST], Callable[..., Array]] = {
    ast.USub: negate,
    ast.UAdd: tensor,
    ast.Not: lambda operand: np.asarray(~truth(operand)),
}

COMPARISONS: dict[type[ast.AST], Callable[..., Array]] = {
    ast.Lt: _comparison(operator.lt),
    ast.LtE: _comparison(operator.le),
    ast.Gt: _comparison(operator.gt),
    ast.GtE: _comparison(operator.ge),
    ast.Eq: _comparison(operator.eq),
    ast.NotEq: _comparison(operator.ne),
}
