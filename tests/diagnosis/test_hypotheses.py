"""Each hypothesis and label, on outputs that a few lines of numpy get wrong in that way."""

import ml_dtypes
import numpy as np
import pytest

from opconform.adapter import Constant, Node, Program, Value, dtype_name
from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.diagnosis.fitting import with_hypotheses
from opconform.diagnosis.new_inputs import with_more_runs
from opconform.diagnosis.settle import (
    fewest_causes,
    told_apart,
    with_none_hidden,
    with_strays_adopted,
    without_coincidences,
)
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


def judged(op, kernel, inputs, constant=(), absent=(), **attributes):
    with np.errstate(all="ignore"):
        y = np.asarray(kernel(*inputs.values()))
    dtype, version = dtype_name(next(iter(inputs.values()))), LIBRARY[op].versions[-1]
    types = min(map(dict, LIBRARY[op].typings(version, [dtype])), key=lambda own: len({dtype, *own.values()}))
    names = {own: name for own, name in zip(LIBRARY[op].inputs(version), inputs, strict=False) if name not in absent}
    (output,) = LIBRARY[op].file.outputs
    node = Node(op=op, version=version, types=types, inputs=names, outputs={output: "y"}, attributes=attributes)
    fed = {name: array for name, array in inputs.items() if name not in (*constant, *absent)}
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


def in_float32(step):
    return lambda a, b: step(a.astype(np.float32), b.astype(np.float32)).astype(a.dtype)


def remainder(a, b):
    return a - np.trunc(a / b) * b


def saturating_shift(a, b):
    return np.minimum(a * np.minimum(2.0**b, 255), 255).astype(np.uint8)


BYTES = RANDOM.integers(0, 256, 64).astype(np.uint8)
SIGNED_BYTES = {"a": BYTES.view(np.int8), "b": np.int8([-128, 5] * 32)}
WIDE = {"a": RANDOM.integers(2**25, 2**30, 64), "b": RANDOM.integers(3, 9, 64)}
ROWS = {"x": RANDOM.integers(0, 4, (16, 16)), "axes": np.array([1])}
TIED = {"x": ROWS["x"].astype(np.float32)}
FORMULAS = {
    "remainder-by-quotient": ("Mod", remainder, {"a": floats(0, 2**31), "b": floats(np.inf, 3)[::-1]}, {"fmod": 1}),
    "computed-in-float32:integers": ("Mod", in_float32(remainder), WIDE, {"fmod": 1}),
    "shift-by-power": ("BitShift", saturating_shift, {"a": BYTES, "b": BYTES[::-1] % 8}, {"direction": "LEFT"}),
    "negation-saturates": (
        "Sub",
        lambda a, b: np.clip(a + np.minimum(-b.astype(int), 127), -128, 127).astype(np.int8),
        SIGNED_BYTES,
        {},
    ),
    "power-by-root": (
        "Pow",
        lambda a, _: 1 / np.sqrt(a),
        {"a": floats(-0.0, -np.inf), "b": np.full(66, -0.5, np.float32)},
        {},
    ),
    "exponential-overflows": ("Softplus", lambda x: np.log1p(np.exp(x)), {"x": floats(90, 1e5)}, {}),
    "steps-in-integers": (
        "ReduceLogSumExp",
        lambda x, _: (x.max(1) + np.log((x == x.max(1, keepdims=True)).sum(1)).astype(int))[:, None],
        ROWS,
        {},
    ),
    "tie-broken-otherwise": (
        "Hardmax",
        lambda x: np.eye(16, dtype=np.float32)[15 - x[:, ::-1].argmax(1)],
        TIED,
        {},
    ),
}


@pytest.mark.parametrize("model", FORMULAS)
def test_a_formula_is_named_by_what_it_reproduces(model):
    op, kernel, inputs, attributes = FORMULAS[model]
    assert judged(op, kernel, inputs, **attributes).models[0] == model


@pytest.mark.parametrize("model", FORMULAS)
def test_a_formula_is_not_named_for_other_wrong_values(model):
    op, kernel, inputs, attributes = FORMULAS[model]
    line = judged(op, lambda *given: np.roll(kernel(*given), 1), inputs, **attributes)
    assert not [own for own in line.models if model in own]


def test_a_tie_that_goes_to_another_index():
    def kernel(x):
        return np.array([np.flatnonzero(row == row.max())[:2][-1:] for row in x])

    assert judged("ArgMax", kernel, TIED, axis=1).models == ("tie-broken-otherwise",)


def test_a_fault_of_the_narrower_kernel_is_seen_through_the_narrowing():
    def kernel(x):
        return np.clip(x.astype(np.float32) * np.float32(0.25) + np.float32(0.5), 0, 1).astype(np.float64)

    line = judged("HardSigmoid", kernel, {"x": RANDOM.uniform(-8, 8, 64)}, alpha=0.25, beta=0.0)
    assert line.models[0] == "parameter-ignored:beta"
    wrapped = {"a": LARGE, "b": WIDE["b"]}
    line = judged("Mod", lambda a, b: in_float32(remainder)(a.astype(np.int32).astype(np.int64), b), wrapped, fmod=1)
    assert line.models[0] == "computed-in-int32"


def test_an_absent_bound_stays_0_when_unsigned_integers_are_taken_for_signed_ones():
    def kernel(x, _, high):
        return np.clip(x.astype(np.int32), 0, high).astype(np.uint32)

    inputs = {"x": LARGE.astype(np.uint32), "min": np.array(0, np.uint32), "max": np.array(3, np.uint32)}
    assert judged("Clip", kernel, inputs, absent=["min"]).models[0] == "unsigned-as-signed"


def test_a_stray_case_joins_a_cause_that_reproduces_all_its_wrong_elements():
    def power(exact_up_to):
        def kernel(a, b):
            return np.where(b <= exact_up_to, a**b, (a**b).astype(np.float64).astype(np.int64))

        return judged("Pow", kernel, {"a": np.array([7, 2_000_003, 7, 2_000_005]), "b": np.array([19, 3, 21, 3])})

    stray, usual = power(3), power(0)
    assert (stray.models, usual.models) == ((), ("computed-in-float64:integers",))
    for count, cause in ((4, "computed-in-float64"), (3, None)):
        others = [usual.model_copy(update={"case": f"{usual.case}{number}"}) for number in range(count)]
        assert with_strays_adopted(fewest_causes([stray, *others]))[0].cause == cause


def test_a_range_across_0_says_how_small_its_inputs_are():
    def kernel(x):
        return np.where(np.abs(x) > 1e30, np.sign(x) * np.float32(1.0000001), x / (1 + np.abs(x)))

    finding = finding_of("Softsign", kernel, {"x": floats(-3e38, 2e37)})
    assert finding.sentence.endswith("for inputs of either sign from 2e+37 to 3e+38 in size.")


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
