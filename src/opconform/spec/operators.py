"""The operators of the expression language. Integers never overflow; floats follow IEEE 754."""

import ast
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from opconform import limits
from opconform.adapter import Array
from opconform.spec import numbers, reals

Operand = Array | str | None
"""A tensor, text (which is also how dtypes are named), or an absent input or attribute."""


class Several(tuple[Any, ...]):
    """Tensors of any shapes, or texts, under one name. `spec.several` has the functions that take them."""

    __slots__ = ()


def tensor(operand: Operand | Several) -> Array:
    if type(operand) is np.ndarray:
        return operand
    if isinstance(operand, Several):
        raise TypeError("it uses several operands where one is needed. Pick one, as in x[0]")
    if operand is None:
        raise TypeError("it uses an operand that is absent. Guard it: 'a if present(a) else b'")
    if isinstance(operand, str):
        raise TypeError(f"'{operand}' is text or a dtype, where a number is needed")
    return operand


def truth(operand: Operand) -> Array:
    array = operand if type(operand) is np.ndarray else tensor(operand)
    if array.dtype.kind != "b":
        raise TypeError("a condition must be true or false, not a number")
    return array


def where(condition: Operand, chosen: Operand, otherwise: Operand) -> Array:
    return np.where(truth(condition), *numbers.align(tensor(chosen), tensor(otherwise)))


def arithmetic(
    on_numbers: Callable[[Any, Any], Any], on_arrays: np.ufunc, *, exact: bool = False
) -> Callable[..., Array]:
    """`exact` says that float64 loses nothing that mpmath would keep."""
    on_reals = reals.RealFunction(on_arrays, (lambda *_: None) if exact else on_numbers)

    def apply(left: Operand, right: Operand) -> Array:
        a, b = tensor(left), tensor(right)
        if a.dtype.kind == "f" or not (numbers.is_integral(a) and numbers.is_integral(b)):
            return on_reals(a, b)
        if not (a.ndim or b.ndim):
            return numbers.whole(on_numbers(int(a), int(b)))
        largest = numbers.magnitude(a), numbers.magnitude(b)
        if max(sum(largest), math.prod(largest) if on_arrays is np.multiply else 0) < 2**63:
            return np.asarray(on_arrays(a.astype(np.int64, copy=False), b.astype(np.int64, copy=False)))
        return numbers.compact(numbers.each(on_numbers, a, b))

    return apply


def _integers(operand: Operand) -> Array:
    if not numbers.is_integral(array := tensor(operand)):
        raise TypeError("a bitwise operator needs integers")
    return array


def _bitwise(function: Callable[[Any, Any], Any]) -> Callable[..., Array]:
    """On two's complement of any width."""

    def apply(left: Operand, right: Operand) -> Array:
        result = np.asarray(function(*numbers.align(_integers(left), _integers(right))))
        return numbers.compact(result) if result.dtype == object else result

    return apply


def _shift(function: Callable[[Any, Any], Any]) -> Callable[..., Array]:
    def apply(left: Operand, right: Operand) -> Array:
        a, places = _integers(left), _integers(right)
        if np.any(places < 0) or numbers.magnitude(places) > limits.INTEGER_BITS:
            raise ValueError(f"a shift must be by 0 places up to the limit of {limits.INTEGER_BITS}")
        if numbers.magnitude(a).bit_length() + numbers.magnitude(places) < 63:
            return np.asarray(function(a.astype(np.int64), places.astype(np.int64)))
        return numbers.compact(numbers.each(function, a, places))

    return apply


def _integer_power(base: int, exponent: int) -> int:
    if (abs(base).bit_length() - 1) * exponent > limits.INTEGER_BITS:
        raise OverflowError(f"a power is past the limit of {limits.INTEGER_BITS} bits")
    return int(base**exponent)


def _power_fits_int64(base: Array, exponent: Array) -> bool:
    if max(numbers.magnitude(base), numbers.magnitude(exponent)) >= 2**63:
        return False
    return bool((np.abs(numbers.as_float(base)) ** numbers.as_float(exponent) < 0.99 * 2**63).all())


def _power(left: Operand, right: Operand) -> Array:
    base, exponent = tensor(left), tensor(right)
    if numbers.is_integral(base) and numbers.is_integral(exponent) and (exponent >= 0).all():
        if _power_fits_int64(base, exponent):
            return np.asarray(np.power(base.astype(np.int64), exponent.astype(np.int64)))
        return numbers.compact(numbers.each(_integer_power, base, exponent))
    return reals.POWER(base, exponent)


_QUOTIENT = reals.RealFunction(np.divide, operator.truediv)


def _divide(left: Operand, right: Operand) -> Array:
    return _QUOTIENT(tensor(left), tensor(right))


def negate(operand: Operand) -> Array:
    array = tensor(operand)
    if not numbers.is_integral(array):
        return np.asarray(-array, array.dtype)
    if not array.ndim:
        return numbers.whole(-int(array))
    return OPERATORS["-"](np.asarray(0), array)


def _comparison(compare: Callable[[Any, Any], Any]) -> Callable[..., Array]:
    def apply(left: Operand, right: Operand) -> Array:
        if type(left) is np.ndarray is type(right) and left.dtype is right.dtype:
            return np.asarray(compare(left, right), dtype=bool)
        if isinstance(left, str) and isinstance(right, str) and compare in (operator.eq, operator.ne):
            return np.asarray(compare(left, right))
        return np.asarray(compare(*numbers.align(tensor(left), tensor(right))), dtype=bool)

    return apply


OPERATORS: dict[str, Callable[..., Array]] = {
    "+": arithmetic(operator.add, np.add),
    "-": arithmetic(operator.sub, np.subtract),
    "*": arithmetic(operator.mul, np.multiply),
    # An integer divided by zero gives 0 here; a spec says that it is undefined.
    "//": arithmetic(lambda a, b: a // b if b else 0, np.floor_divide, exact=True),
    "%": arithmetic(lambda a, b: a % b if b else 0, np.mod, exact=True),
    "/": _divide,
    "**": _power,
    "&": _bitwise(operator.and_),
    "|": _bitwise(operator.or_),
    "^": _bitwise(operator.xor),
    "<<": _shift(operator.lshift),
    ">>": _shift(operator.rshift),
    "-x": negate,
    "+x": tensor,
    "~": lambda operand: OPERATORS["-"](np.asarray(-1), _integers(operand)),
    "not": lambda operand: np.asarray(~truth(operand)),
    "and": lambda left, right: np.asarray(truth(left) & truth(right)),
    "or": lambda left, right: np.asarray(truth(left) | truth(right)),
    "<": _comparison(operator.lt),
    "<=": _comparison(operator.le),
    ">": _comparison(operator.gt),
    ">=": _comparison(operator.ge),
    "==": _comparison(operator.eq),
    "!=": _comparison(operator.ne),
}

SIGNS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Div: "/",
    ast.Pow: "**",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.USub: "-x",
    ast.UAdd: "+x",
    ast.Invert: "~",
    ast.Not: "not",
    ast.And: "and",
    ast.Or: "or",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}
"""The key in `OPERATORS` of each operator that Python's parser finds."""
