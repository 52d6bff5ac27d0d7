"""A graph in the form in which it is changed: nodes, and a recipe for each tensor that they read."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Literal

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, Node, dtype_name
from opconform.sources.catalogue.random_data import patterned
from opconform.sources.catalogue.values import random_words
from opconform.spec import numbers
from opconform.spec.expression import Expression
from opconform.spec.pattern import DATA

_STEPS = 16


class InvalidSketch(ValueError):
    """ONNX does not define this graph on these tensors."""


@dataclass(frozen=True)
class Tensor:
    """An input or a constant. Its recipe holds for any shape and dtype."""

    dtype: str
    shape: tuple[int, ...]
    form: Literal["fed", "constant", "node"] = "fed"
    values: tuple[float, ...] | None = None
    """They are repeated to fill it. Without them, its elements are random."""
    data: str = DATA[0]
    fill: Expression | None = None
    factor: float = 1
    """It multiplies the random elements."""
    dynamic: tuple[int, ...] = ()
    """The axes whose sizes the model leaves open."""

    @staticmethod
    def of(array: Array, form: Literal["fed", "constant", "node"] = "constant") -> "Tensor":
        return Tensor(dtype_name(array), array.shape, form, tuple(numbers.widen(array).ravel().tolist()))

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def times(self, factor: float) -> "Tensor":
        if self.values is None:
            return replace(self, factor=self.factor * factor)
        return replace(self, values=tuple(value * factor for value in self.values))

    def array(self, key: str) -> Array:
        """`key` seeds it."""
        if self.values is None:
            return _random(self, key)
        whole = all(isinstance(value, int) for value in self.values) and self.dtype not in dtypes.FLOATS
        listed = np.array(self.values or (0,), object if whole else np.float64)
        return numbers.narrow(np.resize(listed, self.shape), self.dtype)


def _quarters(words: Array, dtype: str) -> Array:
    """Shuffled, so that a misplaced element shows."""
    least, greatest = dtypes.finite_range(dtype)
    steps = np.array(
        [n for n in range(-_STEPS, _STEPS + 1) if n and (dtype in dtypes.FLOATS or least <= n <= greatest)]
    )
    turns = np.argsort(words, kind="stable") * max(1, len(steps) // max(1, words.size))
    values = steps[(turns + int(words[0] >> np.uint64(32) if words.size else 0)) % len(steps)]
    return np.asarray(values / 4 if dtype in dtypes.FLOATS else values)


def _full(words: Array, dtype: str) -> Array:
    values = numbers.widen(numbers.from_bits(words, dtype)).copy()
    if values.size > 2:
        values[0], values[-1] = dtypes.finite_range(dtype)
    return values


@lru_cache(maxsize=512)
def _random(tensor: Tensor, key: str) -> Array:
    words, dtype = random_words(key, tensor.size), tensor.dtype
    if tensor.data == "full" and dtype in dtypes.INTEGERS:
        values = _full(words, dtype)
    elif tensor.data in ("quarters", "full") and dtype in (*dtypes.FLOATS, *dtypes.INTEGERS):
        values = _quarters(words, dtype)
    else:
        length = tensor.shape[-1] if tensor.shape and tensor.size else 1
        values = patterned(tensor.data, words.reshape(-1, length), dtype).ravel()
    if tensor.fill:
        known = {"value": values, "place": np.arange(tensor.size), "T": dtype}
        values = np.broadcast_to(tensor.fill.tensor(known.__getitem__), values.shape)
    return numbers.narrow(values if tensor.factor == 1 else values * tensor.factor, dtype).reshape(tensor.shape).copy()


@dataclass(frozen=True, eq=False)
class Sketch:
    """It may be no valid graph. Its nodes' `types` are those from before it was changed: tracing finds them again."""

    opset: int
    dtype: str
    """The one by which its case is counted."""
    tensors: Mapping[str, Tensor]
    nodes: tuple[Node, ...]
    outputs: tuple[str, ...]

    @cached_property
    def key(self) -> str:
        """Equal for sketches of the same case."""
        nodes = [
            (n.op, sorted(n.inputs.items()), n.outputs, sorted(n.attributes.items()), n.empty_names) for n in self.nodes
        ]
        return repr((self.opset, list(self.read_tensors.items()), nodes, self.outputs))

    @cached_property
    def read_tensors(self) -> dict[str, Tensor]:
        read = {name for node in self.nodes for name in node.reads}
        return {name: tensor for name, tensor in self.tensors.items() if name in read}

    def readers(self, name: str) -> list[tuple[int, str]]:
        """The place of each node that has this value as an input, and the operand."""
        inputs = ((place, *item) for place, node in enumerate(self.nodes) for item in node.inputs.items())
        return [(place, operand) for place, operand, read in inputs if read == name]

    def fresh(self, name: str) -> str:
        """A name like this that no value has."""
        taken = {*self.tensors, *(value for node in self.nodes for value in node.outputs.values())}
        return next(new for new in (name, *(f"{name}{n}" for n in range(2, len(taken) + 3))) if new not in taken)

    def with_tensors(self, tensors: Mapping[str, Tensor]) -> "Sketch":
        return replace(self, tensors={**self.tensors, **tensors})

    def with_node(self, place: int, node: Node) -> "Sketch":
        return replace(self, nodes=(*self.nodes[:place], node, *self.nodes[place + 1 :]))

    def with_attribute(self, place: int, name: str, value: Any) -> "Sketch":
        """None leaves it out."""
        node = self.nodes[place]
        return self.with_node(place, replace(node, attributes=_updated(node.attributes, name, value)))

    def with_input(self, place: int, operand: str, given: str | Tensor | None) -> "Sketch":
        """The operand reads a value, or a tensor of its own, or is left out."""
        node = self.nodes[place]
        if isinstance(given, Tensor):
            name = self.fresh(f"{site(node)}_{operand}")
            return self.with_tensors({name: given}).with_input(place, operand, name)
        return self.with_node(place, replace(node, inputs=_updated(node.inputs, operand, given)))


def site(node: Node) -> str:
    """A node goes by the name of its first output."""
    return next(iter(node.outputs.values()))


def _updated(mapping: Mapping[str, Any], key: str, value: Any) -> dict[str, Any]:
    return {name: item for name, item in {**mapping, key: value}.items() if item is not None}
