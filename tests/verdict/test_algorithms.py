"""The ops that are algorithms: other right ways to compute them pass, and the usual mistakes are caught."""

import re
from itertools import permutations

import numpy as np
import pytest

from opconform.sources.catalogue.build import build_case
from opconform.spec.numbers import narrow, widen
from support.graphs import graph, verdict_on
from support.own_cases import LIBRARY, plans_alone
from support.stand_ins import operands_of, outcome_of

FLOATS = ["float16", "bfloat16", "float32", "float64"]


def outcomes(op, pattern, compute):
    """`compute` takes the operands in float64, the attributes, and a function that rounds to the case's dtype."""
    found = set()
    for plan in (plan for plan in plans_alone(op) if re.search(pattern, plan.id)):
        case = build_case(plan, LIBRARY, 0)
        operands = {name: widen(array) for name, array in operands_of(case).items()}
        with np.errstate(all="ignore"):
            results = compute(operands, case.node.attributes, rounding_to(case.dtype))
        found.add(outcome_of(case, [[narrow(results[v.name], v.dtype) for v in case.program.outputs]], LIBRARY))
    return found


def rounding_to(dtype):
    return lambda x: widen(narrow(np.asarray(x), dtype))


def floats(values):
    return np.array(values, np.float32)


def scan(accumulate):
    def compute(given, attributes, rounded):
        x = np.moveaxis(given["x"], given["axis"], 0)
        way = slice(None, None, -1 if attributes.get("reverse") else 1)
        x = np.concatenate([0 * x[:1], x[way][:-1]]) if attributes.get("exclusive") else x[way]
        return {"y": np.moveaxis(accumulate(x.copy(), rounded)[way], 0, given["axis"])}

    return compute


def doubling(x, rounded):
    for power in range(len(x).bit_length()):
        x[2**power :] = rounded(x[2**power :] + x[: -(2**power)])
    return x


def running(x, rounded):
    for place in range(1, len(x)):
        x[place] = rounded(x[place] + x[place - 1])
    return x


@pytest.mark.parametrize("dtype", FLOATS)
def test_a_parallel_scan_passes_and_a_running_total_only_if_it_is_wide(dtype):
    pattern = f"14/{dtype}-.*/large/"
    assert outcomes("CumSum", pattern, scan(doubling)) == {"pass"}
    assert ("wrong-value" in outcomes("CumSum", pattern, scan(running))) == dtype.endswith("16")


def test_an_exclusive_scan_that_subtracts_its_own_element_is_caught():
    case = graph("y = CumSum<exclusive = 1>(x, axis)", x=floats([1, np.inf]), axis=0)
    assert [verdict_on(case, y).outcome for y in ([0, 1], [0, np.nan])] == ["pass", "wrong-value"]


def test_an_unsorted_top_k_may_come_in_any_order_but_keeps_its_ties_and_its_pairs():
    case = graph("v, i = TopK<sorted = 0>(x, k)", "v, i", x=floats([5, 9, 5, 1]), k=[2])
    answers = [([5, 9], [0, 1]), ([9, 5], [1, 0]), ([9, 5], [1, 2]), ([9, 5], [0, 1])]
    assert [verdict_on(case, *answer).outcome for answer in answers] == ["pass"] * 2 + ["wrong-value"] * 2


def test_scores_that_rounding_may_swap_have_either_order_and_no_others_do():
    case = graph("e = Exp(x); v, i = TopK(e, k)", "i", x=floats([0, 1, 1 + 2**-23, 3]), k=[3])
    answers = [[3, 2, 1], [3, 1, 2], [2, 3, 1], [3, 2, 0]]
    assert [verdict_on(case, answer).outcome for answer in answers] == ["pass"] * 2 + ["wrong-value"] * 2


def test_nans_may_merge_or_stay_apart_but_not_swallow_a_number():
    case = graph("y = Unique(x)", x=floats([np.nan, 2, np.nan, 1]))
    answers = [[1, 2, np.nan], [1, 2, np.nan, np.nan], [np.nan], [2, 1, np.nan], []]
    assert [verdict_on(case, answer).outcome for answer in answers] == ["pass"] * 2 + ["wrong-value"] * 3


