"""Ways in which kernels, converters and optimisers go wrong. Each breaks a rule under every reading."""

import itertools
from dataclasses import replace

import numpy as np

from .planted_kernels import (
    Variant,
    body,
    constant,
    convert,
    copy_of,
    fold_relu_into_clip,
    limits,
    of,
    pairs,
    right,
    tail,
    with_bounds,
)


def via(dtype):
    return lambda call: convert(right(call.mapped(lambda array: convert(array, dtype))), call.x.dtype)


def as_signed(call):
    return via(call.dtype.removeprefix("u"))(call)


def flushed(array):
    return np.where(np.abs(array) < limits(array.dtype).smallest_normal, np.zeros((), array.dtype), array)


def saturated(array):
    top = limits(array.dtype).max
    return np.where(np.isinf(array), np.where(array > 0, top, -top), array)


def unchanged(call):
    return call.x.copy()


def zeros(call):
    return np.zeros_like(call.x)


def floating(call):
    return call.floating


def given(*names):
    return lambda call: all(name in call.operands for name in names)


def form(name, wanted):
    return lambda call: call.forms.get(name) == wanted


def nan_gives(answer):
    return lambda call: np.where(np.isnan(call.x), answer(call), right(call))


def kept_where(test):
    return lambda call: np.where(test(convert(call.x, "float64"), call.alpha), call.x, call.zero)


def rounded_bounds(dtype):
    return lambda call: right(call.but(min=convert(call.lo, dtype), max=convert(call.hi, dtype)))


def raising(message):
    def kernel(call):
        raise RuntimeError(message.format(shape=call.x.shape, address=hex(id(call))))

    return kernel


def overwriting(call):
    result = right(call)
    call.x[...] = result
    return result


def by_bits(call):
    """Orders floats by their bits, which is backwards among the negative ones."""
    x, lo, hi = (each.view(np.int16) for each in (call.x, call.lo, call.hi))
    return np.where(np.isnan(call.x), call.x, np.where(x < lo, call.lo, np.where(x > hi, call.hi, call.x)))


def by_difference(call):
    """Compares by the sign of a difference, which overflows."""
    raised = np.where(call.x - call.lo < 0, call.lo, call.x)
    return np.where(call.hi - raised < 0, call.hi, raised)


def by_low_half(call):
    """SSE2 has no 64-bit comparison, and its emulation takes the low halves as signed."""
    key = lambda array: array ^ np.int64(2**31)  # noqa: E731
    raised = np.where(key(call.x) < key(call.lo), call.lo, call.x)
    return np.where(key(raised) > key(call.hi), call.hi, raised)


def by_relus(call):
    """lo + relu(x - lo) - relu(x - hi), which rounds."""
    relu = lambda array: np.maximum(array, call.zero)  # noqa: E731
    return call.lo + relu(call.x - call.lo) - relu(call.x - call.hi)


def first_bounds(call):
    first = call.earlier[0][0] if call.earlier else call
    return right(call.but(min=first.bound("min"), max=first.bound("max")))


def first_length(call):
    """The loop's length was fixed by the first run."""
    return np.where(call.index < call.earlier[0][0].x.size, right(call), call.zero)


_calls = itertools.count()


def racing(call):
    """Another element is lost each time."""
    return np.where(call.index % 61 == next(_calls) % 61, call.x, right(call))


def cached_alpha(call):
    """Kernels are cached for the life of the process, by dtype and shape alone."""
    return right(call.but(alpha=call.cache.setdefault((call.dtype, call.x.shape), call.alpha)))


def drop_relu(program, relu, node):
    return program, copy_of(relu), node


def drop_second(program, first, second):
    return program, first, copy_of(second)


def tighter_bounds(program, first, second):
    known = {name: [constant(program, node, name) for node in (first, second)] for name in ("min", "max")}
    lows, highs = ([each for each in known[name] if each is not None] for name in ("min", "max"))
    low, high = max(lows, default=None), min(highs, default=None)
    if low is not None and high is not None:
        high = max(low, high)
    program, second = with_bounds(program, second, min=low, max=high)
    return program, copy_of(first), second


def relu6(program, conv, node):
    """Takes any Clip from 0 for a Relu."""
    return program, conv, replace(copy_of(node), op="Relu") if constant(program, node, "min") == 0 else node


def float16_activation(program, conv, node):
    bounds = {name: constant(program, node, name) for name in ("min", "max")}
    program, node = with_bounds(program, node, **{k: v if v is None else np.float16(v) for k, v in bounds.items()})
    return program, conv, node


