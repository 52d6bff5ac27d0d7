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
    assert found == {
        ("ReduceMax", "wrong-on-nan"),
        ("ReduceMax", "readings-mixed"),
        ("ReduceSum", "computed-in-float64"),
    }


@pytest.mark.skipif(not find_spec("torch"), reason="torch is not installed")
def test_a_coarse_approximation_is_not_put_down_to_a_narrower_type(tmp_path):
    assert keys(tmp_path, "torch-cpu", "Erf/13/bfloat16") <= {("Erf", "inaccurate")}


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


needs_openvino = pytest.mark.skipif(not find_spec("openvino"), reason="openvino is not installed")
needs_onnxruntime = pytest.mark.skipif(not find_spec("onnxruntime"), reason="onnxruntime is not installed")


def found_in(backend, *cases):
    return run(backend, profile="all@1", cases=cases, jobs=1).findings


@needs_openvino
def test_causes_that_new_inputs_refute_are_not_named():
    found = found_in(
        "openvino-cpu",
        "CastLike/*/int32-bool/default/constant/values",
        "Equal/19/uint64/bhighestT/constant/values",
        "Pow/15/float32-float32/b-0.5/constant/values",
        *(f"Reduce{op}/*/int32/last/constant/planted-19x19" for op in ("Sum", "SumSquare", "Mean", "Min")),
        "ReduceMax/20/float16/last/constant/planted-19x19",
    )
    said = {op: " ".join(one.sentence for one in found if one.op == op) for op in {one.op for one in found}}
    assert "int16" not in said["CastLike"]
    assert "equal" not in said["Equal"]
    assert "broadcast" not in said["Pow"]
    for op in ("ReduceSum", "ReduceSumSquare", "ReduceMean", "ReduceMin"):
        assert said[op] == f"{op} takes integers through float32, which drops their low bits."
    assert "constant" not in said["ReduceMax"]


@needs_openvino
@pytest.mark.thorough
@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ("BitShift/28/int8/right-b7/constant/values", "shift-by-power"),
        ("BitShift/11/uint64/right/attribute/by-column", "shift-by-power"),
        ("Clip/13/uint32/max-only/constant/len259", "unsigned-as-signed"),
        ("Mod/28/uint32/floored-b3/constant/values", "unsigned-as-signed"),
        ("Cast/19/float16-bool/default/plain/values", "tested-above-zero"),
        ("Cast/19/uint64-bool/default/plain/values", "computed-in-int32"),
        ("Cast/19/int64-float16/default/plain/int64-and-back", "conversion-skipped"),
        ("Cast/19/float32-int64/default/plain/float32-and-back", "computed-in-int32"),
        ("ReduceLogSumExp/18/int32/last/constant/pairs", "steps-in-integers"),
        ("ThresholdedRelu/22/float32/infinite/attribute/len259", "only-with-some-parameters"),
    ],
)
def test_what_the_frontend_spells_out_is_explained(case, cause):
    assert [one.cause for one in found_in("openvino-cpu", case)] == [cause]


@needs_openvino
@pytest.mark.thorough
def test_what_onnx_requires_is_not_put_down_to_a_bound():
    found = found_in("openvino-cpu", "Exp/13/float32/default/plain/len67", "HardSigmoid/22/float32/*/values")
    assert {(one.op, one.cause, one.basis, one.reach) for one in found} == {
        ("Exp", "nan-dropped", "standard", "corner"),
        ("HardSigmoid", "parameter-ignored", "standard", "ordinary"),
    }
    assert "HardSigmoid ignores some values of beta." in [one.sentence for one in found]


@needs_openvino
@pytest.mark.thorough
def test_the_faces_of_one_formula_are_one_finding():
    (found,) = found_in("openvino-cpu", "Mod/28/float32/truncated/attribute/by-*")
    assert (found.cause, found.basis) == ("remainder-by-quotient", "standard")


