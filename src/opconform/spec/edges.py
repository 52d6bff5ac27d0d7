"""The values of each dtype at which kernels go wrong."""

import math
from functools import cache

import numpy as np

from opconform import dtypes, strings
from opconform.adapter import STRING, Array
from opconform.spec import numbers

# Each is lost or changed by some narrower type, which a type's own limits would not show.
_WIDE_INTEGERS = (128, 259, 2_049, 2**15, 2**16 + 3, 2**24 + 1, 2**31, 2**32 + 3, 2**53 + 1, 2**63 + 3)
_WIDE_FLOATS = (0.1, -1 / 3, 1 + 2**-40, 2**24 + 1, 2**31, 2**32 + 3, -70_001.0, 1e39, -1e300, 1e-8, -1e-46)
_TEXTS = (
    *("", "a", "A", "ab", " ", " a", "a ", "0", "a\nb", "<b>&'\"\\"),
    *("a\0", "a\0b", "a\0c"),  # C ends a string at the first NUL, and numpy drops one at the end
    *("\xe9", "e\u0301", "\u65e5\u672c", "\U0001f600"),  # 2 to 4 bytes in UTF-8, and two spellings of one letter
    *("x" * 15, "x" * 16, "x" * 300 + "a", "x" * 300 + "b"),  # C++ keeps a short string inside its object
)


@cache
def edges(dtype: str) -> Array:
    """NaN, infinities, zeros, subnormals, limits, and values that betray a narrower type."""
    low, high = dtypes.finite_range(dtype)
    if dtype == "bool":
        return np.array([False, True])
    if dtype == STRING:
        return strings.handles(_TEXTS)
    if dtype in dtypes.NARROW:  # so few that all are tried
        return numbers.widen(numbers.from_bits(np.arange(2 ** dtypes.width(dtype)), dtype))
    if dtype in dtypes.INTEGERS:
        wanted = (0, 1, -1, low, low + 1, high - 1, high, *_WIDE_INTEGERS, *(-1 - v for v in _WIDE_INTEGERS[::2]))
        wanted += (-(2**24) - 1, -(2**32) - 2)
        return numbers.widen(np.array([v for v in wanted if low <= v <= high], dtype))
    info = dtypes.float_info(dtype)
    tiny, normal, epsilon = float(info.smallest_subnormal), float(info.smallest_normal), float(info.eps)
    signed = [sign * v for v in (math.inf, 0.0, tiny, normal, high, 1.0) for sign in (1, -1)]
    values = np.array([math.nan, -math.nan, *signed, normal - tiny, 1 + epsilon, -0.5, 2.5, *_WIDE_FLOATS])
    return values[numbers.fits(values, dtype)]
