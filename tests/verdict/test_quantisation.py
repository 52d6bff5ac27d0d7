"""Right ways to quantise pass the shipped cases, and the usual mistakes do not."""

import re

import numpy as np
import onnx
import pytest

from opconform import dtypes
from opconform.graph.from_onnx import case_from_model
from opconform.sources.catalogue.build import build_case
from opconform.spec.numbers import narrow, widen
from support.own_cases import LIBRARY, plans_for
from support.stand_ins import operands_of, outcome_of

F = np.float32


def outcomes(op, pattern, compute):
    """`compute` takes the operands by name, and gives the outputs. Integers saturate."""
    found = set()
    for plan in (plan for plan in plans_for(op) if re.search(pattern, plan.id)):
        case = build_case(plan, LIBRARY, 0)
        with np.errstate(all="ignore"):
            results = compute(**{name: widen(array) for name, array in operands_of(case).items()})
        outputs = [
            narrow(np.clip(np.asarray(result), *dtypes.finite_range(value.dtype)), value.dtype).reshape(value.shape)
            for result, value in zip(results, case.program.outputs, strict=True)
        ]
        found.add(outcome_of(case, [outputs], LIBRARY))
    return found


def away_from_zero(values):
    return np.trunc(values + np.copysign(0.5, values))


@pytest.mark.parametrize(
    ("right", "quantise"),
    [
        (True, lambda x, scale, zero: np.rint(F(x) / F(scale)) + zero),
        (True, lambda x, scale, zero: np.rint(F(x) * (1 / F(scale))) + zero),
        (True, lambda x, scale, zero: np.rint(x / scale) + zero),
        (False, lambda x, scale, zero: np.rint(x / scale + zero)),
        (False, lambda x, scale, zero: away_from_zero(x / scale) + zero),
        (False, lambda x, scale, zero: np.rint(np.float16(x / scale)) + zero),
        (False, lambda x, scale, zero: np.maximum(np.rint(x / scale) + zero, -127)),
        (False, lambda x, scale, zero: np.rint(x / abs(scale)) + zero),
    ],
)
def test_quantize_linear(right, quantise):
    def compute(x, scale, zero_point=0):
        return [quantise(x, scale, zero_point)]

    assert (outcomes("QuantizeLinear", "/float32-float32-u?int8/ties/", compute) == {"pass"}) == right


@pytest.mark.parametrize("fault", [None, "zero-point-of-its-own", "range-without-zero", "shifted-first"])
def test_dynamic_quantize_linear(fault):
    def compute(x):
        low, high = (
            (F(x.min()), F(x.max())) if fault == "range-without-zero" else (F(x.min(initial=0)), F(x.max(initial=0)))
        )
        scale = (high - low) / F(255) or F(1)
        zero = np.rint(-low / scale)
        used = 255 - zero if fault == "zero-point-of-its-own" and low == -high != 0 else zero
        return np.rint(F(x) / scale + used) if fault == "shifted-first" else np.rint(F(x) / scale) + used, scale, zero

    assert (outcomes("DynamicQuantizeLinear", "/(ranges|ties|symmetric)/", compute) == {"pass"}) == (fault is None)


@pytest.mark.parametrize("fault", [None, "pairs-in-16-bits", "float32-sum"])
def test_the_families_reach_a_narrow_accumulator(fault):
    def compute(a, b, a_zero_point=0, b_zero_point=0):
        terms = (a - a_zero_point)[:, :, None] * (b - b_zero_point)
        if fault == "pairs-in-16-bits":
            terms = np.clip(np.add.reduceat(terms, np.arange(0, terms.shape[1], 2), 1), -(2**15), 2**15 - 1)
        return [F(terms.sum(1)) if fault == "float32-sum" else terms.sum(1)]

    assert (outcomes("MatMulInteger", "/uint8-int8/extremes/", compute) == {"pass"}) == (fault is None)


@pytest.mark.parametrize("way", ["multiplier", "dequantised", "shifted-first", "away-from-zero", "16-bit-multiplier"])
def test_qlinear_matmul(way):
    def compute(a, a_scale, a_zero_point, b, b_scale, b_zero_point, y_scale, y_zero_point):
        a, b, multiplier = a - a_zero_point, b - b_zero_point, F(a_scale) * F(b_scale) / F(y_scale)
        quotient = F(a @ b) * (np.float16(multiplier) if way == "16-bit-multiplier" else multiplier)
        if way == "dequantised":
            quotient = ((F(a) * F(a_scale))[:, :, None] * (F(b) * F(b_scale))).cumsum(1)[:, -1] / F(y_scale)
        if way == "shifted-first":
            return [np.rint(quotient + y_zero_point)]
        return [(away_from_zero if way == "away-from-zero" else np.rint)(quotient) + y_zero_point]

    found = outcomes("QLinearMatMul", "/uint8-int8-uint8-float32/(widths|ties)/", compute)
    assert (found == {"pass"}) == (way in ("multiplier", "dequantised"))


def in_graph(text, x, y):
    model = onnx.parser.parse_model(f'<ir_version: 11, opset_import: ["": 23]> {text}')
    return outcome_of(case_from_model(model, {"x": F(x)}, LIBRARY), [[F(y)]], LIBRARY)


def test_a_first_rounding_may_not_be_dropped():
    graph = """g (float[2] x) => (float[2] y) <float one = {1}, float quarter = {0.25}> {
        a = QuantizeLinear(x, one)  b = DequantizeLinear(a, one)
        c = QuantizeLinear(b, quarter)  y = DequantizeLinear(c, quarter) }"""
    assert in_graph(graph, [1.25, 2.75], [1, 3]) == "pass"
    assert in_graph(graph, [1.25, 2.75], [1.25, 2.75]) == "wrong-value"


@pytest.mark.parametrize(("code", "low", "high", "other"), [(22, 2, 3, 2.5), (17, 2, 2.25, 2.125), (23, 2, 3, 2.5)])
def test_an_inexact_input_on_a_tie_may_go_either_way_and_no_further(code, low, high, other):
    graph = f"""g (float[2] x) => (float[2] y) <float one = {{1}}> {{
        e = Exp(x)  q = QuantizeLinear<output_dtype = {code}>(e, one)  y = DequantizeLinear(q, one) }}"""
    x = [np.log(other), 0.01]
    assert [in_graph(graph, x, [value, 1]) for value in (low, high, 1.5, 4)] == ["pass"] * 2 + ["wrong-value"] * 2
