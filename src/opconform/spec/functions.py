"""The functions of the expression language. docs/specs.md describes each."""

from collections.abc import Callable

import numpy as np

from opconform import dtypes, limits
from opconform.adapter import Array
from opconform.spec import numbers, reals
from opconform.spec.contractions import CONTRACTIONS
from opconform.spec.edges import edges
from opconform.spec.folds import FOLDS
from opconform.spec.operators import Operand, arithmetic, negate, tensor, truth, where
from opconform.spec.texts import TEXTS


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
    def apply(a: Operand, b: Operand) -> Array:
        first, second = numbers.align(tensor(a), tensor(b))
        found = np.asarray(function(first, second), first.dtype)
        return np.where((first != first) | (second != second), np.nan, found) if first.dtype == object else found

    return apply


def _real(function: reals.RealFunction) -> Callable[[Operand], Array]:
    return lambda x: function(tensor(x))


def _truncated_remainder(a: int, b: int) -> int:
    return abs(a) % abs(b) * (-1 if a < 0 else 1) if b else 0


def _float_type(dtype: Operand) -> str:
    if _dtype(dtype) not in dtypes.FLOATS:
        raise TypeError(f"a float dtype is needed, not {dtype}")
    return _dtype(dtype)


def _bits(dtype: Operand) -> Array:
    return np.asarray(dtypes.width(_dtype(dtype)))


def _reinterpret(x: Operand, source: Operand, target: Operand) -> Array:
    if _bits(source) != _bits(target):
        raise TypeError(f"{source} and {target} differ in width")
    stored = numbers.narrow(tensor(x), _dtype(source))
    if target == "bool":
        return np.asarray(stored.view(np.uint8) != 0)
    return numbers.widen(stored.view(dtypes.storage(_dtype(target))))


def _absolute(x: Operand) -> Array:
    array = tensor(x)
    if not numbers.is_integral(array):
        return np.asarray(np.abs(array), array.dtype)
    return where(np.asarray(array < 0, dtype=bool), negate(array), array)


def _smallest(dtype: Operand, kind: str) -> Array:
    name = _dtype(dtype)
    return np.asarray(float(getattr(dtypes.float_info(name), kind)) if name in dtypes.FLOATS else 1)


def _around(x: Operand, dtype: Operand) -> Array:
    if x is None:
        return np.empty(0)
    return np.concatenate([numbers.step(tensor(x), _dtype(dtype), count).ravel() for count in (-1, 0, 1)])


def _list_size(count: Operand) -> int:
    size = int(tensor(count))
    if not 2 <= size <= limits.LISTED_VALUES:
        raise ValueError(f"a list takes from 2 values up to the limit of {limits.LISTED_VALUES:,}")
    return size


def _steps(first: Operand, last: Operand, count: Operand) -> Array:
    size, start, stop = _list_size(count), float(tensor(first)), float(tensor(last))
    return start + (stop - start) * np.arange(size) / (size - 1)


def _spread(first: Operand, last: Operand, count: Operand, dtype: Operand) -> Array:
    """Evenly many of the dtype's values apart, which for floats is nearly geometric."""
    size, name = _list_size(count), _dtype(dtype)
    low, high = dtypes.finite_range(name)
    ends = [numbers.narrow(np.asarray(min(max(tensor(end).item(), low), high)), name) for end in (first, last)]
    start, stop = (int(numbers.ordinal(end) if name in dtypes.FLOATS else end) for end in ends)
    places = np.array([start + (stop - start) * index // (size - 1) for index in range(size)], object)
    if name not in dtypes.FLOATS:
        return numbers.widen(numbers.narrow(places, name))
    sizes = numbers.widen(np.abs(places).astype(dtypes.bits_type(name)).view(dtypes.storage(name)))
    return np.where(places < 0, -sizes, sizes)


_remainder = arithmetic(_truncated_remainder, np.fmod, exact=True)


FUNCTIONS: dict[str, Callable[..., Operand]] = {
    "where": where,
    "maximum": _extreme(np.maximum),
    "minimum": _extreme(np.minimum),
    "abs": _absolute,
    "floor": _rounding(np.floor),
    "ceil": _rounding(np.ceil),
    "trunc": _rounding(np.trunc),
    "round": _rounding(np.rint),
    "fmod": lambda a, b: _remainder(a, b),
    "pow": lambda a, b: reals.POWER(tensor(a), tensor(b)),
    **{name: _real(function) for name, function in reals.TRANSCENDENTAL.items()},
    **FOLDS,
    **CONTRACTIONS,
    **TEXTS,
    # These three matter only on intervals.
    "within": lambda x, radius: tensor(x),
    "midpoint": lambda x: tensor(x),
    "possibly": lambda condition: truth(condition),
    "isnan": _on_floats(np.isnan),
    "isinf": _on_floats(np.isinf),
    "isfinite": _on_floats(np.isfinite),
    "cast": lambda x, dtype: numbers.widen(numbers.narrow(tensor(x), _dtype(dtype))),
    "reinterpret": _reinterpret,
    "present": lambda operand: np.asarray(operand is not None),
    "absent": lambda operand: np.asarray(operand is None),
    "isfloat": _is_one_of(dtypes.FLOATS),
    "isinteger": _is_one_of(dtypes.INTEGERS),
    "isnarrow": _is_one_of(dtypes.NARROW),
    "isunsigned": _is_one_of(dtypes.UNSIGNED),
    "lowest": lambda dtype: numbers.number(dtypes.finite_range(_dtype(dtype))[0]),
    "highest": lambda dtype: numbers.number(dtypes.finite_range(_dtype(dtype))[1]),
    "smallest": lambda dtype: _smallest(dtype, "smallest_subnormal"),
    "smallest_normal": lambda dtype: _smallest(dtype, "smallest_normal"),
    "bits": _bits,
    "epsilon": lambda dtype: np.asarray(float(dtypes.float_info(_float_type(dtype)).eps)),
    "ulp": lambda x, dtype: numbers.ulp(numbers.as_float(tensor(x)), _float_type(dtype)),
    "above": lambda x, dtype: numbers.step(tensor(x), _dtype(dtype), 1),
    "below": lambda x, dtype: numbers.step(tensor(x), _dtype(dtype), -1),
}

LIST_FUNCTIONS: dict[str, Callable[..., Operand]] = {
    "edges": lambda dtype: edges(_dtype(dtype)),
    "around": _around,
    "steps": _steps,
    "spread": _spread,
}
"""These make a list of values. A list is a whole entry under `values`, never part of an expression."""
