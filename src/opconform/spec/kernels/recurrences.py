"""The loop of RNN, GRU and LSTM, with a bound on the error of each state. docs/ops/algorithms.md derives the bound."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.adapter import Array
from opconform.spec import numbers
from opconform.spec.balls import Ball
from opconform.spec.operators import Operand, Several, tensor, truth
from opconform.spec.primitives import as_list, integers


class _Activation(NamedTuple):
    formula: Callable[[Array, float, float], Array]
    """Of x, alpha and beta."""
    defaults: tuple[float, ...] = ()
    """Of alpha and beta, as far as it takes them: those of ONNX's op of that name. NaN if there is no such op."""
    rounds: bool = True


_ACTIVATIONS = {
    "Relu": _Activation(lambda x, *_: np.maximum(x, 0), rounds=False),
    "Tanh": _Activation(lambda x, *_: np.tanh(x)),
    "Sigmoid": _Activation(lambda x, *_: 1 / (1 + np.exp(-x))),
    "Affine": _Activation(lambda x, alpha, beta: alpha * x + beta, (math.nan, math.nan)),
    "LeakyRelu": _Activation(lambda x, alpha, _: np.where(x >= 0, x, alpha * x), (0.01,)),
    "ThresholdedRelu": _Activation(lambda x, alpha, _: np.where(x < alpha, 0, x), (1.0,), rounds=False),
    "ScaledTanh": _Activation(lambda x, alpha, beta: alpha * np.tanh(beta * x), (math.nan, math.nan)),
    "HardSigmoid": _Activation(lambda x, alpha, beta: np.clip(alpha * x + beta, 0, 1), (0.2, 0.5)),
    "Elu": _Activation(lambda x, alpha, _: np.where(x >= 0, x, alpha * np.expm1(x)), (1.0,)),
    "Softsign": _Activation(lambda x, *_: np.where(np.isinf(x), np.sign(x), x / (1 + np.abs(x)))),
    "Softplus": _Activation(lambda x, *_: np.logaddexp(x, 0)),
}
"""In the order of ONNX's prose, which calls all but the first three optional."""
_LISTED = list(_ACTIVATIONS.values())


def activation_kinds(names: Operand) -> Array:
    """The place of each activation in ONNX's list of them."""
    if not isinstance(names, Several) or not set(names) <= _ACTIVATIONS.keys():
        raise ValueError(f"activations are a list of {', '.join(_ACTIVATIONS)}")
    return as_list([list(_ACTIVATIONS).index(name) for name in names])


def activation_scales(kinds: Operand, alphas: Operand, betas: Operand, by_place: Operand) -> Array:
    """A row of alpha and beta for each activation, with 0 for one that it does not take.

    An activation uses up a given value only if it takes one, unless `by_place` and there is one for each.
    """
    listed = integers(kinds)
    scales = np.zeros((len(listed), 2))
    for column, given in enumerate((alphas, betas)):
        values = [] if given is None else tensor(given).tolist()
        takers = [place for place, kind in enumerate(listed) if column < len(_LISTED[kind].defaults)]
        if truth(by_place) and len(values) == len(listed):
            values = [values[place] for place in takers]
        for turn, place in enumerate(takers):
            default = np.float32(_LISTED[listed[place]].defaults[column])
            scales[place, column] = values[turn] if turn < len(values) else default
    return scales


class _Rounding:
    """Arithmetic on balls, each step of which adds the error that a right backend may make in it."""

    def __init__(self, dtype: str, terms: int) -> None:
        """`terms` is the length of the sum in a gate."""
        info = dtypes.float_info(dtype)
        u, wide = float(info.eps) / 2, info.bits > 16
        self._dtype, self._flushed, self._highest = dtype, float(info.smallest_normal), float(info.max)
        self._share = 2 * terms * u if wide else (math.ceil(math.log2(terms)) + 2) * u + terms * 2.0**-23
        self._activation_ulps, self._activation_floor = (34, 32 * u) if wide else (3, u)

    def _of_mass(self, mass: Array) -> Array:
        return np.where(mass > self._highest, np.inf, self._share * mass + self._flushed)

    def result(self, ball: Ball, ulps: int = 1, floor: float = 0.0) -> Ball:
        size = ball.size
        room = ulps * numbers.ulp(size, self._dtype) + floor + self._flushed
        return ball.wider(np.where(size > self._highest, np.inf, room))

    def term(self, ball: Ball) -> Ball:
        """With its share of the error of a gate's sum."""
        return ball.wider(self._of_mass(ball.size))

    def products(self, weights: Ball) -> Callable[[Ball], Ball]:
        """Multiplies rows by the weights transposed, as terms of a gate's sum."""
        middle, size, radius = weights.middle.T, weights.size.T, weights.radius.T if weights.radius.any() else None

        def multiplied(rows: Ball) -> Ball:
            spread = rows.radius @ size + (0 if radius is None else np.abs(rows.middle) @ radius)
            return Ball(rows.middle @ middle, spread + self._of_mass(rows.size @ size))

        return multiplied

    def activated(self, kind: int, alpha: float, beta: float, clip: float, x: Ball) -> Ball:
        activation = _LISTED[kind]
        turns = (0.0, alpha) if activation.defaults else ()
        y = x.through(lambda points: activation.formula(np.clip(points, -clip, clip), alpha, beta), turns)
        floor = self._activation_floor * max(1, abs(alpha), abs(beta))
        return self.result(y, self._activation_ulps, floor) if activation.rounds else y


def _gates(ball: Ball, count: int) -> list[Ball]:
    width = ball.middle.shape[-1] // count
    return [ball[..., gate * width : (gate + 1) * width] for gate in range(count)]


