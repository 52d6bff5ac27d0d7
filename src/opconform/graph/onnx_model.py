"""A program as an ONNX model."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from onnx import GraphProto, ModelProto, NodeProto, TensorProto, ValueInfoProto, checker, helper, shape_inference

from opconform import dtypes
from opconform.adapter import Constant, Node, Port, Program, Subgraph, Value, dtype_name
from opconform.graph.attributes import attribute_proto, tensor_proto
from opconform.graph.value_types import element_type, type_proto
from opconform.spec.library import Library

_LARGE_BYTES = 2**18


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


def node_proto(node: Node, library: Library) -> NodeProto:
    spec = library[node.op]
    inputs, outputs = _positional(node.inputs, spec.inputs(node.version)), _positional(node.outputs, spec.file.outputs)
    if node.empty_names and not spec.variadic:
        inputs += [""] * (len(spec.inputs(node.version)) - len(inputs))
    if spec.file.exported_as:
        return helper.make_node(spec.file.exported_as.op, inputs, outputs)
    declared = spec.attributes(node.version)
    attributes: dict[str, Any] = {
        name: element_type(value) if declared[name].type == "dtype" else value
        for name, value in node.attributes.items()
    }
    proto = helper.make_node(node.op, inputs, outputs, node.name or None)
    for name, value in sorted(attributes.items()):
        if isinstance(value, Subgraph | Port):
            written = _graph(name, value, library) if isinstance(value, Subgraph) else type_proto(value)
            proto.attribute.append(helper.make_attribute(name, written))
        else:
            proto.attribute.append(attribute_proto(name, declared[name].type, value))
    return proto


def has_onnx_form(program: Program, library: Library) -> bool:
    return all(library[node.op].file.onnx or library[node.op].file.exported_as for node in program.nodes)


def _graph(name: str, graph: Program | Subgraph, library: Library) -> GraphProto:
    tensors = [(constant, tensor_proto(constant.array, constant.name)) for constant in graph.constants]
    nodes = [
        helper.make_node("Constant", [], [constant.name], value=tensor)
        for constant, tensor in tensors
        if constant.in_node
    ]
    return helper.make_graph(
        [*nodes, *(node_proto(node, library) for node in graph.nodes)],
        name,
        list(map(_value_info, graph.inputs)),
        list(map(_value_info, graph.outputs)),
        [tensor for constant, tensor in tensors if not constant.in_node],
    )


def to_onnx(program: Program, library: Library) -> ModelProto:
    graph = _graph("opconform", program, library)
    opsets = [helper.make_opsetid("", program.opset)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=_ir_version(program.opset))


def _field(number: int, *pieces: Any) -> list[Any]:
    """A field of a protobuf message that holds these bytes: its key, their length in groups of 7 bits, and they."""
    size, opening = sum(map(len, pieces)), bytearray([number << 3 | 2])
    while size > 127:
        opening.append(size & 127 | 128)
        size >>= 7
    return [bytes([*opening, size]), *pieces]


def _initializer(constant: Constant) -> list[Any]:
    array, dtype = constant.array, dtype_name(constant.array)
    if array.nbytes < _LARGE_BYTES or dtype not in dtypes.USUAL:
        return _field(GraphProto.INITIALIZER_FIELD_NUMBER, tensor_proto(array, constant.name).SerializeToString())
    described = TensorProto(name=constant.name, data_type=element_type(dtype), dims=array.shape).SerializeToString()
    data = _field(TensorProto.RAW_DATA_FIELD_NUMBER, array.ravel().view("uint8").data)
    return _field(GraphProto.INITIALIZER_FIELD_NUMBER, described, *data)


def onnx_bytes(program: Program, library: Library) -> bytes:
    """Those of `to_onnx`. protobuf would copy a model's weights six times on the way, and this does so once."""
    if all(constant.array.nbytes < _LARGE_BYTES for constant in program.constants):
        return bytes(to_onnx(program, library).SerializeToString())
    model = to_onnx(replace(program, constants=tuple(c for c in program.constants if c.in_node)), library)
    graph = _field(
        ModelProto.GRAPH_FIELD_NUMBER,
        GraphProto(node=model.graph.node, name=model.graph.name).SerializeToString(),
        *(piece for constant in program.constants if not constant.in_node for piece in _initializer(constant)),
        GraphProto(input=model.graph.input, output=model.graph.output).SerializeToString(),
    )
    before, after = ModelProto(ir_version=model.ir_version), ModelProto(opset_import=model.opset_import)
    return b"".join([before.SerializeToString(), *graph, after.SerializeToString()])


def checkers_objection(program: Program, library: Library) -> str:
    """What ONNX's checker and its shape inference have against the program. Empty if they take it."""
    try:
        checker.check_model(to_onnx(program, library), full_check=True)
    except (checker.ValidationError, shape_inference.InferenceError) as error:
        return " ".join(str(error).split())
    return ""
