"""Kernels in plain numpy that share nothing with the oracle: right ones must pass, and faulty ones must not."""

from functools import reduce

import numpy as np
import pytest

from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.oracle.answers import expect
from opconform.sources.catalogue.selection import Selection, select
from opconform.verdict.judge import judge


def wide(function):
    return lambda x, **rest: function(x.astype(np.float64), **rest).astype(x.dtype)


def reducing(function):
    def kernel(x, axes=(), keepdims=1, noop_with_empty_axes=0):
        axes = tuple(axes) or (() if noop_with_empty_axes else tuple(range(x.ndim)))
        return np.asarray(function(x, axis=axes, keepdims=bool(keepdims))).astype(x.dtype)

    return kernel


def greatest(x, **how):
    return np.max(x, initial=-np.inf if x.dtype.kind == "f" else np.iinfo(x.dtype).min, **how)


def serial_sum(x, axis, keepdims):
    """One term after another, in the input's type. That is honest in 32 and 64 bits, and stalls in 16."""
    for each in axis:
        x = np.cumsum(x, each, x.dtype).take([-1], each) if x.shape[each] else x.sum(each, keepdims=True)
    return x if keepdims else x.squeeze(axis)


def softmax(x, axis=-1, shift=True):
    powers = np.exp(x - greatest(x, axis=axis, keepdims=True) if shift else x)
    return powers / powers.sum(axis, keepdims=True)


def arg_max(x, axis=0, keepdims=1, select_last_index=0):
    index = np.argmax(np.flip(x, axis) if select_last_index else x, axis, keepdims=bool(keepdims))
    return np.asarray(x.shape[axis] - 1 - index if select_last_index else index)


def moved(function, steps):
    """Each ordinary result, `steps` values of its dtype further from zero."""

    def kernel(**operands):
        result = np.asarray(function(**operands))
        bits = result.view(f"int{8 * result.itemsize}")
        return np.where((abs(result) > 1e-3) & (abs(result) < 0.9), (bits + steps).view(result.dtype), result)

    return kernel


def dropping_nan(x, place, neutral):
    """Along the last axis."""
    x = x.copy()
    if x.ndim and x.shape[-1] > place:
        x[..., place] = np.where(np.isnan(x[..., place]), neutral, x[..., place])
    return x


def tiled(a, b):
    """Repeats the smaller operand's elements, which is right only when it matches the last axes."""
    shape = np.broadcast_shapes(a.shape, b.shape)
    return np.resize(a, shape) + np.resize(b, shape)


def maximum(**inputs):
    return reduce(np.maximum, inputs.values())


sigmoid = wide(lambda x: 1 / (1 + np.exp(-x)))
reduce_max = reducing(greatest)

RIGHT = {
    "Sigmoid/13/float32": sigmoid,
    "Sigmoid/13/float16": sigmoid,
    "Sigmoid/13/float32/*/values": moved(sigmoid, -33),
    "Sin/22/float64": lambda x: np.sin(x),
    "Elu/22/float32": lambda x, alpha=1.0: np.where(x < 0, np.float32(alpha) * (np.exp(x) - 1), x),
    "Softplus/22/float32": lambda x: np.maximum(x, 0) + np.log(1 + np.exp(-abs(x))),
    "Elu/22/bfloat16/*/every-value": lambda x, alpha: np.where(x < 0, wide(lambda v: alpha * np.expm1(v))(x), x),
    "Add/14/int64": lambda a, b: a + b,
    "Add/14/float16": lambda a, b: a + b,
    "Max/13/float32": maximum,
    "Max/13/float64": lambda **inputs: reduce(np.fmax, inputs.values()),
    "Max/13/float16": lambda **inputs: reduce(lambda a, b: np.where(a > b, a, b), inputs.values()),
    "Mean/13/float32": lambda **inputs: sum(inputs.values()) / np.float32(len(inputs)),
    "ReduceSum/13/float64": reducing(serial_sum),
    "ReduceSum/13/int64": reducing(np.sum),
    "ReduceProd/18/float32": reducing(np.prod),
    "ReduceMax/20/float32": reduce_max,
    "ArgMax/13/int64": arg_max,
    "Softmax/13/float32": softmax,
}

