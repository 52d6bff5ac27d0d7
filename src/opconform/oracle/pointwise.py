"""Evaluates nodes on single numbers, with no bounds. Intervals are useless over a whole model, and this is not.

One evaluation keeps float64 throughout. Others round after each node, with noise that stands for another order of
summation or another approximation. How far they drift apart is an estimate of what rounding can do, and no bound.
"""

import math
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from opconform import dtypes, limits
from opconform.adapter import Array, Node, Subgraph
from opconform.oracle.arithmetic import ExactCalls
from opconform.oracle.containers import Held, Maybe, Tensor, TensorSequence
from opconform.oracle.frame import Application, InvalidOperands
from opconform.oracle.invariants import outputs_read
from opconform.oracle.rounding import tolerance_for
from opconform.oracle.routine_calls import Budget, Call, refusable
from opconform.oracle.routines import run_routine
from opconform.oracle.scope import Scope, branches, corners_for
from opconform.spec import numbers
from opconform.spec.expression import silently
from opconform.spec.library import Library
from opconform.spec.model import Corner, Reading
from opconform.spec.primitives import bounded
from opconform.spec.spec import Spec, dtype_of

Point = Array | TensorSequence | Maybe
"""One value of a graph."""
Store = Callable[[Array, str], Array]
"""From a float result in float64 and its dtype, what the next node gets."""

_MOST_READINGS = 8
_BLOCK = 2**20  # elements
_UNIFORM = 3**0.5  # the reach of uniform noise whose root mean square is 1
_LATE_BITS = np.uint64(2**40 - 1)


def unrounded(values: Array, _dtype: str) -> Array:
    return values


def roundoff(dtype: str) -> float:
    return float(dtypes.float_info(dtype).eps) / 2


def _is_short(values: Array) -> Array:
    """Where a float64 has at most 13 significant bits, and so is most likely exact."""
    return np.asarray(np.asarray(values).view(np.uint64) & _LATE_BITS == 0)


def _root_mean_square(values: Array) -> float:
    flat = values.ravel()
    if 1e-280 < (total := float(flat @ flat)) < np.inf:
        return float(np.sqrt(total / flat.size))
    largest = float(np.abs(flat).max(initial=0))
    return largest * float(np.sqrt(np.mean(np.square(flat / largest)))) if 0 < largest < np.inf else largest


def _in_blocks(measure: Callable[..., float], *arrays: Array) -> float:
    """A root mean square from those of blocks, so that no array is widened as a whole."""
    rows = [array.reshape(-1) for array in arrays]
    blocks = [[row[start : start + _BLOCK] for row in rows] for start in range(0, rows[0].size, _BLOCK)]
    return math.hypot(*(measure(*block) * math.sqrt(block[0].size / rows[0].size) for block in blocks))


def size_of(array: Array) -> float:
    """The root mean square of the finite elements."""
    if array.size > _BLOCK:
        return _in_blocks(size_of, array)
    with silently():
        values = numbers.as_float(numbers.widen(array))
        size = _root_mean_square(values)
        return size if size < np.inf else _root_mean_square(values[np.isfinite(values)])


def distance(first: Array, second: Array) -> float:
    """The root mean square difference. Infinite if the shapes differ, or a NaN or an infinity is in only one."""
    if first.shape != second.shape:
        return np.inf
    if first is second or not first.size:
        return 0.0
    if first.size > _BLOCK:
        return _in_blocks(distance, first, second)
    with silently():
        a, b = numbers.widen(first), numbers.widen(second)
        gaps = np.asarray(numbers.as_float(a) - numbers.as_float(b))
        if a.dtype.kind != "f":  # float64 cannot tell large integers apart
            return _root_mean_square(np.where(numbers.same(a, b), 0.0, np.maximum(np.abs(gaps), 1.0)))
        if (found := _root_mean_square(gaps)) < np.inf:
            return found
        return _root_mean_square(np.where(np.isfinite(gaps), gaps, np.where(numbers.same(a, b), 0.0, np.inf)))


