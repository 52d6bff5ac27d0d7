"""Evaluates one op from its spec: every answer that some combination of readings allows."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, dtype_name
from opconform.oracle.refinement import refine
from opconform.oracle.slices import Slices, slices_of
from opconform.oracle.tolerance import Ideal
from opconform.spec import numbers
from opconform.spec.expression import Expression, ExpressionError, silently
from opconform.spec.model import Corner, Reading, Tolerance
from opconform.spec.operators import Operand, tensor, where
from opconform.spec.spec import Spec, Types, as_operand, dtype_of


@dataclass(frozen=True)
class Answer:
    """What one result may be. All arrays have the result's shape."""

    value: Array
    """Stored in the result's dtype."""
    low: Array | None = None
    high: Array | None = None
    """Where given, anything from `low` to `high` passes too. Both are in the result's dtype."""
    undefined: Array | None = None
    """Where true, any value passes."""
    flushable: Array | None = None
    """Where true, the result of an approximate op may be subnormal, so 0 passes too."""
    ideal: Ideal | None = None
    """For an approximate op, what its error is measured from. `low` and `high` then hold its tolerance."""

    def map(self, function: Callable[[Array], Array]) -> "Answer":
        """With every array sliced or reshaped alike."""
        parts = (self.low, self.high, self.undefined, self.flushable)
        low, high, undefined, flushable = [None if part is None else function(part) for part in parts]
        return Answer(function(self.value), low, high, undefined, flushable, self.ideal and self.ideal.map(function))

    @property
    def dtype(self) -> str:
        return dtype_name(self.value)

    def admits(self, actual: Array) -> Array:
        """Which elements pass. A zero's sign and a NaN's payload never matter."""
        # numpy compares 16-bit floats slowly, and other dtypes fastest as they are.
        native = actual.dtype == self.value.dtype and self.dtype not in ("float16", "bfloat16")
        working = np.asarray if native else numbers.widen
        widened = working(actual)
        admitted = numbers.same(widened, working(self.value))
        if self.low is not None and self.high is not None:
            admitted = admitted | ((working(self.low) <= widened) & (widened <= working(self.high)))
        if self.flushable is not None:
            admitted = admitted | (self.flushable & (widened == 0))
        return admitted if self.undefined is None else admitted | self.undefined


class Choice(NamedTuple):
    corner: str
    reading: str


@dataclass(frozen=True)
class Alternative:
    """The answers under one reading of each corner that the operands reach."""

    choices: tuple[Choice, ...]
    answers: Mapping[str, Answer]
    may_refuse: bool = False
    consistent: frozenset[str] = frozenset()
    """The corners among the choices in which one reading must explain a whole case."""


class _Applied(NamedTuple):
    choice: Choice
    reading: Reading
    mask: Array
    may_refuse: bool


class _Scope:
    """Names under some readings. Definitions are evaluated when first needed, and once."""

    def __init__(
        self, known: Mapping[str, Operand], meaning: Mapping[str, Expression], applied: tuple[_Applied, ...]
    ) -> None:
        self.known, self.meaning, self.applied = known, meaning, applied
        self._values = dict(known)

    def __call__(self, name: str) -> Operand:
        if name not in self._values:
            self._values[name] = self._define(name, len(self.applied))
        return self._values[name]

    def result(self, name: str) -> Array:
        try:
            return tensor(self(name))
        except TypeError as error:
            raise ExpressionError(str(error), self.meaning[name]) from None

    def under(self, applied: _Applied) -> "_Scope":
        scope = _Scope(self.known, self.meaning, (*self.applied, applied))
        if not applied.reading.set:
            scope._values = self._values
        return scope

    def _define(self, name: str, depth: int) -> Operand:
        """The name's value under the first `depth` readings. The last that sets it wins."""
        for index in reversed(range(depth)):
            _, reading, mask, _ = self.applied[index]
            if name in reading.set:
                break
        else:
            return self.meaning[name].evaluate(self)
        # In its own replacement, a name means what it was before.
        replacement = reading.set[name]

        def earlier() -> Operand:
            if (key := f"{name} before {index}") not in self._values:
                self._values[key] = self._define(name, index)
            return self._values[key]

        value = replacement.evaluate(lambda other: earlier() if other == name else self(other))
        try:
            return value if mask.all() else where(mask, value, earlier())
        except TypeError as error:
            raise ExpressionError(str(error), replacement) from None


@cache
def _corners_for(spec: Spec, version: int, results: tuple[str, ...]) -> list[tuple[str, Corner]]:
    """The corners that can bear on these results, so that a gradient's corners leave the rest alone."""
    file = spec.file
    corners = [(name, corner) for name, corner in file.corners.items() if corner.applies_to(version)]
    needed, pending = set[str](), list(results)
    while pending:
        if (name := pending.pop()) in needed or name not in file.meaning:
            continue
        needed.add(name)
        pending += file.meaning[name].names
        for _, corner in corners:
            pending += [n for r in corner.readings.values() if name in r.set for n in r.set[name].names]

    def bears(corner: Corner) -> bool:
        touched = {name for r in corner.readings.values() for name in (*r.set, *r.between, *r.types)}
        return not touched or not touched.isdisjoint(needed)

    return [(name, corner) for name, corner in corners if bears(corner)]


