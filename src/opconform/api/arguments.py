"""Checks and tidies the arguments that several functions share."""

import math
import os
from collections.abc import Iterable

from opconform.errors import InputError
from opconform.sources.catalogue.selection import Selection

StrPath = str | os.PathLike[str]
Names = StrPath | Iterable[StrPath]
"""One name or path, or several."""


def as_tuple(names: Names | None) -> tuple[str, ...]:
    if isinstance(names, str | os.PathLike):
        return (os.fspath(names),)
    return tuple(map(os.fspath, names or ()))


def selection_of(
    profile: str | None = None,
    ops: Names | None = None,
    dtypes: Names | None = None,
    cases: Names | None = None,
    specs: Names | None = None,
    seed: int = 0,
) -> Selection:
    lists = {"ops": ops, "dtypes": dtypes, "cases": cases, "specs": specs}
    return Selection(profile=profile, seed=seed, **{name: as_tuple(names) for name, names in lists.items()})


def checked_timeout(seconds: float) -> float:
    if not 0 < seconds < math.inf:
        raise InputError(f"a timeout of {seconds:g}: give a positive number of seconds")
    return seconds
