"""Checks and tidies the arguments that several functions share."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from opconform.errors import InputError
from opconform.sources.catalogue.selection import Selection

StrPath = str | os.PathLike[str]
Names = StrPath | Iterable[StrPath]
"""One name or path, or several."""


def as_tuple(names: Names | None) -> tuple[str, ...]:
    if isinstance(names, str | os.PathLike):
        return (os.fspath(names),)
    return tuple(os.fspath(name) for name in names or ())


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


def optional_path(path: StrPath | None) -> Path | None:
    return None if path is None else Path(path)


def parsed_shard(shard: tuple[int, int] | str | None) -> tuple[int, int] | None:
    """From `(I, N)` or `I/N`."""
    if shard is None:
        return None
    text = shard if isinstance(shard, str) else "/".join(map(str, shard))
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*/\s*([0-9]{1,9})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise InputError(f"--shard {text}: write I/N with I from 1 to N, as in 1/4")
    return int(match[1]), int(match[2])
