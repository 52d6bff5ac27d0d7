"""Functions of real numbers: in float64, or with mpmath where float64 results are to be judged."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np

from opconform.adapter import Array
from opconform.spec import numbers

_BITS = 160
_EXPONENTIAL = 1e5  # past this, an exponential has left every dtype far behind, and mpmath would only be slow
_WORTH_SORTING = 128  # elements
_precise = ContextVar("precise", default=False)


@cache
def mp() -> Any:
    """A context of our own, so that nobody else's precision matters. Exact ops never import mpmath."""
    import mpmath

    context = mpmath.MPContext()
    context.prec = _BITS
    return context


@lru_cache(maxsize=2**14)
def _real(number: float) -> Any:
    return mp().mpf(number)


@contextmanager
def precisely() -> Iterator[None]:
    """Within this, finite results other than 0 are mpmath numbers in arrays of objects."""
    token = _precise.set(True)
    try:
        yield
    finally:
        _precise.reset(token)


def is_precise() -> bool:
    return _precise.get()


def total(items: list[Any]) -> Any:
    return mp().fsum([_real(item) if type(item) is float else item for item in items])


def is_finite(item: Any) -> bool:
    """For a Python or an mpmath number. Of the latter, only zero, the infinities and NaN have no mantissa."""
    if raw := getattr(item, "_mpf_", None):
        return bool(raw[1]) or not raw[2]
    return isinstance(item, int) or math.isfinite(item)


def _is_past(item: Any, reach: float) -> bool:
    """Comparing an mpmath number is slow, and its exponent seldom leaves any doubt."""
    if raw := getattr(item, "_mpf_", None):
        _, mantissa, exponent, bits = raw
        if mantissa and exponent + bits < math.frexp(reach)[1]:
            return False
    return bool(abs(item) > reach)


@cache
def _remembering(name: str) -> Callable[[Any], Any]:
    """A function of mpmath's. The slices of a reduction have most of their elements in common."""
    function, number = getattr(mp(), name), mp().make_mpf
    remembered = lru_cache(maxsize=2**12)(lambda raw: function(number(raw)))
    return lambda argument: remembered(argument._mpf_)


@dataclass(frozen=True)
class RealFunction:
    """`fast` is on float64 arrays, and also settles whatever IEEE 754 does: NaN, infinities, poles, zeros' signs."""

    fast: Callable[..., Any]
    exact: Callable[..., Any] | str
    """On mpmath numbers, or mpmath's name for it. None as a result leaves the element to `fast`."""
    reach: float | None = None
    """The largest argument to give mpmath."""

    def __call__(self, *arrays: Array) -> Array:
        if not _precise.get():
            return np.asarray(self.fast(*map(numbers.as_float, arrays)))
        real, reach = mp().mpf, self.reach
        exact = _remembering(self.exact) if isinstance(self.exact, str) else self.exact

        def element(*items: Any) -> Any:
            arguments = []
            for item in items:
                if (type(item) is float and not math.isfinite(item)) or (reach and _is_past(item, reach)):
                    break
                arguments.append(item if type(item) is real else _real(item))
            else:
                try:
                    value = exact(*arguments)
                except ZeroDivisionError:
                    value = None
                if type(value) is real and value._mpf_[1]:  # a zero, an infinity and NaN have no mantissa
                    return value
            return float(self.fast(*map(np.float64, map(float, items))))

        return _each_distinct(element, arrays)


def _identities(array: Array) -> Array:
    """Flat integers, which are equal only where the elements are the same number."""
    if array.dtype == object:
        return np.fromiter(map(id, array.flat), np.uint64, array.size)
    return array.ravel().view(np.int64) if array.dtype == np.float64 else array.ravel()


def _each_distinct(function: Callable[..., Any], arrays: Sequence[Array]) -> Array:
    """`numbers.each`, once for each combination of elements. The slices of a reduction have most in common."""
    if max(array.size for array in arrays) < _WORTH_SORTING:
        return numbers.each(function, *arrays)
    arrays, combinations = np.broadcast_arrays(*arrays), np.asarray(0)
    for array in arrays:
        combinations = combinations * array.size + np.unique(_identities(array), return_inverse=True)[1]
    _, firsts, places = np.unique(combinations, return_index=True, return_inverse=True)
    return numbers.each(function, *(array.ravel()[firsts] for array in arrays))[places].reshape(arrays[0].shape)


def _from_math(function: Callable[[float], float]) -> Callable[[Array], Array]:
    return lambda x: np.fromiter(map(function, x.ravel().tolist()), np.float64, x.size).reshape(x.shape)


@cache
def _erf_series() -> Array:
    """Row n has the nth Taylor coefficient of erf at each 256th from 0 to 6, where it has reached 1."""
    at = np.arange(6 * 256 + 1) / 256
    slope = 2 / math.sqrt(math.pi) * np.exp(-at * at)
    terms = [_from_math(math.erf)(at), slope, -at * slope]
    for n in range(1, 4):  # from y'' = -2xy'
        terms.append(-2 * (at * (n + 1) * terms[n + 1] + n * terms[n]) / ((n + 1) * (n + 2)))
    return np.array(terms)


def _erf(x: Array) -> Array:
    """numpy has none, and calling C's for each element of a model's activations takes three times as long as this."""
    if x.size < 2**14 or np.isnan(x).any():
        return _from_math(math.erf)(x)
    size = np.minimum(np.abs(x), 6.0)
    nearest = np.rint(size * 256)
    step, places = size - nearest / 256, nearest.astype(np.intp)
    *lower, total = (row.take(places) for row in _erf_series())
    for term in reversed(lower):
        total *= step
        total += term
    return np.asarray(np.copysign(total, x))


def _power(base: Any, exponent: Any) -> Any:
    is_moderate = base and (abs(mp().mag(base)) + 2) * abs(float(exponent)) < _EXPONENTIAL  # with no logarithm
    if is_moderate or abs(base) == 1 or (base and abs(exponent * mp().log(abs(base))) < _EXPONENTIAL):
        return base**exponent
    return None


# np.power takes an exponent of 0.5 for a square root, which differs at -inf.
POWER = RealFunction(np.float_power, _power)

_LARGEST = float(np.finfo(np.float64).max)
TRANSCENDENTAL = {
    "sqrt": RealFunction(np.sqrt, "sqrt"),
    "exp": RealFunction(np.exp, "exp", _EXPONENTIAL),
    "expm1": RealFunction(np.expm1, "expm1", _EXPONENTIAL),
    "log": RealFunction(np.log, "log"),
    "log1p": RealFunction(np.log1p, "log1p"),
    "sin": RealFunction(np.sin, "sin", _LARGEST),
    "cos": RealFunction(np.cos, "cos", _LARGEST),
    "tan": RealFunction(np.tan, "tan", _LARGEST),
    "asin": RealFunction(np.arcsin, "asin", 1),
    "acos": RealFunction(np.arccos, "acos", 1),
    "atan": RealFunction(np.arctan, "atan"),
    "sinh": RealFunction(np.sinh, "sinh", _EXPONENTIAL),
    "cosh": RealFunction(np.cosh, "cosh", _EXPONENTIAL),
    "tanh": RealFunction(np.tanh, "tanh", _EXPONENTIAL),
    "asinh": RealFunction(np.arcsinh, "asinh", _LARGEST),
    "acosh": RealFunction(np.arccosh, "acosh", _LARGEST),
    "atanh": RealFunction(np.arctanh, "atanh", 1),
    "erf": RealFunction(_erf, "erf", 30),
    "erfc": RealFunction(_from_math(math.erfc), "erfc", 30),
}
