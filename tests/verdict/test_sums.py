"""Sums, contractions and chains: no right order or precision is accused, and each wrong one is caught."""

import numpy as np
import pytest

from opconform.oracle.answers import expect
from opconform.sources.catalogue.selection import Selection, select
from opconform.spec.library import Library
from opconform.verdict.judge import judge
from support import numpy_graphs as kernels
from support.graphs import graph, verdict_on
from support.numpy_graphs import KERNELS, RIGHT_STYLES, Style, rounded, running, running_in

LIBRARY = Library()
MOST_TERMS = 70_000


def cases(*globs, every=1):
    suite = select(Selection(cases=globs), LIBRARY)
    built = [case for case in map(suite.build, suite.plans[::every]) if not case.program.extension]
    return [case for case in built if all(node.op in KERNELS for node in case.program.nodes)]


def terms(case):
    """At least as many as the numpy backend would store."""
    size = case.size + sum(constant.array.size for constant in case.program.constants)
    return size * (int(size**0.5) if case.op in ("MatMul", "Conv") else 1)


def assert_no_accusation(chosen, styles):
    outcomes = []
    for case in chosen:
        expectation = expect(case, LIBRARY)
        for name in () if expectation.may_refuse else styles:
            verdict = judge(case, expectation, RIGHT_STYLES[name].observe(case), LIBRARY)
            assert not verdict.failed, (case.id, name, verdict.message, verdict.mismatch and verdict.mismatch.elements)
            outcomes.append(verdict.outcome)
    assert outcomes.count("pass") > 0.9 * len(outcomes) > 0


SUMMING = "ReduceSum/13 ReduceMean/18 ReduceL1/18 ReduceL2/18 ReduceSumSquare/18 ReduceProd/18 ReduceLogSum/28"
SUMMING += " ReduceLogSumExp/28 Softmax/13 LogSoftmax/13 Sum/13 Mean/13 MatMul/13 Conv/22 LayerNormalization/17"


@pytest.mark.parametrize("op", SUMMING.split())
def test_no_order_of_summation_is_accused(op, thorough):
    globs = [f"{op}/{dtype}*" for dtype in ("float16", "bfloat16", "float32", *["float64"] * thorough)]
    chosen = cases(*globs) if thorough else [case for case in cases(*globs, every=7) if terms(case) < MOST_TERMS]
    assert_no_accusation(chosen, RIGHT_STYLES)


def test_no_chain_is_accused_whether_fused_or_not(thorough):
    ops = [op for op in KERNELS if LIBRARY[op].elementwise and op not in ("Cast", "CastLike", "Clip")]
    suite = select(Selection(ops=tuple(ops), dtypes=("floats",)), LIBRARY)
    plans = [plan for plan in suite.plans if plan.combination or plan.scenario.before or plan.scenario.after]
    chains = [case for case in map(suite.build, plans[:: 1 if thorough else 3]) if len(case.program.nodes) > 1]
    assert_no_accusation(
        [case for case in chains if all(n.op in KERNELS for n in case.program.nodes)], ["fused", "rounded at each node"]
    )


def with_bits(bits):
    """Rounds to this many bits of mantissa. TF32 has 11."""

    def narrowed(values):
        mantissa, exponent = np.frexp(values)
        return np.ldexp(np.rint(np.ldexp(mantissa, bits)), exponent - bits)

    return narrowed


def truncated(values, dtype):
    nearest = rounded(values, dtype)
    below = rounded(nearest * (1 - 2.0 ** (-11 if dtype == "float16" else -8) * 1.5), dtype)
    return np.where(np.abs(nearest) > np.abs(values), below, nearest)


def replacing(op, kernel):
    return Style(kernels={op: kernel})


def rows_of(op, of_rows):
    return replacing(op, (kernels.along_axis if "Softmax" in op else kernels.reduction)(of_rows))


def softmax_with(total=lambda powers: powers.sum(-1, keepdims=True), shift=kernels.top, exp=np.exp):
    def of_rows(step, rows):
        powers = exp(rows - shift(rows))
        return powers / total(powers)

    return rows_of("Softmax", of_rows)


def one_pass(stash, rows, centre):
    return stash(kernels.mean(stash, stash(rows**2))) - stash(centre**2)


def layer_norm_with(**how):
    return Style(
        running(), True, kernels={"LayerNormalization": lambda step, **given: kernels.layer_norm(step, **given | how)}
    )


