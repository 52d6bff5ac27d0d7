"""Arranges a node's operands as its spec's expressions expect them, and puts results back in the outputs' shapes."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from opconform.adapter import Array, dtype_name
from opconform.oracle.interval import Interval, possibly
from opconform.oracle.interval_arrays import single
from opconform.oracle.large_operands import SparingArithmetic, is_worth_sparing
from opconform.oracle.recall import Recall
from opconform.oracle.scope import Scope
from opconform.oracle.slices import Slices, slices_of
from opconform.spec.expression import Expression, ExpressionError
from opconform.spec.numbers import broadcast, holds_everywhere
from opconform.spec.operators import Several
from opconform.spec.primitives import integers
from opconform.spec.spec import NEGATIVE_AXIS, OUTPUT_COUNT, Spec, Types, as_operand, dtype_of
from opconform.spec.tree import Arithmetic
from opconform.value_class import value_class

_SUMMED_PAIRWISE = 8
"""Fewer operands are folded in the same order however they lie in memory, and far sooner if each lies in one piece."""
_broadcast_shapes = lru_cache(maxsize=1024)(np.broadcast_shapes)


class InvalidOperands(ValueError):
    """The op is not defined for operands of these shapes, or with these attributes."""


@value_class
class Frame:
    """How the operands were arranged for one result, and the way back."""

    shape: tuple[int, ...]
    """That of the result as the expressions give it."""
    operands: tuple[str, ...] = ()
    """The names that hold tensors, element for element or row for row with the result. None for a general op."""
    folded: bool = True
    """An element of the result comes from several of an operand."""
    restore: Callable[[Array], Array] = np.asarray

    def output(self, array: Array) -> Array:
        """A result, or a mask or a bound for it, in the output's shape."""
        return self.restore(broadcast(array, self.shape))

    def check(self, result: Any, definition: Expression) -> None:
        if not self.operands:
            if result.shape != self.shape:
                cause = f"it has the shape {list(result.shape)}, but 'shapes' says {list(self.shape)}"
                raise ExpressionError(cause, definition)
        elif self.folded and result.ndim and result.shape[-1] not in (1, self.shape[-1]):
            raise ExpressionError("it has a value for each element of the slice. Fold it, as with sum()", definition)


@value_class
class Application:
    """One version of an op, on its operands."""

    spec: Spec
    version: int
    types: Types
    given: Mapping[str, Any]
    """By the spec's names: arrays or intervals for inputs, and Python values for attributes."""
    stacked: bool = False
    """The first axis of each array counts runs. Never so for a general op."""

    def slices(self) -> Slices | None:
        """None unless the op is a reduction."""
        spec, given, stacked = self.spec, self.given, self.stacked
        if not spec.file.reduction:
            return None
        shape = given[next(iter(spec.file.inputs))].shape
        lists = {
            name: given[name][0] for name in spec.list_inputs if stacked and isinstance(given.get(name), np.ndarray)
        }
        slices = slices_of(spec, self.version, self.types, {**given, **lists}, shape[stacked:])
        if slices is None:
            raise InvalidOperands(f"the axes do not fit the shape {list(shape[stacked:])}")
        return slices.stacked(shape[0]) if stacked else slices

    def arranged(self, arithmetic: Arithmetic) -> tuple[Scope, Callable[[str], Frame]]:
        """The names that the expressions know, and the frame of each result."""
        spec, file = self.spec, self.spec.file
        given = {**self.given, **spec.attribute_operands(self.version, self.types, self.given)}
        known: dict[str, Any] = {**dict.fromkeys((*file.inputs, *file.attributes)), **self.types}
        for name, value in given.items():
            if is_worth_sparing(value) and spec.general and not spec.variadic:
                known[name] = value
                arithmetic = arithmetic if isinstance(arithmetic, SparingArithmetic) else SparingArithmetic(arithmetic)
            elif spec.general or name not in spec.lists:
                known[name] = value if isinstance(value, Interval) else as_operand(value)
        for name in spec.inputs_whose_dtype_is_read:
            stored, declared = given.get(name), file.inputs[name]
            dtype = dtype_name(stored) if isinstance(stored, np.ndarray) else dtype_of(declared.type, self.types)
            known[f"{name}.dtype"] = dtype
        if spec.general and spec.variadic:
            known[spec.variadic] = Several(known[name] for name in spec.variadic_inputs if name in given)
        if spec.counts_outputs:
            known.setdefault(OUTPUT_COUNT, np.asarray(1))
        frame = None if spec.general else self._gather_slices(known)
        known["version"] = np.asarray(self.version)
        recall = None if isinstance(arithmetic, SparingArithmetic) else Recall(spec, known)
        scope = Scope(known, file.meaning, arithmetic, recall=recall)
        if frame:
            return scope, lambda _: frame
        shapes = _declared_shapes(spec, scope)
        return scope, lambda name: Frame(shapes[name])

    def _gather_slices(self, known: dict[str, Any]) -> Frame:
        """Moves what folds combine to the last axis, in `known`."""
        spec = self.spec
        tensors = {name: value for name, value in known.items() if isinstance(value, (np.ndarray, Interval))}
        inputs = {name: value for name, value in tensors.items() if name not in spec.file.attributes or value.ndim}
        if slices := self.slices():
            name = next(iter(spec.file.inputs))
            known[name] = rearranged(inputs[name], slices.gather)
            if NEGATIVE_AXIS not in spec.file.meaning:
                known.setdefault(NEGATIVE_AXIS, np.asarray(slices.from_the_end))
            return Frame((slices.count, slices.length if slices.keepdims is None else 1), (name,), True, slices.restore)
        try:
            shape = _broadcast_shapes(*[value.shape for value in inputs.values()])
        except ValueError:
            shapes = " and ".join(str(list(value.shape[self.stacked :])) for value in inputs.values())
            raise InvalidOperands(f"the shapes {shapes} do not broadcast") from None
        if spec.variadic:
            known[spec.variadic] = _stacked(list(inputs.values()), shape)
            return Frame((*shape, 1), (spec.variadic,), True, lambda array: array[..., 0])
        return Frame(shape, tuple(inputs), folded=False)


