"""The oracle on whole graphs."""

import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opconform.errors import InputError
from opconform.oracle.answers import expect
from opconform.verdict.judge import judge
from support.graphs import graph, verdict_on
from support.numpy_graphs import RIGHT_STYLES, stored

NAN, INF = np.nan, np.inf
f16, f32 = np.float16, np.float32


def outcome(case, *outputs):
    return verdict_on(case, *outputs).outcome


def test_what_follows_an_inexact_op_is_judged():
    a, b = f32(np.linspace(-3, 4, 8)), f32(np.full(8, 0.1))
    case = graph("s = Add(a, b); y = Relu(s)", a=a, b=b)
    right = verdict_on(case, np.maximum(a + b, 0))
    assert (right.outcome, right.elements) == ("pass", 8)
    assert outcome(case, np.full(8, NAN)) == outcome(case, np.maximum(a + b, 0) * f32(1 + 1e-6)) == "wrong-value"
    assert outcome(case, np.maximum(a + b, 1e-30)) == "wrong-value"


def test_a_reduction_after_an_inexact_op():
    x = f32([[1, 2, 3], [-1, -INF, 0.5]])
    case = graph("e = Exp(x); y = ReduceMax<keepdims=0>(e, axes)", x=x, axes=[1])
    assert outcome(case, np.exp(x).max(1)) == "pass"
    assert outcome(case, np.exp(x).max(1) * f32(1.0001)) == outcome(case, x.max(1)) == "wrong-value"


def test_branches_several_outputs_and_operands_of_any_shape():
    a, b, c = f32([[1, 2, 3], [4, 5, 6]]), f32([0.1, 0.2, 0.3]), f32(2)
    case = graph("p = MatMul(a, b); t = Transpose(a); n = Neg(c); y = Div(t, p)", "y, p, n", a=a, b=b, c=c)
    assert verdict_on(case, a.T / (a @ b), a @ b, -2).elements == 6 + 2 + 1
    assert verdict_on(case, a.T / (a @ b), (a @ b)[::-1], -2).mismatch.output == "p"
    assert outcome(case, a.T / (a @ b), a @ b, [-2]) == "wrong-shape"


def test_a_step_that_the_input_straddles_has_both_answers_and_no_other_has():
    case = graph("p = Mul(a, b); y = Floor(p)", a=f32([10, 10.5]), b=f32([0.3, 0.3]))
    assert outcome(case, [3, 3]) == outcome(case, [2, 3]) == "pass"
    assert outcome(case, [4, 3]) == outcome(case, [3, 2]) == "wrong-value"


@pytest.mark.parametrize(
    ("nodes", "either", "between"),
    [
        ("p = Mul(x, half); y = Round(p)", ([10, 6], [11, 6]), [10.5, 6]),
        ("p = Mul(x, half); c = Greater(p, edge); y = Where(c, x, half)", ([21, 0.5], [0.5, 0.5]), [7, 0.5]),
    ],
)
def test_a_step_has_nothing_between_its_two_answers(nodes, either, between):
    case = graph(nodes, x=f32([21, 12.2]), half=f32(0.5), edge=f32(10.5))
    assert [outcome(case, values) for values in (*either, between)] == ["pass", "pass", "wrong-value"]


def test_a_graph_whose_every_element_may_go_either_way_is_unjudged():
    x = f32([[100, 100]])
    assert outcome(graph("s = Add(x, x); y = ArgMax<axis=1>(s)", x=x), [[1]]) == "unjudged"
    assert outcome(graph("s = Add(x, z); c = Greater(s, x); y = Cast<to=1>(c)", x=x, z=f32(0)), [[1, 1]]) == "unjudged"


@pytest.mark.parametrize(
    ("node", "right", "wrong"), [("ArgMax<axis=1>", [[1]], [[2]]), ("Hardmax", [[0, 1, 0, 0]], [[0, 0, 0, 0]])]
)
def test_the_place_of_a_clear_maximum_is_certain(node, right, wrong):
    case = graph(f"e = Exp(x); y = {node}(e)", x=f32([[1, 5, 2, 3]]))
    assert (outcome(case, right), outcome(case, wrong)) == ("pass", "wrong-value")


def test_a_nan_or_an_infinity_goes_through_a_contraction():
    case = graph("l = Log(x); y = MatMul(l, w)", x=f32([[0, 2], [-1, 2], [1, 1]]), w=f32([1, 1]))
    assert not verdict_on(case, [-INF, NAN, 0]).failed
    assert outcome(case, [INF, NAN, 0]) == outcome(case, [-INF, 7, 0]) == "wrong-value"


