"""ONNX Runtime with a fault planted in a named node of whatever model it is given.

opconform check model.onnx -b tests/support/planted_models.py,node=NAME,fault=half,when=fused
"""

import os

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from opconform.adapter import Adapter, Environment


def _half(graph, node):
    """Its first operand is rounded to float16."""
    given, node.input[0] = node.input[0], "planted/back"
    there = helper.make_node("Cast", [given], ["planted/half"], to=TensorProto.FLOAT16)
    return [there, helper.make_node("Cast", ["planted/half"], ["planted/back"], to=TensorProto.FLOAT)], []


def _constant(graph, node, role, array):
    graph.initializer.append(numpy_helper.from_array(np.asarray(array), f"{node.name}/planted/{role}"))
    return graph.initializer[-1].name


def _after(node, op, *operands):
    result, node.output[0] = node.output[0], f"{node.name}/planted/right"
    return [], [helper.make_node(op, [node.output[0], *operands], [result])]


def _scale(graph, node):
    """Its result is 0.1% too large."""
    return _after(node, "Mul", _constant(graph, node, "factor", np.float32(1.001)))


def _shape(graph, node):
    return _after(node, "Unsqueeze", _constant(graph, node, "axes", [0]))


def _element(graph, node):
    """The last element of its result is 0.01 too large."""
    result, node.output[0] = node.output[0], "planted/right"
    flat, last = (_constant(graph, node, role, [-1]) for role in ("flat", "last"))
    excess = _constant(graph, node, "excess", np.float32([0.01]))
    return [], [
        helper.make_node("Shape", ["planted/right"], ["planted/shape"]),
        helper.make_node("Reshape", ["planted/right", flat], ["planted/row"]),
        helper.make_node("ScatterElements", ["planted/row", last, excess], ["planted/wrong"], reduction="add"),
        helper.make_node("Reshape", ["planted/wrong", "planted/shape"], [result]),
    ]


def _tf32(graph, node):
    """Its operands keep 11 significant bits, by Veltkamp's splitting."""
    factor, before = _constant(graph, node, "factor", np.float32(2**13 + 1)), []
    for place, given in enumerate(node.input):
        large, rest, node.input[place] = (f"planted/{role}{place}" for role in ("large", "rest", "short"))
        before += [
            helper.make_node("Mul", [given, factor], [large]),
            helper.make_node("Sub", [large, given], [rest]),
            helper.make_node("Sub", [large, rest], [node.input[place]]),
        ]
    return before, []


def _axis(graph, node):
    (axis,) = [attribute for attribute in node.attribute if attribute.name == "axis"]
    axis.i -= 1
    return [], []


def _dropped(graph, node):
    """It passes its first operand on, as an Add that loses its bias does."""
    node.op_type = "Identity"
    del node.input[1:]
    return [], []


def _error(graph, node):
    raise RuntimeError("the planted node cannot be compiled")


def _crash(graph, node):
    os.abort()


def _readers(model, node):
    return [other for other in model.graph.node if node.output[0] in other.input]


def _has_producer(model, node):
    return any(set(other.output) & set(node.input) for other in model.graph.node)


FAULTS = {
    fault.__name__[1:]: fault for fault in (_half, _scale, _shape, _element, _tf32, _axis, _dropped, _error, _crash)
}
WHEN = {
    "always": lambda model, node: True,
    "fused": lambda model, node: node.output[0] not in [value.name for value in model.graph.output],
    "second": _has_producer,
    "between": lambda model, node: _has_producer(model, node) and _readers(model, node),
    "shared": lambda model, node: len(_readers(model, node)) > 1,
    "prepacked": lambda model, node: any(tensor.name in node.input for tensor in model.graph.initializer),
    "dynamic": lambda model, node: any(d.dim_param for v in model.graph.input for d in v.type.tensor_type.shape.dim),
    "large": lambda model, node: len(model.graph.node) > 60,
    "as-stored": lambda model, node: model.graph.name != "opconform",
}


class PlantedModels(Adapter):
    """Each option may name several faults, with `+` between them."""

    defaults = {"node": "", "fault": "scale", "when": "always"}

    def environment(self):
        return Environment("onnxruntime", onnxruntime.__version__, "cpu")

    def compile(self, program):
        model, settings = onnx.load_from_string(program.onnx), onnxruntime.SessionOptions()
        settings.intra_op_num_threads = 1
        plants = zip(*(self.options[option].split("+") for option in self.defaults), strict=True)
        nodes = {node.name: node for node in model.graph.node}
        due = {name: fault for name, fault, when in plants if name in nodes and WHEN[when](model, nodes[name])}
        for name, fault in due.items():
            place = [node.name for node in model.graph.node].index(name)
            before, after = FAULTS[fault](model.graph, model.graph.node[place])
            for offset, added in [*enumerate(before), *enumerate(after, len(before) + 1)]:
                model.graph.node.insert(place + offset, added)
            # Or the optimiser might take the fault out again.
            settings.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        session = onnxruntime.InferenceSession(model.SerializeToString(), settings, providers=["CPUExecutionProvider"])
        return lambda inputs: session.run(None, inputs)
