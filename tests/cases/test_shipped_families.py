"""The shipped families hold the inputs that real bugs needed: each fault here is caught, and its mended form is not."""

import re
from itertools import product

import numpy as np
import onnx
import pytest

from opconform import dtypes
from opconform.graph.onnx_model import to_onnx
from opconform.sources.catalogue.build import build_case
from opconform.sources.catalogue.values import edge_values, random_values
from opconform.spec.numbers import narrow, same, widen
from support.own_cases import LIBRARY, UNOBSERVABLE
from support.own_cases import plans_for as plans
from support.stand_ins import operands_of, outcome_of, right_outputs

GENERAL = [op for op in LIBRARY.ops if LIBRARY[op].general]
# The checker refuses a deprecated version. It also infers shapes through the old bodies of MeanVarianceNormalization,
# which fit only float32, and in version 13 it does not give them the default axes.
BEYOND_THE_CHECKER = re.compile(r"GroupNormalization/18/|MeanVarianceNormalization/(9/(?!float32)|13/)")


def cases(op, pattern):
    found = [build_case(plan, LIBRARY, 0) for plan in plans(op) if re.search(pattern, plan.id)]
    assert found
    return found


def outcomes(op, pattern, compute):
    """`compute` takes the operands in working precision, and the case."""
    found = set()
    for case in cases(op, pattern):
        operands = {name: widen(array) for name, array in operands_of(case).items()}
        result = narrow(np.asarray(compute(operands, case)), case.program.outputs[0].dtype)
        found.add(outcome_of(case, [[result.reshape(case.program.outputs[0].shape)]], LIBRARY))
    return found


@pytest.mark.parametrize("op", GENERAL)
def test_every_model_passes_the_full_checker_and_has_an_id_that_needs_no_quoting(op, thorough):
    assert len({plan.id.lower() for plan in plans(op)}) == len(plans(op))
    assert [plan.id for plan in plans(op) if not re.fullmatch(r"[\w.-]+(/\w[\w.-]*){5}", plan.id, re.ASCII)] == []
    for plan in plans(op)[:: 1 if thorough else 11]:
        if not BEYOND_THE_CHECKER.match(plan.id):
            onnx.checker.check_model(to_onnx(build_case(plan, LIBRARY, 0).program, LIBRARY), full_check=True)


@pytest.mark.parametrize("op", GENERAL)
def test_every_version_has_cases_in_every_dtype(op):
    """And in every combination of the usual ones, unless there are over two type variables or a rule ties them."""
    for version, signature in LIBRARY[op].file.signatures.items():
        tried = {tuple(plan.types.values()) for plan in plans(op) if plan.version == version}
        tried |= set(product(UNOBSERVABLE.get((op, version), ()), *list(signature.values())[1:]))
        assert [set(column) for column in zip(*tried, strict=True)] == list(map(set, signature.values())), version
        if len(signature) <= 2 and not LIBRARY[op].ruled >= signature.keys():
            usual = [set(names) & set(dtypes.USUAL) for names in signature.values()]
            assert tried >= set(product(*usual)), version


@pytest.mark.parametrize("op", GENERAL)
def test_every_default_is_both_spelled_out_and_left_out(op):
    spec = LIBRARY[op]
    for name, default in spec.attribute_operands(spec.versions[-1], next(spec.typings(spec.versions[-1])), {}).items():
        if spec.file.attributes[name].type in ("graph", "type"):
            continue  # the text of a graph gives these
        values = (plan.parameters.get(name) for plan in plans(op))
        given = {value.tobytes() if isinstance(value, np.ndarray) else value for value in values}
        assert spec.file.attributes[name].required or {None, default} <= given, name
        assert given != {None}, name


def test_cast_has_every_triple_of_dtypes():
    chains = [plan for plan in plans("Cast") if "/then-cast/" in plan.id]
    triples = {(plan.version, *plan.types.values(), plan.scenario.outer_type) for plan in chains}
    every = set(product(dtypes.USUAL, repeat=3))
    newest = LIBRARY["Cast"].versions[-1]
    assert triples == {(13, *triple) for triple in every} | {(newest, a, b, c) for a, b, c in every if a != b != c}


def defined(values, dtype):
    if dtype not in dtypes.INTEGERS or values.dtype.kind != "f":
        return np.ones(len(values), bool)
    least, greatest = dtypes.finite_range(dtype)
    return (least <= np.trunc(values)) & (np.trunc(values) < greatest + 1.0)


def merging_shows(x, middle, last):
    between = widen(narrow(x, middle))
    differ = ~same(widen(narrow(between, last)), widen(narrow(x, last)))
    return (differ & defined(x, middle) & defined(between, last)).any()


