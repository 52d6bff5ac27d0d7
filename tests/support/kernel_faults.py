"""Subtle faults that a kernel could have, each planted in the oracle's own answer.

A fault has a condition, as a kernel's special path does, and says what that path computes instead. Most are the right
op on other operands: a lost tail is a tail of zeros, and an ignored attribute is its default.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from opconform.lint.mutants import with_tested_node
from support.own_cases import LIBRARY
from support.stand_ins import operands_of, right_outputs

F = np.float32


class Call:
    """What a kernel is given in a case of one node and one run. An operand that is absent is None."""

    def __init__(self, case):
        self.case, self.arrays = case, operands_of(case)
        self.outputs = list(case.node.outputs)

    def __getattr__(self, name):
        node = self.case.node
        return self.arrays[node.inputs[name]] if name in node.inputs else node.attributes.get(name)

    def is_constant(self, name):
        return self.case.node.inputs[name] not in self.case.runs[0]

    def exceeds(self, name, value):
        """Whether some item of an operand is greater than the value."""
        return getattr(self, name) is not None and bool(np.any(np.asarray(getattr(self, name)) > value))

    def right(self, **changes):
        """The right outputs by name, once these operands are changed. None removes one."""
        node = self.case.node
        kept = {name: value for name, value in node.inputs.items() if changes.get(name, value) is not None}
        attributes = node.attributes | {name: value for name, value in changes.items() if name not in node.inputs}
        attributes = {name: value for name, value in attributes.items() if value is not None}
        case = with_tested_node(self.case, inputs=kept, attributes=attributes)
        arrays = self.arrays | {
            value: np.asarray(changes[name]).astype(self.arrays[value].dtype)
            for name, value in kept.items()
            if name in changes
        }
        case = replace(case, program=replace(case.program, constants=()), runs=(arrays,))
        return dict(zip(self.outputs, right_outputs(case, LIBRARY)[0], strict=True))

    def y(self, **changes):
        return self.right(**changes)[self.outputs[0]]


@dataclass(frozen=True)
class Fault:
    op: str
    name: str
    when: Callable
    instead: Callable
    """Gives the first output, or some outputs by name."""
    dtype: str = "float32"


def has_tail(length, block):
    return length > block and length % block > 0


def zeroed(array, axis, start):
    array = array.copy()
    np.moveaxis(array, axis, 0)[start:] = 0
    return array


def without_tail(array, axis, block):
    return zeroed(array, axis, array.shape[axis] // block * block)


def repeating(array, axis, period=1):
    """As an index that wraps around, or with a period of 1 a pointer that never moves, would read it."""
    return array.take(np.arange(array.shape[axis]) % period, axis)


def in_tf32(array):
    return ((array.view(np.uint32) + 0x1000) & 0xFFFFE000).view(F)


def in_pieces(array, axis, block, compute):
    pieces = np.split(array, range(block, array.shape[axis], block), axis)
    return np.concatenate([compute(piece) for piece in pieces], axis)


def is_depthwise(k):
    return k.exceeds("group", 1) and k.group == k.x.shape[1]


def is_uneven(pads):
    return pads is not None and pads[: len(pads) // 2] != pads[len(pads) // 2 :]


def ends_swapped(pads):
    return pads[len(pads) // 2 :] + pads[: len(pads) // 2]


def pads_at_the_end(pads):
    begins, ends = np.reshape(pads, (2, -1))
    return (0,) * len(begins) + tuple((begins + ends).tolist())


def undilated(k):
    """The weights side by side, in a window of the same extent."""
    missing = [(0, (size - 1) * (step - 1)) for size, step in zip(k.W.shape[2:], k.dilations, strict=True)]
    return k.y(W=np.pad(k.W, [(0, 0), (0, 0), *missing]), dilations=None, kernel_shape=None)


def bias_only_under_taps(k):
    unbiased = k.y(B=None)
    return np.where(unbiased == 0, unbiased, k.y())


def terms_of(k):
    return k.A.shape[0 if k.transA else -1]


def running_in_float16(k):
    terms = np.float16(k.a[:, :, None] * k.b)
    return terms.cumsum(1)[:, -1]


def zero_padded_maximum(k):
    padded = np.pad(k.x, [(0, 0), (0, 0), *np.reshape(k.pads, (2, -1)).T])
    return k.y(x=padded, pads=None)


def whole_window_divisor(k):
    return k.y(pads=(0,) * len(k.strides) + tuple(step - 1 for step in k.strides), ceil_mode=0)


def rows_normalized(k, divisor, scale, centred=True):
    x = k.x.astype(np.float64 if k.x.dtype != F else F)
    axes = tuple(range((-1 if k.axis is None else k.axis) % x.ndim, x.ndim))
    mean = x.mean(axes, keepdims=True) if centred else 0
    epsilon = 1e-5 if k.epsilon is None else k.epsilon
    return (x - mean) / divisor(x, mean, axes, epsilon) * scale + (0 if k.B is None else k.B)


def layer_norm(divisor):
    return lambda k: rows_normalized(k, divisor, k.Scale)


def rms_norm(divisor):
    return lambda k: rows_normalized(k, divisor, k.scale, centred=False)


def mean_square(x, axes):
    return np.square(x).mean(axes, keepdims=True)


def root_plus_epsilon(x, mean, axes, epsilon):
    return np.sqrt(mean_square(x - mean, axes)) + epsilon


def sample_deviation(x, mean, axes, epsilon):
    return np.sqrt(x.var(axes, ddof=1, keepdims=True) + epsilon)


def one_pass_deviation(x, mean, axes, epsilon):
    return np.sqrt(np.abs(mean_square(x, axes) - mean * mean) + epsilon)


def squares_in_float16(x, mean, axes, epsilon):
    return np.sqrt(np.square(np.float16(x)).astype(F).mean(axes, keepdims=True) + epsilon)


def mean_unwritten(k):
    return {"Mean": 0 * k.right()["Mean"]}


def unbiased_running_variance(k):
    kept, count = k.input_var * F(0.9 if k.momentum is None else k.momentum), k.x.size // k.x.shape[1]
    return {"running_var": kept + (k.right()["running_var"] - kept) * F(count / (count - 1))}


def keys_of(k):
    return k.K.shape[-2] + (0 if k.past_key is None else k.past_key.shape[2])


def is_grouped(k):
    return k.Q.ndim == 4 and k.Q.shape[1] > k.K.shape[1] > 1


def tiled_heads(k):
    heads = np.arange(k.Q.shape[1]) % k.K.shape[1]
    cached = ("K", "V", "past_key", "past_value")
    return k.y(**{name: getattr(k, name)[:, heads] for name in cached if getattr(k, name) is not None})


def is_plain_attention(k):
    return k.Q.ndim == 4 and keys_of(k) == k.K.shape[2] and k.nonpad_kv_seqlen is None and not k.is_causal


def shared(k, heads):
    return heads.repeat(k.Q.shape[1] // heads.shape[1], 1)


def scores_of(k):
    return k.Q @ shared(k, k.K).swapaxes(2, 3) * F(k.Q.shape[3] ** -0.5 if k.scale is None else k.scale)


def never_rescaled(k):
    """Each block of 64 keys is shifted by the greatest score so far, and the earlier ones are left as they were."""
    scores = scores_of(k)
    tops = in_pieces(scores, 3, 64, lambda block: 0 * block + block.max(3, keepdims=True))
    weights = np.exp(scores - np.maximum.accumulate(tops, 3))
    return weights @ shared(k, k.V) / weights.sum(3, keepdims=True)


def top_left_causal(k):
    visible = np.tri(k.Q.shape[-2], keys_of(k))
    return k.y(is_causal=0, attn_mask=np.where(visible, k.attn_mask, False if k.attn_mask.dtype == bool else -np.inf))


def capped_after_the_mask(k):
    weights = np.exp(k.softcap * np.tanh((scores_of(k) + k.attn_mask) / k.softcap))
    return weights @ shared(k, k.V) / weights.sum(3, keepdims=True)


def resized_shape(k):
    return np.array(k.y().shape, float)


def is_shrunk(k):
    return bool((resized_shape(k) < k.x.shape).any())


def scales_from_the_sizes(k):
    return k.y(scales=resized_shape(k) / k.x.shape + 1e-7)


def padded_axes(k):
    return np.reshape(k.pads, (2, -1))


def is_whole_pad(k):
    return k.axes is None and k.x.size > 0 and k.x.ndim > 0


def wrapped_once(k):
    places = [np.arange(-begin, size + end) for size, (begin, end) in zip(k.x.shape, padded_axes(k).T, strict=True)]
    return k.x[np.ix_(*[at.clip(-size, 2 * size - 1) % size for at, size in zip(places, k.x.shape, strict=True)])]


def is_split_unevenly(k):
    return k.num_outputs and k.x.shape[k.axis or 0] % k.num_outputs


def remainder_spread(k):
    return dict(zip(k.outputs, np.array_split(k.x, k.num_outputs, k.axis or 0), strict=True))


def last_of_each_place(k):
    places = k.indices.reshape(-1, k.indices.shape[-1]) % k.x.shape[: k.indices.shape[-1]]
    last = len(places) - 1 - np.unique(places[::-1], axis=0, return_index=True)[1]
    return k.y(indices=places[last], updates=k.updates.reshape(len(places), *k.x.shape[places.shape[1] :])[last])


def is_per_tensor_byte(k):
    return k.scale.size == 1 and k.zero_point is not None and k.zero_point.dtype.name in ("int8", "uint8")


def quantised(rounding):
    def compute(k):
        limits = np.iinfo(k.zero_point.dtype)
        return rounding(k.x / F(k.scale.item()), k.zero_point.item()).clip(limits.min, limits.max)

    return compute


def last_block_as_the_one_before(k):
    axis = 1 if k.axis is None else k.axis
    return k.y(scale=k.scale.take(np.arange(k.scale.shape[axis]).clip(0, k.scale.shape[axis] - 2), axis))


def has_short_block(k):
    return k.exceeds("block_size", 1) and has_tail(k.x.shape[1 if k.axis is None else k.axis], k.block_size)


def pairs_in_16_bits(k):
    pairs = np.add.reduceat(np.int64(k.a)[:, :, None] * k.b, np.arange(0, len(k.b), 2), 1)
    return k.y() + (pairs.clip(-(2**15), 2**15 - 1) - pairs).sum(1)


def padded_with_zero(k):
    return k.y(x=np.pad(k.x, [(0, 0), (0, 0), *np.reshape(k.pads, (2, -1)).T]), pads=None)


def ranked_axis(k):
    return -1 if k.axis is None else k.axis


def last_of_ties(k):
    axis = ranked_axis(k)
    return {"indices": k.x.shape[axis] - 1 - k.right(x=np.flip(k.x, axis))["indices"]}


def carry_lost(block):
    return lambda k: in_pieces(k.x, int(k.axis), block, lambda piece: k.y(x=piece))


def nudged_outwards(k):
    return k.y(points=k.points + F(2**-12))


def is_ragged(k):
    return k.sequence_lens is not None and bool((k.sequence_lens < k.X.shape[1 if k.layout else 0]).any())


def is_backwards(k):
    return k.direction in ("reverse", "bidirectional")


def reset_before_the_bias(k):
    """The candidate's recurrent bias joins that of the input, outside the reset gate."""
    bias = k.B.reshape(len(k.B), 6, -1).copy()
    bias[:, 2], bias[:, 5] = bias[:, 2] + bias[:, 5], 0
    return k.right(B=bias.reshape(k.B.shape))


