"""Other edges: operands in another order, and more nodes around the graph's values."""

from collections import ChainMap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from string import Template

from opconform.adapter import Node, dtype_name
from opconform.graph.from_onnx import NodeReader
from opconform.graph.from_text import parsed_graph
from opconform.graph.value_types import element_type
from opconform.sources.patterns.changes.change import Change
from opconform.sources.patterns.common import common
from opconform.sources.patterns.sketch import Sketch, Tensor, site
from opconform.sources.patterns.tracing import Traced

_PLACEHOLDERS = ("y", "other", "flag", "a", "b")


def _around(traced: Traced, name: str, texts: list[str]) -> tuple[Sketch, tuple[Node, ...], str] | None:
    """The nodes that read this value, their result, and the sketch with the other tensors that they need."""
    sketch, array = traced.sketch, traced.arrays[name]
    names = {word: sketch.fresh(f"{name}_{word}") for word in _PLACEHOLDERS}
    tensors = {
        names["other"]: Tensor(dtype_name(array), array.shape),
        names["flag"]: Tensor("bool", (), values=(True,)),
    }
    for text in texts:
        types = {name: dtype_name(array)} | {other: tensor.dtype for other, tensor in tensors.items()}
        reader = NodeReader(ChainMap(types), sketch.opset, traced.library)
        with suppress(ValueError):
            filled = Template(text).substitute(names, x=name, T=element_type(types[name]))
            reader.read(parsed_graph(f"() => () {{{filled}}}").node)
            return sketch.with_tensors(tensors), tuple(reader.nodes), names["y"]
    return None


def operand_orders(traced: Traced) -> Iterator[Change]:
    """Two operands of one type change places, or are the same value."""
    sketch = traced.sketch
    for place, node in enumerate(sketch.nodes):
        declared = traced.spec(node).file.inputs
        for (first, one), (second, other) in list(pairwise(node.inputs.items()))[:4]:
            alike = declared[first].type == declared[second].type and declared[first].shape == declared[second].shape
            if alike and one != other:
                twice = sketch.with_input(place, second, one)
                yield Change(f"{site(node)}.swap-{first}-{second}", twice.with_input(place, first, other))
                if first == next(iter(node.inputs)) and (other in sketch.tensors or len(sketch.readers(other)) > 1):
                    yield Change(f"{site(node)}.{first}-twice", twice)


def consumers(traced: Traced) -> Iterator[Change]:
    """A value inside the graph is an output too, or has one more consumer. A constant that is shared may not change."""
    sketch = traced.sketch
    made = [name for node in sketch.nodes for name in node.outputs.values() if name in traced.arrays]
    weights = [name for name, t in sketch.read_tensors.items() if t.form != "fed" and t.values is None and t.size > 1]
    for name in (name for name in made if name not in sketch.outputs):
        yield Change(f"{name}.output", replace(sketch, outputs=(*sketch.outputs, name)))
    for turn, (word, texts) in enumerate(common(traced.library.rules).consumers.items()):
        inner = [name for name in made if name not in sketch.outputs]
        for name in inner if turn else (*made, *weights):
            if around := _around(traced, name, texts):
                wider, nodes, result = around
                # An output that gets a consumer is one no more: optimisers leave outputs alone.
                outputs = (*(output for output in sketch.outputs if output != name), result)
                yield Change(f"{name}.{word}", replace(wider, nodes=(*sketch.nodes, *nodes), outputs=outputs))


def producers(traced: Traced) -> Iterator[Change]:
    """An input, or a constant that is then fed, comes from a node."""
    sketch = traced.sketch
    fixed = {name for n in sketch.nodes for key, name in n.inputs.items() if key in traced.spec(n).list_inputs}
    for turn, (word, texts) in enumerate(common(traced.library.rules).producers.items()):
        for name, tensor in sketch.read_tensors.items():
            if name in fixed or not name.isidentifier() or (turn and tensor.form != "fed"):
                continue
            if around := _around(traced, name, texts):
                wider, nodes, result = around
                for place, operand in sketch.readers(name):
                    wider = wider.with_input(place, operand, result)
                fed = wider.with_tensors({name: replace(tensor, form="fed")})
                yield Change(f"{name}.{word}", replace(fed, nodes=(*nodes, *fed.nodes)))
