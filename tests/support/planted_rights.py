"""Backends that are right in different ways. None may be accused."""

import os

import numpy as np

from opconform.adapter import Unsupported

from .planted_kernels import Variant, body, convert, fold_relu_into_clip, limits, pairs, right


def bounded_by(range_of):
    def kernel(call):
        info = limits(range_of(call))
        return right(call.but(**{"min": info.min, "max": info.max} | dict(call.operands)))

    return kernel


type_range = bounded_by(lambda call: call.x.dtype)


def old(call):
    return call.version < 13


def odd_bounds(call):
    return bool(np.isnan(call.lo) or np.isnan(call.hi) or (old(call) and call.lo > call.hi))


def numpy_clip(call):
    return np.minimum(np.maximum(call.x, call.lo), call.hi)


def sse(call):
    """MAXPS and MINPS give their second operand unless the comparison holds."""
    raised = np.where(call.x > call.lo, call.x, call.lo)
    return np.where(raised < call.hi, raised, call.hi)


def rounded_alpha(call):
    return np.where(call.x > convert(call.alpha, call.x.dtype), call.x, call.zero)


def zeros_as(zero):
    return lambda call: np.where(right(call) == 0, convert(zero, right(call).dtype), right(call))


def other_nan(call):
    result = right(call)
    return np.where(np.isnan(result), -convert(np.nan, result.dtype), result)


def widened(call):
    return convert(right(call.mapped(lambda array: convert(array, "float32"))), call.x.dtype)


def refusing(kind):
    def kernel(call):
        raise kind(f"{call.op} does not take this")

    return kernel


def chattering(call):
    os.write(1, b"\x00\xff tensor([1, 2])\n")
    return right(call)


def reusing_its_buffer(call):
    buffer = call.earlier[-1][1]
    buffer[...] = right(call)
    return buffer


def other_readings(call):
    if call.op == "ThresholdedRelu":
        return rounded_alpha(call)
    if call.op != "Clip":
        return right(call)
    return sse(call) if old(call) and not odd_bounds(call) else numpy_clip(call)


RIGHTS = {
    "function-body": Variant(),
    "absent-is-type-range": Variant("Clip", type_range),
    "absent-is-float32-range": Variant("Clip", bounded_by(lambda call: np.float32), lambda call: call.version == 6),
    "numpy-clip": Variant("Clip", numpy_clip),
    "fmax-then-fmin": Variant("Clip", lambda call: np.fmin(np.fmax(call.x, call.lo), call.hi), old),
    "fmin-then-fmax": Variant("Clip", lambda call: np.fmax(np.fmin(call.x, call.hi), call.lo), old),
    "sse-min-max": Variant("Clip", sse, lambda call: old(call) and not odd_bounds(call)),
    "inverted-is-garbage": Variant("Clip", lambda call: np.full_like(call.x, 77), lambda c: old(c) and c.lo > c.hi),
    "declines-odd-bounds": Variant("Clip", refusing(Unsupported), odd_bounds),
    "raises-on-odd-bounds": Variant("Clip", refusing(ValueError), odd_bounds),
    "alpha-rounded-first": Variant("ThresholdedRelu", rounded_alpha),
    "readings-differ-by-lane": Variant(kernel=other_readings, where=body()),
    "readings-differ-by-form": Variant(kernel=other_readings, when=lambda call: call.forms.get("min") != "fed"),
    "readings-differ-by-run": Variant(kernel=other_readings, when=lambda call: len(call.earlier) % 2),
    "positive-zeros": Variant(kernel=zeros_as(0.0), when=lambda call: call.floating),
    "negative-zeros": Variant(kernel=zeros_as(-0.0), when=lambda call: call.floating),
    "another-nan": Variant(kernel=other_nan, when=lambda call: call.floating and call.op != "Cast"),
    "halves-in-float32": Variant(kernel=widened, when=lambda c: c.dtype in ("float16", "bfloat16") and c.op != "Cast"),
    "folds-relu": Variant(rewrite=pairs("Relu", "Clip", fold_relu_into_clip)),
    "lacks-conv": Variant("Conv", refusing(Unsupported)),
    "relu-raises-on-integers": Variant("Relu", refusing(TypeError), lambda call: not call.floating),
    "lacks-bfloat16": Variant(kernel=refusing(Unsupported), when=lambda call: call.dtype == "bfloat16"),
    "returns-its-input": Variant("Print", lambda call: call.x),
    "returns-fortran-order": Variant(kernel=lambda call: np.array(right(call), order="F")),
    "returns-numpy-scalars": Variant(kernel=lambda call: right(call)[()]),
    "reuses-its-buffer": Variant(
        kernel=reusing_its_buffer, when=lambda call: call.earlier and call.earlier[-1][1].shape == call.x.shape
    ),
    "chatters": Variant(kernel=chattering),
}
