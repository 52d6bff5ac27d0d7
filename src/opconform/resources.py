"""Finds the root folders that ship with the suite, in a checkout or in an installed wheel."""

from functools import cache
from pathlib import Path
from typing import Literal

from opconform.rules import NEWEST_RULES

_PACKAGE = Path(__file__).resolve().parent


@cache
def bundled(folder: Literal["specs", "backends", "cases"]) -> Path:
    in_wheel = _PACKAGE / "_bundled" / folder
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parents[1] / folder


@cache
def shipped_specs(rules: int) -> Path:
    """The folder of the specs that judge under these rules. Those of earlier rules are kept, and never change."""
    return bundled("specs") if rules == NEWEST_RULES else bundled("specs") / "kept" / str(rules)