@pytest.mark.parametrize(
    ("kept", "is_right"),
    [([0, 2], True), ([1, 2], True), ([0, 1, 2], False), ([2, 0], False), ([0], False), ([0, 7], False), ([], False)],
)
def test_either_of_two_tied_boxes_may_suppress_the_other(kept, is_right):
    boxes, scores = floats([[[0, 0, 2, 2], [0, 0, 2, 1.5], [5, 5, 6, 6]]]), floats([[[2, 2, 1]]])
    case = graph("y = NonMaxSuppression(b, s, most, limit)", b=boxes, s=scores, most=9, limit=floats(0.5))
    assert (verdict_on(case, np.reshape([[0, 0, box] for box in kept], (-1, 3))).outcome == "pass") == is_right


@pytest.mark.parametrize(("side", "limit", "may_go"), [(1.5, 0.5, False), (1, 1 / 3, True)])
def test_a_box_at_the_threshold_may_be_suppressed_only_if_the_ratio_rounds(side, limit, may_go):
    boxes, scores = floats([[[0, 0, 1, 3], [0, 0, 1, side]]]), floats([[[2, 1]]])
    case = graph("y = NonMaxSuppression(b, s, most, limit)", b=boxes, s=scores, most=9, limit=floats(limit))
    assert verdict_on(case, [[0, 0, 0], [0, 0, 1]]).outcome == "pass"
    assert (verdict_on(case, [[0, 0, 0]]).outcome == "pass") == may_go


def long_short_term_memory(fault=None):
    """ONNX's formulas, with every step rounded to the dtype."""

    def compute(given, attributes, r):
        def sigmoid(x):
            return r(1 / r(1 + r(np.exp(-x))))

        def tanh(x):
            small = r(np.exp(-2 * np.abs(x)))
            return np.sign(x) * r(r(1 - small) / r(1 + small))

        x, ways = given["X"], len(given["W"])
        hidden, cell = given["initial_h"].copy(), given["initial_c"].copy()
        lengths, states = given.get("sequence_lens", np.full(x.shape[1], len(x))), np.zeros((len(x), *hidden.shape))
        x = rounding_to("float16")(x) if fault == "narrow input" else x
        for way in range(ways):
            first, second = np.split(given["B"][way], 2)
            to_i, to_o, to_f = np.split(given["P"][way], 3) if "P" in given else (0, 0, 0)
            backwards = way or attributes.get("direction") == "reverse"
            for step in range(len(x))[:: -1 if backwards else 1]:
                total = r(r(r(r(x[step] @ given["W"][way].T) + r(hidden[way] @ given["R"][way].T)) + first) + second)
                i, o, f, c = np.split(total, 4, -1)
                i, f = sigmoid(r(i + r(to_i * cell[way]))), sigmoid(r(f + r(to_f * cell[way])))
                new = r(r(f * cell[way]) + r(i * tanh(c)))
                o = sigmoid(r(o + r(to_o * (cell[way] if fault == "old cell in the peephole" else new))))
                live = (step < lengths)[:, None] | bool(backwards and fault == "reversed from the padding")
                hidden[way], cell[way] = np.where(live, r(o * tanh(new)), hidden[way]), np.where(live, new, cell[way])
                states[step, way] = live * hidden[way]
        return {"Y": states, "Y_h": hidden, "Y_c": cell}

    return compute


def test_a_recurrence_that_rounds_every_step_passes_in_every_dtype():
    assert outcomes("LSTM", "/22/.*/(every-dtype|widths|extremes)/", long_short_term_memory()) == {"pass"}


@pytest.mark.parametrize("fault", ["narrow input", "old cell in the peephole", "reversed from the padding"])
def test_a_faulty_recurrence_is_caught(fault):
    assert "wrong-value" in outcomes("LSTM", "/22/float32/widths/", long_short_term_memory(fault))


