"""Causes on real backends, where one op may have several faults."""

import os
from contextlib import closing
from importlib.util import find_spec

import numpy as np
import pytest

from opconform import run
from opconform.backends.registry import resolve
from opconform.diagnosis.reruns import Reruns, RerunSettings
from opconform.diagnosis.shrinking import Shrinker
from opconform.diagnosis.variations import declared
from support.commands import lines, opconform
from support.graphs import graph


def keys(out, backend, *cases):
    opconform("run", "-b", backend, *(word for case in cases for word in ("--case", case)), "--out", out)
    return {(line["op"], line["key"]) for line in lines(out) if line["type"] == "finding"}


@pytest.mark.skipif(not find_spec("onnxruntime"), reason="onnxruntime is not installed")
def test_reductions_on_onnxruntime(tmp_path):
    found = keys(tmp_path, "onnxruntime-cpu", "ReduceMax/20/float32", "ReduceSum/13/int64")
    assert found - {("ReduceMax", "unexplained-wrong-value")} == {
        ("ReduceMax", "readings-mixed"),
        ("ReduceSum", "computed-in-float64"),
    }


@pytest.mark.skipif(not find_spec("torch"), reason="torch is not installed")
def test_a_coarse_approximation_is_not_put_down_to_a_narrower_type(tmp_path):
    assert keys(tmp_path, "torch-cpu", "Erf/13/bfloat16") <= {("Erf", "unexplained-wrong-value")}


@pytest.mark.skipif(not find_spec("openvino"), reason="openvino is not installed")
def test_a_narrower_type_is_seen_where_its_result_saturates(tmp_path):
    assert keys(tmp_path, "openvino-cpu", "Cosh/22/float64") == {("Cosh", "computed-in-float32")}


@pytest.mark.skipif(
    "onnxruntime-cpu" not in os.environ.get("OPCONFORM_TEST_INSTALL", ""), reason="it installs a release"
)
def test_a_reduction_of_nothing_is_not_put_down_to_a_narrower_type(tmp_path):
    found = keys(tmp_path, "onnxruntime-cpu==1.18.1", "ReduceMin/20/int32/all/plain/0x2")
    assert found == {("ReduceMin", "only-when-empty")}


@pytest.mark.skipif(not find_spec("onnxruntime"), reason="onnxruntime is not installed")
def test_hypotheses_are_tried_between_narrow_dtypes_that_numpy_cannot_cast():
    case = "CastLike/25/float8_e8m0fnu-int4/narrow-pairs/fed-constant/default"
    (result,) = run("onnxruntime-cpu", cases=case, diagnosis_time=0).results
    assert (result.outcome, result.diagnosis_fault) == ("wrong-value", "")


@pytest.mark.skipif(not find_spec("openvino"), reason="openvino is not installed")
def test_a_nan_does_not_shrink_to_a_last_digit(library):
    """OpenVINO computes this Mod as x - trunc(x / y) * y, which is NaN for the first pair and 1 ULP off for others."""
    x, y = np.float32([0, *np.linspace(1.1, 1.9, 15)]), np.float32([np.inf, *np.linspace(0.31, 0.39, 15)])
    case = graph("y = Mod<fmod=1>(a, b)", opset=13, a=x, b=y)
    with closing(Reruns(resolve("openvino-cpu"), (), library, RerunSettings())) as reruns:
        case = declared(case, library)
        shrinker = Shrinker(case, None, None, reruns)
        shrinker.shrink(list)
    (element,) = shrinker.smallest.verdict.mismatch.elements
    assert ([number.text for number in element.inputs.values()], element.actual.text) == (["0.0", "inf"], "nan")
