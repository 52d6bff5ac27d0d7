"""Right kernels of the ops that add, in plain numpy. They share no code with the oracle.

Each takes a `Step`, which rounds to the dtype that it works in and adds in some order, and gives its outputs by name.
"""

from dataclasses import replace
from math import prod

import numpy as np

from support.numpy_graphs import WIDE, accumulator, conv, mean

EPSILON = np.float32(1e-5)
MOMENTUM = float(np.float32(0.9))
KEYS_IN_A_BLOCK = 16


def widened(step):
    return replace(step, dtype=accumulator(step.dtype))


def gemm(step, A, B, C=None, alpha=1, beta=1, transA=0, transB=0):
    rows = A.swapaxes(-1, -2) if transA and A.ndim > 1 else A
    y = step(alpha * step(step.contract(rows[..., None, :], B if transB else B.T)))
    return {"y": y if C is None or beta == 0 else y + step(beta * C)}


def conv_transpose(step, x, W, B=None, auto_pad="NOTSET", group=1, kernel_shape=None, **geometry):
    """A convolution of the input, spread out with zeros, with the mirrored weights."""
    size, kernel, axes = np.array(x.shape[2:]), np.array(W.shape[2:]), x.ndim - 2
    strides, dilations = (np.array(geometry.get(name, [1] * axes)) for name in ("strides", "dilations"))
    reach, (begins, ends) = (kernel - 1) * dilations, np.reshape(geometry.get("pads", [0] * 2 * axes), (2, axes))
    uncropped = strides * (size - 1) + reach + 1 + geometry.get("output_padding", 0)
    sizes = uncropped - begins - ends
    if "output_shape" in geometry or auto_pad.startswith("SAME"):
        sizes = np.array(geometry.get("output_shape", size * strides))
        begins = np.maximum(uncropped - sizes + (auto_pad != "SAME_UPPER"), 0) // 2
    spread = np.zeros((*x.shape[:2], *(strides * (size - 1) + 1)), WIDE)
    spread[(..., *(slice(None, None, stride) for stride in strides))] = x
    mirrored = np.flip(W, range(2, W.ndim)).reshape(group, -1, *W.shape[1:]).swapaxes(1, 2)
    weights = mirrored.reshape(-1, len(W) // group, *kernel)
    pads = [*reach, *(reach + np.maximum(strides, dilations))]
    y = conv(step, spread, weights, B, group=group, pads=pads, dilations=list(dilations))
    return {"y": y[(..., *map(slice, begins, begins + sizes))]}


def einsum(step, equation, **operands):
    terms, arrow, result = equation.replace(" ", "").partition("->")
    labels = sorted(set(terms) - set(".,"))
    result = result if arrow else "..." + "".join(label for label in labels if terms.count(label) == 1)
    summed = "".join(label for label in labels if label not in result)
    products = np.einsum(f"{terms}->{result}{summed}", *operands.values())
    kept = products.shape[: products.ndim - len(summed)]
    return {"y": step.total(products.reshape(*kept, prod(products.shape[len(kept) :])))[..., 0]}


def average_pool(step, x, kernel_shape, ceil_mode=0, count_include_pad=0, pads=None, **geometry):
    axes = x.ndim - 2
    begins, ends = np.reshape(pads or [0] * 2 * axes, (2, axes))
    strides, automatic = np.array(geometry.get("strides", [1] * axes)), geometry.get("auto_pad", "NOTSET") != "NOTSET"
    overhang = [*[0] * axes, *(strides - 1)] if ceil_mode and not automatic else None

    def sums(planes, padding):
        widths = [(0, 0), (0, 0), *zip(begins, ends, strict=True)]
        padded = np.pad(planes.reshape(-1, 1, *x.shape[2:]), widths, constant_values=padding)
        return conv(step if planes is x else widened(step), padded, window, pads=overhang, **geometry)

    window = np.ones((1, 1, *kernel_shape), WIDE)
    counts = window.size if automatic and count_include_pad else sums(np.ones(x.shape[2:], WIDE), count_include_pad)
    y = step(sums(x, 0)) / np.maximum(counts, 1)
    y = y[(..., *map(slice, -(-(x.shape[2:] + begins) // strides)))] if overhang else y
    return {"y": y.reshape(*x.shape[:2], *y.shape[2:])}


def as_rows(x, leading):
    return x.reshape(*x.shape[:leading], prod(x.shape[leading:]))


def global_average_pool(step, x):
    return {"y": mean(step, as_rows(x, 2)).reshape(*x.shape[:2], *[1] * (x.ndim - 2))}


def cumsum(step, x, axis, exclusive=0, reverse=0):
    """Each prefix is added up afresh."""
    way = slice(None, None, -1 if reverse else 1)
    rows = np.moveaxis(x, int(axis), -1)[..., way]
    prefixes = np.where(np.tri(rows.shape[-1], k=-exclusive, dtype=bool), rows[..., None, :], 0)
    return {"y": np.moveaxis(step.total(prefixes)[..., 0][..., way], -1, int(axis))}


def two_passes(step, rows):
    centre = step(mean(step, rows))
    return centre, step(mean(step, step(step(rows - centre) ** 2)))


def welford(step, rows):
    """Its two totals are running ones, so they are never kept in 16 bits."""
    rows = rows.astype(accumulator(step.dtype))
    centre = squares = np.zeros((*rows.shape[:-1], 1), rows.dtype)
    for count in range(1, rows.shape[-1] + 1):
        distance = rows[..., count - 1 : count] - centre
        centre = centre + distance / count
        squares = squares + distance * (rows[..., count - 1 : count] - centre)
    # The update makes NaN of a mean that is infinite. That is a wrong value, and no rounding error.
    centre = np.where(np.isfinite(centre), centre, rows.mean(-1, keepdims=True))
    return step(centre), step(squares / rows.shape[-1])


def inverse_root(step, variance, epsilon):
    return step(1 / step(np.sqrt(step(variance + step(epsilon)))))


def normalizations(statistics):
    def standardized(step, rows, epsilon):
        centre, variance = statistics(step, rows)
        inverse = inverse_root(step, variance, epsilon)
        return step(step(rows - centre) * inverse), centre, variance, inverse

    def stashing(step, stash_type):
        return replace(step, dtype=stash_type) if stash_type == "float64" else widened(step)

    def by_channel(parameter, x):
        return parameter.repeat(x.shape[1] // len(parameter)).reshape(-1, *[1] * (x.ndim - 2))

    def layer(step, x, Scale, B=0, axis=-1, epsilon=EPSILON, stash_type=None):
        y, centre, _, inverse = standardized(widened(step), as_rows(x, axis), epsilon)
        shape = (*x.shape[:axis], *[1] * len(x.shape[axis:]))
        y = step(step(y).reshape(x.shape) * Scale) + B
        return {"y": y, "Mean": centre.reshape(shape), "InvStdDev": inverse.reshape(shape)}

    def instance(step, x, scale, B, epsilon=EPSILON):
        y = standardized(step, as_rows(x, 2), epsilon)[0].reshape(x.shape)
        return {"y": step(y * by_channel(scale, x)) + by_channel(B, x)}

    def group(step, x, scale, bias, num_groups, epsilon=EPSILON, stash_type=None):
        rows = x.reshape(len(x), num_groups, prod(x.shape[1:]) // num_groups)
        y = step(standardized(stashing(step, stash_type), rows, epsilon)[0]).reshape(x.shape)
        return {"y": step(y * by_channel(scale, x)) + by_channel(bias, x)}

    def batch(step, x, scale, B, input_mean, input_var, epsilon=EPSILON, momentum=MOMENTUM, **_):
        """In training, from version 14 on."""
        columns = x.reshape(len(x), len(scale), -1).swapaxes(0, 1)
        y, centre, variance, _ = standardized(widened(step), as_rows(columns, 1), epsilon)
        y = step(step(y) * scale[:, None]) + B[:, None]
        return {
            "y": y.reshape(columns.shape).swapaxes(0, 1).reshape(x.shape),
            "running_mean": step(input_mean * momentum) + step(centre[:, 0] * (1 - momentum)),
            "running_var": step(input_var * momentum) + step(variance[:, 0] * (1 - momentum)),
        }

    def root_mean_square(step, x, scale, axis=-1, epsilon=EPSILON, stash_type=None):
        stash, rows = stashing(step, stash_type), as_rows(x, axis)
        inverse = inverse_root(stash, stash(mean(stash, stash(rows**2))), epsilon)
        return {"y": step(stash(rows * inverse)).reshape(x.shape) * scale}

    return {
        "LayerNormalization": layer,
        "InstanceNormalization": instance,
        "GroupNormalization": group,
        "BatchNormalization": batch,
        "RMSNormalization": root_mean_square,
    }


def shift_of(scores):
    top = scores.max(-1, keepdims=True)
    return np.where(top == -np.inf, 0, top)


def softmax(step, scores):
    powers = step(np.exp(step(scores - shift_of(scores))))
    total = step(step.total(powers))
    return step(powers / np.where(total == 0, 1, total))


def weighted(step, weights, values):
    return step(step.contract(weights[..., None, :], values.swapaxes(2, 3)[:, :, None]))


def in_two_passes(step, scores, values):
    return weighted(step, softmax(step, scores), values)


def online(step, scores, values):
    """Block by block. Each block rescales the running totals, which are never kept in 16 bits."""
    wide, top, total, mixed = widened(step), np.full((*scores.shape[:3], 1), -np.inf), 0, 0
    for start in range(0, scores.shape[3], KEYS_IN_A_BLOCK):
        block = slice(start, start + KEYS_IN_A_BLOCK)
        seen = np.concatenate([top, scores[..., block]], 3)
        powers, top = wide(np.exp(wide(seen - shift_of(seen)))), seen.max(3, keepdims=True)
        kept, weights = powers[..., :1], step(powers[..., 1:])
        total = wide(wide(total * kept) + step.total(weights))
        mixed = wide(wide(mixed * kept) + weighted(step, weights, values[:, :, block]))
    return mixed / np.where(total == 0, 1, total)


def attention(mix):
    def kernel(step, Q, K, V, attn_mask=None, past_key=None, past_value=None, nonpad_kv_seqlen=None, **named):
        def in_heads(x, name):
            return x if x.ndim == 4 else x.reshape(*x.shape[:2], named[name], x.shape[2] // named[name]).swapaxes(1, 2)

        queries, keys, values = in_heads(Q, "q_num_heads"), in_heads(K, "kv_num_heads"), in_heads(V, "kv_num_heads")
        offset = 0 if past_key is None else past_key.shape[2]
        if past_key is not None:
            keys, values = np.concatenate([past_key, keys], 2), np.concatenate([past_value, values], 2)
        shared, places = queries.shape[1] // keys.shape[1], np.arange(keys.shape[2])
        scale = step(named.get("scale", WIDE(queries.shape[3]) ** -0.5))
        scores = step(scale * step(step.contract(queries[..., None, :], keys.repeat(shared, 1)[:, :, None])))
        cap = named.get("softcap")
        capped = step(cap * step(np.tanh(step(scores / cap)))) if cap else scores

        lengths = len(places) if nonpad_kv_seqlen is None else nonpad_kv_seqlen.reshape(-1, 1, 1, 1)
        offset = offset if nonpad_kv_seqlen is None else lengths - queries.shape[2]
        ahead = places - np.arange(queries.shape[2])[:, None] - offset
        left, right = (
            named.get("left_window_size", -1),
            0 if named.get("is_causal") else named.get("right_window_size", -1),
        )
        visible = (places < lengths) & ((left < 0) | (-ahead <= left)) & ((right < 0) | (ahead <= right))
        bias = np.where(visible, 0, -np.inf)
        if attn_mask is not None:
            added = np.where(attn_mask, 0, -np.inf) if attn_mask.dtype == bool else attn_mask
            missing = 0 if added.shape[-1] == 1 else len(places) - added.shape[-1]
            bias = bias + np.pad(added, [(0, 0)] * (added.ndim - 1) + [(0, missing)], constant_values=-np.inf)
        biased = step(capped + bias)

        precise = replace(step, dtype=named.get("softmax_precision", step.dtype))
        precise = precise if precise.dtype in ("float32", "float64") else step
        y = mix(precise, biased, values.repeat(shared, 1))
        return {
            "y": y if Q.ndim == 4 else as_rows(y.swapaxes(1, 2), 2),
            "present_key": keys,
            "present_value": values,
            "qk_matmul_output": (scores, capped, biased, softmax(precise, biased))[
                named.get("qk_matmul_output_mode", 0)
            ],
        }

    return kernel


SUMMING_KERNELS = {
    "Gemm": gemm,
    "Conv": lambda step, **operands: {"y": conv(step, **operands)},
    "ConvTranspose": conv_transpose,
    "Einsum": einsum,
    "AveragePool": average_pool,
    "GlobalAveragePool": global_average_pool,
    "CumSum": cumsum,
    **normalizations(two_passes),
    **{f"{op}, Welford": kernel for op, kernel in normalizations(welford).items() if op != "RMSNormalization"},
    "Attention": attention(in_two_passes),
    "Attention, online": attention(online),
}
