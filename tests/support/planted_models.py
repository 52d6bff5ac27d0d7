"""ONNX Runtime with a fault planted in one named node of whatever model it is given.

opconform check model.onnx -b tests/support/planted_models.py,node=NAME,fault=half,when=fused
"""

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


def _scale(graph, node):
    """Its result is 0.1% too large."""
    result, node.output[0] = node.output[0], "planted/right"
    graph.initializer.append(numpy_helper.from_array(np.float32(1.001), "planted/factor"))
    return [], [helper.make_node("Mul", ["planted/right", "planted/factor"], [result])]


def _error(graph, node):
    raise RuntimeError("the planted node cannot be compiled")


FAULTS = {"half": _half, "scale": _scale, "error": _error}
WHEN = {
    "always": lambda model, node: True,
    "fused": lambda model, node: node.output[0] not in [value.name for value in model.graph.output],
    "large": lambda model, node: len(model.graph.node) > 60,
    "as-stored": lambda model, node: model.graph.name != "opconform",
}


class PlantedModels(Adapter):
    defaults = {"node": "", "fault": "scale", "when": "always"}

    def environment(self):
        return Environment("onnxruntime", onnxruntime.__version__, "cpu")

    def compile(self, program):
        model, settings = onnx.load_from_string(program.onnx), onnxruntime.SessionOptions()
        settings.intra_op_num_threads = 1
        for place, node in enumerate(model.graph.node):
            if node.name == self.options["node"] and WHEN[self.options["when"]](model, node):
                before, after = FAULTS[self.options["fault"]](model.graph, node)
                for offset, added in [*enumerate(before), *enumerate(after, len(before) + 1)]:
                    model.graph.node.insert(place + offset, added)
                # Or the optimiser might take the fault out again.
                settings.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
                break
        session = onnxruntime.InferenceSession(model.SerializeToString(), settings, providers=["CPUExecutionProvider"])
        return lambda inputs: session.run(None, inputs)