def rearranged(operand: Any, move: Callable[[Array], Array]) -> Any:
    return operand.map(move) if isinstance(operand, Interval) else move(operand)


def _stacked(operands: list[Any], shape: tuple[int, ...]) -> Any:
    """Side by side, along a new last axis."""

    def stack(arrays: Any) -> Array:
        stacked = np.empty((len(arrays), *shape), np.result_type(*[array.dtype for array in arrays]))
        for place, array in enumerate(arrays):
            stacked[place] = array
        along_the_last = stacked.transpose(*range(1, stacked.ndim), 0)
        return along_the_last if len(arrays) < _SUMMED_PAIRWISE else np.ascontiguousarray(along_the_last)

    if not any(isinstance(operand, Interval) for operand in operands):
        return stack(operands)
    intervals = [Interval.of(operand) for operand in operands]
    low, high, nan, origin = map(stack, zip(*(operand.parts for operand in intervals), strict=True))
    return Interval(low, high, nan, origin, intervals[0].kind)


def _declared_shapes(spec: Spec, scope: Scope) -> dict[str, tuple[int, ...]]:
    for rule, condition in spec.file.requires.items():
        try:
            met = holds_everywhere(possibly(scope.condition(condition)))
        except ExpressionError as error:  # as when shapes do not broadcast
            raise InvalidOperands(f"{spec.op} requires that {rule} ({error})") from None
        if not met:
            raise InvalidOperands(f"{spec.op} requires that {rule}")
    shapes: dict[str, tuple[int, ...]] = {}
    for name, shape in spec.file.shapes.items():
        if name == spec.file.variadic_output:
            rows = scope.value(shape, _rows_of_sizes)
            if len(rows) != scope(OUTPUT_COUNT):
                raise ExpressionError(f"it gives {len(rows)} shapes for {scope(OUTPUT_COUNT)} outputs", shape)
            shapes |= dict(zip(spec.variadic_outputs, rows, strict=False))
        else:
            shapes[name] = scope.value(shape, _sizes)
    return shapes


def _sizes(shape: Any) -> tuple[int, ...]:
    return tuple(integers(single(shape)))


def _rows_of_sizes(matrix: Any) -> list[tuple[int, ...]]:
    return list(map(_sizes, single(matrix)))
