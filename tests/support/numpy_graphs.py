"""Evaluates graphs in plain numpy, in many styles of arithmetic. It shares no code with the oracle.

Floats are held in long double, so an op is as good as exact unless its style rounds on the way.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce
from itertools import product

import ml_dtypes
import numpy as np

from opconform.adapter import numpy_dtype
from opconform.backends.observation import Observation, ObservedRun, Output

WIDE = np.longdouble
FLOATS = ("float16", "bfloat16", "float32", "float64")


def rounded(values, dtype):
    """To nearest even, once."""
    values = np.asarray(values, WIDE)
    if dtype in ("float32", "float64"):
        return values.astype(dtype).astype(WIDE)
    info = ml_dtypes.finfo(numpy_dtype(dtype))
    exponent = np.maximum(np.frexp(values)[1], info.minexp + 1) - info.nmant - 1
    nearest = np.ldexp(np.rint(np.ldexp(values, -exponent)), exponent)
    return np.where(np.abs(nearest) > float(info.max), np.copysign(np.inf, values), nearest)


def accumulator(dtype):
    return "float64" if dtype == "float64" else "float32"


def exactly(terms, dtype):
    return terms.sum(-1)


def running(arrange=lambda terms: terms, lanes=1):
    """One term after another, in float32 or in float64."""

    def total(terms, dtype):
        terms = np.pad(arrange(terms), [(0, 0)] * (terms.ndim - 1) + [(lanes, -terms.shape[-1] % lanes)])
        terms = terms.astype(accumulator(dtype)).reshape(*terms.shape[:-1], terms.shape[-1] // lanes, lanes)
        return terms.cumsum(-2)[..., -1, :].cumsum(-1)[..., -1].astype(WIDE)

    return total


def pairwise(halves):
    """In the dtype itself: neighbours first, or each term with the one half a slice away."""

    def total(terms, dtype):
        size = 1 << max(terms.shape[-1] - 1, 0).bit_length()
        terms = rounded(np.pad(terms, [(0, 0)] * (terms.ndim - 1) + [(0, size - terms.shape[-1])]), dtype)
        while (size := size // 2) > 0:
            first, second = (terms[..., :size], terms[..., size:]) if halves else (terms[..., ::2], terms[..., 1::2])
            terms = rounded(first + second, dtype)
        return terms[..., 0]

    return total


def running_in(narrow=None):
    """A running total in a 16-bit type, by default the op's own. It stalls."""

    def total(terms, dtype):
        padded = np.pad(terms, [(0, 0)] * (terms.ndim - 1) + [(1, 0)]).astype(np.float32)
        return padded.astype(numpy_dtype(narrow or dtype)).cumsum(-1)[..., -1].astype(np.float64).astype(WIDE)

    return total


@dataclass(frozen=True)
class Style:
    total: Callable = exactly
    """Adds along the last axis."""
    stepwise: bool = False
    """Each step inside an op is rounded to the dtype."""
    fused: bool = False
    """Nothing is rounded between nodes, but by a Cast."""
    operands: Callable = lambda values: values
    """What a contraction makes of its operands."""
    kernels: dict = field(default_factory=dict)
    """By op, those that replace the right ones."""

    def run(self, program, inputs):
        given = {constant.name: constant.array for constant in program.constants} | dict(inputs)
        values = {name: a.astype(np.float64).astype(WIDE) if a.dtype.name in FLOATS else a for name, a in given.items()}
        for node in program.nodes:
            step = Step(self, next(iter(node.types.values())))
            operands = {**node.attributes, **{operand: values[name] for operand, name in node.inputs.items()}}
            if node.op == "CastLike":
                operands["to"] = node.types["T2"]
            results = {**KERNELS, **self.kernels}[node.op](step, **operands)
            for operand, name in node.outputs.items():
                result = np.asarray(results[operand] if isinstance(results, dict) else results)
                dtype = (
                    node.types.get("T2") or node.types["T" if operand == "y" else "U"] if result.dtype == WIDE else None
                )
                values[name] = rounded(result, dtype) if dtype and not self.fused else result
        return [stored(values[value.name], value.dtype) for value in program.outputs]

    def observe(self, case):
        with np.errstate(all="ignore"):
            runs = [self.run(case.program, inputs) for inputs in case.runs]
        return Observation("ran", runs=[ObservedRun([Output.of(array) for array in arrays]) for arrays in runs])


def stored(values, dtype):
    values = rounded(values, dtype).astype(np.float64) if dtype in FLOATS else values
    return np.asarray(values).astype(numpy_dtype(dtype))


