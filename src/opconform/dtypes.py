"""The element types that the suite knows, by numpy's names."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import ml_dtypes
import numpy as np

from opconform.errors import InputError, suggest

FLOATS = ("float16", "bfloat16", "float32", "float64")
SIGNED = ("int8", "int16", "int32", "int64")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
INTEGERS = SIGNED + UNSIGNED
ALL = (*FLOATS, *INTEGERS, "bool")

GROUPS: dict[str, tuple[str, ...]] = {
    "floats": FLOATS,
    "ieee-floats": ("float16", "float32", "float64"),
    "signed": SIGNED,
    "unsigned": UNSIGNED,
    "integers": INTEGERS,
    "numbers": FLOATS + INTEGERS,
}

SPELLINGS = {
    **{name: name for name in ALL},
    **{f"{prefix}{bits}": f"float{bits}" for prefix in ("f", "fp") for bits in (16, 32, 64)},
    **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"u{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
    "half": "float16",
    "bf16": "bfloat16",
    "float": "float32",
    "single": "float32",
    "double": "float64",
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
    return np.dtype(ml_dtypes.bfloat16 if name == "bfloat16" else name)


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
    return int(np.iinfo(name).min), int(np.iinfo(name).max)