@pytest.mark.parametrize(("weights", "terms"), [(np.rint, 768), (lambda w: w * 1e-7, 4_096)])
def test_a_scale_and_a_bias_may_be_folded_into_a_contraction(weights, terms):
    random = np.random.default_rng(0)
    x, w, bias = (
        f32(np.rint(random.normal(0, 2, terms))),
        f32(weights(random.normal(0, 2, (terms, 64)))),
        f32(random.normal(size=64)),
    )
    case = graph("p = MatMul(x, w); s = Mul(p, scale); y = Add(s, bias)", x=x, w=w, scale=f32(0.1), bias=bias)
    folded = np.vstack([bias, x[:, None] * (w * f32(0.1))]).cumsum(0)[-1]
    assert (outcome(case, folded), outcome(case, folded - bias / 10)) == ("pass", "wrong-value")


def test_more_precision_between_nodes_is_legal_but_a_cast_must_round():
    fused = graph("s = Add(a, b); y = Sub(s, a)", a=f16([2048, 1]), b=f16([1, 0.5]))
    assert outcome(fused, [0, 0.5]) == outcome(fused, [1, 0.5]) == "pass"
    cast = graph("h = Cast<to=10>(x); y = Cast<to=1>(h)", x=f32([2049, 0.1]))
    assert (outcome(cast, f16([2049, 0.1])), outcome(cast, [2049, 0.1])) == ("pass", "wrong-value")


def test_an_overflow_is_infinite_or_kept_and_nothing_in_between():
    case = graph("p = Mul(a, a); y = Div(p, a)", a=f16([300]))
    assert [outcome(case, [value]) for value in (300, INF, 1000)] == ["pass", "pass", "wrong-value"]


def test_a_result_past_float64_may_be_kept_too_but_a_pole_is_infinite():
    case = graph("e = Exp(x); y = Log(e)", x=f32([1000, 1]))
    assert [outcome(case, [value, 1]) for value in (1000, INF, 88)] == ["pass", "pass", "wrong-value"]
    pole = graph("a = Atanh(x); y = Log(a)", x=f32([1]))
    assert [outcome(pole, [value]) for value in (INF, 1000)] == ["pass", "wrong-value"]


def test_nan_or_a_number_is_not_everything_between():
    case = graph("r = Relu(x); y = Add(r, one)", x=f32([NAN, 2]), one=f32(1))
    assert [outcome(case, [value, 3]) for value in (NAN, 1, 2)] == ["pass", "pass", "wrong-value"]


def test_a_corner_that_needs_one_reading_keeps_it_in_a_graph():
    case = graph("r = Relu(x); y = Transpose(r)", x=f32([NAN, 2, NAN]))
    assert outcome(case, [NAN, 2, NAN]) == outcome(case, [0, 2, 0]) == "pass"
    assert "one reading must explain" in verdict_on(case, [NAN, 2, 0]).message


def test_elements_of_one_slice_may_follow_different_readings():
    case = graph(
        "c = Clip(x, low, high); y = Conv(c, w)",
        opset=12,
        x=f32([[[NAN, NAN, 1]]]),
        low=f32(1),
        high=f32(5),
        w=f32([[[1, 1]]]),
    )
    assert not verdict_on(case, [[[6, 6]]]).failed


def test_integers_stay_exact():
    big = np.array([2**62 + 1, 5])
    case = graph("s = Add(x, one); g = Gather(s, i); y = ReduceSum<keepdims=0>(g)", x=big, one=np.int64(1), i=[0, 1, 1])
    assert (outcome(case, 2**62 + 14), outcome(case, 2**62 + 13)) == ("pass", "wrong-value")


def test_a_zero_of_either_sign_may_reach_a_division():
    case = graph("r = Relu(x); y = Reciprocal(r)", x=f32([-1]))
    assert [outcome(case, [value]) for value in (INF, -INF, 0)] == ["pass", "pass", "wrong-value"]


def test_an_undefined_element_spoils_only_what_comes_from_it():
    case = graph("i = Cast<to=6>(x); y = ReduceMax<keepdims=0>(i, axes)", x=f32([[1e20, 1], [2.5, 1]]), axes=[1])
    assert [(v.outcome, v.elements) for v in (verdict_on(case, [-7, 2]), verdict_on(case, [0, 3]))] == [
        ("pass", 1),
        ("wrong-value", 1),
    ]
    nothing = verdict_on(graph("i = Cast<to=6>(x); y = Neg(i)", x=f32([1e20])), [0])
    assert (nothing.outcome, nothing.elements) == ("unjudged", 0)