@dataclass(frozen=True)
class Step:
    """The arithmetic that one node has."""

    style: Style
    dtype: str

    def __call__(self, values):
        return rounded(values, self.dtype) if self.style.stepwise and self.dtype in FLOATS else values

    def total(self, terms):
        """Along the last axis, which stays."""
        floating = terms.dtype == WIDE
        return np.asarray(self.style.total(terms, self.dtype) if floating else terms.sum(-1, terms.dtype))[..., None]

    def contract(self, left, right, bias=None):
        terms = self.style.operands(left) * self.style.operands(right)
        if bias is not None:
            terms = np.concatenate([terms, np.broadcast_to(bias, (*terms.shape[:-1], 1))], -1)
        return self.total(terms)[..., 0]


def reduction(of_rows):
    def kernel(step, x, axes=(), keepdims=1, noop_with_empty_axes=0):
        axes = sorted(int(axis) % x.ndim for axis in axes) or ([] if noop_with_empty_axes else list(range(x.ndim)))
        kept = [size for axis, size in enumerate(x.shape) if axis not in axes]
        rows = np.moveaxis(x, axes, range(len(kept), x.ndim)).reshape(*kept, int(np.prod([x.shape[a] for a in axes])))
        result = of_rows(step, rows)[..., 0]
        return np.expand_dims(result, axes) if keepdims else result

    return kernel


def along_axis(of_rows):
    return lambda step, x, axis=-1: np.moveaxis(of_rows(step, np.moveaxis(x, axis, -1)), -1, axis)


def top(rows):
    return rows.max(-1, keepdims=True, initial=-np.inf if rows.dtype == WIDE else np.iinfo(rows.dtype).min)


def softmax(step, rows):
    powers = step(np.exp(step(rows - top(rows))))
    return powers * step(1 / step.total(powers)) if rows.shape[-1] < 2**13 else powers / step.total(powers)


def log_softmax(step, rows):
    shifted = step(rows - top(rows))
    return shifted - step(np.log(step.total(step(np.exp(shifted)))))


def log_sum_exp(step, rows):
    shift = np.where(np.isfinite(top(rows)), top(rows), 0)
    return shift + step(np.log(step.total(step(np.exp(step(rows - shift))))))


def mean(step, rows):
    return step.total(rows) / rows.shape[-1]


def multiplied(step, rows):
    size = 1 << max(rows.shape[-1] - 1, 0).bit_length()
    rows = np.pad(rows, [(0, 0)] * (rows.ndim - 1) + [(0, size - rows.shape[-1])], constant_values=1)
    while rows.shape[-1] > 1:
        rows = step(rows[..., ::2] * rows[..., 1::2])
    return rows


def variadic(of_rows):
    return lambda step, **inputs: of_rows(step, np.stack(np.broadcast_arrays(*inputs.values()), -1))[..., 0]


def cast(step, x, to, like=None):
    if to in FLOATS:
        return rounded(x, to)
    return x != 0 if to == "bool" else np.asarray(x).astype(to)


def matmul(step, a, b):
    left, right = a[None] if a.ndim == 1 else a, b[:, None] if b.ndim == 1 else b
    result = step.contract(left[..., :, None, :], right.swapaxes(-1, -2)[..., None, :, :])
    return result.reshape([*result.shape[:-2], *a.shape[-2:-1], *(b.shape[-1:] if b.ndim > 1 else ())])


