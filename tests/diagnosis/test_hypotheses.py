"""Each hypothesis and label, on outputs that a few lines of numpy get wrong in that way."""

import ml_dtypes
import numpy as np
import pytest

from opconform.adapter import Constant, Node, Program, Value, dtype_name
from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.diagnosis.fitting import with_hypotheses
from opconform.diagnosis.new_inputs import with_more_runs
from opconform.diagnosis.settle import fewest_causes, told_apart, with_none_hidden, without_coincidences
from opconform.engine.examiner import examine_observation, result_line
from opconform.graph.case import Case
from opconform.results.finding import finding_key, findings
from opconform.sources.catalogue.selection import Selection, select
from opconform.spec.library import Library
from support.runs import result, run_of

LIBRARY = Library()
RANDOM = np.random.default_rng(0)
EVERYDAY = RANDOM.uniform(-8, 8, 64).astype(np.float32)
LARGE = RANDOM.integers(-(2**62), 2**62, 64)
A, B = RANDOM.uniform(-8, 8, (2, 16, 16)).astype(np.float32)


def judged(op, kernel, inputs, constant=(), **attributes):
    with np.errstate(all="ignore"):
        y = np.asarray(kernel(*inputs.values()))
    dtype, version = dtype_name(next(iter(inputs.values()))), LIBRARY[op].versions[-1]
    types = dict(next(LIBRARY[op].typings(version, [dtype])))
    names = dict(zip(LIBRARY[op].inputs(version), inputs, strict=False))
    (output,) = LIBRARY[op].file.outputs
    node = Node(op=op, version=version, types=types, inputs=names, outputs={output: "y"}, attributes=attributes)
    fed = {name: array for name, array in inputs.items() if name not in constant}
    program = Program(
        opset=version,
        nodes=(node,),
        inputs=tuple(Value(name, dtype_name(array), array.shape) for name, array in fed.items()),
        constants=tuple(Constant(name, inputs[name]) for name in constant),
        outputs=(Value("y", dtype_name(y), y.shape),),
    )
    case = Case(f"{op}/{version}/{dtype}/made-up", op, dtype, program, (fed,))
    seen = examine_observation(case, Observation("ran", runs=[ObservedRun([Output.of(y)])]), LIBRARY, None)
    line = result_line("one", with_hypotheses(seen))
    assert (line.outcome, line.diagnosis_fault) == ("wrong-value", "")
    return line


def finding_of(*arguments, **named):
    (finding,) = findings(run_of(*fewest_causes([judged(*arguments, **named)])))
    return finding


def floats(*values):
    return np.array([*values, *EVERYDAY], np.float32)


def tf32(values):
    return ((values.view(np.uint32) + np.uint32(0x1000)) & np.uint32(0xFFFFE000)).view(np.float32)


def test_constants_that_saturate_while_fed_values_wrap():
    def kernel(a, b):
        return (a.astype(np.int32) ^ np.clip(b, -(2**31), 2**31 - 1).astype(np.int32)).astype(np.int64)

    inputs = {"a": LARGE, "b": np.where(np.arange(64) % 2, LARGE[::-1], 3)}
    line = judged("BitwiseXor", kernel, inputs, constant=["b"])
    assert line.models == ("computed-in-int32+constants-saturated:int32",)


def test_integers_that_are_narrowed_and_then_go_through_float32():
    def kernel(x):
        return np.maximum(x.astype(np.int32).astype(np.float32), 0).astype(np.int64)

    line = judged("Relu", kernel, {"x": np.concatenate([LARGE, [2**32 + 5, 2**24 + 1]])})
    assert line.models == ("computed-in-int32+computed-in-float32:integers",)


def test_subnormal_operands_that_are_not_simply_flushed():
    def kernel(x):
        return np.log(np.where(x < 1e-38, np.float32(7e-46 * 4), x))

    x = np.abs(floats(1e-40, 3e-39, 1e-42))
    finding = finding_of("Log", kernel, {"x": x})
    assert (finding.cause, finding.group, finding.reach) == ("subnormal-operands", "subnormals", "corner")


@pytest.mark.parametrize(("dtype", "accumulator"), [(ml_dtypes.bfloat16, "bfloat16"), (np.float32, "float16")])
def test_a_narrow_accumulator(dtype, accumulator):
    def kernel(x):
        return (np.add.accumulate(x.astype(accumulator))[-1:].astype(np.float32) / x.size).astype(dtype)

    finding = finding_of("ReduceMean", kernel, {"x": np.ones(4096, dtype)})
    assert (finding.example.models[0], finding.basis) == (f"narrow-accumulator:{accumulator}", "policy")


def test_a_narrow_accumulator_in_a_product():
    def kernel(a, b):
        return np.add.accumulate((a[:, None] * b.T.astype(np.float64)).astype(np.float16), -1)[..., -1].astype(a.dtype)

    assert "narrow-accumulator:float16" in judged("MatMul", kernel, {"a": A, "b": B}).models


