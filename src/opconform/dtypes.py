"""The element types that the suite knows, by numpy's names."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import ml_dtypes
import numpy as np

from opconform import strings
from opconform.adapter import NARROW_BITS, STRING, numpy_dtype
from opconform.errors import InputError, suggest

_FLOATS = ("float16", "bfloat16", "float32", "float64")
_SIGNED = ("int8", "int16", "int32", "int64")
_UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
POWERS_OF_TWO = "float8_e8m0fnu"
"""A float that is all exponent. It has no sign and no zero."""

_NARROW_SINCE = {
    **dict.fromkeys(("float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2", "float8_e5m2fnuz"), 19),
    **dict.fromkeys(("int4", "uint4"), 21),
    "float4_e2m1fn": 23,
    POWERS_OF_TWO: 24,
    **dict.fromkeys(("int2", "uint2"), 25),
    **dict.fromkeys(("float6_e2m3fn", "float6_e3m2fn"), 28),
}
"""The opset that brought each."""

USUAL = (*_FLOATS, *_SIGNED, *_UNSIGNED, "bool")
NARROW = tuple(_NARROW_SINCE)
# New dtypes go at the end, since a dtype's place here chooses its cases.
NUMERIC = (*USUAL, *NARROW)
ALL = (*NUMERIC, STRING)
FLOATS = (*_FLOATS, *(name for name in NARROW if name.startswith("float")))
SIGNED = (*_SIGNED, "int4", "int2")
UNSIGNED = (*_UNSIGNED, "uint4", "uint2")
INTEGERS = SIGNED + UNSIGNED

# Specs name these, so a group never gains a member.
GROUPS: dict[str, tuple[str, ...]] = {
    "floats": _FLOATS,
    "ieee-floats": ("float16", "float32", "float64"),
    "signed": _SIGNED,
    "unsigned": _UNSIGNED,
    "integers": _SIGNED + _UNSIGNED,
    "numbers": _FLOATS + _SIGNED + _UNSIGNED,
    "float8s": NARROW[:4],
    **{
        f"narrow-{opset}": tuple(name for name, since in _NARROW_SINCE.items() if since <= opset)
        for opset in _NARROW_SINCE.values()
    },
}

ONNX_NAMES = {
    **{name: name.replace("_", "") for name in ALL},
    "float32": "float",
    "float64": "double",
    POWERS_OF_TWO: "float8e8m0",
    "float4_e2m1fn": "float4e2m1",
    "float6_e2m3fn": "float6e2m3",
    "float6_e3m2fn": "float6e3m2",
}
"""As ONNX's schemas spell them."""

SPELLINGS = {
    **{name: name for name in ALL},
    **{spelling: name for name, spelling in ONNX_NAMES.items()},
    **{f"{prefix}{bits}": f"float{bits}" for prefix in ("f", "fp") for bits in (16, 32, 64)},
    **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"u{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
    "half": "float16",
    "bf16": "bfloat16",
    "single": "float32",
    "long": "int64",
    "boolean": "bool",
}


def canonical(spelling: str, others: Iterable[str] = ()) -> str:
    """numpy's name for a dtype, however it was typed. `others` are further words that may have been meant."""
    name = SPELLINGS.get(spelling.strip().lower())
    if name is None:
        raise InputError(f"unknown dtype '{spelling}'. {suggest(spelling, [*ALL, *others])}")
    return name


def expand(spelling: str) -> tuple[str, ...]:
    """The dtypes that a dtype's or a group's name stands for."""
    return GROUPS.get(spelling.strip().lower()) or (canonical(spelling, GROUPS),)


@cache
def storage(name: str) -> np.dtype[Any]:
    return strings.STORAGE if name == STRING else numpy_dtype(name)


def width(name: str) -> int:
    """In bits. A narrow dtype's element may have fewer than the byte that holds it."""
    return NARROW_BITS.get(name) or 8 * storage(name).itemsize


@cache
def bits_type(name: str) -> np.dtype[Any]:
    """The unsigned integer type of the same width, to view an element's bits."""
    return np.dtype(f"uint{8 * storage(name).itemsize}")


@cache
def float_info(name: str) -> "np.finfo[Any]":  # numpy before 2.2 cannot subscript it
    finfo: Callable[[Any], np.finfo[Any]] = ml_dtypes.finfo
    return finfo(storage(name))


@cache
def finite_range(name: str) -> tuple[float, float]:
    if name in FLOATS:
        return float(float_info(name).min), float(float_info(name).max)
    if name == "bool":
        return 0, 1
    if name == STRING:
        return 0, 2**strings.HANDLE_BITS - 1
    count = 2 ** width(name)
    return (-count // 2, count // 2 - 1) if name in SIGNED else (0, count - 1)


def has_infinity(name: str) -> bool:
    return name in (*_FLOATS, "float8_e5m2")


def has_nan(name: str) -> bool:
    return name in FLOATS and width(name) >= 8