def conv(step, x, W, B=None, auto_pad="NOTSET", group=1, pads=None, strides=None, dilations=None, kernel_shape=None):
    axes, kernel = x.ndim - 2, np.array(W.shape[2:])
    strides, dilations = np.array(strides or [1] * axes), np.array(dilations or [1] * axes)
    reach, sizes = (kernel - 1) * dilations + 1, np.array(x.shape[2:])
    before, after = np.reshape(pads or [0] * 2 * axes, (2, axes))
    if auto_pad.startswith("SAME"):
        needed = np.maximum((-(-sizes // strides) - 1) * strides + reach - sizes, 0)
        before = needed // 2 if auto_pad == "SAME_UPPER" else needed - needed // 2
        after = needed - before
    padded = np.pad(x, [(0, 0), (0, 0), *zip(before, after, strict=True)])
    places = (sizes + before + after - reach) // strides + 1
    taps = [
        padded[(..., *map(slice, offset * dilations, offset * dilations + (places - 1) * strides + 1, strides))]
        for offset in product(*map(range, kernel))
    ]
    columns, channels, filters = np.moveaxis(np.stack(taps, -1), 1, -2), W.shape[1], len(W)
    maps = []
    for index in range(filters):
        first = index // (filters // group) * channels
        own = columns[..., first : first + channels, :].reshape(*columns.shape[:-2], W[index].size)
        maps.append(step.contract(own, W[index].ravel(), None if B is None else B[index]))
    return np.stack(maps, 1) if maps else np.zeros((len(x), 0, *places), WIDE)


def layer_norm(step, x, Scale, B=0, axis=-1, epsilon=1e-5, stash_type="float32", variance=None):
    stash = Step(step.style, accumulator(step.dtype))
    rows = x.reshape(*x.shape[:axis], int(np.prod(x.shape[axis:])))
    centre = stash(mean(stash, rows))
    deviation = stash(rows - centre)
    spread = variance(stash, rows, centre) if variance else mean(stash, stash(deviation**2))
    inverse = stash(1 / stash(np.sqrt(stash(stash(spread) + np.float32(epsilon)))))
    statistics = (*x.shape[:axis], *[1] * len(x.shape[axis:]))
    y = step(step(deviation * inverse).reshape(x.shape) * Scale) + B
    return {"y": y, "Mean": centre.reshape(statistics), "InvStdDev": inverse.reshape(statistics)}


def clip(step, x, min=-np.inf, max=np.inf):
    return np.minimum(np.maximum(x, min), max)


def unary(function):
    return lambda step, x: function(x)


def binary(function):
    return lambda step, a, b: function(a, b)


KERNELS = {
    "Abs": unary(np.abs),
    "Add": binary(np.add),
    "ArgMax": lambda step, x, axis=0, keepdims=1: np.argmax(x, axis, keepdims=bool(keepdims)),
    "Cast": cast,
    "CastLike": cast,
    "Ceil": unary(np.ceil),
    "Clip": clip,
    "Conv": conv,
    "Cos": unary(np.cos),
    "Div": binary(np.divide),
    "Equal": binary(np.equal),
    "Exp": unary(np.exp),
    "Floor": unary(np.floor),
    "Gather": lambda step, x, indices, axis=0: np.take(x, indices, axis),
    "Greater": binary(np.greater),
    "Identity": unary(lambda x: x),
    "LayerNormalization": layer_norm,
    "Log": unary(np.log),
    "LogSoftmax": along_axis(log_softmax),
    "MatMul": matmul,
    "Max": lambda step, **inputs: reduce(np.maximum, inputs.values()),
    "Mean": variadic(mean),
    "Min": lambda step, **inputs: reduce(np.minimum, inputs.values()),
    "Mod": lambda step, a, b, fmod: np.fmod(a, b),
    "Mul": binary(np.multiply),
    "Neg": unary(np.negative),
    "Pow": binary(lambda a, b: np.power(a, b + np.zeros_like(a))),
    "Reciprocal": unary(lambda x: 1 / x),
    "ReduceL1": reduction(lambda step, rows: step.total(np.abs(rows))),
    "ReduceL2": reduction(lambda step, rows: np.sqrt(step.total(rows**2))),
    "ReduceLogSum": reduction(lambda step, rows: np.log(step.total(rows))),
    "ReduceLogSumExp": reduction(log_sum_exp),
    "ReduceMax": reduction(lambda step, rows: top(rows)),
    "ReduceMean": reduction(mean),
    "ReduceProd": reduction(multiplied),
    "ReduceSum": reduction(lambda step, rows: step.total(rows)),
    "ReduceSumSquare": reduction(lambda step, rows: step.total(rows**2)),
    "Relu": unary(lambda x: np.maximum(x, 0)),
    "Round": unary(np.rint),
    "Sigmoid": unary(lambda x: 1 / (1 + np.exp(-x))),
    "Sign": unary(np.sign),
    "Sin": unary(np.sin),
    "Softmax": along_axis(softmax),
    "Softplus": unary(lambda x: np.logaddexp(x, 0)),
    "Sqrt": unary(np.sqrt),
    "Sub": binary(np.subtract),
    "Sum": variadic(lambda step, rows: step.total(rows)),
    "Tan": unary(np.tan),
    "Tanh": unary(np.tanh),
    "Transpose": lambda step, x, perm=None: np.transpose(x, perm),
    "Where": lambda step, condition, a, b: np.where(condition, a, b),
}

RIGHT_STYLES = {
    "rounded at each node": Style(),
    "fused": Style(fused=True),
    "forwards": Style(running()),
    "backwards, fused": Style(running(lambda terms: terms[..., ::-1]), fused=True),
    "ascending": Style(running(lambda terms: np.sort(terms, -1))),
    "largest first": Style(running(lambda terms: np.take_along_axis(terms, np.argsort(-np.abs(terms), -1), -1))),
    "sixteen lanes": Style(running(lanes=16)),
    "pairwise in the dtype": Style(pairwise(halves=False), stepwise=True),
    "by halves in the dtype": Style(pairwise(halves=True), stepwise=True),
}
