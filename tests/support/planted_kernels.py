"""Right kernels in plain numpy, and the means to vary them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import ml_dtypes
import numpy as np

from opconform.adapter import Constant, numpy_dtype

LANES = 16


def is_float(dtype):
    return np.dtype(dtype).kind in "fV"


def limits(dtype):
    return ml_dtypes.finfo(dtype) if is_float(dtype) else np.iinfo(dtype)


def convert(value, dtype):
    return np.asarray(value).astype(numpy_dtype(dtype) if isinstance(dtype, str) else dtype)


@dataclass(frozen=True)
class Call:
    """One execution of one node."""

    op: str
    version: int
    operands: dict
    forms: dict
    dynamic: bool
    earlier: tuple
    """This node's earlier calls, each with its result."""
    cache: dict
    """It lasts as long as the process."""

    @property
    def x(self):
        return self.operands["x"]

    @property
    def dtype(self):
        return self.x.dtype.name

    @property
    def floating(self):
        return is_float(self.x.dtype)

    def bound(self, name):
        return convert(self.operands[name], self.x.dtype) if name in self.operands else None

    def _widest(self, sign):
        if self.floating:  # in version 6 the attributes have defaults
            return convert(sign * (np.finfo(np.float32).max if self.version == 6 else np.inf), self.x.dtype)
        info = limits(self.x.dtype)
        return np.array(info.max if sign > 0 else info.min, self.x.dtype)

    @property
    def lo(self):
        return self.bound("min") if "min" in self.operands else self._widest(-1)

    @property
    def hi(self):
        return self.bound("max") if "max" in self.operands else self._widest(1)

    @property
    def alpha(self):
        return np.float64(np.float32(self.operands.get("alpha", 1.0)))

    @property
    def zero(self):
        return np.zeros((), self.x.dtype)

    @property
    def index(self):
        return np.arange(self.x.size).reshape(self.x.shape)

    def but(self, **changes):
        """With other operands. None removes one."""
        operands = {name: value for name, value in (self.operands | changes).items() if value is not None}
        return replace(self, operands=operands)

    def mapped(self, change):
        """With each tensor changed."""
        return self.but(**{name: change(self.operands[name]) for name in self.forms if name in self.operands})


def clip(call):
    raised = np.where(call.x < call.lo, call.lo, call.x)
    return np.where(raised > call.hi, call.hi, raised)


KERNELS = {
    "Clip": clip,
    "ThresholdedRelu": lambda call: np.where(convert(call.x, "float64") > call.alpha, call.x, call.zero),
    "Print": lambda call: call.x.copy(),
    "Identity": lambda call: call.x.copy(),
    "Relu": lambda call: np.where(call.x < 0, call.zero, call.x),
    "Cast": lambda call: convert(call.x, call.operands["to"]),
    "Conv": lambda call: call.x * call.operands["W"].reshape(()),
}


def right(call):
    return KERNELS[call.op](call)


@dataclass(frozen=True)
class Variant:
    """`kernel` replaces the op's right one in the calls chosen by `when`, on the elements chosen by `where`."""

    op: str | None = None
    """None is every op."""
    kernel: Callable = right
    when: Callable = lambda call: True
    where: Callable | None = None
    rewrite: Callable | None = None
    """An optimiser's pass, from program to program."""
    cause: str | None = None
    """What a diagnosis of this fault should say. None where no general cause describes it."""
    also: tuple = ()
    """Other causes that are true of it."""

    def apply(self, call):
        if self.op not in (None, call.op) or not self.when(call):
            return right(call)
        result = self.kernel(call)
        return np.where(self.where(call), result, right(call)) if self.where else result


def tail(lanes=LANES):
    return lambda call: call.index >= call.x.size - call.x.size % lanes


def body(lanes=LANES):
    return lambda call: ~tail(lanes)(call)


def of(*dtypes):
    return lambda call: call.dtype in dtypes


def constant(program, node, name):
    """A node's parameter, if it is known when compiling."""
    found = [each.array for each in program.constants if each.name == node.inputs.get(name)]
    return found[0] if found else node.attributes.get(name)


def has_constant_bounds(program, node):
    return all(constant(program, node, name) is not None for name in node.inputs if name != "x")


def with_bounds(program, node, **bounds):
    """The program and the Clip node, with new constant bounds."""
    bounds = {name: value for name, value in bounds.items() if value is not None}
    if node.version < 11:
        return program, replace(node, attributes=dict(node.attributes) | {k: float(v) for k, v in bounds.items()})
    added = tuple(Constant(f"fused_{name}", convert(value, node.types["T"])) for name, value in bounds.items())
    inputs = dict(node.inputs) | {name: f"fused_{name}" for name in bounds}
    return replace(program, constants=program.constants + added), replace(node, inputs=inputs)


def copy_of(node):
    """The node, reduced to a copy of its input."""
    return replace(node, op="Identity", inputs={"x": node.inputs["x"]}, attributes={})


def pairs(first_op, second_op, fuse, *, even_if_shared=False):
    """A pass that offers `fuse(program, first, second)` each such pair, and takes back all three."""

    def rewrite(program):
        for place in range(len(program.nodes) - 1):
            first, second = program.nodes[place : place + 2]
            shared = any(output.name == first.outputs["y"] for output in program.outputs)
            linked = (first.op, second.op) == (first_op, second_op) and second.inputs["x"] == first.outputs["y"]
            known = all(has_constant_bounds(program, node) for node in (first, second))
            if linked and known and (even_if_shared or not shared):
                program, *fused = fuse(program, first, second)
                program = replace(program, nodes=(*program.nodes[:place], *fused, *program.nodes[place + 2 :]))
        return program

    return rewrite


def fold_relu_into_clip(program, relu, node):
    lowest = constant(program, node, "min")
    if lowest is None or lowest < 0:
        highest = constant(program, node, "max")
        lowest = 0 if highest is None or highest > 0 else highest
        program, node = with_bounds(program, node, min=lowest)
    return program, copy_of(relu), node
