"""The same graph at another opset."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from opconform.adapter import Node
from opconform.sources.patterns.changes.change import Change
from opconform.sources.patterns.sketch import InvalidSketch, Sketch, Tensor
from opconform.sources.patterns.tracing import Traced
from opconform.spec import numbers
from opconform.spec.library import Library
from opconform.spec.spec import Spec, attribute_value, dtype_of

_OPSETS = (13, 12, 11, 10, 9, 7, 14, 16, 17, 18, 19, 20, 21, 22, 23)
"""Outward from the commonest. Later ones are left to the patterns that list them, since few releases load those."""
RECENT_OPSET = 21


def _moved(sketch: Sketch, place: int, version: int, spec: Spec) -> Sketch:
    """An operand has one name, whether it is an attribute or an input."""
    node = sketch.nodes[place]
    inputs, attributes = spec.inputs(version), spec.attributes(version)
    for name, value in node.attributes.items():
        if name in attributes:
            continue
        sketch, declared = sketch.with_attribute(place, name, None), spec.attributes(node.version)[name]
        if name in inputs:
            dtype = dtype_of(inputs[name].type, node.types)
            dtype = dtype if dtype not in spec.file.signatures[version] else spec.file.signatures[version][dtype][-1]
            array = numbers.narrow(np.asarray(value), dtype)
            shape = inputs[name].shape
            sketch = sketch.with_input(
                place, name, Tensor.of(array.reshape(shape) if isinstance(shape, list) else array)
            )
        elif not declared.default or attribute_value(declared, declared.default, node.types) != value:
            raise InvalidSketch(f"version {version} of {node.op} has no attribute {name}")
    for name, read in node.inputs.items():
        if name in inputs:
            continue
        tensor = sketch.tensors.get(read)
        if name not in attributes or not tensor or tensor.form == "fed" or tensor.values is None:
            raise InvalidSketch(f"version {version} of {node.op} has no input {name}")
        values = tuple(map(int if "int" in attributes[name].type else float, tensor.values))
        value = values if attributes[name].type in ("ints", "floats") else values[0]
        sketch = sketch.with_input(place, name, None).with_attribute(place, name, value)
    return sketch.with_node(place, replace(sketch.nodes[place], version=version))


def at_opset(sketch: Sketch, opset: int, library: Library) -> Sketch:
    """Raises InvalidSketch if an op or an operand has no form there."""
    for place, node in enumerate(sketch.nodes):
        if (version := library[node.op].version_at(opset)) is None:
            raise InvalidSketch(f"opset {opset} has no {node.op}")
        if version != node.version:
            sketch = _moved(sketch, place, version, library[node.op])
    return replace(sketch, opset=opset)


def _operands(node: Node, opset: int, library: Library) -> object:
    spec = library[node.op]
    if (version := spec.version_at(opset)) is None:
        return None
    defaults = [(name, a.default and a.default.text) for name, a in spec.attributes(version).items()]
    return list(spec.inputs(version)), defaults, spec.broadcast(version)


def other_opsets(traced: Traced) -> Iterator[Change]:
    """One for each way in which the ops have taken their operands, and a recent one."""
    sketch, library = traced.sketch, traced.library
    seen = [[_operands(node, sketch.opset, library) for node in sketch.nodes]]
    for opset in _OPSETS:
        operands = [_operands(node, opset, library) for node in sketch.nodes]
        if operands not in seen or opset == RECENT_OPSET > sketch.opset:
            seen.append(operands)
            with suppress(InvalidSketch):
                yield Change(f"opset={opset}", at_opset(sketch, opset, library))
