"""The ops that index and pad, against numpy and plain loops, and the readings and bounds that they allow."""

from itertools import product

import numpy as np
import pytest

from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.diagnosis.fitting import fitting_hypotheses
from opconform.oracle.answers import expect
from opconform.oracle.meaning import evaluate
from opconform.verdict.judge import judge
from support.graphs import graph, verdict_on
from support.own_cases import LIBRARY

X = np.float32([1, 2, 3])
INT_MAX = 2**63 - 1


def first_answer(op, version, **given):
    types = {"T": given["x"].dtype.name, "Tind": "int64"}
    return evaluate(LIBRARY[op], version, types, given)[0].answers["y"].value


def sliced(opset, start, end):
    lists = {"starts": [start], "ends": [end], "axes": [0], "steps": [-1]}
    return graph("y = Slice(x, starts, ends, axes, steps)", opset=opset, x=X, **lists)


def scattered(reduction, x, indices, updates, dtype="float32"):
    node = f'y = ScatterElements <reduction = "{reduction}"> (x, indices, updates)'
    return graph(node, opset=29, x=np.array(x, dtype), indices=indices, updates=np.array(updates, dtype))


def test_slice_is_numpy_s_unless_it_goes_backward_from_before_the_axis():
    for start, end, step in product(range(-3, 5), range(-5, 5), (-2, -1, 1, 2)):
        lists = {"starts": np.array([start]), "ends": np.array([end]), "steps": np.array([step])}
        assert first_answer("Slice", 13, x=X, **lists).tolist() == X[start:end:step].tolist(), lists


@pytest.mark.parametrize(
    ("opset", "start", "end", "right"),
    [
        (13, -9, -9, [[1]]),
        (11, -9, -9, [[1], []]),
        (11, -1, INT_MAX, [[]]),
        (10, -1, INT_MAX, [[], [3, 2, 1]]),
        (10, -9, INT_MAX, [[], [1]]),
    ],
)
def test_older_versions_of_slice_allow_just_their_readings(opset, start, end, right):
    case, tried = sliced(opset, start, end), [[], [1], [3], [1, 2, 3], [3, 2, 1]]
    assert sorted(y for y in tried if verdict_on(case, y).outcome == "pass") == sorted(right)


def test_a_broken_invariant_fits_no_hypothesis_about_elements():
    case, observation = sliced(10, -1, INT_MAX), Observation("ran", runs=[ObservedRun([Output.of(X)])])
    expectation = expect(case, LIBRARY)
    verdict = judge(case, expectation, observation, LIBRARY)
    assert verdict.outcome == "wrong-value"
    assert fitting_hypotheses(case, expectation, observation, verdict, LIBRARY) == ()


@pytest.mark.parametrize("mode", ["constant", "reflect", "edge", "wrap"])
def test_pad_is_numpy_s_however_wide(mode):
    for length, before, after in product((1, 2, 4), (0, 1, 9), (0, 3, 6)):
        x = np.arange(1, 1 + 2 * length, dtype="float32").reshape(2, length)
        padded = first_answer("Pad", 19, x=x, pads=np.array([1, before, 0, after]), mode=mode)
        assert padded.tolist() == np.pad(x, [(1, 0), (before, after)], mode).tolist()


def test_pad_may_remove_first_or_add_first_but_not_both():
    case = graph('y = Pad <mode = "wrap"> (x, pads)', x=np.float32([1, 2, 3, 4]), pads=[-1, 2])
    outcomes = [verdict_on(case, [2, 3, 4, *added]).outcome for added in ([1, 2], [2, 3], [1, 3])]
    assert outcomes == ["pass", "pass", "wrong-value"]


@pytest.mark.parametrize(("reduction", "fold"), [("add", np.add), ("mul", np.multiply), ("max", np.maximum)])
@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_a_scatter_may_take_its_updates_in_any_order_and_may_not_lose_one(reduction, fold, dtype):
    random = np.random.default_rng(0)
    x, updates = (random.uniform(0.5, 1.5, count).astype(dtype) for count in (8, 90))
    indices, updates[0] = random.integers(-8, 8, 90), 4
    case = scattered(reduction, x, indices, updates, dtype)

    def outcome(order):
        y = x.copy()
        fold.at(y, indices[order], updates[order])
        return verdict_on(case, y).outcome

    assert {outcome(random.permutation(90)) for _ in range(5)} == {"pass"}
    assert outcome(np.arange(1, 90)) == "wrong-value"


@pytest.mark.parametrize("reduction", ["none", "add", "mul", "mean", "max"])
def test_a_scatter_may_not_flush_an_element_that_it_only_copies(reduction):
    case = scattered(reduction, [1e-40, 1], [1], [1])
    updated = 2 if reduction == "add" else 1
    assert [verdict_on(case, [kept, updated]).outcome for kept in (1e-40, 0)] == ["pass", "wrong-value"]


def test_a_float16_sum_may_overflow_on_the_way_and_a_mean_may_not():
    assert verdict_on(scattered("add", [6e4], [0, 0], [6e4, -6e4], "float16"), [np.inf]).outcome == "pass"
    assert verdict_on(scattered("mean", [6e4], [0], [6e4], "float16"), [np.inf]).outcome == "wrong-value"


@pytest.mark.parametrize(
    ("nodes", "rearranged"),
    [
        ("y = Slice(e, one, three)", lambda e: e[1:]),
        ('y = Pad <mode = "edge"> (e, pair)', lambda e: e[[0, 0, 1, 2, 2]]),
        ("y = Tile(e, three)", lambda e: np.tile(e, 3)),
        ("y = GatherElements(e, pair)", lambda e: e[[1, 1]]),
        ("y = GatherND(e, one)", lambda e: e[1]),
        ("y = CenterCropPad(e, one)", lambda e: e[1:2]),
        ("y = ScatterElements(e, order, e)", lambda e: e[::-1]),
        ('y = ScatterElements <reduction = "add"> (e, same, e)', lambda e: np.add(e, [0, e.sum(), 0])),
        ('y = ScatterElements <reduction = "mul"> (e, same, e)', lambda e: e * [1, e.prod(), 1]),
        ('y = ScatterElements <reduction = "mean"> (e, same, e)', lambda e: np.add(e, [0, e.sum(), 0]) / [1, 4, 1]),
        ('y = ScatterND <reduction = "max"> (e, tuples, e)', lambda e: e[[0, 2, 2]]),
    ],
)
def test_after_an_inexact_op_its_error_is_passed_on_and_no_more(nodes, rearranged):
    lists = {"one": [1], "three": [3], "pair": [1, 1], "order": [2, 1, 0], "same": [1, 1, 1], "tuples": [[1]] * 3}
    case = graph(f"e = Exp(x); {nodes}", opset=29, x=X, **lists)
    outcomes = [verdict_on(case, rearranged(np.exp(X) * error)).outcome for error in (1, 1 + 1e-6, 1 + 1e-4)]
    assert outcomes == ["pass", "pass", "wrong-value"]
