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
from opconform.oracle.meaning import evaluate
from opconform.spec.profiles import load_profile

OPS = [*load_profile("onnx-elementwise").ops, *load_profile("onnx-reductions").ops]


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
            found[case.model.graph.node[0].op_type].append((case, [*map(np.asarray, inputs)], np.asarray(outputs[0])))
    return found


def alternatives_for(spec, model, inputs, output):
    (node,) = model.graph.node
    version = spec.version_at(model.opset_import[0].version)
    arrays = iter(inputs)
    given = {name: next(arrays) for name, value in zip(spec.inputs(version), node.input, strict=False) if value}
    if "like" in given:  # only its dtype matters, and the spec gives it as a scalar
        given["like"] = np.zeros((), given["like"].dtype)
    types = {spec.file.inputs[name].type: array.dtype.name for name, array in given.items()}
    types[spec.file.outputs["y"]] = output.dtype.name
    for attribute in node.attribute:
        value = onnx.helper.get_attribute_value(attribute)
        if attribute.name in spec.attributes(version):
            given[attribute.name] = value.decode() if isinstance(value, bytes) else value
    return evaluate(spec, version, {name: types[name] for name in spec.file.signatures[version]}, given)


@pytest.mark.parametrize("op", OPS)
def test_the_oracle_accepts_every_expected_output(op, cases_by_op, library):
    assert cases_by_op[op]
    rejected = {}
    for case, inputs, output in cases_by_op[op]:
        answers = [each.answers["y"] for each in alternatives_for(library[op], case.model, inputs, output)]
        assert (answers[0].value.shape, answers[0].dtype) == (output.shape, output.dtype.name), case.name
        wrong = ~np.logical_or.reduce([answer.admits(output) for answer in answers])
        if wrong.any():
            rejected[case.name] = (output[wrong][:3], answers[0].value[wrong][:3])
    assert rejected == {}