@pytest.mark.parametrize("first", ["float64", "float32", "int64"])
def test_two_casts_merged_into_one_show_wherever_other_values_can_show_them(first):
    others = widen(np.concatenate([edge_values(first), random_values(0, first)[:400]]))
    # A backend that flushes subnormals would fail every chain that had one, and so hide its other faults.
    others = others[~(np.abs(others) < np.finfo(first if first in dtypes.FLOATS else "float32").smallest_normal)]
    for case in cases("Cast", f"^Cast/13/{first}-.*/then-cast/"):
        x, middle, last = widen(case.runs[0]["x"]), case.node.types["T2"], case.program.outputs[0].dtype
        assert defined(x, middle).all(), case.id
        assert defined(widen(narrow(x, middle)), last).all(), case.id
        assert merging_shows(x, middle, last) or not merging_shows(others, middle, last), case.id


@pytest.mark.parametrize("op", ["Cast", "CastLike"])
@pytest.mark.parametrize("dtype", ["int64", "uint64"])
def test_an_integer_that_goes_to_float32_through_float64_is_caught(op, dtype):
    pattern = f"/{dtype}-float32/rounds-twice/"
    assert outcomes(op, pattern, lambda given, _: given["x"].astype(np.float64)) == {"wrong-value"}
    assert outcomes(op, pattern, lambda given, _: given["x"]) == {"pass"}


@pytest.mark.parametrize("op", ["Max", "Min", "Sum", "Mean"])
def test_a_variadic_op_that_stops_at_nine_operands_is_caught(op):
    fold = {"Max": np.max, "Min": np.min, "Sum": np.sum, "Mean": np.mean}[op]

    def of_first(count):
        return lambda given, _: fold(np.broadcast_arrays(*given.values())[:count], axis=0)

    assert outcomes(op, "/ten-operands/.*mixed_same", of_first(9)) == {"wrong-value"}
    assert outcomes(op, "/ten-operands/", of_first(10)) == {"pass"}


def axis_of(case):
    return int(np.ravel(operands_of(case).get("axes", case.node.attributes.get("axis")))[0])


@pytest.mark.parametrize(("kept_in", "past"), [("bfloat16", 8), ("float16", 11), ("int16", 15), ("uint16", 16)])
@pytest.mark.parametrize("op", ["ArgMax", "ArgMin"])
def test_a_position_that_is_kept_in_a_narrow_type_is_caught_in_every_dtype(op, kept_in, past):
    for case in cases(op, f"/far-extremes/.*past-2p{past}_"):
        ((right,),) = right_outputs(case, LIBRARY)
        assert (widen(narrow(right, kept_in)) != right).all(), case.id


@pytest.mark.parametrize("op", ["ReduceMax", "ReduceMin", "Hardmax", "Softmax", "LogSoftmax", "ReduceLogSumExp"])
def test_the_extremes_of_a_long_slice_lie_past_its_first_2p16_elements(op):
    for case in cases(op, "/far-extremes/.*past-2p16"):
        x, axis = widen(case.runs[0]["x"]), axis_of(case)
        assert min(x.argmax(axis).min(), x.argmin(axis).min()) > 2**16, case.id


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_a_running_total_in_16_bits_is_caught_along_every_axis(dtype):
    def total(kept_in):
        def compute(given, case):
            terms = given["x"].astype(dtypes.storage(kept_in))
            return widen(np.add.accumulate(terms, axis_of(case)).take(-1, axis_of(case)))

        return compute

    pattern = f"/{dtype}/long-slices/.*positive"
    assert outcomes("ReduceSum", pattern, total(dtype)) == {"wrong-value"}
    assert outcomes("ReduceSum", pattern, total("float32")) == {"pass"}


@pytest.mark.parametrize("dtype", dtypes.GROUPS["floats"])
def test_a_sum_that_loses_the_last_term_is_caught(dtype):
    def without_last(given, case):
        return np.delete(given["x"], -1, axis_of(case)).sum(axis_of(case))

    assert outcomes("ReduceSum", f"/{dtype}/long-slices/.*exact", without_last) == {"wrong-value"}


def test_a_softmax_that_does_not_subtract_the_greatest_element_is_caught():
    def naive(given, case):
        with np.errstate(all="ignore"):
            return np.exp(given["x"]) / np.exp(given["x"]).sum(axis_of(case), keepdims=True)

    assert outcomes("Softmax", "/float(16|32|64)/common-offset/", naive) == {"wrong-value"}


def test_operands_in_tf32_are_caught_in_a_long_contraction():
    def tf32(values):
        return ((values.astype(np.float32).view(np.uint32) + 0x1000) & 0xFFFFE000).view(np.float32)

    pattern = "/float32/long-sums/.*_mixed"
    assert outcomes("MatMul", pattern, lambda given, _: tf32(given["a"]) @ tf32(given["b"])) == {"wrong-value"}
    assert outcomes("MatMul", pattern, lambda given, _: np.float32(given["a"]) @ np.float32(given["b"])) == {"pass"}


def test_a_variance_in_one_pass_is_caught():
    def one_pass(given, case):
        x = given["x"].astype(np.float32)
        mean = x.mean(-1, keepdims=True)
        variance = np.abs((x * x).mean(-1, keepdims=True) - mean * mean)
        return (x - mean) / np.sqrt(variance + 1e-5) * given["Scale"] + given["B"]

    assert outcomes("LayerNormalization", "/float32-float32/values/.*/offset$", one_pass) == {"wrong-value"}