class Noise:
    """The errors of one imagined backend. Exact results are left alone: noise on `1 - mask` would make NaN."""

    def __init__(self, seed: int, *, rough: bool = False) -> None:
        """A `rough` backend is about the least accurate that the bounds let pass. Others are typical."""
        self.seed, self._rough = seed, rough
        self._random = np.random.default_rng(seed)

    def _draws(self, shape: tuple[int, ...]) -> Array:
        """Of 256 levels, which is plenty, and takes an eighth of the random bits."""
        size = math.prod(shape)
        levels = self._random.bit_generator.random_raw(size // 8 + 1).view(np.int8)[:size].reshape(shape)
        return np.asarray((levels + np.float32(0.5)) * np.float32(_UNIFORM / 128))

    def on_operand(self, array: Array, dtype: str) -> Array:
        """For an op that is made of others. It stands for the roundings inside, which the op may amplify."""
        values = numbers.widen(array)
        error = np.abs(values) * self._draws(values.shape) * (roundoff(dtype) * (2 if self._rough else 0.5))
        return np.where(_is_short(values), values, values + error)

    def on_result(self, exact: Array, dtype: str, spec: Spec, scope: Scope, sizing: Scope) -> Array:
        """`sizing` is on nearly the same operands, and may have worked out the bound's terms already."""

        def evaluated(expression: Any, where: Scope = sizing) -> Array:
            return numbers.as_float(where.tensor(expression))

        tolerance, rounded = tolerance_for(spec, dtype), numbers.narrow(exact, dtype)
        error = one_rounding = roundoff(dtype) * np.abs(exact)
        # A sum errs by a share of its mass, unless its accumulator is wider than its dtype.
        if tolerance and dtype in tolerance.unit and (self._rough or dtypes.width(dtype) > 16):
            error = np.fmax(error, evaluated(tolerance.unit[dtype]) / 2)
        if self._rough:
            bound = np.fmax(evaluated(tolerance.ulps[dtype]), 0) if tolerance else np.asarray(16.0)
            error = 3 * error + one_rounding * (np.minimum(bound, 32) / 4 + np.sqrt(bound) / 3)
            if tolerance and tolerance.floor and spec.elementwise:
                error = error + evaluated(tolerance.floor) / 2
        ends = [evaluated(end, scope) for end in tolerance.range] if tolerance and tolerance.range else None
        noisy = exact + error * self._draws(exact.shape)
        is_exact = _is_short(exact) if dtype == "float64" else numbers.widen(rounded) == exact
        least, greatest = dtypes.finite_range(dtype)
        if ends or not least / 2 < noisy.min(initial=0) <= noisy.max(initial=0) < greatest / 2:
            noisy = np.clip(noisy, *(ends or (least, greatest)))
            is_exact = is_exact | ~np.isfinite(numbers.widen(rounded)) | ~np.isfinite(noisy)
        return np.where(is_exact, exact, noisy)


@dataclass
class Evaluated:
    """One node's outputs, by the graph's names."""

    values: dict[str, Point] = field(default_factory=dict)
    is_random: bool = False
    """They are one sample of a random op."""
    may_refuse: bool = False
    """The operands reach a corner in which a backend may refuse them."""
    is_disputed: bool = False
    """They reach a corner whose readings are whole rival definitions of the op."""
    open_corner: str = ""
    """The corner in which they are undefined, or one answer among others that are not near it."""
    scope: Scope | None = None
    """In which they were worked out, if the node reached no corner."""


class Evaluator:
    """For one pass over a graph."""

    def __init__(
        self,
        library: Library,
        store: Store = numbers.narrow,
        noise: Noise | None = None,
        most_elements: int = limits.COMPUTED_ELEMENTS,
    ) -> None:
        """With noise, it also follows other readings than the first. `most_elements` bounds each result."""
        self._most_elements = most_elements
        self._library, self._store, self._noise = library, store, noise
        self._budget = Budget()

    def evaluate(self, node: Node, values: Mapping[str, Point], guide: Evaluated | None = None) -> Evaluated:
        """Raises ValueError if the node is not defined on these values.

        `guide` is the same node on nearly the same values. What only sizes the noise is taken from there.
        """
        spec = self._library[node.op]
        on_tensors = all(isinstance(values[name], np.ndarray) for name in node.inputs.values())
        with silently():
            if spec.file.routine and not (spec.file.meaning and on_tensors):
                return self._by_routine(spec, node, values)
            return self._by_meaning(spec, node, values, guide.scope if guide else None)

    def _by_meaning(self, spec: Spec, node: Node, values: Mapping[str, Any], guide: Scope | None) -> Evaluated:
        given = {**node.attributes, **spec.counting_outputs(node.outputs)}
        for operand, name in node.inputs.items():
            dtype = dtype_of(spec.file.inputs[operand].type, node.types)
            given[operand] = values[name]
            if self._noise and spec.inherits_accuracy and dtype in dtypes.GROUPS["floats"]:
                given[operand] = self._noise.on_operand(values[name], dtype)
        application = Application(spec, node.version, node.types, given)
        whole, frame_of = application.arranged(ExactCalls(application))
        for operand in node.outputs:
            bounded(frame_of(operand).shape, self._most_elements)
        corners = corners_for(spec, node.version, tuple(node.outputs))
        if guide:  # the test of a corner can cost as much as the result
            corners = [(name, corner) for name, corner in corners if _starts_otherwise(corner, node.version)]
        scopes = list(islice(branches(whole, corners, node.version), _MOST_READINGS))
        scope = scopes[self._noise.seed % len(scopes) if self._noise else 0]
        applied = [one for option in scopes for one in option.applied]
        evaluated = Evaluated(
            is_random=any(one.reading.random for one in applied),
            may_refuse=any(one.corner.may_refuse for one in applied),
            is_disputed=any(one.corner.consistent for one in applied),
            open_corner=next((one.choice.corner for one in applied if _leaves_open(one.reading, spec, node)), ""),
            scope=None if applied else scope,
        )
        for operand, name in node.outputs.items():
            frame, dtype = frame_of(operand), dtype_of(spec.file.outputs[operand], node.types)
            result = self._result(scope, operand)
            if dtype not in dtypes.FLOATS:
                evaluated.values[name] = frame.output(numbers.narrow(result, dtype))
                continue
            result = np.broadcast_to(numbers.as_float(result), frame.shape)
            if self._noise and (tolerance_for(spec, dtype) or spec.inherits_accuracy):
                result = self._noise.on_result(result, dtype, spec, scope, guide or scope)
            evaluated.values[name] = frame.output(self._store(result, dtype))
        return evaluated

    def _result(self, scope: Scope, name: str) -> Array:
        """Where a reading allows a range, a noisy pass takes one of its ends."""
        result: Array = scope.result(name)
        for _, reading, _, mask in scope.applied:
            if self._noise and name in reading.between:
                end = scope.tensor(reading.between[name][self._noise.seed % 2])
                result = np.where(mask, *numbers.align(end, result))
        return result

    def _by_routine(self, spec: Spec, node: Node, values: Mapping[str, Point]) -> Evaluated:
        evaluated = Evaluated()

        def run(body: Subgraph, inputs: Sequence[Held | None]) -> list[Held]:
            if len(inputs) != len(body.inputs) or not all(inputs):
                raise InvalidOperands(f"its body takes {len(body.inputs)} inputs, and gets {sum(map(bool, inputs))}")
            self._budget.spend()
            own: dict[str, Point] = {constant.name: constant.array for constant in body.constants}
            own |= {port.name: _point(held) for port, held in zip(body.inputs, inputs, strict=True) if held}
            inner = ChainMap(own, values)  # type: ignore[arg-type]
            for step in body.nodes:
                made = self.evaluate(step, inner)
                evaluated.open_corner = evaluated.open_corner or made.open_corner or "random" * made.is_random
                evaluated.may_refuse |= made.may_refuse
                own |= made.values
            return [_held(inner[port.name]) for port in body.outputs]

        given = {operand: _held(values[name]) for operand, name in node.inputs.items()}
        evaluated.may_refuse = refusable(spec, node, given)
        results = dict(zip(spec.file.outputs, run_routine(spec, Call.of(spec, node, given, run)), strict=False))
        if not results.keys() >= node.outputs.keys():
            raise InvalidOperands(f"{node.op} makes only {len(results)} outputs")
        evaluated.values = {name: _point(results[operand]) for operand, name in node.outputs.items()}
        if any(held.unsized for held in results.values()):
            evaluated.open_corner = evaluated.open_corner or "unknown-shape"
        return evaluated


def _starts_otherwise(corner: Corner, version: int) -> bool:
    """Whether its first reading departs from the meaning."""
    first = next((reading for reading in corner.readings.values() if reading.applies_to(version)), None)
    return bool(first and (first.set or first.between))


def _leaves_open(reading: Reading, spec: Spec, node: Node) -> bool:
    """Whether it frees an output that the node has, other than by chance."""
    held = [] if reading.random else [name for rule in reading.holds.values() for name in outputs_read(spec, rule)]
    return reading.undefined or not node.outputs.keys().isdisjoint([*reading.any_size, *held])


def _held(point: Point) -> Held:
    return Tensor.of(point) if isinstance(point, np.ndarray) else point


def _point(held: Held) -> Point:
    return held.answers[0].value if isinstance(held, Tensor) else held