def test_an_index_that_may_be_either_of_two_leaves_its_element_unjudged():
    x = f32([[1, 1 + 2**-22], [1, 2]])
    case = graph("e = Exp(x); i = ArgMax<axis=1, keepdims=0>(e); y = Gather(table, i)", x=x, table=f32([10, 20]))
    assert verdict_on(case, [10, 20]).elements == 1
    assert outcome(case, [10, 10]) == "wrong-value"


def test_readings_do_not_multiply_from_node_to_node(library):
    nodes = "; ".join(f"v{n + 1} = Max(v{n}, other)" for n in range(12))
    case = graph(nodes, "v12", v0=f32([NAN, 1, 5]), other=f32([2, NAN, 3]))
    assert len(expect(case, library).batches[0].alternatives) <= 16 * 6 * 2
    assert (outcome(case, [2, NAN, 5]), outcome(case, [2, NAN, 3])) == ("pass", "wrong-value")


def test_ranges_that_say_too_little_give_no_pass():
    case = graph("s = Add(a, b); y = Sub(s, a)", a=f16([2048]), b=f16([3]))
    assert (outcome(case, [3]), outcome(case, [50])) == ("unjudged", "wrong-value")


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ("y = ImageDecoder(x)", "the ImageDecoder node 'y' cannot be judged: its spec does not have float32"),
        ("y = Softmax<axis=1.5>(x)", "its attribute 'axis' should be INT"),
        ("y = Add(x, z)", "no earlier node gives its input 'z'"),
        ("y = Cast<to=14>(x)", "does not have complex64"),
        ("i = Cast<to=6>(x); y = Add(x, i)", "its input b is int32, where float32 is needed"),
    ],
)
def test_a_model_that_cannot_be_judged_is_refused_with_the_cause(nodes, cause):
    with pytest.raises(InputError, match=cause):
        graph(nodes, x=f32([1]))


UNARY = (
    "Abs Ceil Cos Exp Floor Log LogSoftmax Neg Reciprocal Relu Round Sigmoid Sign Sin Softmax Softplus Sqrt Tan Tanh"
)
FORMS = [
    *(f"{{y}} = {op}({{a}})" for op in [*UNARY.split(), "Transpose"]),
    *(f"{{y}} = {op}({{a}}, {{b}})" for op in ("Add", "Sub", "Mul", "Div", "Pow", "Max", "Min", "Sum", "MatMul") * 2),
    *(
        f"{{y}}r = Reduce{op}({{a}}, axes); {{y}} = Sub({{b}}, {{y}}r)"
        for op in ("Sum", "Mean", "Max", "L2", "Prod", "LogSumExp")
    ),
    *(f"{{y}}c = Cast<to={code}>({{a}}); {{y}} = CastLike({{y}}c, {{a}})" for code in (1, 6, 9, 10, 11)),
    "{y}c = Greater({a}, {b}); {y} = Where({y}c, {a}, {b})",
    "{y}i = ArgMax<keepdims=0>({a}); {y} = Gather({b}, {y}i)",
    "{y} = Mod<fmod=1>({a}, {b})",
    "{y} = LayerNormalization({a}, {b})",
]
ELEMENTS = st.one_of(
    st.floats(-8, 8), st.integers(-3, 3), st.sampled_from([0.0, 1e-6, 300, 6e4, INF, -INF, NAN]), st.floats(0.5, 2)
)


@st.composite
def random_graphs(draw):
    """Of square matrices, so that any node can follow any other. Every node's value is an output."""
    dtype = draw(st.sampled_from(["float16", "bfloat16", "float32", "float64"]))
    matrices = st.lists(ELEMENTS, min_size=9, max_size=9).map(lambda items: stored(np.reshape(items, (3, 3)), dtype))
    names, nodes = ["x0", "x1"], []
    for number in range(draw(st.integers(2, 5))):
        first, second = draw(st.sampled_from(names[-2:])), draw(st.sampled_from(names))
        nodes.append(draw(st.sampled_from(FORMS)).format(y=f"v{number}", a=first, b=second))
        names.append(f"v{number}")
    return graph("; ".join(nodes), ", ".join(names[2:]), x0=draw(matrices), x1=draw(matrices), axes=[1])


@settings(
    max_examples=1_500 if os.environ.get("OPCONFORM_TEST_THOROUGH") else 100,
    deadline=None,
    derandomize=True,
    database=None,
)
@given(case=random_graphs())
def test_the_exact_result_and_the_one_rounded_at_each_node_lie_inside_the_intervals(case, library):
    expectation = expect(case, library)
    for style in ("fused", "rounded at each node"):
        verdict = judge(case, expectation, RIGHT_STYLES[style].observe(case), library)
        assert not verdict.failed, (style, verdict.message, verdict.mismatch and verdict.mismatch.elements[0])
