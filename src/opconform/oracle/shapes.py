"""The shapes of an op's outputs, without their values."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from opconform.oracle.frame import Application
from opconform.spec.expression import EXACT, silently
from opconform.spec.sizing import is_sized_by, shape_items, sizing_inputs
from opconform.spec.spec import Spec, Types


def output_shapes(spec: Spec, version: int, types: Types, given: Mapping[str, Any]) -> dict[str, tuple[int, ...]]:
    """`given` holds arrays for inputs and Python values for attributes. Raises ValueError if they are not valid."""
    with silently():
        _, frame_of = Application(spec, version, types, given).arranged(EXACT)
    return {name: frame_of(name).output(np.zeros((), bool)).shape for name in spec.results(given)}


def unknown_axes(
    spec: Spec, version: int, types: Types, given: Mapping[str, Any], fed: frozenset[str]
) -> dict[str, list[bool]]:
    """For each output whose sizes follow the values of a `fed` input, which of its axes do."""
    outputs = [name for name in spec.results(given) if is_sized_by(spec, name, fed)]
    if not outputs:
        return {}
    with silently():
        scope, frame_of = Application(spec, version, types, given).arranged(EXACT)

        def unknown(name: str) -> list[bool]:
            if name in spec.variadic_outputs:
                return [True] * len(frame_of(name).shape)
            items = shape_items(spec, name)
            return [
                not fed.isdisjoint(sizing_inputs(spec, item)) for item in items for _ in item.evaluate(scope, EXACT)
            ]

        return {name: unknown(name) for name in outputs}
