"""The values that inputs take: those that the spec lists, and the seeded random fill."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from opconform import dtypes, limits
from opconform.adapter import Array
from opconform.spec import numbers
from opconform.spec.expression import Expression, ExpressionError
from opconform.spec.operators import Operand

FILL_SIZE = 1_024


def listed_values(expressions: Sequence[Expression], dtype: str, known: Mapping[str, Operand]) -> Array:
    """The distinct values that the dtype can take, in the order listed."""
    parts = []
    for expression in expressions:
        if expression.is_list or all(known[name] is not None for name in expression.names):
            values = expression.tensor(known.__getitem__).ravel()
            parts.append(numbers.narrow(values[numbers.fits(values, dtype)], dtype))
            if sum(map(len, parts)) > limits.LISTED_VALUES:
                raise ExpressionError(f"the list is past the limit of {limits.LISTED_VALUES:,} values", expression)
    stored = np.concatenate([np.empty(0, dtypes.storage(dtype)), *parts])
    if dtype in dtypes.FLOATS:
        # The sign of a computed NaN depends on the processor, so NaNs are made here, with signs in turn.
        nans = np.flatnonzero(np.isnan(numbers.widen(stored)))
        stored[nans] = numbers.narrow(np.copysign(np.nan, (-1.0) ** np.arange(len(nans))), dtype)
    _, first_seen = np.unique(stored.view(dtypes.bits_type(dtype)), return_index=True)
    return stored[np.sort(first_seen)]


@lru_cache(maxsize=256)
def random_values(seed: int, dtype: str) -> Array:
    """Alternately a value of ordinary size and any finite bit pattern.

    The bits come from SHAKE-128, because numpy does not promise the same stream in every release.
    """
    words = np.frombuffer(hashlib.shake_128(f"{seed}/{dtype}".encode()).digest(8 * FILL_SIZE), "<u8")
    if dtype == "bool":
        return np.asarray(words % np.uint64(2) == 1)
    patterns = words.astype(dtypes.bits_type(dtype)).view(dtypes.storage(dtype))
    ordinary = (words >> np.uint64(11)).astype(np.float64) * 2.0**-49 - (0 if dtype in dtypes.UNSIGNED else 8)
    values = numbers.narrow(ordinary, dtype).copy()
    wild = (np.arange(FILL_SIZE) % 2 == 1) & np.isfinite(numbers.as_float(numbers.widen(patterns)))
    values[wild] = patterns[wild]
    return values


def every_value(dtype: str) -> Array:
    if dtype == "bool":
        return np.array([False, True])
    bits = dtypes.bits_type(dtype)
    return np.arange(2 ** (8 * bits.itemsize)).astype(bits).view(dtypes.storage(dtype))