def _branches(scope: _Scope, corners: Sequence[tuple[str, Corner]], version: int) -> Iterator[_Scope]:
    for index, (name, corner) in enumerate(corners):
        mask = corner.when.condition(scope)
        if not np.count_nonzero(mask):
            continue
        if readings := {label: reading for label, reading in corner.readings.items() if reading.applies_to(version)}:
            for label, reading in readings.items():
                applied = _Applied(Choice(name, label), reading, mask, corner.may_refuse)
                yield from _branches(scope.under(applied), corners[index + 1 :], version)
            return
    yield scope


@dataclass(frozen=True)
class _Frame:
    """How the operands were arranged for the expressions, and the way back."""

    shape: tuple[int, ...]
    """That of a result as the expressions give it."""
    operands: tuple[str, ...]
    """The names that hold tensors."""
    folded: bool = False
    restore: Callable[[Array], Array] = np.asarray


def _stored(values: Array, dtype: str) -> Array:
    """For float64s that the dtype holds, or that overflow it."""
    return values.astype(dtypes.storage(dtype))


def _unrounded(spec: Spec, scope: _Scope, name: str, dtype: str, frame: _Frame) -> tuple[Array, Array]:
    """The result in float64, and what that leaves out of it, in ULPs of the dtype."""
    estimate = np.broadcast_to(numbers.as_float(scope.result(name)), frame.shape)
    operands = {operand: tensor(scope.known[operand]) for operand in frame.operands}
    if dtype != "float64" or not estimate.size or not all(each.size for each in operands.values()):
        return estimate, np.asarray(0.0)
    changes = [each for each in scope.applied if each.reading.set]

    def compute(take: Callable[[Array], Array]) -> Array:
        known = {**scope.known, **{operand: take(array) for operand, array in operands.items()}}
        return _Scope(known, scope.meaning, tuple(each._replace(mask=take(each.mask)) for each in changes)).result(name)

    used = spec.names_used
    settled = tuple(str(value) for key, value in scope.known.items() if key not in operands and key in used)
    question = (spec, name, settled, *(f"{key}{each.dtype}" for key, each in operands.items()))
    masks = {"/".join(each.choice): each.mask for each in changes}
    return refine(question, list(operands.values()), masks, compute, frame.shape, frame.folded)


def _approximate(spec: Spec, tolerance: Tolerance, scope: _Scope, name: str, dtype: str, frame: _Frame) -> Answer:
    exact, residual = _unrounded(spec, scope, name, dtype, frame)
    bound = numbers.as_float(tolerance.ulps[dtype].tensor(scope))
    if (bound < 0).any():
        raise ExpressionError("a bound cannot be negative", tolerance.ulps[dtype])
    if np.isnan(bound).all() and not tolerance.ulps[dtype].names:
        raise ExpressionError("a bound cannot be NaN", tolerance.ulps[dtype])
    bound = np.fmax(bound, 0.0)
    if not frame.folded:
        # Special values: what a zero or an infinity makes 0, 1 or -1 is exactly that.
        special = np.asarray(False)
        for operand in frame.operands:
            given = numbers.as_float(tensor(scope.known[operand]))
            special = special | (given == 0) | np.isinf(given)
        bound = np.where(special & ((exact == 0) | (np.abs(exact) == 1)), 0.0, bound)
    floor = numbers.as_float(tolerance.floor.tensor(scope)) if tolerance.floor else None
    ideal = Ideal.of(exact, residual, bound, floor, dtype)
    value = numbers.narrow(exact, dtype)
    rounded, (low, high) = numbers.widen(value), ideal.ends(dtype)
    smallest_normal = float(dtypes.float_info(dtype).smallest_normal)
    flushable = (low < smallest_normal) & (high > -smallest_normal)
    if tolerance.range:
        least, greatest = (numbers.widen(numbers.narrow(end.tensor(scope), dtype)) for end in tolerance.range)
        if (least > greatest).any():
            raise ExpressionError("a range goes from its least value to its greatest", tolerance.range[0])
        low, high = np.fmax(low, least), np.fmin(high, greatest)
        flushable = flushable & (least < smallest_normal) & (greatest > -smallest_normal)
    finite = np.isfinite(exact)
    low, high = np.where(finite, np.fmin(low, rounded), rounded), np.where(finite, np.fmax(high, rounded), rounded)
    return Answer(value, _stored(low, dtype), _stored(high, dtype), None, flushable & finite, ideal)


