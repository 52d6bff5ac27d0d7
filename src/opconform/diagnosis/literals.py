"""Values as Python source, exact and as short as they can be."""

import base64
import dataclasses
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from opconform import strings
from opconform.adapter import NARROW_BITS, STRING, Array, dtype_name
from opconform.spec import numbers

_LISTED = 64
_SPELLINGS = {"nan": "np.nan", "inf": "np.inf", "-inf": "-np.inf", "true": "True", "false": "False"}


def dtype_literal(name: str) -> str:
    if name in ("bfloat16", *NARROW_BITS):
        return f"ml_dtypes.{name}"
    return {"bool": "bool", STRING: "object"}.get(name, f"np.{name}")


def _element(element: Array) -> str:
    text = numbers.decimal(element)
    return _SPELLINGS.get(text, text)


def _nested(array: Array) -> str:
    if array.ndim == 0:
        return _element(array)
    return f"[{', '.join(_nested(array[place, ...]) for place in range(len(array)))}]"


def _bytes(data: bytes) -> str:
    text = base64.b64encode(data).decode()
    lines = [text[start : start + 100] for start in range(0, len(text), 100)] or [""]
    return "base64.b64decode(\n" + "".join(f'    "{line}"\n' for line in lines) + ")"


def _array(array: Array) -> str:
    dtype = dtype_literal(dtype_name(array))
    if array.size == 0:
        return f"np.zeros({array.shape}, {dtype})"
    if dtype_name(array) == STRING:
        return f"np.array({strings.plain(array).tolist()!a}, object)"
    first = array.ravel()[0, ...]
    if array.size > 3 and array.tobytes() == first.tobytes() * array.size:
        return f"np.full({array.shape}, {_element(first)}, {dtype})"
    if array.size <= _LISTED:
        return f"np.array({_nested(array)}, {dtype})"
    packed = _bytes(zlib.compress(array.tobytes()))
    return f"np.frombuffer(zlib.decompress({packed}), {dtype}).reshape({array.shape}).copy()"


def literal(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return _array(value)
    if isinstance(value, bytes):
        return _bytes(value)
    if isinstance(value, float):
        return _SPELLINGS.get(repr(value), repr(value))
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if dataclasses.is_dataclass(value):
        given = ((field.name, getattr(value, field.name), field.default) for field in dataclasses.fields(value))
        shown = (
            f"{name}={literal(item)}" for name, item, default in given if type(item) is np.ndarray or item != default
        )
        return f"{type(value).__name__}({', '.join(shown)})"
    return repr(value)
