"""One change of a sketch, and the words for it in an id."""

import re
from typing import Any, NamedTuple

from opconform.sources.patterns.sketch import Sketch


class Change(NamedTuple):
    label: str
    """`VALUE.WHAT` or `VALUE.WHAT=HOW`. It is the same wherever the same change is made, and needs no quoting."""
    sketch: Sketch
    """It may be no valid graph."""
    op: str = ""
    """The op whose own operand is changed, if any."""
    quota: int | None = None
    """Of the changes that differ only after `=`, this many valid ones are enough."""


def spelled(value: Any) -> str:
    if isinstance(value, tuple):
        return "_".join(map(spelled, value)) or "empty"
    text = f"{value:g}" if isinstance(value, float) else str(int(value) if isinstance(value, bool) else value)
    return re.sub(r"[^\w.-]", "", text, flags=re.ASCII)


def spelled_shape(shape: tuple[int, ...]) -> str:
    return "x".join(map(str, shape)) or "scalar"
