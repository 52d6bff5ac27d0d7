"""The bounds of the normalizations, attention and their kin: right ways to compute them pass, and wrong ones fail."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from opconform.oracle.interval import RANGED, Interval
from opconform.oracle.meaning import evaluate
from opconform.sources.catalogue.build import build_case
from opconform.sources.catalogue.selection import plans_of
from opconform.spec.kernels.einsum import einsum_factors
from opconform.spec.numbers import widen
from opconform.spec.operators import Several
from support.graphs import graph
from support.own_cases import LIBRARY
from support.stand_ins import operands_of, outcome_of

EPSILON = float(np.float32(1e-5))


@cache
def plans(op):
    return plans_of(LIBRARY[op], LIBRARY)


def cases(op, pattern, most=40):
    found = [plan for plan in plans(op) if re.search(pattern, plan.id)]
    assert found
    return [build_case(plan, LIBRARY, 0) for plan in found[:: max(len(found) // most, 1)]]


def outcomes(op, pattern, compute):
    """`compute` takes the stored operands and the attributes by name, and gives the first output."""
    found = set()
    for case in cases(op, pattern):
        first = case.program.outputs[0]
        alone = replace(case, program=replace(case.program, outputs=(first,)), runs=case.runs[:1])
        with np.errstate(all="ignore"):
            result = compute(**operands_of(case), **case.node.attributes).astype(first.dtype)
        found.add(outcome_of(alone, [[result.reshape(first.shape)]], LIBRARY))
    return found


def two_passes(rows):
    mean = rows.mean(-1, keepdims=True)
    return mean, np.square(rows - mean).mean(-1, keepdims=True)


def one_pass(rows):
    mean = rows.mean(-1, keepdims=True)
    return mean, np.square(rows).mean(-1, keepdims=True) - mean * mean


def welford(rows):
    mean = squares = np.zeros_like(rows[..., :1])
    for count in range(1, rows.shape[-1] + 1):
        step = rows[..., count - 1 : count] - mean
        mean = mean + step / count
        squares = squares + step * (rows[..., count - 1 : count] - mean)
    return mean, squares / rows.shape[-1]


def sample_variance(rows):
    return rows.mean(-1, keepdims=True), rows.var(-1, ddof=1, keepdims=True)


def instance_norm(statistics, folded=False):
    def compute(x, scale, B, epsilon=EPSILON):
        rows = x.reshape(*x.shape[:2], -1)
        mean, variance = statistics(rows)
        factor = scale[:, None] / np.sqrt(variance + epsilon)
        return rows * factor + (B[:, None] - mean * factor) if folded else (rows - mean) * factor + B[:, None]

    return compute


@pytest.mark.parametrize("folded", [False, True])
@pytest.mark.parametrize(("statistics", "dtypes"), [(two_passes, "16|32|64"), (welford, "32|64")])
def test_a_normalization_in_its_own_dtype_passes(statistics, dtypes, folded):
    pattern = f"/float({dtypes})/(layouts|values|widths)/(?!.*len4225)"
    assert outcomes("InstanceNormalization", pattern, instance_norm(statistics, folded)) == {"pass"}


def test_a_variance_in_one_pass_fails_only_under_a_common_offset():
    assert outcomes("InstanceNormalization", "/float32/(layouts|widths)/", instance_norm(one_pass)) == {"pass"}
    assert outcomes("InstanceNormalization", "/float32/values/.*offset", instance_norm(one_pass)) == {"wrong-value"}


def test_the_sample_variance_fails():
    pattern = "/float(16|32)/layouts/.*rank3"
    assert outcomes("InstanceNormalization", pattern, instance_norm(sample_variance)) == {"wrong-value"}


def test_statistics_in_a_narrower_type_than_the_stash_type_fail():
    def stashed_in(dtype):
        def compute(x, scale, bias, **_):
            rows = x.reshape(len(x), 2, -1).astype(dtype)
            mean, variance = two_passes(rows)
            normalized = ((rows - mean) / np.sqrt(variance + np.float32(1e-5))).reshape(x.shape).astype(x.dtype)
            return normalized * scale[:, None] + bias[:, None]

        return compute

    pattern = "/float32-float64/stashed/.*offset"
    assert outcomes("GroupNormalization", pattern, stashed_in(np.float64)) == {"pass"}
    assert outcomes("GroupNormalization", pattern, stashed_in(np.float32)) == {"wrong-value"}


def test_a_batch_normalization_may_be_folded_into_the_convolution_before_it():
    given = {"x": [[[1], [1], [-1]]], "w": [[[3], [7], [10]]], "scale": [0.1], "zero": [0], "var": [1]}
    nodes = "c = Conv(x, w); y = BatchNormalization(c, scale, zero, zero, var)"
    case = graph(nodes, **{name: np.float32(value) for name, value in given.items()})
    # The whole numbers cancel exactly, but not once each weight is scaled and rounded.
    assert [outcome_of(case, [[np.float32([[[y]]])]], LIBRARY) for y in (6e-8, 1e-4)] == ["pass", "wrong-value"]


def attention(fault=None):
    """Key by key with a running softmax, as fused kernels do it, in float32."""

    def compute(Q, K, V, attn_mask=None, past_key=None, past_value=None, **named):
        keys, values = (
            np.float32(new if old is None else np.concatenate([old, new], 2))
            for old, new in ((past_key, K), (past_value, V))
        )
        heads = np.arange(Q.shape[1])
        shared = heads % K.shape[1] if fault == "tiled-heads" else heads // (Q.shape[1] // K.shape[1])
        keys, values = keys[:, shared], values[:, shared]
        if fault == "float16-operands":
            keys = np.float32(np.float16(keys))
        scores = np.float32(Q) @ keys.swapaxes(2, 3) * np.float32(named.get("scale", Q.shape[3] ** -0.5))
        bias = np.float32(0 if attn_mask is None else attn_mask)
        if attn_mask is not None and attn_mask.dtype == bool:
            bias = np.float32(np.where(attn_mask, 0, -np.inf))
        if named.get("is_causal"):
            past = 0 if fault == "top-left" else keys.shape[2] - K.shape[2]
            bias = bias + np.float32(np.where(np.tri(*scores.shape[2:], past), 0, -np.inf))
        if fault == "capped-mask":
            scores, bias = scores + bias, 0
        if cap := named.get("softcap"):
            scores = cap * np.tanh(scores / cap)
        top, total, mixed = np.float32(-3e38), np.float32(0), np.float32(0)
        for key in range(keys.shape[2]):
            score = (scores + bias)[..., key : key + 1]
            kept, weight = (np.exp(old - np.maximum(top, score)) for old in (top, score))
            top, total = np.maximum(top, score), total * kept + weight
            mixed = mixed * kept + weight * values[:, :, None, key]
        return np.where(total == 0, 0, mixed / total)

    return compute


@pytest.mark.parametrize("family", ["(attributes|other-dtypes|blocks)/.*rank4", "masks/(?!.*short)"])
def test_attention_with_a_running_softmax_passes(family):
    assert outcomes("Attention", f"/float(16|32)-[^/]*/(?!.*lengths){family}", attention()) == {"pass"}


@pytest.mark.parametrize(
    ("fault", "pattern"),
    [
        ("tiled-heads", "attributes/.*grouped_rank4"),
        ("top-left", "attributes/.*rank4.*_past.*is-causal1"),
        ("capped-mask", "masks/.*by-(matrix|all|batch|head)_(bools|infinite)_.*softcap"),
        ("float16-operands", "attributes/.*rank4"),
    ],
)
def test_a_fault_in_attention_is_caught(fault, pattern):
    assert "wrong-value" in outcomes("Attention", f"/float32-[^/]*/(?!.*lengths){pattern}", attention(fault))


@pytest.mark.parametrize(
    ("op", "pattern"),
    [
        ("Gemm", "/float32/attributes/.*mixed"),
        ("BatchNormalization", "/float32-.*/(layouts|training)/"),
        ("InstanceNormalization", "/float32/layouts/.*mixed"),
        ("GroupNormalization", "/float32.*/layouts/.*mixed"),
        ("RMSNormalization", "/float32-.*/axes/"),
        ("LpNormalization", "/float32/slices/.*n17"),
        ("MeanVarianceNormalization", "/float32/axes/"),
        ("LRN", "/float32/attributes/"),
        ("Einsum", "/float32/.*operands?/"),
        ("RotaryEmbedding", "/float32/attributes/"),
        ("Attention", "/float32-.*/attributes/.*-mask"),
        ("NegativeLogLikelihoodLoss", "/attributes/"),
        ("SoftmaxCrossEntropyLoss", "/attributes/"),
        ("GroupedMatMul", "/float32-.*/selections/"),
        ("CausalConvWithState", "/float32/attributes/"),
        ("LinearAttention", "/float32-.*/attributes/"),
    ],
)
def test_the_answer_on_intervals_is_narrow_and_holds_that_at_their_ends(op, pattern):
    spec, random, share = LIBRARY[op], np.random.default_rng(0), 2.0**-14
    for case in cases(op, pattern, most=6):
        node, stored = case.node, operands_of(case)
        given = {name: stored[value] for name, value in node.inputs.items()}
        given |= {**node.attributes, **spec.counting_outputs(node.outputs)}
        floats = {name: widen(given[name]) for name in node.inputs if given[name].dtype == np.float32}
        intervals = {
            name: Interval.between(x - share * abs(x), x + share * abs(x), False, RANGED) for name, x in floats.items()
        }
        ends = {
            name: np.float32(x * (1 + 0.99 * share * random.choice([-1, 1], x.shape))) for name, x in floats.items()
        }
        wide = evaluate(spec, node.version, node.types, given, intervals=intervals)[0].answers
        moved = evaluate(spec, node.version, node.types, given | ends)[0].answers
        for name in node.outputs:
            assert wide[name].admits(moved[name].value).all(), (case.id, name)
        y = wide["y"]
        assert np.median(y.high - y.low) <= 0.02 * max(np.abs(y.value).max(), 1), case.id


@pytest.mark.parametrize(
    ("equation", "shapes", "cause"),
    [
        ("ij,jk", [(2, 3)], "2 terms for 1 operands"),
        ("ij", [(2, 3, 4)], "does not fit the ranks"),
        ("...i,...i", [(2, 3), (4, 2, 3)], "does not fit the ranks"),
        ("i1", [(2, 3)], "not letters"),
        ("ij->ii", [(2, 2)], "repeats a letter"),
        ("ij->k", [(2, 2)], "that no operand has"),
        ("ii", [(2, 3)], "differ in length"),
        ("i,i", [(2,), (3,)], "broadcast"),
    ],
)
def test_an_equation_that_does_not_fit_is_refused(equation, shapes, cause):
    with pytest.raises(ValueError, match=cause):
        einsum_factors(equation, Several(map(np.ones, shapes)))
