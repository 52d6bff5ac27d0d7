"""Fills in the placeholders of a family's `graph`."""

import re

import numpy as np

from opconform import dtypes, limits
from opconform.sources.catalogue.choices import Combination
from opconform.spec.families import PLACEHOLDER

_SHAPE = re.compile(rf"\[{PLACEHOLDER.pattern}\]")


def _spelled(combination: Combination, name: str) -> str:
    value = combination.lookup(name)
    if isinstance(value, str):
        return dtypes.ONNX_NAMES.get(value, value)
    return "" if value is None else ", ".join(map(str, np.ravel(value).tolist()))


def graph_text(combination: Combination) -> str:
    family = combination.choices.family

    def text(found: re.Match[str]) -> str:
        word = found[1] if found[1] in family.texts else combination.lookup(found[1])
        return family.texts.get(word, found[0]) if isinstance(word, str) else found[0]

    def shape(found: re.Match[str]) -> str:
        # In ONNX's text a scalar has no brackets, and empty ones leave the rank open.
        return f"[{sizes}]" if (sizes := _spelled(combination, found[1])) else ""

    written = family.graph
    for _ in range(limits.TEXT_DEPTH):
        if len(written := PLACEHOLDER.sub(text, written)) > limits.GRAPH_CHARACTERS:
            cause = f"the graph is past the limit of {limits.GRAPH_CHARACTERS:,} characters"
            raise combination.choices.spec.document.error(cause, "families", combination.choices.name, "graph")
    return PLACEHOLDER.sub(lambda found: _spelled(combination, found[1]), _SHAPE.sub(shape, written))