def _answer(spec: Spec, scope: _Scope, name: str, dtype: str, frame: _Frame) -> Answer:
    for applied in scope.applied:
        if name in applied.reading.types:
            dtype = str(applied.reading.types[name].evaluate(scope))
    _require_shape(scope.result(name), frame, scope.meaning[name])
    if spec.tolerance and dtype in spec.tolerance.ulps and dtype in dtypes.FLOATS:
        answer = _approximate(spec, spec.tolerance, scope, name, dtype, frame)
    else:
        answer = Answer(numbers.narrow(scope.result(name), dtype))
    low, high, undefined = answer.low, answer.high, None
    for _, reading, mask, _ in scope.applied:
        if name in reading.between:
            ends = numbers.align(*(end.tensor(scope) for end in reading.between[name]))
            least, greatest = (numbers.narrow(np.asarray(pick(*ends)), dtype) for pick in (np.minimum, np.maximum))
            low = np.where(mask, least, answer.value if low is None else low)
            high = np.where(mask, greatest, answer.value if high is None else high)
        if reading.undefined:
            undefined = mask if undefined is None else mask | undefined

    def shaped(array: Array) -> Array:
        return frame.restore(array if array.shape == frame.shape else np.broadcast_to(array, frame.shape))

    return Answer(answer.value, low, high, undefined, answer.flushable, answer.ideal).map(shaped)


def _require_shape(array: Array, frame: _Frame, expression: Expression) -> None:
    if frame.folded and array.ndim and array.shape[-1] not in (1, frame.shape[-1]):
        raise ExpressionError("it has a value for each element of the slice. Fold it, as with sum()", expression)


def _arranged(spec: Spec, known: dict[str, Operand], slices: Slices | None) -> _Frame:
    """Moves what folds combine to the last axis, in `known`."""
    operands = {name: each for name, each in known.items() if isinstance(each, np.ndarray)}
    inputs = {name: each for name, each in operands.items() if name not in spec.file.attributes or each.ndim}
    if slices:
        name = next(iter(spec.file.inputs))
        known[name] = slices.gather(inputs[name])
        return _Frame((slices.count, slices.length if slices.keepdims is None else 1), (name,), True, slices.restore)
    shape = np.broadcast_shapes(*(each.shape for each in inputs.values()))
    if spec.variadic:
        known[spec.variadic] = np.stack([np.broadcast_to(each, shape) for each in inputs.values()], axis=-1)
        return _Frame((*shape, 1), (spec.variadic,), True, lambda array: array[..., 0])
    return _Frame(shape, tuple(inputs))


def reduction_slices(spec: Spec, version: int, types: Types, given: Mapping[str, Any], stacked: bool) -> Slices | None:
    """None for an elementwise op."""
    if spec.elementwise:
        return None
    shape = given[next(iter(spec.file.inputs))].shape
    lists = {name: given[name][0] for name in spec.list_inputs if stacked and isinstance(given.get(name), np.ndarray)}
    slices = slices_of(spec, version, types, {**given, **lists}, shape[stacked:])
    if slices is None:
        raise ValueError(f"the axes do not fit the shape {list(shape[stacked:])}")
    return slices.stacked(shape[0]) if stacked else slices


def evaluate(
    spec: Spec, version: int, types: Types, given: Mapping[str, Any], *, gradient: bool = False, stacked: bool = False
) -> list[Alternative]:
    """`given` holds stored arrays for inputs and Python values for attributes, by the spec's names.

    If `stacked`, the first axis of each array counts runs.
    """
    file = spec.file
    results = {name: dtype_of(type_name, types) for name, type_name in file.outputs.items()}
    if gradient and file.gradient:
        results[file.gradient.result] = dtype_of(next(iter(file.inputs.values())).type, types)
    whole, frame = _scope_of(spec, version, types, given, stacked)
    with silently():
        return [
            Alternative(
                tuple(applied.choice for applied in scope.applied),
                {name: _answer(spec, scope, name, dtype, frame) for name, dtype in results.items()},
                any(applied.may_refuse for applied in scope.applied),
                frozenset(each.choice.corner for each in scope.applied if file.corners[each.choice.corner].consistent),
            )
            for scope in _branches(whole, _corners_for(spec, version, tuple(results)), version)
        ]


def reaches_a_refusal(spec: Spec, version: int, types: Types, given: Mapping[str, Any]) -> bool:
    """Whether some alternative of `evaluate` may be refused, on stacked runs. No result is worked out."""
    corners = _corners_for(spec, version, tuple(spec.file.outputs))
    last = max((place for place, (_, corner) in enumerate(corners) if corner.may_refuse), default=None)
    if last is None:
        return False
    with silently():
        scopes = _branches(_scope_of(spec, version, types, given, stacked=True)[0], corners[: last + 1], version)
        return any(applied.may_refuse for scope in scopes for applied in scope.applied)


def _scope_of(spec: Spec, version: int, types: Types, given: Mapping[str, Any], stacked: bool) -> tuple[_Scope, _Frame]:
    file = spec.file
    slices = reduction_slices(spec, version, types, given, stacked)
    given = {**given, **spec.attribute_operands(version, types, given)}
    operands = {name: as_operand(value) for name, value in given.items() if name not in spec.lists}
    known: dict[str, Operand] = {**dict.fromkeys((*file.inputs, *file.attributes)), **types, **operands}
    for name, each in file.inputs.items():
        stored = given.get(name)
        known[f"{name}.dtype"] = dtype_name(stored) if isinstance(stored, np.ndarray) else dtype_of(each.type, types)
    frame = _arranged(spec, known, slices)
    known["version"] = np.asarray(version)
    return _Scope(known, file.meaning, ()), frame
