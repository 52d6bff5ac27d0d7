"""ONNX's evaluator with one fault in a product, a convolution, an index or a fusion. MENDED=1 takes the fault away."""

import os

import numpy as np
import onnx
from onnx import numpy_helper
from onnx.helper import make_graph, make_node
from onnx.reference import ReferenceEvaluator

from opconform.adapter import Adapter, Environment


def _nodes(model, *ops):
    return [node for node in model.graph.node if node.op_type in ops]


def _no_bias(model, values):
    for node in _nodes(model, "Conv", "LayerNormalization"):
        del node.input[2:]


def _drops_the_ninth_term(model, values):
    for node in _nodes(model, "MatMul"):
        values[node.input[0]][..., 8:9] = 0


def _fewer_bits_in_long_sums(model, values):
    """Each product is a little off, as in a reduced-precision mode. No element of a long sum leaves its bound."""
    for name in (name for node in _nodes(model, "MatMul", "Conv") for name in node.input):
        if max(values[name].shape) >= 1_000:
            values[name].view(np.uint32)[...] &= 0xFFFFFE00


def _no_perm(model, values):
    for node in _nodes(model, "Transpose"):
        del node.attribute[:]


def _negative_index_is_zero(model, values):
    for node in _nodes(model, "Gather"):
        values[node.input[1]] = np.asarray(np.maximum(values[node.input[1]], 0))


def _relu_lost_after_add(model, values):
    sums = {node.output[0] for node in _nodes(model, "Add")}
    for node in _nodes(model, "Relu"):
        node.op_type = "Identity" if node.input[0] in sums else "Relu"


def _abs_is_neg(model, values):
    for node in _nodes(model, "Abs"):
        node.op_type = "Neg"


def _neg_is_wrong_just_above_the_root_of_two(model, values):
    """Sqrt is one step high, which is allowed. Neg is then wrong on that very number, wherever it comes from."""
    values |= {"high": np.nextafter(np.sqrt(np.float32(2)), np.float32(2)), "step": np.float32(2**-23)}
    nodes = []
    for node in model.graph.node:
        (x, *_), (y, *_) = node.input, node.output
        if node.op_type == "Sqrt":
            nodes += [make_node("Sqrt", [x], [f"{y}_root"]), make_node("Add", [f"{y}_root", "step"], [y])]
        elif node.op_type == "Neg":
            nodes += [make_node("Neg", [x], [f"{y}_right"]), make_node("Equal", [x, "high"], [f"{y}_hit"])]
            nodes.append(make_node("Where", [f"{y}_hit", x, f"{y}_right"], [y]))
        else:
            nodes.append(node)
    model.graph.CopyFrom(make_graph(nodes, "g", model.graph.input, model.graph.output, model.graph.initializer))


def _first_operand_doubled(model, values):
    for node in _nodes(model, "Add", "QuantizeLinear"):
        values[node.input[0]] = np.asarray(values[node.input[0]] * 2)


def _raises_on_abs(model, values):
    if _nodes(model, "Abs"):
        raise RuntimeError("no kernel")


FAULTS = {
    "no-bias": _no_bias,
    "drops-the-ninth-term": _drops_the_ninth_term,
    "fewer-bits-in-long-sums": _fewer_bits_in_long_sums,
    "no-perm": _no_perm,
    "negative-index-is-zero": _negative_index_is_zero,
    "relu-lost-after-add": _relu_lost_after_add,
    "abs-is-neg": _abs_is_neg,
    "neg-after-sqrt": _neg_is_wrong_just_above_the_root_of_two,
    "first-operand-doubled": _first_operand_doubled,
    "raises-on-abs": _raises_on_abs,
}


class Miswired(Adapter):
    defaults = {"fault": ""}

    def environment(self):
        return Environment("miswired", "1", "cpu")

    def compile(self, program):
        def run(inputs):
            model = onnx.load_from_string(program.onnx)
            values = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
            values |= {node.output[0]: numpy_helper.to_array(node.attribute[0].t) for node in _nodes(model, "Constant")}
            for node in _nodes(model, "Constant"):
                model.graph.node.remove(node)
            values = {name: np.array(array) for name, array in (values | dict(inputs)).items()}
            if "MENDED" not in os.environ:
                FAULTS[self.options["fault"]](model, values)
            return [np.asarray(output) for output in ReferenceEvaluator(model).run(None, values)]

        return run