@dataclass(frozen=True)
class _Layer:
    """One direction of a layer, but for its input weights."""

    rounding: _Rounding
    activations: Sequence[Callable[[Ball], Ball]]
    weights: Ball
    bias: Ball
    peepholes: Ball

    def one_minus(self, gate: Ball) -> Ball:
        return self.rounding.result(Ball.of(np.asarray(1.0)) + -gate)

    def blend(self, first: Ball, second: Ball) -> Ball:
        """The sum of two products."""
        return self.rounding.result(self.rounding.result(first) + self.rounding.result(second))


_Step = Callable[[Ball, Ball, Ball], tuple[Ball, Ball]]
"""From the input's part of the gates, the hidden state and the cell, the next hidden state and cell."""


def _simple(layer: _Layer) -> _Step:
    recur, (f,) = layer.rounding.products(layer.weights), layer.activations
    return lambda fed, hidden, cell: (f(fed + recur(hidden) + layer.bias), cell)


def _gated(layer: _Layer, *, linear_before_reset: bool) -> _Step:
    rounding, (f, g), gated = layer.rounding, layer.activations, 2 * len(layer.bias.middle) // 3
    to_gates, to_candidate = rounding.products(layer.weights[:gated]), rounding.products(layer.weights[gated:])

    def step(fed: Ball, hidden: Ball, cell: Ball) -> tuple[Ball, Ball]:
        update, reset = _gates(f(fed[..., :gated] + to_gates(hidden) + layer.bias[:gated]), 2)
        if linear_before_reset:
            recalled = rounding.term(reset * (to_candidate(hidden) + layer.bias[gated:]))
        else:
            recalled = to_candidate(rounding.result(reset * hidden)) + layer.bias[gated:]
        candidate = g(fed[..., gated:] + recalled)
        # Runtimes also write this as candidate + update * (hidden - candidate), whose difference rounds.
        difference = rounding.result(Ball.of(np.asarray(hidden.size + candidate.size))).radius * update.size
        return layer.blend(layer.one_minus(update) * candidate, update * hidden).wider(difference), cell

    return step


def _long_short(layer: _Layer, *, derived: str = "") -> _Step:
    """The gate that is `derived` is 1 minus the other."""
    rounding, (f, g, h) = layer.rounding, layer.activations
    recur, (to_input, to_output, to_forget) = rounding.products(layer.weights), _gates(layer.peepholes, 3)

    def step(fed: Ball, hidden: Ball, cell: Ball) -> tuple[Ball, Ball]:
        admit, output, forget, candidate = _gates(fed + recur(hidden) + layer.bias, 4)
        admit, forget = f(admit + rounding.term(to_input * cell)), f(forget + rounding.term(to_forget * cell))
        forget = layer.one_minus(admit) if derived == "forget" else forget
        admit = layer.one_minus(forget) if derived == "input" else admit
        cell = layer.blend(forget * cell, admit * g(candidate))
        return rounding.result(f(output + rounding.term(to_output * cell)) * h(cell)), cell

    return step


_CELLS: dict[str, Callable[[_Layer], _Step]] = {
    "RNN": _simple,
    "GRU": partial(_gated, linear_before_reset=False),
    "GRU, linear before reset": partial(_gated, linear_before_reset=True),
    "LSTM": _long_short,
    "LSTM, forget gate derived": partial(_long_short, derived="forget"),
    "LSTM, input gate derived": partial(_long_short, derived="input"),
}


def recurrence(
    cell: Operand,
    x: Operand | Ball,
    input_weights: Operand | Ball,
    recurrent_weights: Operand | Ball,
    biases: Operand | Ball,
    peepholes: Operand | Ball,
    first_hidden: Operand | Ball,
    first_cell: Operand | Ball,
    lengths: Operand,
    backwards: Operand,
    kinds: Operand,
    scales: Operand,
    clip: Operand,
    dtype: Operand,
) -> Array:
    """The states, and then their bounds: [2, step, direction, batch, hidden]. The operands are in layout 0.

    Two more steps hold the last hidden state and the last cell. Past its length, a sequence keeps its state.
    """
    inputs, hiddens, cells, bias = map(Ball.of, (x, first_hidden, first_cell, biases))
    steps, (directions, _, width) = len(inputs.middle), hiddens.middle.shape
    rounding = _Rounding(str(dtype), inputs.middle.shape[-1] + width + 3)
    activations = [
        partial(rounding.activated, kind, alpha, beta, float(tensor(clip)))
        for kind, (alpha, beta) in zip(integers(kinds), tensor(scales).tolist(), strict=True)
    ]
    each, states = len(activations) // directions, np.empty((2, steps + 2, *hiddens.middle.shape))
    for way in range(directions):
        input_bias, recurrent_bias = _gates(rounding.term(bias[way]), 2)
        own = activations[way * each : (way + 1) * each]
        layer = _Layer(rounding, own, Ball.of(recurrent_weights)[way], recurrent_bias, Ball.of(peepholes)[way])
        step, fed = _CELLS[str(cell)](layer), rounding.products(Ball.of(input_weights)[way])(inputs) + input_bias
        hidden, memory = hiddens[way], cells[way]
        for time in range(steps)[:: -1 if truth(backwards)[way] else 1]:
            running = time < tensor(lengths)[:, None]
            next_hidden, next_memory = step(fed[time], hidden, memory)
            hidden, memory = next_hidden.where(running, hidden), next_memory.where(running, memory)
            states[:, time, way] = hidden.middle, hidden.radius
        states[:, steps:, way] = (hidden.middle, memory.middle), (hidden.radius, memory.radius)
    states[1] = np.where(np.isnan(states[1]), np.inf, states[1])
    return states


KERNELS: dict[str, Callable[..., Operand]] = {
    "activation_kinds": activation_kinds,
    "activation_scales": activation_scales,
    "recurrence": recurrence,
}
