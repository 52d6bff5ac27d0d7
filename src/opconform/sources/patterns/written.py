"""The sketch of a graph that a pattern writes in ONNX's text."""

import math
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import onnx
from onnx import NodeProto

from opconform import dtypes, limits
from opconform.adapter import STRING
from opconform.errors import InputError, suggest
from opconform.graph.from_onnx import NodeReader
from opconform.graph.value_types import element_type
from opconform.sources.patterns.changes.versions import at_opset
from opconform.sources.patterns.node_text import check_names_fit_ids, parsed_nodes
from opconform.sources.patterns.sketch import InvalidSketch, Sketch, Tensor, site
from opconform.spec.library import Library
from opconform.spec.literals import literal_tensor
from opconform.spec.pattern import DATA, Combination, Filled, Pattern
from opconform.spec.spec import Spec
from opconform.text import counted

_STAND_INS = ("int64", "bool", "uint8", "float32")
"""Where an operand cannot be of the case's dtype, it takes the first of these that it can be."""


def _needed_dtype(spec: Spec, opset: int, place: int, main: str) -> str:
    version = spec.version_at(opset) or spec.versions[0]
    if place >= len(declared := list(spec.inputs(version).values())):
        return main
    variable = declared[place].type
    if variable not in spec.file.signatures[version]:
        return variable
    allowed = {dtype for signature in spec.file.signatures.values() for dtype in signature.get(variable, ())}
    wanted = ("int64", main) if declared[place].shape == "list" else (main, *_STAND_INS)
    return next((dtype for dtype in wanted if dtype in allowed), main)


def _tensor(filled: Filled, key: str, name: str, needed: str, main: str) -> Tensor:
    written = filled.tensor(key, name)
    try:
        dtype = (
            needed if written.type is None else main if written.type.strip() == "T" else dtypes.canonical(written.type)
        )
        widest = dtype if dtype == STRING else "float64"
        listed = None if written.value is None else literal_tensor(written.value, widest, {"T": dtype})
        if (data := written.data.strip().lower()) not in DATA:
            raise ValueError(f"unknown data '{written.data}'. {suggest(data, DATA)}")
        for unknown in sorted(written.fill.names - {"value", "place", "T"}) if written.fill else ():
            raise ValueError(f"its fill knows value, place and T, but not '{unknown}'")
        if listed is not None and (written.fill or "data" in written.model_fields_set):
            raise ValueError("it has a value, so 'data' and 'fill' would do nothing")
    except (InputError, ValueError) as error:
        raise filled.error(f"{name}: {error}", key, name) from None
    shape = tuple(written.shape if written.shape is not None else () if listed is None else listed.shape)
    if any(key != "inputs" or not -len(shape) <= axis < len(shape) for axis in written.dynamic):
        raise filled.error(f"{name}: 'dynamic' lists axes of an input", key, name)
    values = None
    if listed is not None:
        if (size := math.prod(shape)) and not 0 < listed.size <= size:
            cause = f"its value has {counted(listed.size, 'element')}, and its shape has room for {size:,}"
            raise filled.error(f"{name}: {cause}", key, name)
        try:
            values = Tensor.of(literal_tensor(written.value, dtype, {"T": dtype})).values
        except ValueError as error:  # another of the pattern's dtypes may hold it
            raise InvalidSketch(f"{name}: {error}") from None
    dynamic = tuple(sorted({axis % len(shape) for axis in written.dynamic}))
    tensor = Tensor(dtype, shape, "fed" if key == "inputs" else "constant", values, data, written.fill, dynamic=dynamic)
    try:
        if tensor.size > limits.PATTERN_ELEMENTS:
            raise ValueError(f"it is past the limit of {limits.PATTERN_ELEMENTS:,} elements")
        tensor.array(name)
    except ValueError as error:
        raise filled.error(f"{name}: {error}", key, name) from None
    return tensor


def _read(protos: Sequence[NodeProto], opset: int, tensors: Mapping[str, Tensor], library: Library) -> Sketch:
    reader = NodeReader(ChainMap({name: tensor.dtype for name, tensor in tensors.items()}), opset, library)
    try:
        reader.read(protos)
    except ValueError as error:
        raise InvalidSketch(str(error)) from None
    held = {c.name: Tensor.of(c.array, "node" if c.in_node else "constant") for c in reader.constants}
    ending_empty = {name for proto in protos if proto.input[-1:] == [""] for name in proto.output}
    nodes = tuple(replace(node, empty_names=site(node) in ending_empty) for node in reader.nodes)
    return Sketch(opset, "", {**tensors, **held}, nodes, ())


def _with_bodies(protos: Iterable[NodeProto]) -> Iterator[NodeProto]:
    for proto in protos:
        yield proto
        yield from _with_bodies(node for attribute in proto.attribute for node in attribute.g.node)


def _sketch_at(filled: Filled, protos: Sequence[NodeProto], opset: int, main: str, library: Library) -> Sketch:
    needed = {
        name: _needed_dtype(library[proto.op_type], opset, place, main)
        for proto in reversed(list(_with_bodies(protos)))
        for place, name in enumerate(proto.input)
        if proto.op_type in library and any(name == declared for _, declared in filled.tensors)
    }
    tensors = {name: _tensor(filled, key, name, needed.get(name, main), main) for key, name in filled.tensors}
    sketch = _read(protos, opset, tensors, library)
    read = {name for node in sketch.nodes for name in node.reads}
    unread = [name for node in sketch.nodes for name in node.outputs.values() if name not in read]
    return replace(sketch, dtype=main, outputs=tuple(dict.fromkeys(filled.part.outputs or unread)))


def written_sketch(pattern: Pattern, combination: Combination, library: Library) -> Sketch:
    """Raises InputError for a fault of the file, and InvalidSketch if only this combination is no graph."""
    filled = Filled(pattern, combination, element_type)
    if combination.opset > (newest := onnx.defs.onnx_opset_version()):
        raise filled.error(f"opset {combination.opset} is past the newest that onnx knows, {newest}", "opsets")
    protos = parsed_nodes(filled, library)
    if pattern.has_near_misses(combination.variant):
        check_names_fit_ids(filled, protos)
    # The text is for the first opset. An op or a dtype that came later is read at the combination's own.
    with suppress(InvalidSketch):
        if combination.opset != (first := filled.part.opsets[0]):
            return at_opset(_sketch_at(filled, protos, first, combination.dtype, library), combination.opset, library)
    return _sketch_at(filled, protos, combination.opset, combination.dtype, library)
