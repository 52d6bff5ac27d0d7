"""Small graphs written as ONNX text, and verdicts on their outputs."""

import numpy as np
import onnx.parser
from onnx import helper

from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.graph.from_onnx import case_from_model
from opconform.oracle.answers import expect
from opconform.spec.library import Library
from opconform.verdict.judge import judge


def graph(nodes, outputs="y", opset=22, **inputs):
    """A case. `nodes` are separated by semicolons."""
    model = onnx.parser.parse_model(
        f'<opset_import: ["" : {opset}]> g () => ({outputs}) {{ {nodes.replace(";", " ")} }}'
    )
    inputs = {name: np.asarray(array) for name, array in inputs.items()}
    for name, array in inputs.items():
        element_type = helper.np_dtype_to_tensor_dtype(array.dtype)
        model.graph.input.append(helper.make_tensor_value_info(name, element_type, array.shape))
    return case_from_model(model, inputs, Library())


def verdict_on(case, *outputs):
    """On one run's outputs, which may be lists."""
    library, declared = Library(), case.program.outputs
    arrays = [np.asarray(output, value.dtype) for output, value in zip(outputs, declared, strict=True)]
    return judge(
        case, expect(case, library), Observation("ran", runs=[ObservedRun(list(map(Output.of, arrays)))]), library
    )
