"""A program takes and gives only tensors. This wraps a model that has sequences or optionals at its ends."""

import numpy as np
import onnx
from onnx import helper

from opconform import strings
from opconform.graph.attributes import tensor_from_proto


def _tensor(value):
    return tensor_from_proto(value) if isinstance(value, onnx.TensorProto) else strings.stored(np.asarray(value))


def _building(name, declared, value, fed):
    """The nodes that make this input from tensors, which go into `fed`."""
    if declared.HasField("optional_type"):
        inner = declared.optional_type.elem_type
        if value is None:
            return [helper.make_node("Optional", [], [name], type=inner)]
        return [*_building(f"{name}.0", inner, value, fed), helper.make_node("Optional", [f"{name}.0"], [name])]
    if not declared.HasField("sequence_type"):
        fed[name] = _tensor(value)
        return []
    items = {f"{name}.{place}": _tensor(item) for place, item in enumerate(value)}
    fed.update(items)
    dtype = declared.sequence_type.elem_type.tensor_type.elem_type
    return [
        helper.make_node("SequenceConstruct", items, [name])
        if items
        else helper.make_node("SequenceEmpty", [], [name], dtype=dtype)
    ]


def _opening(name, declared, value, expected):
    """The nodes that show this output as tensors, whose values go into `expected`."""
    if declared.HasField("optional_type"):
        expected[f"{name}.has"] = np.asarray(value is not None)
        nodes = [helper.make_node("OptionalHasElement", [name], [f"{name}.has"])]
        if value is not None:
            nodes.append(helper.make_node("OptionalGetElement", [name], [f"{name}.0"]))
            nodes += _opening(f"{name}.0", declared.optional_type.elem_type, value, expected)
        return nodes
    if not declared.HasField("sequence_type"):
        expected[name] = _tensor(value)
        return []
    expected[f"{name}.length"] = np.asarray(len(value), np.int64)
    nodes = [helper.make_node("SequenceLength", [name], [f"{name}.length"])]
    for place, item in enumerate(value):
        expected[f"{name}.{place}"] = _tensor(item)
        nodes.append(helper.make_node("Constant", [], [f"{name}.at{place}"], value_int=place))
        nodes.append(helper.make_node("SequenceAt", [name, f"{name}.at{place}"], [f"{name}.{place}"]))
    return nodes


def with_tensor_interface(model, inputs, outputs):
    """The model, its inputs by name, and its expected outputs in order."""
    graph, fed, expected = model.graph, {}, {}
    before = [n for v, given in zip(graph.input, inputs, strict=True) for n in _building(v.name, v.type, given, fed)]
    after = [
        n for v, given in zip(graph.output, outputs, strict=True) for n in _opening(v.name, v.type, given, expected)
    ]
    if not (before or after):
        return model, fed, list(map(_tensor, outputs))
    declared = [
        [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
            for name, x in side.items()
        ]
        for side in (fed, expected)
    ]
    wrapped = helper.make_graph([*before, *graph.node, *after], graph.name, *declared, graph.initializer)
    return helper.make_model(wrapped, opset_imports=model.opset_import), fed, list(expected.values())
