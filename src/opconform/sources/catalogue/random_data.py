"""The patterns of random data. Each turns a matrix of random words, with a row for each slice, into numbers."""

import numpy as np

from opconform import dtypes, strings
from opconform.adapter import STRING, Array
from opconform.sources.catalogue.values import edge_values
from opconform.spec import numbers

INDEX_PATTERNS = ("mixed", "positive", "negative")

_SPARSE_TERMS = 6
_LARGEST_WHOLE = 3
_LARGEST_INTEGER = 8
_WORDS = 2**12


def _below(words: Array, count: int) -> Array:
    """From 0 to `count` - 1. The lowest bit is left for the sign."""
    return ((words >> np.uint64(1)) % np.uint64(count)).astype(np.int64)


def _fraction(words: Array) -> Array:
    """From 0 to 1, with 53 random bits."""
    return (words >> np.uint64(11)).astype(np.float64) * 2.0**-53


def _signed(words: Array, sizes: Array, dtype: str) -> Array:
    return sizes if dtypes.finite_range(dtype)[0] >= 0 else np.where(words & np.uint64(1), -sizes, sizes)


def _positive(words: Array, dtype: str) -> Array:
    return _fraction(words) + 0.5 if dtype in dtypes.FLOATS else _below(words, _LARGEST_INTEGER) + 1


def _mixed(words: Array, dtype: str) -> Array:
    return _signed(words, _fraction(words) if dtype in dtypes.FLOATS else _below(words, _LARGEST_INTEGER + 1), dtype)


def _whole(words: Array, dtype: str) -> Array:
    return _signed(words, _below(words, _LARGEST_WHOLE) + 1, dtype)


def _thinned(values: Array, most: int) -> Array:
    """At most this many of each row stay. They are evenly apart, and move by one from row to row."""
    rows, length = values.shape
    stride = max(1, -(-length // most))
    # Counted from the end, so that the first rows have a term in the tail that vector kernels treat apart.
    kept = (np.arange(length)[::-1] - np.arange(rows)[:, None]) % stride == 0
    return np.where(kept, values, 0)


def _exact(words: Array, dtype: str) -> Array:
    """So few that they add up exactly in any order, even when each is squared or multiplied by a `whole` number."""
    held = 2 / float(dtypes.float_info(dtype).eps) if dtype in dtypes.FLOATS else dtypes.finite_range(dtype)[1]
    return _thinned(_whole(words, dtype), max(1, int(held) // _LARGEST_WHOLE**2 - 1))


def _varied(words: Array, dtype: str) -> Array:
    """An edge of the dtype, an ordinary number, or any finite bit pattern."""
    any_bits = numbers.widen(numbers.from_bits(words, dtype))
    ordinary = numbers.widen(numbers.narrow(_mixed(words, dtype), dtype))
    edges, kind = numbers.widen(edge_values(dtype)), _below(words >> np.uint64(40), 8)
    values = np.where((kind < 3) | ~np.isfinite(any_bits), ordinary, any_bits)
    return np.where(kind == 0, edges[_below(words, len(edges))], values)


def _strings(words: Array, *, varied: bool) -> Array:
    """Short ones that seldom repeat. If `varied`, half are edges."""
    ordinary = strings.handles(f"w{number:x}" for number in _below(words, _WORDS).flat).reshape(words.shape)
    edges = numbers.widen(edge_values(STRING))
    return np.where(varied & (words & np.uint64(1) == 1), edges[_below(words, len(edges))], ordinary)


def _planted(words: Array, dtype: str, special: float) -> Array:
    """One element of the whole tensor, so that most results are still numbers."""
    values = _mixed(words, dtype)
    if values.size and dtype in dtypes.FLOATS:
        values.flat[int(words.flat[0]) % values.size] = special
    return values


def patterned(pattern: str, words: Array, dtype: str) -> Array:
    """Working values, which the caller rounds to the dtype."""
    if dtype == "bool":
        return np.asarray(words & np.uint64(1) == 1)
    if dtype == STRING:
        return _strings(words, varied=pattern == "varied")
    match pattern:
        case "positive":
            return _positive(words, dtype)
        case "negative":
            return _positive(words, dtype) * (1 if dtypes.finite_range(dtype)[0] >= 0 else -1)
        case "sparse":
            return _thinned(_mixed(words, dtype), max(1, min(_SPARSE_TERMS, words.shape[1] // 2)))
        case "whole":
            return _whole(words, dtype)
        case "exact":
            return _exact(words, dtype)
        case "varied":
            return _varied(words, dtype)
        case "with_nan" | "with_inf":
            return _planted(words, dtype, np.nan if pattern == "with_nan" else np.inf)
    return _mixed(words, dtype)


def indices(pattern: str, words: Array, size: int) -> Array:
    """Places on an axis of this size. Of three or more, the first and the last are the ends of the pattern's range."""
    least, greatest = (0 if pattern == "positive" else -size), (-1 if pattern == "negative" else size - 1)
    values = least + _below(words, max(1, greatest - least + 1))
    if values.size > 2:
        values.flat[0], values.flat[-1] = (least, greatest) if pattern == "positive" else (greatest, least)
    return values
