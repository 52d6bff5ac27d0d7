"""Evaluates one op from its spec: every answer that some combination of readings allows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from opconform.adapter import Array, dtype_name
from opconform.spec import numbers
from opconform.spec.expression import Expression, ExpressionError
from opconform.spec.model import Corner, Reading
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

    @property
    def dtype(self) -> str:
        return dtype_name(self.value)

    def admits(self, actual: Array) -> Array:
        """Which elements pass. A zero's sign and a NaN's payload never matter."""
        widened = numbers.widen(actual)
        admitted = numbers.same(widened, numbers.widen(self.value))
        if self.low is not None and self.high is not None:
            admitted = admitted | ((numbers.widen(self.low) <= widened) & (widened <= numbers.widen(self.high)))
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
        earlier = cache(lambda: self._define(name, index))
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
        readings = {label: reading for label, reading in corner.readings.items() if reading.applies_to(version)}
        if readings and mask.any():
            for label, reading in readings.items():
                applied = _Applied(Choice(name, label), reading, mask, corner.may_refuse)
                yield from _branches(scope.under(applied), corners[index + 1 :], version)
            return
    yield scope


def _answer(scope: _Scope, name: str, dtype: str, shape: tuple[int, ...]) -> Answer:
    def stored(values: Array) -> Array:
        return np.broadcast_to(numbers.narrow(values, dtype), shape)

    value = low = high = scope.result(name)
    undefined, ranged = None, False
    for _, reading, mask, _ in scope.applied:
        if name in reading.types:
            dtype = str(reading.types[name].evaluate(scope))
        if name in reading.between:
            ends = numbers.align(*(end.tensor(scope) for end in reading.between[name]))
            low, high = where(mask, np.minimum(*ends), low), where(mask, np.maximum(*ends), high)
            ranged = True
        if reading.undefined:
            undefined = np.broadcast_to(mask if undefined is None else mask | undefined, shape)
    if ranged:
        return Answer(stored(value), stored(low), stored(high), undefined)
    return Answer(stored(value), undefined=undefined)


def evaluate(
    spec: Spec, version: int, types: Types, given: Mapping[str, Any], *, gradient: bool = False
) -> list[Alternative]:
    """`given` holds stored arrays for inputs and Python values for attributes, by the spec's names."""
    file = spec.file
    results = {name: dtype_of(type_name, types) for name, type_name in file.outputs.items()}
    if gradient and file.gradient:
        results[file.gradient.result] = dtype_of(next(iter(file.inputs.values())).type, types)
    given = {**given, **spec.attribute_operands(version, types, given)}
    operands = {name: as_operand(value) for name, value in given.items()}
    known: dict[str, Operand] = {**dict.fromkeys((*file.inputs, *file.attributes)), **types, **operands}
    for name, each in file.inputs.items():
        stored = given.get(name)
        known[f"{name}.dtype"] = dtype_name(stored) if isinstance(stored, np.ndarray) else dtype_of(each.type, types)
    shape = np.broadcast_shapes(*(each.shape for each in operands.values() if isinstance(each, np.ndarray)))
    corners = _corners_for(spec, version, tuple(results))
    return [
        Alternative(
            tuple(applied.choice for applied in scope.applied),
            {name: _answer(scope, name, dtype, shape) for name, dtype in results.items()},
            any(applied.may_refuse for applied in scope.applied),
        )
        for scope in _branches(_Scope(known, file.meaning, ()), corners, version)
    ]