def test_tf32():
    finding = finding_of("MatMul", lambda a, b: tf32(a) @ tf32(b), {"a": A * 1e5, "b": B})
    assert finding.sentence == "MatMul rounds an operand to TF32."
    assert finding.basis == "policy"


def test_plain_inaccuracy_comes_with_its_range():
    def kernel(x):
        return np.exp(x.astype(np.float64) * np.where((x >= 2) & (x <= 4), 1.00001, 1)).astype(np.float32)

    finding = finding_of("Exp", kernel, {"x": np.arange(-8, 8, 0.5, np.float32)})
    assert (finding.cause, finding.basis, finding.reach) == ("inaccurate", "policy", "ordinary")
    assert finding.sentence.endswith("ULP from the exact result, for inputs from 2 to 4.")


def test_a_reciprocal_in_place_of_a_division():
    inputs = {"a": floats(1e-40, 2e-39), "b": floats(1e-45, 3e-44)}
    assert judged("Div", lambda a, b: a * (1 / b), inputs).models[0] == "times-reciprocal"


def test_an_overflow_on_the_way_is_no_breach_of_onnx():
    x = np.array([[1, 2], [700, 3], [0, -5], [3, 3]], np.float32)
    finding = finding_of(
        "ReduceLogSumExp", lambda x, _: np.log(np.exp(x).sum(1, keepdims=True)), {"x": x, "axes": np.array([1])}
    )
    assert (finding.cause, finding.basis) == ("exponential-overflows", "policy")


def test_a_lost_nan_breaks_onnx_though_the_op_has_a_bound():
    finding = finding_of("Exp", lambda x: np.where(np.isnan(x), np.inf, np.exp(x)), {"x": floats(np.nan)})
    assert (finding.cause, finding.basis, finding.reach) == ("nan-dropped", "standard", "corner")


def test_where_the_readings_differ_only_the_suite_objects():
    inputs = {"x1": floats(np.nan), "x2": np.ones(65, np.float32)}
    finding = finding_of("Max", lambda a, b: np.where(np.isnan(a), np.float32(7), np.maximum(a, b)), inputs)
    assert finding.basis == "policy"


def test_ordinary_inputs_are_shown_though_the_first_wrong_element_is_a_corner():
    finding = finding_of(
        "Neg", lambda x: -x.astype(np.float32).astype(x.dtype), {"x": np.array([1e-300, 1e300, 1e200, 0.1])}
    )
    assert (finding.reach, finding.example.mismatch.elements[0].inputs["x"].text) == ("ordinary", "0.1")


def test_two_faults_in_the_same_cases_are_two_findings_with_their_own_labels():
    def kernel(x):
        return np.where(np.isnan(x), np.inf, np.exp(x.astype(np.float64) * 1.00001)).astype(np.float32)

    line = judged("Exp", kernel, {"x": floats(np.nan)})
    lines = [line.model_copy(update={"case": f"{line.case}{number}"}) for number in range(2)]
    found = findings(run_of(*with_none_hidden(fewest_causes(lines))))
    assert [(finding.cause, finding.basis, finding.reach) for finding in found] == [
        ("inaccurate", "policy", "ordinary"),
        ("nan-dropped", "standard", "corner"),
    ]
    assert [finding.example.mismatch.elements[0].inputs["x"].text == "nan" for finding in found] == [False, True]


def test_new_inputs_leave_alone_what_decides_the_size_of_the_work():
    def first_case(glob):
        suite = select(Selection(cases=(glob,)), LIBRARY)
        return next(case for case in map(suite.build, suite.plans) if case.runs[0])

    for glob, grows in {"Range/*/int64/*": False, "Abs/13/int64/*/len67": True}.items():
        case = first_case(glob)
        assert (len(with_more_runs(case, LIBRARY).runs) > len(case.runs)) == grows


def failing(dtype, name, *models):
    return result(f"Add/14/{dtype}/{name}", "wrong-value", models=models)


def test_causes_are_settled_for_each_dtype():
    narrow = [failing("float64", number, "computed-in-float32") for number in range(3)]
    other = [failing("float16", number) for number in range(9)]
    settled = without_coincidences(fewest_causes([*narrow, *other, failing("float16", "x", "nan-dropped")]))
    assert [line.cause for line in settled] == ["computed-in-float32"] * 3 + [None] * 10


def test_what_new_inputs_confirm_is_no_coincidence():
    lines = fewest_causes([failing("int64", "x", "computed-in-int32"), *(failing("int64", n) for n in range(3))])
    assert without_coincidences(lines)[0].cause is None
    assert without_coincidences(lines, [("computed-in-int32", "int64")])[0].cause == "computed-in-int32"


@pytest.mark.parametrize(("setting", "count"), [("same", 1), ("other", 2)])
def test_unexplained_integers_are_a_finding_of_their_own_unless_floats_fail_alike(setting, count):
    assert len(set(map(finding_key, told_apart([failing("float32", "same"), failing("int32", setting)])))) == count