FAULTS = {
    "two ULPs past the bound": ("Sigmoid/13/float32", moved(sigmoid, -36)),
    "two ULPs past the bound in float64": ("Sin/22/float64", moved(lambda x: np.sin(x), 6)),
    "two ULPs past the bound in float16": ("Sigmoid/13/float16", moved(sigmoid, -12)),
    "float64 through float32": ("Sin/22/float64", lambda x: np.sin(x.astype(np.float32)).astype(x.dtype)),
    "a tail cut off": ("Sigmoid/13/float32", lambda x: sigmoid(np.clip(x, -80, None)) * (x != -np.inf)),
    "a short cut taken too early": ("Softplus/22/float32", lambda x: np.where(x > 10, x, np.logaddexp(x, 0))),
    "one entry of a table is off": (
        "Log/13/float32",
        lambda x: wide(np.log)(x) * np.where((x > 1000) & (x < 1024), np.float32(1.001), np.float32(1)),
    ),
    "the formula overflows": ("Softplus/22/float32", lambda x: np.log(np.exp(x) + 1)),
    "below the range": ("Softplus/22/float32", lambda x: np.logaddexp(x, 0) - np.float32(1e-9) * (abs(x) < 99)),
    "int64 through float64": (
        "Add/14/int64",
        lambda a, b: np.where(abs(a * 1.0 + b) < 2**62, np.int64(a * 1.0 + b), a + b),
    ),
    "int32 compared in float32": ("Equal/19/int32", lambda a, b: np.float32(a) == np.float32(b)),
    "uint64 compared as signed": ("Less/13/uint64", lambda a, b: a.astype(np.int64) < b.astype(np.int64)),
    "a sum through float64": ("ReduceSum/13/int64", reducing(lambda x, **how: np.sum(x * 1.0, **how))),
    "division that floors": ("Div/14/int32", lambda a, b: a // b),
    "a half rounded up": ("Round/22/float64", lambda x: np.where(abs(x) < 1e9, np.floor(x + 0.5), np.rint(x))),
    "a wrong broadcast": ("Add/14/float32", tiled),
    "NaN dropped in one lane": ("Sqrt/13/float32", lambda x: np.sqrt(dropping_nan(x, 65, 0))),
    "NaN dropped in one lane of Max": (
        "Max/13/float32",
        lambda x1, **rest: maximum(x=dropping_nan(x1, 9, -np.inf), **rest),
    ),
    "NaN dropped at one place of a slice": (
        "ReduceMax/20/float32",
        lambda x, **rest: reduce_max(dropping_nan(x, 33, -np.inf), **rest),
    ),
    "a third input ignored": (
        "Max/13/int32",
        lambda x1, x2=None, **rest: maximum(a=x1, b=x1 if x2 is None else x2) + 0 * sum(rest.values()),
    ),
    "a maximum that starts from 0": (
        "ReduceMax/20/int8",
        lambda x, **rest: np.maximum(reduce_max(x, **rest), 0 if x.size else -128),
    ),
    "a running total in float16": ("ReduceSum/13/float16", reducing(serial_sum)),
    "one term of thousands lost": (
        "ReduceSum/13/float32",
        reducing(lambda x, **how: np.sum(x[..., :-1] if x.shape[-1:] > (4096,) and -1 in how["axis"] else x, **how)),
    ),
    "NaN dropped along a middle axis": (
        "ReduceMax/20/float32",
        lambda x, **rest: reduce_max(dropping_nan(x, 9, -np.inf) if x.ndim == 3 else x, **rest),
    ),
    "a broadcast wrong once it is split": ("Add/14/float32", lambda a, b: tiled(a, b) if a.size > 2**16 else a + b),
    "ties to the first always": ("ArgMax/13/float32", lambda x, select_last_index=0, **rest: arg_max(x, **rest)),
    "softmax without the shift": ("Softmax/13/float32", lambda x, axis=-1: softmax(x, axis, shift=False)),
    "select by arithmetic": ("Where/16/float32", lambda condition, a, b: condition * a + ~condition * b),
}


def verdicts(library, glob, kernel):
    suite = select(Selection(cases=(glob,)), library)
    for case in map(suite.build, suite.plans):
        expectation = expect(case, library)
        if len(case.program.nodes) > 1 or expectation.may_refuse:
            continue
        constants = {each.name: each.array for each in case.program.constants}
        with np.errstate(all="ignore"):
            outputs = [
                np.asarray(kernel(**{**case.node.attributes, **ordered(case, constants | run)})) for run in case.runs
            ]
        observation = Observation("ran", runs=[ObservedRun([Output.of(each)]) for each in outputs])
        yield case.id, judge(case, expectation, observation, library)


def ordered(case, values):
    return {operand: values[name] for operand, name in case.node.inputs.items()}


@pytest.mark.filterwarnings("error")  # judging a signalling NaN must not print numpy's warning
@pytest.mark.parametrize("glob", RIGHT)
def test_a_right_kernel_passes(glob, library):
    judged = dict(verdicts(library, glob, RIGHT[glob]))
    assert judged
    assert {name: (each.message, each.mismatch) for name, each in judged.items() if each.failed} == {}
    assert sum(verdict.outcome == "pass" for verdict in judged.values()) > 0.9 * len(judged)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(fault, library):
    outcomes = {verdict.outcome for _, verdict in verdicts(library, *FAULTS[fault])}
    assert outcomes - {"pass", "unjudged"} == {"wrong-value"}


def test_the_worst_error_is_recorded_on_a_pass_and_on_a_failure(library):
    for steps, outcome in ((0, "pass"), (20, "pass"), (50, "wrong-value")):
        ((_, verdict),) = verdicts(library, "Sigmoid/13/float32/*/values", moved(sigmoid, -steps))
        accuracy = verdict.accuracy
        assert (verdict.outcome, accuracy.bound) == (outcome, "34 ULP")
        assert steps + 0.4 < accuracy.worst_ulps <= steps + 0.5
        assert max(error for _, error in accuracy.curve) == accuracy.worst_ulps
        assert "x" in accuracy.worst.inputs


def test_a_consistent_reading_is_recorded_and_a_mixed_one_is_explained(library):
    glob = "Max/13/float32/*/len67"
    for function, reading in ((np.maximum, "propagated"), (np.fmax, "ignored")):
        ((_, verdict),) = verdicts(library, glob, lambda x1, x2, function=function: function(x1, x2))
        assert ("nan-input", reading) in [(each.corner, each.reading) for each in verdict.readings]
    ((_, verdict),) = verdicts(library, glob, FAULTS["NaN dropped in one lane of Max"][1])
    assert "nan-input/propagated" in verdict.message
    assert {element.index for element in verdict.mismatch.elements} == {(9,)}


@pytest.mark.parametrize(("op", "beats"), [("Max", np.greater), ("Min", np.less)])
def test_the_first_pair_of_many_inputs_may_treat_nan_in_its_own_way(op, beats, library):
    """As ONNX Runtime 1.18 does, where the first two broadcast otherwise than the third."""
    pairs = (lambda a, b: np.where(beats(a, b), a, b), lambda a, b: np.where(beats(b, a), b, a))
    for first, further in (pairs, pairs[::-1]):

        def kernel(first=first, further=further, **inputs):
            terms = list(inputs.values())
            return reduce(further, terms[2:], reduce(first, terms[:2]))

        judged = dict(verdicts(library, f"{op}/13/float32", kernel))
        assert {each.outcome for each in judged.values()} == {"pass"}
        assert any("-then-" in used.reading for each in judged.values() for used in each.readings)


def test_a_wrong_reduction_shows_the_telling_members_of_its_slice(library):
    glob = "ReduceMax/20/float32/last/constant/moving-35x35"
    ((_, verdict),) = verdicts(library, glob, FAULTS["NaN dropped at one place of a slice"][1])
    (element,) = verdict.mismatch.elements
    assert (element.index, element.inputs["x[33, 33]"].text) == ((33,), "nan")
