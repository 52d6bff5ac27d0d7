"""The functions of the expression language. docs/specs.md describes each."""

from collections.abc import Callable

import numpy as np

from opconform import dtypes, limits
from opconform.adapter import Array
from opconform.spec import numbers
from opconform.spec.edges import edges
from opconform.spec.operators import Operand, negate, tensor, where


def _dtype(operand: Operand) -> str:
    if not isinstance(operand, str) or operand not in dtypes.ALL:
        raise TypeError("a dtype or a type variable is needed")
    return operand


def _is_one_of(names: tuple[str, ...]) -> Callable[[Operand], Array]:
    return lambda dtype: np.asarray(_dtype(dtype) in names)


def _on_floats(function: np.ufunc) -> Callable[[Operand], Array]:
    return lambda x: np.asarray(function(numbers.as_float(tensor(x))))


def _rounding(function: np.ufunc) -> Callable[[Operand], Array]:
    return lambda x: tensor(x) if numbers.is_integral(tensor(x)) else _on_floats(function)(x)


def _extreme(function: np.ufunc) -> Callable[[Operand, Operand], Array]:
    return lambda a, b: np.asarray(function(*numbers.align(tensor(a), tensor(b))))


def _absolute(x: Operand) -> Array:
    array = tensor(x)
    if array.dtype.kind == "f":
        return np.asarray(np.abs(array))
    return where(np.asarray(array < 0, dtype=bool), negate(array), array)


def _smallest(dtype: Operand, kind: str) -> Array:
    name = _dtype(dtype)
    return np.asarray(float(getattr(dtypes.float_info(name), kind)) if name in dtypes.FLOATS else 1)


def _around(x: Operand, dtype: Operand) -> Array:
    if x is None:
        return np.empty(0)
    return np.concatenate([numbers.step(tensor(x), _dtype(dtype), count).ravel() for count in (-1, 0, 1)])


def _steps(first: Operand, last: Operand, count: Operand) -> Array:
    size = int(tensor(count))
    if not 2 <= size <= limits.LISTED_VALUES:
        raise ValueError(f"steps() makes from 2 values up to the limit of {limits.LISTED_VALUES:,}")
    start, stop = float(tensor(first)), float(tensor(last))
    return start + (stop - start) * np.arange(size) / (size - 1)


FUNCTIONS: dict[str, Callable[..., Operand]] = {
    "where": where,
    "maximum": _extreme(np.maximum),
    "minimum": _extreme(np.minimum),
    "abs": _absolute,
    "floor": _rounding(np.floor),
    "ceil": _rounding(np.ceil),
    "trunc": _rounding(np.trunc),
    "round": _rounding(np.rint),
    "isnan": _on_floats(np.isnan),
    "isinf": _on_floats(np.isinf),
    "isfinite": _on_floats(np.isfinite),
    "cast": lambda x, dtype: numbers.widen(numbers.narrow(tensor(x), _dtype(dtype))),
    "present": lambda operand: np.asarray(operand is not None),
    "absent": lambda operand: np.asarray(operand is None),
    "isfloat": _is_one_of(dtypes.FLOATS),
    "isinteger": _is_one_of(dtypes.INTEGERS),
    "isunsigned": _is_one_of(dtypes.UNSIGNED),
    "lowest": lambda dtype: numbers.number(dtypes.finite_range(_dtype(dtype))[0]),
    "highest": lambda dtype: numbers.number(dtypes.finite_range(_dtype(dtype))[1]),
    "smallest": lambda dtype: _smallest(dtype, "smallest_subnormal"),
    "smallest_normal": lambda dtype: _smallest(dtype, "smallest_normal"),
    "above": lambda x, dtype: numbers.step(tensor(x), _dtype(dtype), 1),
    "below": lambda x, dtype: numbers.step(tensor(x), _dtype(dtype), -1),
}

LIST_FUNCTIONS: dict[str, Callable[..., Operand]] = {
    "edges": lambda dtype: edges(_dtype(dtype)),
    "around": _around,
    "steps": _steps,
}
"""These make a list of values. A list is a whole entry under `values`, never part of an expression."""