def default_alpha(program, conv, node):
    return program, conv, replace(node, attributes={})


def refuse_to_fuse(program, relu, node):
    if node.types["T"] == "float64":
        raise RuntimeError(f"Unexpected data type for Clip 'min' input of node {id(node)}")
    return program, relu, node


def clip(kernel, cause, when=lambda call: True, where=None, also=()):
    return Variant("Clip", kernel, when, where, cause=cause, also=also)


def threshold(kernel, cause, when=lambda call: True, where=None, also=()):
    return Variant("ThresholdedRelu", kernel, when, where, cause=cause, also=also)


def copy(kernel, cause, when=lambda call: True, where=None, also=()):
    return Variant("Print", kernel, when, where, cause=cause, also=also)


def optimiser(op, rewrite, also=()):
    return Variant(op, rewrite=rewrite, cause="only-with-optimizer", also=also)


def newest_float(call):
    return call.floating and call.version >= 13 and "min" in call.operands and "max" in call.operands


NAN_TO_MIN, NAN_TO_MAX = nan_gives(lambda call: call.lo), nan_gives(lambda call: call.hi)

FAULTS = {
    # A narrower or another type.
    "clip-float64-via-float32": clip(via("float32"), "computed-in-float32", of("float64")),
    "clip-float32-via-float16": clip(via("float16"), "computed-in-float16", of("float32")),
    "clip-float32-via-bfloat16": clip(via("bfloat16"), "computed-in-bfloat16", of("float32")),
    "clip-bfloat16-via-float16": clip(via("float16"), "computed-in-float16", of("bfloat16")),
    "clip-int32-via-float32": clip(via("float32"), "computed-in-float32", of("int32")),
    "clip-int64-via-float64": clip(via("float64"), "computed-in-float64", of("int64")),
    "clip-int64-via-int32": clip(via("int32"), "computed-in-int32", of("int64")),
    "clip-int16-via-float16": clip(via("float16"), "computed-in-float16", of("int16")),
    "clip-uint8-as-signed": clip(as_signed, "unsigned-as-signed", of("uint8")),
    "clip-uint32-as-signed-in-body": clip(
        as_signed, "unsigned-as-signed", of("uint32"), body(), also=("only-in-vector-body",)
    ),
    "clip-uint64-as-signed-fed-max": clip(
        as_signed, "unsigned-as-signed", lambda c: c.dtype == "uint64" and c.forms.get("max") == "fed"
    ),
    "clip-int64-low-half-signed": clip(by_low_half, "only-in-vector-body", of("int64"), body(2)),
    "clip-int32-by-difference": clip(by_difference, None, lambda c: c.dtype == "int32" and given("min", "max")(c)),
    "clip-float16-by-bits": clip(by_bits, None, of("float16")),
    "clip-by-relus": clip(by_relus, None, lambda c: c.dtype == "float32" and given("min", "max")(c)),
    "threshold-float64-via-float32": threshold(via("float32"), "computed-in-float32", of("float64")),
    "threshold-float64-compared-in-float32": threshold(
        kept_where(lambda x, alpha: convert(x, "float32") > alpha), "computed-in-float32", of("float64")
    ),
    "print-int64-via-float64": copy(via("float64"), "computed-in-float64", of("int64", "uint64")),
    "print-float64-via-float32": copy(via("float32"), "computed-in-float32", of("float64")),
    "print-float32-as-tf32": copy(
        lambda c: (c.x.view(np.uint32) & np.uint32(0xFFFFE000)).view(np.float32), None, of("float32")
    ),
    # Subnormals, NaN and infinities.
    "clip-flushes": clip(lambda c: right(c.mapped(flushed)), "subnormals-flushed", of("float32")),
    "clip-flushes-bfloat16-result": clip(lambda c: flushed(right(c)), "subnormals-flushed", of("bfloat16")),
    "threshold-flushes": threshold(lambda c: right(c.mapped(flushed)), "subnormals-flushed", of("float64")),
    "print-flushes": copy(lambda c: flushed(c.x), "subnormals-flushed", of("float16")),
    "clip-nan-to-min": clip(NAN_TO_MIN, "nan-replaced-by-bound", newest_float),
    "clip-nan-to-max-in-body": clip(NAN_TO_MAX, "nan-replaced-by-bound", newest_float, body()),
    "clip-nan-to-min-in-tail": clip(
        NAN_TO_MIN, "nan-replaced-by-bound", lambda c: newest_float(c) and c.x.size > 16, tail()
    ),
    "clip-nan-to-min-constant": clip(
        NAN_TO_MIN, "nan-replaced-by-bound", lambda c: newest_float(c) and c.forms["min"] == "constant"
    ),
    "clip-nan-to-max-only": clip(
        NAN_TO_MAX, "nan-replaced-by-bound", lambda c: c.dtype == "bfloat16" and set(c.forms) == {"x", "max"}
    ),
    "clip-nan-to-min-when-large": clip(
        NAN_TO_MIN, "nan-replaced-by-bound", lambda c: newest_float(c) and c.x.size > 2**16
    ),
    "clip-nan-to-zero": clip(nan_gives(lambda c: c.zero), "nan-dropped", floating),
    "clip-infinity-to-nan": clip(lambda c: right(c) + c.x * c.zero, "infinity-made-nan", of("float32")),
    "clip-skips-non-finite": clip(lambda c: np.where(np.isinf(c.x), c.x, right(c)), "infinity-passed-on", floating),
    "clip-saturates-infinite-bounds": clip(
        lambda c: saturated(right(c)), "infinity-saturated", lambda c: c.floating and given("min", "max")(c)
    ),
    "threshold-keeps-nan": threshold(kept_where(lambda x, alpha: ~(x <= alpha)), "nan-passed-on"),
    "threshold-keeps-nan-in-tail": threshold(
        nan_gives(lambda c: c.x),
        "nan-passed-on",
        lambda c: c.dtype == "float16" and c.x.size > 8,
        tail(8),
        also=("only-in-vector-tail",),
    ),
    "threshold-by-mask": threshold(
        lambda c: np.where(np.isnan(c.x), c.zero, c.x * convert(convert(c.x, "float64") > c.alpha, c.x.dtype)),
        "infinity-made-nan",
    ),
    "threshold-saturates": threshold(lambda c: saturated(right(c)), "infinity-saturated", of("float16")),
    "print-nan-to-zero": copy(nan_gives(lambda c: c.zero), "nan-dropped", floating),
    "print-saturates": copy(lambda c: saturated(c.x), "infinity-saturated", of("bfloat16")),
    # Comparisons.
    "threshold-at-equality": threshold(kept_where(lambda x, alpha: x >= alpha), "wrong-at-equality"),
    "threshold-at-equality-in-tail": threshold(
        kept_where(lambda x, alpha: x >= alpha),
        "wrong-at-equality",
        lambda c: c.dtype == "float64" and c.x.size > 4,
        tail(4),
    ),
    "threshold-with-epsilon": threshold(kept_where(lambda x, alpha: x > alpha + 1e-12), None, of("float64")),
    "threshold-with-float32-epsilon": threshold(kept_where(lambda x, alpha: x - alpha > 1e-7), None, of("float32")),
    "threshold-of-magnitude": threshold(kept_where(lambda x, alpha: np.abs(x) > alpha), None),
    "threshold-shifts": threshold(lambda c: np.fmax(c.x - convert(c.alpha, c.x.dtype), c.zero), None),
    "threshold-fills-with-alpha": threshold(lambda c: np.fmax(c.x, convert(c.alpha, c.x.dtype)), None),
    "threshold-then-relu": threshold(lambda c: np.maximum(right(c), c.zero), None),
    "clip-zero-at-bound": clip(
        lambda c: np.where(c.x == c.hi, c.zero, right(c)), "wrong-at-equality", given("max"), also=()
    ),
    "clip-min-wins": clip(
        lambda c: np.where(np.isnan(c.x), c.x, c.lo), None, lambda c: bool(c.lo > c.hi), also=("parameter-ignored",)
    ),
    "clip-sorts-bounds": clip(
        lambda c: right(c.but(min=c.hi, max=c.lo)), "parameters-swapped", lambda c: bool(c.lo > c.hi)
    ),
    "clip-skips-equal-bounds": clip(unchanged, "parameter-ignored", lambda c: bool(c.lo == c.hi)),
    # Parameters.
    "clip-zero-min-is-absent": clip(lambda c: right(c.but(min=None)), "parameter-ignored", lambda c: c.lo == 0),
    "clip-zero-max-attribute-is-absent": clip(
        lambda c: right(c.but(max=None)), "parameter-ignored", lambda c: c.version == 6 and c.hi == 0
    ),
    "clip-ignores-fed-max": clip(lambda c: right(c.but(max=None)), "parameter-ignored", form("max", "fed")),
    "clip-ignores-constant-node": clip(lambda c: right(c.but(min=None)), "parameter-ignored", form("min", "node")),
    "clip-ignores-computed-bounds": clip(unchanged, "parameter-ignored", form("min", "computed")),
    "clip-mixed-forms-lose-min": clip(
        lambda c: right(c.but(min=None)),
        "parameter-ignored",
        lambda c: (c.forms.get("min"), c.forms.get("max")) == ("fed", "constant"),
    ),
    "clip-lone-max-taken-for-min": clip(
        lambda c: right(c.but(min=c.hi, max=None)), "parameters-swapped", lambda c: set(c.forms) == {"x", "max"}
    ),
    "clip-absent-min-is-zero": clip(
        lambda c: right(c.but(min=c.zero)), "wrong-default", lambda c: "min" not in c.operands
    ),
    "clip-absent-min-is-flt-min": clip(
        lambda c: right(c.but(min=limits(c.x.dtype).smallest_normal)),
        "wrong-default",
        lambda c: c.dtype == "float64" and "min" not in c.operands,
    ),
    "clip-absent-max-is-flt-max": clip(
        lambda c: right(c.but(max=np.finfo(np.float32).max)),
        "wrong-default",
        lambda c: c.dtype == "float64" and c.version > 6 and "max" not in c.operands,
    ),
    "clip-absent-min-is-minus-max": clip(
        lambda c: right(c.but(min=-127)), "wrong-default", lambda c: c.dtype == "int8" and "min" not in c.operands
    ),
    "clip-absent-max-is-int32-max": clip(
        lambda c: right(c.but(max=2**31 - 1)), "wrong-default", lambda c: c.dtype == "int64" and "max" not in c.operands
    ),
    "clip-float64-bounds-in-float32": clip(
        rounded_bounds("float32"), "parameter-rounded", lambda c: c.dtype == "float64" and given("min", "max")(c)
    ),
    "clip-int64-constant-bounds-in-float64": clip(
        rounded_bounds("float64"),
        "parameter-rounded",
        lambda c: c.dtype == "int64" and c.forms.get("min") == c.forms.get("max") == "constant",
    ),
    "clip-attributes-in-float16": clip(
        rounded_bounds("float16"),
        "parameter-rounded",
        lambda c: c.version == 6 and c.dtype == "float32",
        also=("wrong-default", "infinity-passed-on"),
    ),
    "threshold-ignores-alpha": threshold(lambda c: right(c.but(alpha=None)), "parameter-ignored"),
    "threshold-zero-alpha-is-absent": threshold(
        lambda c: right(c.but(alpha=None)), "parameter-ignored", lambda c: c.alpha == 0
    ),
    "threshold-default-is-zero": threshold(
        lambda c: right(c.but(alpha=0.0)), "wrong-default", lambda c: "alpha" not in c.operands
    ),
    "threshold-alpha-in-float16": threshold(
        lambda c: right(c.but(alpha=np.float16(c.alpha))), "parameter-rounded", of("float32")
    ),
    "threshold-alpha-as-integer": threshold(lambda c: right(c.but(alpha=np.trunc(c.alpha))), "parameter-rounded"),
    "threshold-alpha-through-text": threshold(
        kept_where(lambda x, alpha: x > float(f"{alpha:.6g}")), "parameter-rounded", of("float64")
    ),
    "threshold-bfloat16-alpha-truncated": threshold(
        lambda c: right(c.but(alpha=(np.float32(c.alpha).view(np.uint32) & np.uint32(0xFFFF0000)).view(np.float32))),
        "parameter-rounded",
        of("bfloat16"),
    ),
    # Position, size and shape.
    "clip-skips-tail": clip(unchanged, "only-in-vector-tail", lambda c: c.x.size > 16, tail(), ("parameter-ignored",)),
    "clip-int8-tail-unwritten": clip(zeros, "only-in-vector-tail", lambda c: c.dtype == "int8", tail(64)),
    "clip-uint16-skips-lane-7": clip(
        unchanged,
        None,
        of("uint16"),
        lambda c: body(8)(c) & (c.index % 8 == 7),
        ("parameter-ignored", "only-in-vector-body"),
    ),
    "threshold-tail-unwritten": threshold(zeros, "only-in-vector-tail", where=tail(8)),
    "threshold-last-unwritten": threshold(
        zeros, "only-in-vector-tail", lambda c: c.x.size % 32 == 1 and c.x.size > 1, tail(32)
    ),
    "print-copies-whole-words": copy(zeros, "only-in-vector-tail", of("uint8", "bool"), tail(4)),
    "clip-16-bit-index": clip(zeros, "only-above-size", where=lambda c: c.index >= 2**16),
    "clip-float16-grid-too-small": clip(zeros, "only-above-size", of("float16"), lambda c: c.index >= 2**20),
    "clip-int32-threads-lose-remainder": clip(
        zeros, "only-above-size", lambda c: c.dtype == "int32" and c.x.size > 2**15, tail(4), ("only-in-vector-tail",)
    ),
    "threshold-large-via-float16": threshold(
        via("float16"), "computed-in-float16", lambda c: c.dtype == "float32" and c.x.size >= 2**20
    ),
    "threshold-block-seam": threshold(zeros, "only-above-size", where=lambda c: (c.index > 0) & (c.index % 4096 == 0)),
    "print-copies-only-what-it-shows": copy(zeros, "only-above-size", where=lambda c: c.index >= 20),
    "clip-scalar-becomes-vector": clip(lambda c: np.atleast_1d(right(c)), "only-at-rank-0"),
    "clip-skips-scalar": clip(unchanged, "only-at-rank-0", lambda c: c.x.ndim == 0, also=("parameter-ignored",)),
    "clip-rank-above-6": clip(raising("rank of {shape} at {address}"), "only-above-rank", lambda c: c.x.ndim > 6),
    "clip-empty-raises": clip(raising("invalid launch for {shape}"), "only-when-empty", lambda c: c.x.size == 0),
    "threshold-empty-flattened": threshold(lambda c: right(c).ravel(), "only-when-empty", lambda c: c.x.size == 0),
    "threshold-squeezes": threshold(
        lambda c: np.squeeze(right(c)), None, lambda c: c.x.ndim > 1, also=("only-above-rank",)
    ),
    "clip-skips-columns": clip(
        unchanged, None, lambda c: c.x.ndim > 1 and c.x.shape[-1] == 1, also=("parameter-ignored", "only-above-rank")
    ),
    "clip-last-of-whole-blocks": clip(
        zeros, None, lambda c: c.x.size % 64 == 0, lambda c: np.arange(c.x.size).reshape(c.x.shape) == c.x.size - 1
    ),
    "threshold-left-channels-last": threshold(
        lambda c: right(c).transpose(0, 2, 3, 1).reshape(c.x.shape), "only-at-rank-4", lambda c: c.x.ndim == 4
    ),
    "threshold-dynamic-default-alpha": threshold(
        lambda c: right(c.but(alpha=None)), "parameter-ignored", lambda c: c.dynamic
    ),
    "print-rank-5-reversed": copy(lambda c: c.x.T.reshape(c.x.shape), "only-above-rank", lambda c: c.x.ndim >= 5),
    "threshold-large-default-alpha": threshold(
        lambda c: right(c.but(alpha=None)), "parameter-ignored", lambda c: c.x.size > 2**16, also=("only-above-size",)
    ),
    "threshold-huge-default-alpha": threshold(
        lambda c: right(c.but(alpha=None)), "parameter-ignored", lambda c: c.x.size > 2**20, also=("only-above-size",)
    ),
    "threshold-scalar-default-alpha": threshold(
        lambda c: right(c.but(alpha=None)), "parameter-ignored", lambda c: c.x.ndim == 0, also=("only-at-rank-0",)
    ),
    "clip-scalar-ignores-max": clip(
        lambda c: right(c.but(max=None)), "parameter-ignored", lambda c: c.x.ndim == 0, also=("only-at-rank-0",)
    ),
    "clip-scalar-ignores-min": clip(
        lambda c: right(c.but(min=None)), "parameter-ignored", lambda c: c.x.ndim == 0, also=("only-at-rank-0",)
    ),
    "clip-large-needs-both-bounds": clip(
        unchanged,
        "parameter-ignored",
        lambda c: c.dtype == "float32" and c.x.size > 2**14 and len(c.operands) == 2,
        also=("only-above-size",),
    ),
    "clip-loses-last-whole-block": clip(
        zeros,
        None,
        lambda c: c.dtype == "float32" and c.x.size % 1024 == 0,
        lambda c: c.index >= c.x.size - 1024,
    ),
    "clip-blocked-channels-lose-the-rest": clip(
        unchanged,
        "only-at-rank-4",
        lambda c: c.x.ndim == 4 and c.x.shape[1] > 16,
        lambda c: np.indices(c.x.shape)[1] >= c.x.shape[1] // 16 * 16,
        ("parameter-ignored",),
    ),
    "threshold-rows-past-255": threshold(
        zeros, "only-above-rank", lambda c: c.x.ndim > 1, lambda c: np.indices(c.x.shape)[0] > 255
    ),
    # Dtypes and buffers.
    "clip-promotes-float16": clip(lambda c: convert(right(c), "float32"), "dtype-promoted", of("float16")),
    "clip-promotes-without-bounds": clip(
        lambda c: convert(c.x, "int64"), "dtype-promoted", lambda c: c.dtype == "uint32" and len(c.operands) == 1
    ),
    "threshold-promotes-scalar": threshold(
        lambda c: convert(right(c), "float64"), "dtype-promoted", lambda c: c.x.ndim == 0
    ),
    "print-bool-as-uint8": copy(lambda c: convert(c.x, "uint8"), "dtype-promoted", of("bool")),
    "print-narrows-int64": copy(lambda c: convert(c.x, "int32"), "dtype-narrowed", of("int64")),
    "clip-overwrites-input": clip(overwriting, "computed-in-place", lambda c: c.forms["x"] == "fed"),
    "threshold-overwrites-large-input": threshold(overwriting, "computed-in-place", lambda c: c.x.size > 2**16),
    # History.
    "clip-remembers-bounds": clip(first_bounds, "only-on-a-later-run"),
    "clip-int16-remembers-bounds": clip(first_bounds, "only-on-a-later-run", of("int16")),
    "clip-remembers-length": clip(first_length, "only-on-a-later-run", lambda c: c.earlier),
    "threshold-output-not-cleared": threshold(
        lambda c: np.where(right(c) == 0, c.earlier[-1][1], c.x),
        "only-on-a-later-run",
        lambda c: c.earlier and c.earlier[-1][1].shape == c.x.shape,
    ),
    "threshold-replays-from-third-run": threshold(
        lambda c: c.earlier[1][1],
        "only-on-a-later-run",
        lambda c: len(c.earlier) > 1 and c.earlier[1][1].shape == c.x.shape,
    ),
    "print-returns-first-input": copy(
        lambda c: c.earlier[0][1], "only-on-a-later-run", lambda c: c.earlier and c.earlier[0][1].shape == c.x.shape
    ),
    "threshold-cache-ignores-alpha": threshold(cached_alpha, "only-after-other-programs", also=("parameter-ignored",)),
    "clip-races": clip(racing, "not-deterministic", lambda c: c.x.size > 1000),
    # Optimisers.
    "clip-drops-relu": optimiser("Clip", pairs("Relu", "Clip", drop_relu)),
    "clip-drops-shared-relu": optimiser("Clip", pairs("Relu", "Clip", fold_relu_into_clip, even_if_shared=True)),
    "clip-drops-later-relu": optimiser("Clip", pairs("Clip", "Relu", drop_second)),
    "clip-drops-second-clip": optimiser("Clip", pairs("Clip", "Clip", drop_second), ("parameter-ignored",)),
    "clip-merges-disjoint-clips": optimiser("Clip", pairs("Clip", "Clip", tighter_bounds)),
    "clip-fused-as-relu": optimiser("Clip", pairs("Conv", "Clip", relu6), ("parameter-ignored",)),
    "clip-fused-in-float16": optimiser("Clip", pairs("Conv", "Clip", float16_activation), ("parameter-rounded",)),
    "clip-fusion-raises": optimiser("Clip", pairs("Relu", "Clip", refuse_to_fuse)),
    "clip-dropped-after-cast": optimiser("Clip", pairs("Cast", "Clip", drop_second), ("parameter-ignored",)),
    "threshold-drops-relu": optimiser("ThresholdedRelu", pairs("Relu", "ThresholdedRelu", drop_relu)),
    "threshold-merges-two": optimiser(
        "ThresholdedRelu", pairs("ThresholdedRelu", "ThresholdedRelu", drop_second), ("parameter-ignored",)
    ),
    "threshold-drops-later-relu": optimiser("ThresholdedRelu", pairs("ThresholdedRelu", "Relu", drop_second)),
    "threshold-fused-without-alpha": optimiser(
        "ThresholdedRelu", pairs("Conv", "ThresholdedRelu", default_alpha), ("parameter-ignored",)
    ),
}
