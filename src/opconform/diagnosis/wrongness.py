"""The kinds of wrong element. A NaN in place of a number and a last digit that is off are seldom one fault."""

from typing import Literal, get_args

import numpy as np

from opconform import dtypes
from opconform.adapter import STRING, Array, dtype_name
from opconform.spec import numbers

Wrongness = Literal["far", "nan", "infinite", "lost-nan", "lost-infinity", "slight"]
"""Another finite number; NaN or an infinity that should not be; a number in place of either; and a near miss."""
GRAVEST_FIRST: tuple[Wrongness, ...] = get_args(Wrongness)

_SLIGHT_SHARE = 2.0**-7  # what going through any 16-bit float can do
_SLIGHT_SHARE_OF_BFLOAT16 = 2.0**-5  # a few of its own steps
_SLIGHT_NEAR_ZERO = 2.0**-16  # what is left when everyday numbers cancel
_SLIGHT_SHARE_OF_INTEGERS = 2.0**-20  # going through float32


def wrongness(expected: Array, actual: Array, *, among_others: bool = False) -> Array:
    """The kind of each element, as text. It means nothing for one that is right.

    With `among_others`, an error is also slight if it is so for the tensor's typical element, as where terms cancel.
    """
    dtype = dtype_name(actual)
    if dtype == STRING:
        return np.full(actual.shape, "far")
    right, given = (numbers.as_float(numbers.widen(array)) for array in (expected, actual))
    share, floor = _SLIGHT_SHARE_OF_INTEGERS, 0.0
    if dtype in dtypes.FLOATS:
        share, floor = _SLIGHT_SHARE_OF_BFLOAT16 if dtype == "bfloat16" else _SLIGHT_SHARE, _SLIGHT_NEAR_ZERO
    if among_others and np.isfinite(right).any():
        floor = max(floor, share * float(np.median(np.abs(right[np.isfinite(right)]))))
    with np.errstate(all="ignore"):
        is_near = np.abs(given - right) <= np.maximum(share * np.abs(right), floor)
    tests = {
        "nan": np.isnan(given),
        "lost-nan": np.isnan(right),
        "infinite": np.isinf(given),
        "lost-infinity": np.isinf(right),
        "slight": is_near,
    }
    return np.select(list(tests.values()), list(tests), "far")
