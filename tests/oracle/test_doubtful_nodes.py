"""Nodes that ONNX's checker takes and its text may not. None is made at random, and none accuses a backend."""

import numpy as np
import pytest

from opconform.backends.observation import Observation
from opconform.oracle.answers import expect, may_refuse_alone
from opconform.sources.fuzz.chance import Chance
from opconform.sources.fuzz.draft import Draft, Misfit
from opconform.sources.fuzz.replay import leaves_of
from opconform.verdict.judge import judge
from support.graphs import graph, verdict_on

f32 = np.float32


def ones(*shape):
    return np.ones(shape, f32)


def clip(low):
    return graph("y = Clip(x, low)", x=f32([0, 2]), low=low)


def computed_clip(low):
    return graph("bound = Abs(low); y = Clip(x, bound)", x=f32([0, 2]), low=low)


def unsqueeze(axes):
    return graph("y = Unsqueeze(x, axes)", x=ones(2), axes=axes)


def reduce_sum(axes):
    return graph("y = ReduceSum(x, axes)", x=ones(2), axes=axes)


def count_from(start):
    return graph("y = Range(start, limit, delta)", start=start, limit=3, delta=1)


def mod(opset):
    return graph("y = Mod(a, b)", opset=opset, a=f32([-7]), b=f32([3]))


def deconvolve(attributes):
    return graph(f"y = ConvTranspose<{attributes}>(x, w)", x=ones(1, 1, 2), w=ones(1, 1, 2))


def blocks(op, x, scale):
    return graph(f"y = {op}<axis=0, block_size=2>(x, scale)", x=x, scale=scale)


def quantise(zero):
    return graph("y = QuantizeLinear(x, scale, zero)", x=ones(2), scale=f32(1), zero=np.uint8(zero))


def instance_norm(*shape):
    return graph("y = InstanceNormalization(x, s, b)", x=ones(*shape), s=ones(2), b=ones(2))


def lrn(*shape):
    return graph("y = LRN<size=1>(x)", x=ones(*shape))


def resize(sizes):
    return graph('y = Resize(x, "", "", sizes)', x=ones(2), sizes=sizes)


def rescale(scale):
    return graph('y = Resize(x, "", scales)', x=ones(2), scales=f32([scale]))


DOUBTFUL_AND_VALID = {
    "vector-bound": lambda: (clip(ones(2)), clip(f32(1))),
    "bound-in-a-list": lambda: (clip(ones(1)), clip(f32(1))),
    "computed-bound": lambda: (computed_clip(ones(2)), computed_clip(f32(1))),
    "matrix-of-axes": lambda: (unsqueeze([[0]]), unsqueeze([0])),
    "scalar-axes": lambda: (reduce_sum(0), reduce_sum([0])),
    "start-in-a-list": lambda: (count_from([0]), count_from(0)),
    "floored-floats": lambda: (mod(13), mod(28)),
    "output-padding": lambda: (
        deconvolve("dilations=[2], output_padding=[1]"),
        deconvolve("strides=[2], output_padding=[1]"),
    ),
    "output-shape": lambda: (deconvolve("strides=[2], output_shape=[6]"), deconvolve("strides=[2], output_shape=[5]")),
    "quantised-blocks": lambda: (
        blocks("QuantizeLinear", ones(2, 1), f32(1)),
        blocks("QuantizeLinear", ones(2, 1), ones(1, 1)),
    ),
    "dequantised-blocks": lambda: (
        blocks("DequantizeLinear", np.int8([1, 2, 3]), ones(1)),
        blocks("DequantizeLinear", np.int8([1, 2]), ones(1)),
    ),
    "zero-point-in-a-list": lambda: (quantise([1]), quantise(1)),
    "instances-of-no-axis": lambda: (instance_norm(1, 2), instance_norm(1, 2, 1)),
    "lrn-of-no-axis": lambda: (lrn(1, 2), lrn(1, 2, 1)),
    "size-of-zero": lambda: (resize([0]), resize([4])),
    "scale-of-zero": lambda: (rescale(0), rescale(2)),
}


@pytest.fixture(params=DOUBTFUL_AND_VALID)
def pair(request):
    return DOUBTFUL_AND_VALID[request.param]()


def test_an_error_counts_only_on_the_valid_one(pair, library):
    verdicts = [judge(case, expect(case, library), Observation("error", message="no"), library) for case in pair]
    assert [(verdict.outcome, verdict.allowed) for verdict in verdicts] == [("unsupported", True), ("error", False)]
    if len(pair[0].program.nodes) == 1:
        assert [may_refuse_alone(case, library) for case in pair] == [True, False]


def test_a_random_graph_takes_only_the_valid_one(pair, library):
    def draft(case):
        made, leaves = Draft(library, case.program.opset, Chance(""), None), leaves_of(case)
        for node in case.program.nodes:
            made.add_named(node, {name: leaves[name] for name in node.reads if name not in made.values})
        return made

    doubtful, valid = pair
    assert len(draft(valid).nodes) == len(valid.program.nodes)
    with pytest.raises(Misfit):
        draft(doubtful)


def test_a_misshapen_parameter_leaves_the_answer_open_unless_it_is_a_list_of_one():
    assert verdict_on(clip(ones(2)), [7, 7]).outcome == verdict_on(unsqueeze([[0]]), [7]).outcome == "unjudged"
    assert verdict_on(clip(ones(1)), [1, 2]).outcome == "pass"
    assert verdict_on(clip(ones(1)), [0, 2]).outcome == "wrong-value"


def test_the_operand_that_only_lends_its_dtype_may_have_any_shape():
    case = graph("y = CastLike(x, like)", x=f32([1.5]), like=np.int32([[1, 2]]))
    assert [verdict_on(case, [value]).outcome for value in (1, 2)] == ["pass", "wrong-value"]