def ignoring(*names):
    return lambda k: k.right(**dict.fromkeys(names))


def taking(**changes):
    return lambda k: k.right(**changes)


def changing(name, change, *arguments):
    return lambda k: k.right(**{name: change(getattr(k, name), *arguments)})


def spoiling(change, *arguments):
    return lambda k: change(k.y(), *arguments)


def always(k):
    return True


# fmt: off
FAULTS = [
    Fault("Conv", "channels past the last 16 lost",
          lambda k: has_tail(k.W.shape[1], 16), changing("W", without_tail, 1, 16)),
    Fault("Conv", "SAME_LOWER as SAME_UPPER when dilated",
          lambda k: k.auto_pad == "SAME_LOWER" and k.exceeds("dilations", 1), taking(auto_pad="SAME_UPPER")),
    Fault("Conv", "one bias for a group when depthwise with a multiplier",
          lambda k: is_depthwise(k) and k.B is not None and len(k.W) > k.group,
          lambda k: k.y(B=k.B[:: len(k.W) // k.group].repeat(len(k.W) // k.group))),
    Fault("Conv", "constant weights packed as TF32",
          lambda k: k.is_constant("W") and k.W.shape[1] >= 16, changing("W", in_tf32)),
    Fault("Conv", "a pointwise kernel has all its pads at the end",
          lambda k: k.W.shape[2:] == (1, 1) and k.exceeds("pads", 0), changing("pads", pads_at_the_end)),
    Fault("Conv", "depthwise 3x3 with stride 2 swaps its pads",
          lambda k: is_depthwise(k) and k.W.shape[2:] == (3, 3) and k.strides == (2, 2) and is_uneven(k.pads),
          changing("pads", ends_swapped)),
    Fault("Conv", "groups read the first image",
          lambda k: k.exceeds("group", 1) and len(k.x) > 1, changing("x", repeating, 0)),
    Fault("Conv", "columns past the last 64 unwritten",
          lambda k: k.x.ndim == 4 and has_tail(k.x.shape[3], 64), spoiling(without_tail, 3, 64)),
    Fault("Conv", "filters past the last 32 have no bias",
          lambda k: k.B is not None and has_tail(len(k.B), 32), changing("B", without_tail, 0, 32)),
    Fault("ConvTranspose", "no bias in the output padding",
          lambda k: k.B is not None and k.exceeds("output_padding", 0), bias_only_under_taps),
    Fault("ConvTranspose", "groups are not dilated",
          lambda k: k.exceeds("group", 1) and k.exceeds("dilations", 1), undilated),
    Fault("ConvTranspose", "output_shape puts the odd pad last",
          lambda k: k.output_shape and not k.auto_pad and not k.pads, taking(auto_pad="SAME_UPPER")),
    Fault("Gemm", "beta ignored for a column",
          lambda k: k.C is not None and k.C.shape[1:] == (1,) and len(k.C) > 1, ignoring("beta")),
    Fault("Gemm", "alpha twice when both are transposed",
          lambda k: k.transA and k.transB and k.alpha, lambda k: k.y(alpha=k.alpha**2)),
    Fault("Gemm", "C added for each block of 256 terms",
          lambda k: terms_of(k) > 256 and k.C is not None, lambda k: k.y(C=2 * k.C)),
    Fault("Gemm", "square constant weights are not transposed",
          lambda k: k.is_constant("B") and len(set(k.B.shape)) == 1 and k.transB, ignoring("transB")),
    Fault("Gemm", "columns past the last 256 unwritten",
          lambda k: has_tail(k.B.shape[0 if k.transB else 1], 256), spoiling(without_tail, -1, 256)),
    Fault("MatMul", "terms past the last 1,024 lost",
          lambda k: has_tail(k.a.shape[-1], 1024), changing("a", without_tail, -1, 1024)),
    Fault("MatMul", "a running total in float16",
          lambda k: k.a.ndim == k.b.ndim == 2 and k.a.shape[1] > 999, running_in_float16, "float16"),
    Fault("MatMul", "batches that both broadcast",
          lambda k: k.a.ndim == 4 and k.a.shape[1] == 1 < len(k.a) and k.b.ndim > 2, changing("a", repeating, 0)),
    Fault("MatMul", "one row loses the columns past the last 64",
          lambda k: k.a.shape[:-1] == (1,) and k.b.ndim == 2 and has_tail(k.b.shape[1], 64),
          spoiling(without_tail, -1, 64)),
    Fault("Einsum", "an implicit result in the order of appearance",
          lambda k: k.equation == "kj,ji", taking(equation="kj,ji->ki")),
    Fault("Einsum", "capitals sorted last",
          lambda k: k.equation == "aZA", taking(equation="aZA->aAZ")),
    Fault("AveragePool", "the last window counts what lies past the pads",
          lambda k: k.ceil_mode and k.count_include_pad and k.pads and k.strides and max(k.pads) == 0,
          whole_window_divisor),
    Fault("MaxPool", "pads are zeros",
          lambda k: k.exceeds("pads", 0) and not k.ceil_mode, zero_padded_maximum),
    Fault("MaxPool", "column-major indices start again in each image",
          lambda k: "Indices" in k.outputs and k.storage_order and len(k.x) > 1,
          lambda k: {"Indices": k.right()["Indices"] % k.x[0].size}),
    Fault("MaxPool", "channels past the last 16 unwritten",
          lambda k: has_tail(k.x.shape[1], 16), spoiling(without_tail, 1, 16)),
    Fault("GlobalAveragePool", "places past the last 1,024 lost",
          lambda k: k.x.ndim == 4 and has_tail(k.x[:1, :1].size, 1024),
          lambda k: k.y(x=without_tail(k.x.reshape(*k.x.shape[:2], -1), 2, 1024).reshape(k.x.shape))),
    Fault("LpPool", "an odd power keeps its sign",
          lambda k: k.p == 3, lambda k: np.cbrt(k.y(x=k.x.clip(0)) ** 3 - k.y(x=(-k.x).clip(0)) ** 3)),
    Fault("LayerNormalization", "the default epsilon outside the root",
          lambda k: k.epsilon is None, layer_norm(root_plus_epsilon)),
    Fault("LayerNormalization", "the sample variance of a long slice",
          lambda k: k.x.shape[-1] >= 256, layer_norm(sample_deviation)),
    Fault("LayerNormalization", "a variance in one pass", always, layer_norm(one_pass_deviation)),
    Fault("LayerNormalization", "InvStdDev without epsilon",
          lambda k: "InvStdDev" in k.outputs, lambda k: {"InvStdDev": k.right(epsilon=0.0)["InvStdDev"]}),
    Fault("BatchNormalization", "a running variance of the sample",
          lambda k: k.training_mode and k.x.ndim > 1, unbiased_running_variance),
    Fault("InstanceNormalization", "epsilon ignored in three dimensions",
          lambda k: k.x.ndim == 5, ignoring("epsilon")),
    Fault("GroupNormalization", "groups read the first image",
          lambda k: len(k.x) > 1 and 1 < k.num_groups < k.x.shape[1], changing("x", repeating, 0)),
    Fault("RMSNormalization", "squares in float16", always, rms_norm(squares_in_float16), "float16"),
    Fault("LRN", "an even window leans the other way",
          lambda k: k.size % 2 == 0, lambda k: k.y(x=k.x[:, ::-1])[:, ::-1]),
    Fault("Attention", "heads shared in turn", is_grouped, tiled_heads),
    Fault("Attention", "causal from the top left beside a mask and a past",
          lambda k: k.is_causal and k.past_key is not None and k.attn_mask is not None, top_left_causal),
    Fault("Attention", "the soft cap after the mask",
          lambda k: is_plain_attention(k) and k.softcap and k.attn_mask is not None and k.attn_mask.dtype == F
          and k.attn_mask.shape[-1] == keys_of(k) and k.case.node.version < 25,
          capped_after_the_mask),
    Fault("Attention", "an online softmax that does not rescale",
          lambda k: is_plain_attention(k) and keys_of(k) > 64 and k.attn_mask is None and not k.softcap,
          never_rescaled),
    Fault("Attention", "the default scale from the size of a value",
          lambda k: k.scale is None and k.Q.ndim == 4, lambda k: k.y(scale=k.V.shape[3] ** -0.5)),
    Fault("RotaryEmbedding", "a part is never interleaved",
          lambda k: k.x.ndim == 4 and 2 < (k.rotary_embedding_dim or 0) < k.x.shape[3], ignoring("interleaved")),
    Fault("RotaryEmbedding", "the positions of the first sequence",
          lambda k: k.position_ids is not None, changing("position_ids", repeating, 0)),
    Fault("Resize", "ties go up when shrinking",
          lambda k: k.nearest_mode == "round_prefer_floor" and is_shrunk(k), taking(nearest_mode="round_prefer_ceil")),
    Fault("Resize", "pytorch_half_pixel as half_pixel when linear",
          lambda k: k.mode == "linear" and k.coordinate_transformation_mode == "pytorch_half_pixel",
          ignoring("coordinate_transformation_mode")),
    Fault("Resize", "cubic_coeff_a ignored when antialiased",
          lambda k: k.antialias and k.mode == "cubic" and is_shrunk(k), ignoring("cubic_coeff_a")),
    Fault("Resize", "scales worked out from the sizes",
          lambda k: k.mode == "linear" and k.scales is not None and len(k.scales) == k.x.ndim, scales_from_the_sizes),
    Fault("Pad", "wraps only once", lambda k: k.mode == "wrap" and is_whole_pad(k), wrapped_once),
    Fault("Slice", "a backward end clamped to 0",
          lambda k: k.steps is not None and k.steps.tolist() == [-1] and k.axes is not None and k.x.size > 0
          and k.ends[0] < -k.x.shape[k.axes[0]], taking(ends=[0])),
    Fault("Slice", "ends kept in 32 bits",
          lambda k: k.exceeds("ends", 2**31) and not k.exceeds("ends", 2**62),
          lambda k: k.y(ends=tuple(np.array(k.ends).astype(np.int32).tolist()))),
    Fault("Split", "the remainder spread over the first parts", is_split_unevenly, remainder_spread),
    Fault("Gather", "negative int32 indices wrap by the first axis",
          lambda k: k.indices.dtype == np.int32 and k.axis and k.x.size > 0,
          lambda k: k.y(indices=np.where(k.indices < 0, k.indices + len(k.x), k.indices) % k.x.shape[k.axis])),
    Fault("GatherElements", "the input is read with the strides of the indices",
          lambda k: k.x.ndim == 2 and not k.axis and 0 < k.indices.shape[1] < k.x.shape[1],
          lambda k: k.y(x=k.x.ravel()[: len(k.x) * k.indices.shape[1]].reshape(len(k.x), -1))),
    Fault("GatherND", "the second batch axis does not move",
          lambda k: k.batch_dims == 2, changing("x", repeating, 1)),
    Fault("ScatterND", "mul takes only the last update of a place",
          lambda k: k.reduction == "mul" and k.indices.size > 0, last_of_each_place),
    Fault("ScatterElements", "min as max along a negative axis",
          lambda k: k.reduction == "min" and (k.axis or 0) < 0, taking(reduction="max")),
    Fault("QuantizeLinear", "ties away from zero",
          is_per_tensor_byte, quantised(lambda x, zero: np.trunc(x + np.copysign(0.5, x)) + zero)),
    Fault("QuantizeLinear", "the zero point before the rounding",
          is_per_tensor_byte, quantised(lambda x, zero: np.rint(x + zero))),
    Fault("QuantizeLinear", "a short last block takes the scale before it",
          has_short_block, last_block_as_the_one_before),
    Fault("MatMulInteger", "pairs of products saturate in 16 bits",
          lambda k: k.a.ndim == k.b.ndim == 2 and k.b.size and k.b.dtype == np.int8, pairs_in_16_bits, "uint8"),
    Fault("ConvInteger", "pads are 0 and not the zero point",
          lambda k: k.exceeds("pads", 0) and k.x_zero_point is not None, padded_with_zero, "uint8"),
    Fault("TopK", "the last of ties in a long slice",
          lambda k: k.x.shape[ranked_axis(k)] > 256, last_of_ties),
    Fault("TopK", "int64 compared as float64", always,
          lambda k: {"indices": k.right(x=np.float64(k.x).clip(-2.0**62, 2.0**62))["indices"]}, "int64"),
    Fault("CumSum", "exclusive ignored in reverse", lambda k: k.reverse, ignoring("exclusive")),
    Fault("CumSum", "the carry lost after 1,024", lambda k: k.x.shape[int(k.axis)] > 1024, carry_lost(1024)),
    Fault("GridSample", "ties of nearest go up", lambda k: k.mode == "nearest", nudged_outwards),
    Fault("GridSample", "reflects only once",
          lambda k: k.padding_mode == "reflection", lambda k: k.y(points=k.points.clip(-3, 3))),
    Fault("LSTM", "no clip beside peepholes", lambda k: k.P is not None, ignoring("clip")),
    Fault("LSTM", "backwards from the padding", lambda k: is_backwards(k) and is_ragged(k), ignoring("sequence_lens")),
    Fault("GRU", "the recurrent bias outside the reset gate",
          lambda k: k.linear_before_reset and k.B is not None, reset_before_the_bias),
    Fault("GRU", "Y_h from the last step whatever the length",
          lambda k: "Y_h" in k.outputs and is_ragged(k), lambda k: {"Y_h": k.right(sequence_lens=None)["Y_h"]}),
]


def long_along(name, axis, least):
    return lambda k: getattr(k, name).ndim > max(axis, -1 - axis) and getattr(k, name).shape[axis] > least


def forgetting(op, paths, mistakes, dtype="float32"):
    """Each mistake on each path: a kernel for one kind of size that forgets what the general one handles."""
    return [
        Fault(op, f"{mistake} with {path}", lambda k, on=on, when=when: when(k) and on(k), instead, dtype)
        for path, on in paths.items()
        for mistake, (when, instead) in mistakes.items()
    ]


def ignored(*names):
    return {f"no {name}": (lambda k, name=name: getattr(k, name) is not None, ignoring(name)) for name in names}


def first_only(name, axis=0):
    return {f"only the first {name}": (lambda k: getattr(k, name) is not None, changing(name, repeating, axis))}


UNEVEN_PADS = {"swapped pads": (lambda k: is_uneven(k.pads), changing("pads", ends_swapped))}
CONVOLUTION = UNEVEN_PADS | ignored("B") | first_only("x") | {
    "no dilation": (lambda k: k.exceeds("dilations", 1), undilated)
}
IMAGES = {"many channels": long_along("x", 1, 64), "long rows": long_along("x", -1, 128)}
FAULTS += [
    *forgetting("Conv", IMAGES | {
        "many filters": long_along("W", 0, 128),
        "a wide kernel": long_along("W", -1, 5),
        "many channels in groups": lambda k: k.exceeds("group", 1) and k.W.shape[1] > 32,
    }, CONVOLUTION),
    *forgetting("ConvTranspose", IMAGES | {"many filters": long_along("W", 1, 32)}, CONVOLUTION),
    *forgetting("Gemm", {
        "many rows": lambda k: k.A.size > 256 * terms_of(k),
        "many columns": lambda k: k.B.size > 256 * terms_of(k),
        "many terms and transA": lambda k: terms_of(k) > 256 and k.transA,
    }, ignored("alpha", "beta") | {"one row of C": (lambda k: np.ndim(k.C) == 2, changing("C", repeating, 0))}),
    *forgetting("MatMul", {"many rows": long_along("a", -2, 256), "many columns": long_along("b", -1, 256)},
                {"only the first batch": (lambda k: k.a.ndim > 2, changing("a", repeating, 0))}),
    *forgetting("AveragePool", IMAGES, UNEVEN_PADS | ignored("count_include_pad") | first_only("x")),
    *forgetting("MaxPool", IMAGES, UNEVEN_PADS | ignored("storage_order")),
    *forgetting("GlobalAveragePool", {"many channels": long_along("x", 1, 256)}, first_only("x")),
    *forgetting("LayerNormalization", {"long slices": long_along("x", -1, 256), "many slices": long_along("x", 0, 256)},
                ignored("epsilon", "B") | {"no Mean": (lambda k: "Mean" in k.outputs, mean_unwritten)}),
    *forgetting("RMSNormalization", {"long slices": long_along("x", -1, 256)}, ignored("epsilon")),
    *forgetting("InstanceNormalization", IMAGES, ignored("epsilon")),
    *forgetting("GroupNormalization", IMAGES | {"many groups": lambda k: k.num_groups >= 32}, ignored("epsilon")),
    *forgetting("BatchNormalization", IMAGES, ignored("epsilon", "momentum")),
    *forgetting("Attention", {
        "many keys": lambda k: keys_of(k) > 256,
        "many queries": long_along("Q", -2, 128),
        "wide heads": lambda k: k.Q.ndim == 4 and k.Q.shape[3] > 64,
    }, ignored("scale", "softcap") | first_only("V")),
    *forgetting("RotaryEmbedding", {"many tokens": long_along("x", -2, 128)}, ignored("interleaved")),
    *forgetting("Resize", IMAGES, ignored("cubic_coeff_a", "exclude_outside", "nearest_mode", "antialias")),
    *forgetting("GridSample", IMAGES, ignored("align_corners", "padding_mode")),
    *forgetting("CumSum", {"a long axis": lambda k: k.x.shape[int(k.axis)] > 256}, ignored("exclusive", "reverse")),
    *forgetting("LSTM", {"a wide state": long_along("R", -1, 32), "many steps": long_along("X", 0, 32)},
                ignored("clip", "input_forget", "sequence_lens")),
    *forgetting("GRU", {"a wide state": long_along("R", -1, 32)}, ignored("clip", "linear_before_reset")),
    *forgetting("ConvInteger", IMAGES, UNEVEN_PADS | first_only("x"), "uint8"),
    *forgetting("MatMulInteger", {"many columns": long_along("b", -1, 256), "many rows": long_along("a", -2, 256)},
                ignored("a_zero_point", "b_zero_point"), "uint8"),
    *forgetting("QuantizeLinear", {
        "long channels": lambda k: k.scale.size > 1 and not k.block_size and k.x.size > 256 * k.scale.size,
        "many channels": lambda k: k.scale.size > 64 and not k.block_size,
        "long blocks": lambda k: k.exceeds("block_size", 15),
    }, {"ties away from zero": (always, lambda k: k.y(x=k.x * F(1 + 2**-20)))}),
    *forgetting("ScatterElements", {"a long last axis": lambda k: k.x.shape[-1] > 256 and k.axis},
                {"min as max": (lambda k: k.reduction == "min", taking(reduction="max"))}),
    *forgetting("Split", {"a long axis": lambda k: k.x.shape[k.axis or 0] > 256},
                {"the remainder spread": (is_split_unevenly, remainder_spread)}),
    *forgetting("Einsum", {"many results": lambda k: k.x1.ndim == 2 and len(k.x1) > 256 and k.x2 is not None},
                {"lost rows": (always, changing("x1", without_tail, 0, 256))}),
]
# fmt: on