@needs_openvino
@pytest.mark.thorough
def test_one_error_of_many_ops_is_one_group():
    ops = ("ReduceL1", "ReduceMax", "ReduceLogSumExp")
    found = found_in("openvino-cpu", *(f"{op}/*/float[36]?/inner/fed/2x3x4x5" for op in ops))
    errors = [one for one in found if one.example.outcome == "error"]
    assert ({one.op for one in errors}, {one.cause for one in errors}) == (set(ops), {"only-with-fed-parameters"})
    assert len({one.group for one in errors}) == 1


@needs_openvino
@pytest.mark.thorough
def test_ten_ops_in_two_narrowed_dtypes_are_a_few_groups():
    ops = ["Add", "Sub", "Mul", "Abs", "Neg", "Max", "Equal", "Less", "Where", "Sign"]
    found = run("openvino-cpu", ops=ops, dtypes=["int64", "float64"]).findings
    assert {"computed-in-int32", "computed-in-float32", "constants-saturated"} <= {one.group for one in found}
    assert len({one.group for one in found}) <= 5


@needs_onnxruntime
@pytest.mark.thorough
def test_the_overflow_of_a_function_body_hides_no_other_fault():
    found = found_in("onnxruntime-cpu", "ReduceLogSumExp/*/float32/last/*", "ReduceLogSumExp/18/int32/last/*")
    assert {(one.cause, one.example.dtype, one.basis) for one in found} == {
        ("exponential-overflows", "float32", "policy"),
        ("wrong-on-infinity", "float32", "standard"),
        ("steps-in-integers", "int32", "standard"),
    }
    assert len({one.group for one in found}) == 3
    assert [one.detail.reproduction.elements for one in found if one.cause == "wrong-on-infinity"] == [2]


@needs_onnxruntime
@pytest.mark.thorough
def test_where_onnx_is_silent_a_finding_rests_on_policy():
    found = found_in("onnxruntime-cpu", "Div/14/int32/default/plain/lowest-by-minus-one", "ReduceM??/20/float32/last/*")
    assert {(one.op, one.basis, one.reach) for one in found} == {
        (op, "policy", "corner") for op in ("Div", "ReduceMax", "ReduceMin")
    }
    assert found[0].sentence == "Div kills the process (SIGFPE), only on the lowest integer."


@needs_openvino
def test_a_saturated_constant_is_not_taken_for_a_lost_sign():
    found = found_in(
        "openvino-cpu", "BitwiseOr/18/uint32/bhighestT/constant/*", "Where/16/uint32/default/constant/by-*"
    )
    assert {(one.op, one.cause) for one in found} == {(op, "constants-saturated") for op in ("BitwiseOr", "Where")}


@needs_openvino
def test_a_sentence_names_each_kind_of_shape_that_fails():
    found = found_in(
        "openvino-cpu", *(f"{op}/14/uint8/default/plain/{how}" for op in ("Div", "Mul") for how in ("rank8", "dynamic"))
    )
    assert {one.sentence.rpartition(", ")[2] for one in found if one.op == "Div"} == {
        "only at rank 7 or above or with dynamic shapes."
    }
    assert {one.sentence for one in found if one.op == "Mul"} == {
        "Mul gives wrong values, at rank 7 or above.",
        "Mul gives wrong values, with dynamic shapes.",
    }


@needs_openvino
def test_an_op_is_not_blamed_for_what_another_of_its_chain_does():
    (found,) = found_in("openvino-cpu", "Clip/13/int32/*/*/*-relu")
    assert found.sentence == "Clip gives wrong values, only beside Relu, which fails even alone."


@needs_openvino
def test_subnormal_numbers_that_a_narrower_type_loses_are_not_called_flushed():
    found = found_in("openvino-cpu", "Clip/13/float64/subnormal/*", "Clip/13/float64/*/fed/len259")
    assert "computed-in-float32" in {one.cause for one in found}
    assert not any("flushes" in one.sentence for one in found)


def test_a_fault_that_shows_on_scalars_does_not_need_broadcasting():
    (found,) = found_in("onnx-reference", "Pow/15/float32-float16/b0.5/constant/values")
    assert found.cause == "power-by-root"
    assert "broadcast" not in found.sentence
