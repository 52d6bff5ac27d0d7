"""A program as an ONNX model."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from typing import Any

from onnx import (
    AttributeProto,
    GraphProto,
    ModelProto,
    NodeProto,
    TensorProto,
    ValueInfoProto,
    checker,
    helper,
    shape_inference,
)

from opconform import dtypes
from opconform.adapter import Constant, Node, Port, Program, Subgraph, Value, dtype_name
from opconform.graph.attributes import attribute_proto, tensor_proto
from opconform.graph.value_types import element_type, type_proto
from opconform.spec.library import Library

_GRAPH_NAME = "opconform"


@cache
def _ir_version(opset: int) -> int:
    # The lowest that the opset allows, so that old runtimes load it; but before 4, every initializer
    # must also be an input, which would make a constant overridable.
    return max(4, helper.find_min_ir_version_for([helper.make_opsetid("", opset)]))


@lru_cache(maxsize=1024)
def _value_info(value: Value | Port) -> ValueInfoProto:
    if isinstance(value, Port):
        return helper.make_value_info(value.name, type_proto(value))
    return helper.make_tensor_value_info(value.name, element_type(value.dtype), value.shape)


def _positional(given: Mapping[str, str], declared: Iterable[str]) -> list[str]:
    """ONNX leaves an operand out by an empty name, or by none at the end."""
    names = [given.get(name, "") for name in declared]
    while names and not names[-1]:
        names.pop()
    return names


def _heading(node: Node, library: Library) -> tuple[str, tuple[str, ...], tuple[str, ...], str | None]:
    """The node's op, inputs, outputs and name, as ONNX has them."""
    spec = library[node.op]
    inputs, outputs = _positional(node.inputs, spec.inputs(node.version)), _positional(node.outputs, spec.file.outputs)
    if node.empty_names and not spec.variadic:
        inputs += [""] * (len(spec.inputs(node.version)) - len(inputs))
    if spec.file.exported_as:
        return spec.file.exported_as.op, tuple(inputs), tuple(outputs), None
    return node.op, tuple(inputs), tuple(outputs), node.name or None


def _attributes(node: Node, library: Library) -> Iterator[AttributeProto]:
    spec = library[node.op]
    for name in () if spec.file.exported_as else sorted(node.attributes):
        value, kind = node.attributes[name], spec.attributes(node.version)[name].type
        if isinstance(value, Subgraph | Port):
            written = _graph(name, value, library) if isinstance(value, Subgraph) else type_proto(value)
            yield helper.make_attribute(name, written)
        else:
            yield attribute_proto(name, kind, element_type(value) if kind == "dtype" else value)


def node_proto(node: Node, library: Library) -> NodeProto:
    proto = helper.make_node(*_heading(node, library))
    proto.attribute.extend(_attributes(node, library))
    return proto


def has_onnx_form(program: Program, library: Library) -> bool:
    return all(library[node.op].file.onnx or library[node.op].file.exported_as for node in program.nodes)


def _constant_node(constant: Constant) -> NodeProto:
    return helper.make_node("Constant", [], [constant.name], value=tensor_proto(constant.array, constant.name))


def _graph(name: str, graph: Program | Subgraph, library: Library) -> GraphProto:
    nodes = [_constant_node(constant) for constant in graph.constants if constant.in_node]
    return helper.make_graph(
        [*nodes, *(node_proto(node, library) for node in graph.nodes)],
        name,
        list(map(_value_info, graph.inputs)),
        list(map(_value_info, graph.outputs)),
        [tensor_proto(constant.array, constant.name) for constant in graph.constants if not constant.in_node],
    )


def to_onnx(program: Program, library: Library) -> ModelProto:
    graph = _graph(_GRAPH_NAME, program, library)
    opsets = [helper.make_opsetid("", program.opset)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=_ir_version(program.opset))


def _field(number: int, *pieces: Any) -> list[Any]:
    """A field of a protobuf message that holds these bytes: its key, their length in groups of 7 bits, and they."""
    size, opening = sum(map(len, pieces)), [number << 3 | 2]
    while size > 127:
        opening.append(size & 127 | 128)
        size >>= 7
    return [bytes([*opening, size]), *pieces]


@lru_cache(maxsize=1024)
def _heading_bytes(op: str, inputs: tuple[str, ...], outputs: tuple[str, ...], name: str | None) -> bytes:
    return bytes(helper.make_node(op, inputs, outputs, name).SerializeToString())


def _node_field(node: Node, library: Library) -> list[Any]:
    pieces = [_heading_bytes(*_heading(node, library))]
    for attribute in _attributes(node, library) if node.attributes else ():
        pieces += _field(NodeProto.ATTRIBUTE_FIELD_NUMBER, attribute.SerializeToString())
    return _field(GraphProto.NODE_FIELD_NUMBER, *pieces)


@lru_cache(maxsize=1024)
def _described_tensor(name: str, dtype: str, shape: tuple[int, ...]) -> bytes:
    return bytes(TensorProto(name=name, data_type=element_type(dtype), dims=shape).SerializeToString())


def _initializer_field(constant: Constant) -> list[Any]:
    array, dtype = constant.array, dtype_name(constant.array)
    if dtype not in dtypes.USUAL:
        return _field(GraphProto.INITIALIZER_FIELD_NUMBER, tensor_proto(array, constant.name).SerializeToString())
    data = _field(TensorProto.RAW_DATA_FIELD_NUMBER, array.ravel().view("uint8").data)
    return _field(GraphProto.INITIALIZER_FIELD_NUMBER, _described_tensor(constant.name, dtype, array.shape), *data)


@lru_cache(maxsize=1024)
def _value_field(number: int, name: str, dtype: str, shape: tuple[int | str, ...]) -> bytes:
    return b"".join(_field(number, helper.make_tensor_value_info(name, element_type(dtype), shape).SerializeToString()))


@cache
def _around_the_graph(opset: int) -> tuple[bytes, bytes]:
    before, after = ModelProto(ir_version=_ir_version(opset)), ModelProto(opset_import=[helper.make_opsetid("", opset)])
    return before.SerializeToString(), after.SerializeToString()


def onnx_bytes(program: Program, library: Library) -> bytes:
    """Those of `to_onnx`, from pieces that most cases share. It copies weights once, and protobuf six times."""
    graph = []
    for constant in (constant for constant in program.constants if constant.in_node):
        graph += _field(GraphProto.NODE_FIELD_NUMBER, _constant_node(constant).SerializeToString())
    for node in program.nodes:
        graph += _node_field(node, library)
    graph += _field(GraphProto.NAME_FIELD_NUMBER, _GRAPH_NAME.encode())
    for constant in (constant for constant in program.constants if not constant.in_node):
        graph += _initializer_field(constant)
    for number, values in (
        (GraphProto.INPUT_FIELD_NUMBER, program.inputs),
        (GraphProto.OUTPUT_FIELD_NUMBER, program.outputs),
    ):
        graph += [_value_field(number, value.name, value.dtype, value.shape) for value in values]
    before, after = _around_the_graph(program.opset)
    return b"".join([before, *_field(ModelProto.GRAPH_FIELD_NUMBER, *graph), after])


def checkers_objection(program: Program, library: Library) -> str:
    """What ONNX's checker and its shape inference have against the program. Empty if they take it."""
    try:
        checker.check_model(to_onnx(program, library), full_check=True)
    except (checker.ValidationError, shape_inference.InferenceError) as error:
        return " ".join(str(error).split())
    return ""
