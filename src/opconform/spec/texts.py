"""The functions of the expression language that make strings, and convert between them and numbers."""

import math
import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial

import numpy as np

from opconform import dtypes, strings
from opconform.adapter import Array
from opconform.spec import numbers
from opconform.spec.operators import Operand, Several, tensor

_INTEGER = re.compile(r"[+-]?[0-9]{1,100}")
_REAL = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[+-]?[0-9]{1,4})?|[+-]?inf|nan", re.IGNORECASE | re.ASCII)


def text(written: Operand | Several) -> Array:
    """Text in quotes, a list of such, or an attribute's, as a tensor of strings."""
    if isinstance(written, str):
        return strings.handles([written]).reshape(())
    # An empty list does not show its type.
    listed = written if isinstance(written, Several) else tuple(tensor(written).flat)
    if not all(isinstance(item, str) for item in listed):
        raise TypeError("text in quotes, or a list of texts, is needed")
    return strings.handles(listed)


def _joined(a: Operand, b: Operand) -> Array:
    first, second = np.broadcast_arrays(tensor(a), tensor(b))
    pairs = zip(strings.texts_in(first), strings.texts_in(second), strict=True)
    return strings.handles(map("".join, pairs)).reshape(first.shape)


def _digits(x: Operand) -> Array:
    if not numbers.is_integral(array := tensor(x)):
        raise TypeError("only an integer has one spelling")
    return strings.handles(str(int(item)) for item in array.flat).reshape(array.shape)


def _is_numeral(dtype: str, written: str) -> bool:
    low, high = dtypes.finite_range(dtype)
    if dtype in dtypes.INTEGERS:
        return bool(_INTEGER.fullmatch(written)) and low <= int(written) <= high
    if dtype not in dtypes.FLOATS or not _REAL.fullmatch(written):
        return False
    size, least = Decimal(written).copy_abs(), float(dtypes.float_info(dtype).smallest_normal)
    return not size.is_finite() or size == 0 or Decimal(least) <= size <= Decimal(high)


def _number(dtype: str, written: str) -> float:
    if not _is_numeral(dtype, written):
        return 0
    if dtype in dtypes.INTEGERS:
        return int(written)
    nearest = float(written)
    if dtype == "float64" or not math.isfinite(nearest) or Decimal(nearest) == Decimal(written):
        return nearest
    # Rounded to odd, so that rounding it again to the dtype is right.
    other = math.nextafter(nearest, math.inf if Decimal(nearest) < Decimal(written) else -math.inf)
    return nearest if np.asarray(nearest).view(np.uint64) % 2 else other


def _parse(x: Operand, dtype: Operand) -> Array:
    name = dtypes.canonical(str(dtype))
    working = np.float64 if name in dtypes.FLOATS else np.uint64 if name == "uint64" else np.int64
    return numbers.widen(numbers.narrow(strings.each(partial(_number, name), tensor(x), working), name))


TEXTS: dict[str, Callable[..., Operand]] = {
    "text": text,
    "joined": _joined,
    "digits": _digits,
    "isnumeral": lambda x, dtype: strings.each(partial(_is_numeral, dtypes.canonical(str(dtype))), tensor(x), bool),
    "parse": _parse,
}