def in_blocks(terms, dtype):
    """Exact within blocks of 8, which go into a running total in the dtype."""
    padded = np.pad(terms, [(0, 0)] * (terms.ndim - 1) + [(0, -terms.shape[-1] % 8)])
    return running_in()(padded.reshape(*terms.shape[:-1], padded.shape[-1] // 8, 8).sum(-1), dtype)


WRONG = {
    "a running total in float16": ("ReduceSum/13/float16", Style(running_in())),
    "a running total in bfloat16": ("ReduceMean/18/bfloat16", Style(running_in())),
    "a running total of blocks": ("ReduceL1/18/bfloat16", Style(in_blocks)),
    "float16 added in bfloat16": (
        "ReduceSum/13/float16",
        Style(lambda terms, _: kernels.pairwise(False)(terms, "bfloat16")),
    ),
    "float32 added in float16": (
        "ReduceSum/13/float32",
        Style(lambda terms, _: kernels.pairwise(False)(terms, "float16")),
    ),
    "the tail of a long slice lost": (
        "ReduceSum/13/bfloat16",
        Style(lambda terms, _: (terms[..., : terms.shape[-1] // 64 * 64] if terms.shape[-1] > 999 else terms).sum(-1)),
    ),
    "a long sum a twentieth too large": (
        "ReduceSumSquare/18/float16",
        Style(lambda terms, _: terms.sum(-1) * (1.05 if terms.shape[-1] > 999 else 1)),
    ),
    "a count kept in 8 bits": (
        "ReduceMean/18/float16",
        rows_of("ReduceMean", lambda step, rows: step.total(rows) / min(rows.shape[-1], 255)),
    ),
    "a norm that stalls": ("ReduceL2/18/float16", Style(running_in())),
    "a logarithm of a stalled sum": ("ReduceLogSumExp/18/bfloat16", Style(running_in())),
    "a softmax whose sum stalls": ("Softmax/13/float16", Style(running_in())),
    "a log-softmax whose sum stalls": ("LogSoftmax/13/bfloat16", Style(running_in())),
    "a softmax shifted by its first block": (
        "Softmax/13/float16",
        softmax_with(shift=lambda rows: kernels.top(rows[..., :1024]), exp=lambda x: rounded(np.exp(x), "float16")),
    ),
    "a softmax over 4,096 elements only": (
        "Softmax/13/bfloat16",
        softmax_with(total=lambda powers: powers[..., :4096].sum(-1, keepdims=True)),
    ),
    "a softmax with a coarse exp": ("Softmax/13/float16", softmax_with(exp=lambda x: with_bits(6)(np.exp(x)))),
    "a softmax with 1 more in its sum": (
        "Softmax/13/bfloat16",
        softmax_with(total=lambda powers: powers.sum(-1, keepdims=True) + 1),
    ),
    "products in TF32": ("MatMul/13/float32", Style(operands=with_bits(11))),
    "a convolution in TF32": ("Conv/22/float32/long-sums", Style(operands=with_bits(11))),
    "float16 operands in bfloat16": ("MatMul/13/float16", Style(operands=with_bits(8))),
    "a product accumulated in float16": ("MatMul/13/float16/long-sums", Style(running_in())),
    "a variance that cancels": ("LayerNormalization/17/float32-float32", layer_norm_with(variance=one_pass)),
    "an epsilon ignored": ("LayerNormalization/17/float16-float32", layer_norm_with(epsilon=1e-5)),
    "the sample variance": (
        "LayerNormalization/17/bfloat16-float32",
        layer_norm_with(
            variance=lambda _, rows, centre: ((rows - centre) ** 2).sum(-1, keepdims=True) / (rows.shape[-1] - 1)
        ),
    ),
    "a fused activation dropped": ("Add/14/float16", replacing("Relu", lambda step, x: x)),
    "a fused activation in 16 bits": (
        "MatMul/13/float32",
        replacing("Relu", lambda step, x: rounded(np.maximum(x, 0), "float16")),
    ),
    "a fused exponential that is coarse": (
        "ReduceMax/20/float32",
        replacing("Exp", lambda step, x: with_bits(14)(np.exp(x))),
    ),
    "a narrowing cast in a chain skipped": (
        "Relu/14/float16",
        Style(fused=True, kernels={"Cast": lambda step, x, to: x if to == "float16" else kernels.cast(step, x, to)}),
    ),
    "a cast that truncates": (
        "Cast/21/float32-bfloat16",
        replacing("Cast", lambda step, x, to: truncated(x, to) if to == "bfloat16" else kernels.cast(step, x, to)),
    ),
    "int64 to float32 through float64": (
        "Cast/21/int64-float32",
        replacing("Cast", lambda step, x, to: kernels.cast(step, x.astype(np.float64), to)),
    ),
}


@pytest.mark.parametrize("fault", WRONG)
def test_a_wrong_backend_is_caught(fault):
    glob, style = WRONG[fault]
    # The fault must be what shows, so the same backend without it has to be right.
    for case in sorted(cases(glob), key=terms):
        expectation = expect(case, LIBRARY)
        if (
            not expectation.may_refuse
            and judge(case, expectation, style.observe(case), LIBRARY).outcome == "wrong-value"
        ):
            assert not judge(case, expectation, Style().observe(case), LIBRARY).failed, case.id
            return
    pytest.fail("no case caught it")


def test_tf32_in_a_long_contraction_is_caught_by_the_whole_tensor_alone():
    random = np.random.default_rng(0)
    a, b = (random.normal(size=shape).astype(np.float32) for shape in ((16, 1_536), (1_536, 16)))
    case = graph("y = MatMul(a, b)", a=a, b=b)
    (tf32,) = Style(operands=with_bits(11)).run(case.program, case.runs[0])
    verdict = verdict_on(case, tf32)
    assert (verdict.outcome, verdict.mismatch.whole_tensor) == ("wrong-value", True)
    assert "root mean square error of 256 elements" in verdict.message
    errors = np.abs(tf32 - a.astype(float) @ b) / (np.abs(a) @ np.abs(b))
    assert verdict.mismatch.elements[0].index == np.unravel_index(errors.argmax(), errors.shape)
    assert verdict_on(case, a @ b).outcome == "pass"


@pytest.mark.parametrize("fraction", [0.1, 1 / 3, 0.7])
def test_terms_that_all_round_the_same_way_are_no_accusation(fraction):
    x = (np.random.default_rng(0).integers(0, 50, (40, 5_000)) * (np.arange(40)[:, None] % 2) + fraction).astype(
        np.float32
    )
    case = graph("y = ReduceSum<keepdims=0>(x, axes)", x=x, axes=[1])
    assert verdict_on(case, x.cumsum(1)[:, -1]).outcome == "pass"


def winograd(x, w):
    """F(4x4, 3x3) in float32, for one image of 6 by 6. Its transforms interpolate at -2 to 2, and at infinity."""
    points = np.array([0, 1, -1, 2, -2.0])

    def powers(count):
        return np.vstack([np.vander(points, count, increasing=True), np.eye(count)[-1]])

    output, weight, data = (
        matrix.astype(np.float32) for matrix in (powers(4).T, powers(3), np.linalg.inv(powers(6)).T)
    )
    return (output @ ((weight @ w @ weight.T) * (data @ x[0] @ data.T)).sum(1) @ output.T)[None]


def by_fft(x, w):
    spectra = np.fft.rfft2(x[0]).astype(np.complex64) * np.fft.rfft2(w, x.shape[2:]).astype(np.complex64).conj()
    return np.fft.irfft2(spectra.sum(1), x.shape[2:])[None, :, :4, :4]


@pytest.mark.parametrize("convolve", [winograd, by_fft])
@pytest.mark.parametrize("channels", [1, 8, 128])
@pytest.mark.parametrize("shaped", [np.asarray, np.abs, np.rint, lambda x: x * (x > 4)])
def test_winograd_and_fft_convolutions_have_room(convolve, channels, shaped):
    random = np.random.default_rng(channels)
    x, w = (
        shaped(random.normal(0, 4, shape)).astype(np.float32) for shape in ((1, channels, 6, 6), (32, channels, 3, 3))
    )
    assert verdict_on(graph("y = Conv(x, w)", x=x, w=w), convolve(x, w)).outcome == "pass"


@pytest.mark.parametrize(
    ("case_id", "least", "greatest"),
    [
        ("ReduceSum/13/float16/all/plain/259x259", 300, 1_800),
        ("ReduceLogSumExp/28/bfloat16/all/plain/131x3", 10.8, 11.3),
    ],
)
def test_a_long_16_bit_reduction_has_a_finite_range_under_every_reading(case_id, least, greatest):
    (case,) = cases(case_id)
    for alternative in expect(case, LIBRARY).batches[0].alternatives:
        assert (
            least
            < float(alternative.answers["y"].low.flat[0])
            < float(alternative.answers["y"].high.flat[0])
            < greatest
        )


def test_whether_a_result_may_be_flushed_depends_on_its_ideal_value():
    x = np.float16([[0] * 999 + [-3, -9]])
    case = graph("y = Softmax(x)", x=x)
    (right,) = Style().run(case.program, case.runs[0])
    assert 0 < right[0, -1] < right[0, -2] < np.finfo(np.float16).smallest_normal < right[0, 0]
    assert verdict_on(case, np.where(x < 0, 0, right)).outcome == "pass"
    assert verdict_on(case, np.where(x < 0, right, 0)).outcome == "wrong-value"
