"""Holds a node's parameters to the shapes that its spec declares. ONNX's checker seldom does."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from opconform.adapter import Node
from opconform.spec.spec import Spec


class Misshapen(NamedTuple):
    operand: str
    shape: tuple[int, ...]
    is_understood: bool
    """It is a list of one for a scalar, or the reverse. Exporters write those, and they have one meaning."""

    def __str__(self) -> str:
        return f"its input {self.operand} cannot have the shape {list(self.shape)}"


def misshapen_parameter(spec: Spec, node: Node, values: Mapping[str, object]) -> Misshapen | None:
    """The worst one, of those whose values are given as arrays."""
    found = []
    for operand, name in node.inputs.items():
        wanted = spec.file.inputs[operand].shape
        if wanted is None or not isinstance(value := values.get(name), np.ndarray):
            continue
        if value.ndim != 1 if wanted == "list" else list(value.shape) != wanted:
            takes_one = wanted == "list" or math.prod(wanted) == 1
            found.append(Misshapen(operand, value.shape, takes_one and value.shape in ((), (1,))))
    return min(found, key=lambda one: one.is_understood, default=None)


def has_misshapen_parameter(spec: Spec, node: Node, values: Mapping[str, object]) -> bool:
    """For a graph that we make. Its zero points must also have the very shape of their scales."""
    shapes = {
        key: value.shape for key, name in node.inputs.items() if isinstance(value := values.get(name), np.ndarray)
    }
    return misshapen_parameter(spec, node, values) is not None or any(
        operand.endswith("zero_point") and shapes.get(operand.replace("zero_point", "scale"), shape) != shape
        for operand, shape in shapes.items()
    )
