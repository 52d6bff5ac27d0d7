"""Checks and tidies the arguments that several functions share."""

import os
import re
from collections.abc import Iterable
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np

from opconform.errors import InputError
from opconform.sources.catalogue.selection import Selection
from opconform.text import shorten

StrPath = str | os.PathLike[str]
Names = StrPath | Iterable[StrPath]
"""One name or path, or several."""
Dtype = StrPath | np.dtype[Any] | type[np.generic]
Dtypes = Dtype | Iterable[Dtype]


def as_tuple(names: Names | None) -> tuple[str, ...]:
    if isinstance(names, str | os.PathLike):
        return (os.fspath(names),)
    try:
        return tuple(os.fspath(name) for name in (() if names is None else names))
    except TypeError:
        raise InputError(f"give a name or a path, or a list of them, not {shorten(repr(names), 80)}") from None


def _dtype_names(dtypes: Dtypes | None) -> tuple[str, ...]:
    def name(dtype: Any) -> Any:
        is_numpy = isinstance(dtype, np.dtype) or (isinstance(dtype, type) and issubclass(dtype, np.generic))
        return np.dtype(dtype).name if is_numpy else dtype

    several = isinstance(dtypes, Iterable) and not isinstance(dtypes, str | np.dtype)
    return as_tuple(map(name, dtypes) if several else name(dtypes))  # type: ignore[arg-type]


def whole_number(name: str, given: object) -> int:
    if not isinstance(given, Integral):
        raise InputError(f"{name} must be a whole number, not {shorten(repr(given), 80)}")
    return int(given)


def seconds(name: str, given: object) -> float:
    if not isinstance(given, Real):
        raise InputError(f"{name} must be a number of seconds, not {shorten(repr(given), 80)}")
    return float(given)


def optional_text(name: str, given: object) -> str | None:
    if not isinstance(given, str | None):
        raise InputError(f"{name} must be text, not {shorten(repr(given), 80)}")
    return given


def selection_of(
    profile: str | None = None,
    ops: Names | None = None,
    dtypes: Dtypes | None = None,
    cases: Names | None = None,
    specs: Names | None = None,
    seed: int = 0,
    opset: int | None = None,
) -> Selection:
    lists = {"ops": ops, "dtypes": _dtype_names(dtypes), "cases": cases, "specs": specs}
    profile, seed = optional_text("profile", profile), whole_number("seed", seed)
    opset = None if opset is None else whole_number("opset", opset)
    return Selection(
        profile=profile, seed=seed, opset=opset, **{name: as_tuple(names) for name, names in lists.items()}
    )


def optional_path(path: StrPath | None) -> Path | None:
    if not isinstance(path, str | os.PathLike | None):
        raise InputError(f"give a path, not {shorten(repr(path), 80)}")
    return None if path is None else Path(path)


def parsed_shard(shard: tuple[int, int] | str | None) -> tuple[int, int] | None:
    """From `(I, N)` or `I/N`."""
    if shard is None:
        return None
    text = "/".join(map(str, shard)) if isinstance(shard, Iterable) and not isinstance(shard, str) else str(shard)
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*/\s*([0-9]{1,9})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise InputError(f"--shard {text}: write I/N with I from 1 to N, as in 1/4")
    return int(match[1]), int(match[2])