def test_a_recurrence_is_judged_without_its_first_output():
    case = graph('"", h = RNN(x, w, w)', "h", x=floats([[[1]]]), w=floats([[[0.5]]]))
    assert [verdict_on(case, [[[h]]]).outcome for h in (np.tanh(0.5), 0.4622)] == ["pass", "wrong-value"]


def direct(twiddle_type=None):
    """A sum of products from left to right, with an accumulator of at least 32 bits."""

    def transform(x, sign, r):
        n, kind = x.shape[1], np.complex128 if r(1 + 2.0**-30) > 1 else np.complex64
        twiddles, stored = np.exp(sign * 2j * np.pi * np.arange(n) / n), rounding_to(twiddle_type or "float64")
        twiddles, total = r(stored(twiddles.real)) + 1j * r(stored(twiddles.imag)), np.zeros(x.shape, kind)
        for place in range(n):
            total += (x[:, place, None] * twiddles[place * np.arange(n) % n]).astype(kind)
        return total.astype(np.complex128)

    return transform


def butterflies(x, sign, r):
    """Every product and sum is rounded to the dtype."""

    def rounded(z):
        return r(z.real) + 1j * r(z.imag)

    n = x.shape[-1]
    if n == 1:
        return x
    even, odd = butterflies(np.stack([x[..., ::2], x[..., 1::2]]), sign, r)
    twiddles = rounded(np.exp(sign * 2j * np.pi * np.arange(n // 2) / n))
    turned = rounded(rounded(odd * twiddles.real) + rounded(1j * odd * twiddles.imag))
    return rounded(np.concatenate([even + turned, even - turned], -1))


def fourier_by(transform):
    def compute(given, attributes, rounded):
        x, inverse = given["x"], attributes.get("inverse")
        y = transform(x @ np.array([1, 1j])[: x.shape[-1]], 1 if inverse else -1, rounded)
        return {"y": np.stack([y.real, y.imag], -1) / (x.shape[1] if inverse else 1)}

    return compute


def test_a_direct_and_a_fast_transform_pass_and_narrow_twiddle_factors_do_not():
    two_sided = "/lengths/.*/(real|complex|inverse)_dft-length"
    assert outcomes("DFT", two_sided + "(3|17|30|64|400|1031)_", fourier_by(direct())) == {"pass"}
    assert outcomes("DFT", two_sided + "(2|16|64|512|4096)_", fourier_by(butterflies)) == {"pass"}
    assert outcomes("DFT", f"float32.*{two_sided}(17|64|400|512)_(noise|imp)", fourier_by(direct("float16"))) == {
        "wrong-value"
    }


def elimination(*, pivoting):
    def of_matrix(matrix, r):
        rest, product = matrix.copy(), 1.0
        while len(rest) and product:
            best = np.abs(rest[:, 0]).argmax() if pivoting else 0
            rest[[0, best]] = rest[[best, 0]]
            product = r(product * rest[0, 0]) * (-1 if best else 1)
            rest = r(rest[1:, 1:] - r(r(rest[1:, :1] / rest[0, 0]) * rest[:1, 1:]))
        return product

    return of_matrix


def over_permutations(matrix, r):
    total = 0.0
    for order in permutations(range(len(matrix))):
        term = (-1.0) ** sum(a > b for place, a in enumerate(order) for b in order[place:])
        for row, column in enumerate(order):
            term = r(term * matrix[row, column])
        total = r(total + term)
    return total


def determinant_by(of_matrix):
    def compute(given, _, rounded):
        x = given["x"]
        return {"y": np.reshape([of_matrix(x[place], rounded) for place in np.ndindex(x.shape[:-2])], x.shape[:-2])}

    return compute


def test_elimination_with_pivots_and_the_closed_formula_pass_and_elimination_without_does_not():
    assert outcomes("Det", "/(orders|structures)/", determinant_by(elimination(pivoting=True))) == {"pass"}
    assert outcomes("Det", "/(orders|structures)/fed/n[1-4]_", determinant_by(over_permutations)) == {"pass"}
    assert "wrong-value" in outcomes("Det", "tiny-diagonal", determinant_by(elimination(pivoting=False)))
