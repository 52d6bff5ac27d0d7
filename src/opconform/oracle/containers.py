"""What passes between nodes: tensors, sequences of tensors, and optionals. Routines only move their elements."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from opconform.adapter import Array
from opconform.oracle.answer import Answer
from opconform.oracle.frame import InvalidOperands
from opconform.oracle.invariants import anything
from opconform.spec import numbers


@dataclass(frozen=True)
class Tensor:
    """All that one tensor may be. Each element may follow any of the answers."""

    answers: Sequence[Answer]

    @staticmethod
    def of(array: Array) -> "Tensor":
        return Tensor([Answer(np.asarray(array))])

    @property
    def shape(self) -> tuple[int, ...]:
        return self.answers[0].value.shape

    def map(self, move: Callable[[Array], Array]) -> "Tensor":
        """With its elements sliced or rearranged. What held of the whole tensor goes."""
        return Tensor([replace(answer, ideal=None, invariants=()).map(move) for answer in self.answers])

    def at(self, index: int, axis: int) -> "Tensor":
        """One entry along an axis, without that axis."""
        return self.map(lambda array: np.asarray(np.take(array, index, axis)))

    def certain(self) -> Array | None:
        """Its values, or None if some element may have several."""
        value = self.answers[0].value
        for answer in self.answers:
            ends = [end for end in (answer.value, answer.low, answer.high) if end is not None]
            if any((end != value).any() for end in ends) or (answer.undefined is not None and answer.undefined.any()):
                return None
        return value

    @property
    def unsized(self) -> bool:
        return any(answer.any_size for answer in self.answers)


@dataclass(frozen=True)
class TensorSequence:
    items: tuple[Tensor, ...]
    unsized: bool = False
    """It may hold any tensors. Its items are a sample."""


@dataclass(frozen=True)
class Maybe:
    """ONNX's optional."""

    content: Tensor | TensorSequence | None
    unsized: bool = False
    """It may hold anything, or nothing. Its content is a sample."""


Held = Tensor | TensorSequence | Maybe


def as_tensor(held: Held | None, role: str) -> Tensor:
    if not isinstance(held, Tensor):
        raise InvalidOperands(f"{role} must be a tensor")
    return held


def items_of(held: Held | None) -> tuple[Tensor, ...]:
    if not isinstance(held, TensorSequence):
        raise InvalidOperands("a sequence is needed")
    return held.items


def unknown(held: Held) -> Held:
    """Anything of its type passes. Its own value stays as a sample."""
    if isinstance(held, Tensor):
        return Tensor([anything(held.answers[0], any_size=True, any_rank=True)])
    return replace(held, unsized=True)


def checked_axis(axis: int, rank: int) -> int:
    if not -rank <= axis < rank:
        raise InvalidOperands(f"there is no axis {axis} among {rank}")
    return axis % rank


def _joined(answers: Sequence[Answer], join: Callable[[list[Array]], Array]) -> Answer:
    def part(name: str, missing: Callable[[Array], Array]) -> Array | None:
        own = [getattr(answer, name) for answer in answers]
        if all(array is None for array in own):
            return None
        return join([missing(a.value) if array is None else array for a, array in zip(answers, own, strict=True)])

    def nowhere(value: Array) -> Array:
        return np.zeros(value.shape, bool)

    def unrounded() -> tuple[Array, Array]:
        ends = [a.unrounded() if a.unrounded else (numbers.widen(a.value),) * 2 for a in answers]
        return join([end[0] for end in ends]), join([end[1] for end in ends])

    return Answer(
        join([answer.value for answer in answers]),
        part("low", np.asarray),
        part("high", np.asarray),
        part("undefined", nowhere),
        part("flushable", nowhere),
        unrounded=unrounded if any(answer.unrounded for answer in answers) else None,
    )


def concatenated(tensors: Sequence[Tensor], axis: int, *, new_axis: bool) -> Tensor:
    if not tensors:
        raise InvalidOperands("there is no tensor to join")
    axis = checked_axis(axis, len(tensors[0].shape) + new_axis)
    if len({(len(t.shape), t.shape if new_axis else t.shape[:axis] + t.shape[axis + 1 :]) for t in tensors}) > 1:
        raise InvalidOperands("the tensors to join differ in shape")

    def join(arrays: list[Array]) -> Array:
        return np.stack(arrays, axis) if new_axis else np.concatenate(arrays, axis)

    if any(tensor.unsized for tensor in tensors):
        return as_tensor(unknown(Tensor.of(join([tensor.answers[0].value for tensor in tensors]))), "the result")
    places = range(max(len(tensor.answers) for tensor in tensors))
    return Tensor([_joined([t.answers[min(place, len(t.answers) - 1)] for t in tensors], join) for place in places])
