"""The values that inputs take: those that the spec lists, and the seeded random fill."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

import numpy as np

from opconform import dtypes, limits
from opconform.adapter import Array
from opconform.spec import numbers, reals
from opconform.spec.expression import Expression, ExpressionError
from opconform.spec.operators import Operand

FILL_SIZE = 1_024


_evaluated: dict[tuple[str, ...], Array] = {}


def _values_of(expression: Expression, dtype: str, known: Mapping[str, Operand]) -> Array:
    if expression.functions.isdisjoint([*reals.TRANSCENDENTAL, "pow"]):
        values = expression.tensor(known.__getitem__).ravel()
    else:
        # numpy's last bit depends on the processor, and a case's inputs must not.
        with reals.precisely():
            values = numbers.as_float(expression.tensor(known.__getitem__)).ravel()
    return numbers.narrow(values[numbers.fits(values, dtype)], dtype)


def listed_values(expressions: Sequence[Expression], dtype: str, known: Mapping[str, Operand]) -> Array:
    """The distinct values that the dtype can take, in the order listed."""
    keys, count = [], 0
    for expression in expressions:
        if expression.is_list or all(known[name] is not None for name in expression.names):
            read = [repr(np.asarray(known[name]).tolist()) for name in sorted(expression.names)]
            if (key := (expression.text, dtype, *read)) not in _evaluated:
                _evaluated[key] = _values_of(expression, dtype, known)
            keys.append(key)
            if (count := count + len(_evaluated[key])) > limits.LISTED_VALUES:
                raise ExpressionError(f"the list is past the limit of {limits.LISTED_VALUES:,} values", expression)
    return _distinct(tuple(keys), dtype).copy()


@lru_cache(maxsize=1024)
def _distinct(keys: tuple[tuple[str, ...], ...], dtype: str) -> Array:
    parts = [_evaluated[key] for key in keys]
    stored = np.concatenate([np.empty(0, dtypes.storage(dtype)), *parts])
    if dtype in dtypes.FLOATS:
        # The sign of a computed NaN depends on the processor, so NaNs are made here, with signs in turn.
        nans = np.flatnonzero(np.isnan(numbers.widen(stored)))
        stored[nans] = numbers.narrow(np.copysign(np.nan, (-1.0) ** np.arange(len(nans))), dtype)
    _, first_seen = np.unique(stored.view(dtypes.bits_type(dtype)), return_index=True)
    return stored[np.sort(first_seen)]


def special_values(listed: Array) -> Array:
    """The few among an input's values that every shape must see: NaN, infinities, the extremes and the nearest to 0."""
    values = numbers.widen(listed)
    size = np.abs(numbers.as_float(values))
    finite, nonzero = np.flatnonzero(np.isfinite(size)), np.flatnonzero(size > 0)
    chosen = [*np.flatnonzero(np.isnan(size))[:1], *np.flatnonzero(np.isinf(size)), *np.flatnonzero(size == 0)[-1:]]
    chosen += [finite[values[finite].argmax()], finite[values[finite].argmin()]] if len(finite) else []
    chosen += [nonzero[size[nonzero].argmin()]] if len(nonzero) else []
    return listed[list(dict.fromkeys(chosen))]


@cache
def edge_values(dtype: str) -> Array:
    return listed_values([Expression(f"edges({dtype})")], dtype, {})


def random_words(key: str, count: int) -> Array:
    """From SHAKE-128, because numpy does not promise the same stream in every release."""
    return np.frombuffer(hashlib.shake_128(key.encode()).digest(8 * count), "<u8")


def _words(seed: int, dtype: str) -> Array:
    return random_words(f"{seed}/{dtype}", FILL_SIZE)


@lru_cache(maxsize=256)
def ordinary_values(seed: int, dtype: str) -> Array:
    """From -8 to 8, or for an unsigned dtype from 0 to 16."""
    words = _words(seed, dtype)
    if dtype == "bool":
        return np.asarray(words % np.uint64(2) == 1)
    ordinary = (words >> np.uint64(11)).astype(np.float64) * 2.0**-49 - (8 if dtypes.finite_range(dtype)[0] < 0 else 0)
    return numbers.narrow(ordinary, dtype)


@lru_cache(maxsize=256)
def random_values(seed: int, dtype: str) -> Array:
    """Alternately a value of ordinary size and any finite bit pattern."""
    values = ordinary_values(seed, dtype).copy()
    if dtype == "bool":
        return values
    patterns = numbers.from_bits(_words(seed, dtype), dtype)
    wild = (np.arange(FILL_SIZE) % 2 == 1) & np.isfinite(numbers.as_float(numbers.widen(patterns)))
    values[wild] = patterns[wild]
    return values


def float32_grid() -> Array:
    """128 finite values in each binade, so that no range wider than a sixty-fourth of its numbers goes untried."""
    high = np.arange(2**16, dtype=np.uint32)
    values = (high << 16 | high * 40_503 & 0xFFFF).view(np.float32)  # the low bits are scattered
    return np.asarray(values[np.isfinite(values)])


def every_value(dtype: str) -> Array:
    if dtype == "bool":
        return np.array([False, True])
    return numbers.from_bits(np.arange(2 ** dtypes.width(dtype)), dtype)
