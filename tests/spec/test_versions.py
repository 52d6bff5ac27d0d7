"""Every version of an op that a model from opset 7 on can hold, and what the old ones mean."""

from collections import defaultdict

import numpy as np
import onnx
import pytest

from opconform.oracle.meaning import evaluate
from support.own_cases import LIBRARY, ONNX_OPS, UNOBSERVABLE, plans_for

FIRST_OPSET = 7


def versions_in_force(op):
    """A deprecated version is not valid in any model."""
    opsets = range(FIRST_OPSET, onnx.defs.onnx_opset_version() + 1)
    schemas = [onnx.defs.get_schema(op, opset) for opset in opsets if onnx.defs.has(op, opset)]
    return {schema.since_version for schema in schemas if not schema.deprecated}


@pytest.mark.parametrize("op", ONNX_OPS)
def test_every_version_from_opset_7_has_cases_in_every_dtype(op):
    """Lint holds the signatures to ONNX's dtypes."""
    signatures, tried = LIBRARY[op].file.signatures, defaultdict(set)
    assert versions_in_force(op) - signatures.keys() == set()
    for plan in plans_for(op):
        tried[plan.version].add(plan.dtype)
    for version in signatures:
        tried[version] |= UNOBSERVABLE.get((op, version), set())
    untried = {version: set(next(iter(types.values()))) - tried[version] for version, types in signatures.items()}
    assert {version: names for version, names in untried.items() if names} == {}


def alternatives(op, version, x, **attributes):
    return evaluate(LIBRARY[op], version, {"T": "float32"}, {"x": np.array(x, np.float32), **attributes})


@pytest.mark.parametrize(
    ("version", "attributes", "length"),
    [(13, {}, 4), (13, {"axis": 1}, 3), (11, {}, 12), (11, {"axis": -1}, 4), (1, {"axis": 0}, 24)],
)
def test_softmax_takes_in_the_later_axes_before_version_13(version, attributes, length):
    (only,) = alternatives("Softmax", version, np.zeros((2, 3, 4)), **attributes)
    assert np.array_equal(only.answers["y"].value, np.full((2, 3, 4), 1 / length, np.float32))


@pytest.mark.parametrize(("version", "axis", "may_refuse"), [(1, -1, True), (1, 1, False), (11, -1, False)])
def test_a_negative_axis_may_be_refused_before_version_11(version, axis, may_refuse):
    (only,) = alternatives("ReduceSum", version, [[1, 2], [3, 4]], axes=(axis,))
    assert only.answers["y"].value.tolist() == [[3], [7]]
    assert only.may_refuse == may_refuse


def test_no_case_broadcasts_before_the_version_that_allows_it():
    names = defaultdict(set)
    for plan in plans_for("Sum"):
        if plan.layout.operands or "broadcast" in plan.layout.name:
            names[plan.version].add(plan.layout.name)
    assert sorted(names) == [8, 13]
