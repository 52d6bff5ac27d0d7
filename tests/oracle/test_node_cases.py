"""The oracle against the expected outputs of the node cases that the onnx package ships: a second opinion."""

import importlib
import pkgutil
import warnings
from collections import defaultdict

import numpy as np
import onnx
import pytest
from onnx.backend.test.case import node as node_cases

from opconform import dtypes
from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.graph.from_onnx import case_from_model
from opconform.oracle.answers import expect
from opconform.spec.library import Library
from opconform.verdict.judge import judge

OPS = [op for op in Library().ops if op != "Print"]


def as_array(value):
    return onnx.numpy_helper.to_array(value) if isinstance(value, onnx.TensorProto) else value


def is_ours(value):
    return isinstance(value, np.ndarray | np.generic) and value.dtype.name in dtypes.ALL


@pytest.fixture(scope="module")
def cases_by_op():
    # Importing a module generates its cases. All of them together take long, so only ours are imported.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        np.random.seed(0)
        for module in pkgutil.iter_modules(node_cases.__path__):
            if module.name.replace("_", "") in {op.lower() for op in OPS}:
                importlib.import_module(f"{node_cases.__name__}.{module.name}")
    found = defaultdict(list)
    for case in node_cases._NodeTestCases:
        inputs, outputs = ([as_array(each) for each in values] for values in case.data_sets[0])
        if "_expanded" not in case.name and len(case.model.graph.node) == 1 and all(map(is_ours, inputs + outputs)):
            found[case.model.graph.node[0].op_type].append(
                (case, [*map(np.asarray, inputs)], [*map(np.asarray, outputs)])
            )
    return found


@pytest.mark.parametrize("op", OPS)
def test_the_oracle_accepts_every_expected_output(op, cases_by_op, library):
    assert cases_by_op[op]
    rejected = {}
    for node_case, inputs, outputs in cases_by_op[op]:
        names = [value.name for value in node_case.model.graph.input]
        case = case_from_model(node_case.model, dict(zip(names, inputs, strict=True)), library)
        seen = Observation("ran", runs=[ObservedRun([Output.of(output) for output in outputs])])
        if (verdict := judge(case, expect(case, library), seen, library)).outcome != "pass":
            rejected[node_case.name] = (verdict.message, verdict.mismatch and verdict.mismatch.elements[0])
    assert rejected == {}
