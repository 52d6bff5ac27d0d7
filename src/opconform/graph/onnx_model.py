"""A program as an ONNX model."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import Any

from onnx import ModelProto, NodeProto, ValueInfoProto, helper, numpy_helper

from opconform import dtypes
from opconform.adapter import Node, Program, Value
from opconform.graph.attributes import attribute_proto
from opconform.spec.library import Library


@cache
def element_type(dtype: str) -> int:
    return int(helper.np_dtype_to_tensor_dtype(dtypes.storage(dtype)))


@cache
def _ir_version(opset: int) -> int:
    # The lowest that the opset allows, so that old runtimes load it; but before 4, every initializer
    # must also be an input, which would make a constant overridable.
    return max(4, helper.find_min_ir_version_for([helper.make_opsetid("", opset)]))


@lru_cache(maxsize=1024)
def _value_info(value: Value) -> ValueInfoProto:
    return helper.make_tensor_value_info(value.name, element_type(value.dtype), value.shape)


def _positional(given: Mapping[str, str], declared: Iterable[str]) -> list[str]:
    """ONNX leaves an operand out by an empty name, or by none at the end."""
    names = [given.get(name, "") for name in declared]
    while names and not names[-1]:
        names.pop()
    return names


def _node(node: Node, library: Library) -> NodeProto:
    spec = library[node.op]
    inputs, outputs = _positional(node.inputs, spec.inputs(node.version)), _positional(node.outputs, spec.file.outputs)
    if spec.file.exported_as:
        return helper.make_node(spec.file.exported_as.op, inputs, outputs)
    declared = spec.attributes(node.version)
    attributes: dict[str, Any] = {
        name: element_type(value) if declared[name].type == "dtype" else value
        for name, value in node.attributes.items()
    }
    proto = helper.make_node(node.op, inputs, outputs)
    for name, value in sorted(attributes.items()):
        proto.attribute.append(attribute_proto(name, declared[name].type, value))
    return proto


def has_onnx_form(program: Program, library: Library) -> bool:
    return all(library[node.op].file.onnx or library[node.op].file.exported_as for node in program.nodes)


def to_onnx(program: Program, library: Library) -> ModelProto:
    tensors = [(constant, numpy_helper.from_array(constant.array, constant.name)) for constant in program.constants]
    nodes = [
        helper.make_node("Constant", [], [constant.name], value=tensor)
        for constant, tensor in tensors
        if constant.in_node
    ]
    graph = helper.make_graph(
        [*nodes, *(_node(node, library) for node in program.nodes)],
        "opconform",
        [_value_info(value) for value in program.inputs],
        [_value_info(value) for value in program.outputs],
        [tensor for constant, tensor in tensors if not constant.in_node],
    )
    opsets = [helper.make_opsetid("", program.opset)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=_ir_version(program.opset))
