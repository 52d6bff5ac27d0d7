"""Carries a use of an op over to a tensor of another shape.

Nothing here knows what a size or a list means to the op. It guesses, and the spec's `requires` turn the wrong guesses
away.
"""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from opconform.sources.fuzz.chance import Chance
from opconform.sources.fuzz.draft import Misfit
from opconform.sources.fuzz.values import Shape, random_size
from opconform.spec.spec import Parameters, Spec

_LARGEST_KEPT = 4
_OPEN_END = 2**30  # a number past this stands for "to the end"


class Resizing:
    """One guess at how sizes follow when a tensor of the shape `old` is replaced by one of the shape `new`."""

    def __init__(self, chance: Chance, old: Shape, new: Shape, *, shrinks: bool = True) -> None:
        """If it `shrinks`, large sizes that owe nothing to `old` become small ones."""
        self._chance, self._old, self._new, self._shrinks = chance, old, new, shrinks
        self._sizes: dict[int, int] = {}
        self._moves_ones, self._moves_any_axis = chance.happens(0.5), chance.happens(0.75)
        for before, after in chance.shuffled(list(zip(old[::-1], new[::-1], strict=False))):
            if before != 1:
                self._sizes.setdefault(before, after)

    def size(self, size: int) -> int:
        if size not in self._sizes and self._shrinks and not 0 < size <= _LARGEST_KEPT:
            self._sizes[size] = random_size(self._chance)
        return self._sizes.get(size, size)

    def shape(self, shape: Shape) -> Shape:
        return self._new if shape == self._old else tuple(self._on_axis(shape, axis) for axis in range(len(shape)))

    def _on_axis(self, shape: Shape, axis: int) -> int:
        size, back = shape[axis], axis - len(shape)
        if -back <= min(len(self._old), len(self._new)) and self._old[back] == size and (size != 1 or self._moves_ones):
            return self._new[back]
        return self.size(size) if self._moves_any_axis or size > _LARGEST_KEPT else size

    def parameters(self, spec: Spec, given: Parameters, *, boldly: bool) -> Parameters:
        """Whole numbers follow the sizes that they equal. `boldly` also makes up new lists."""
        lists = [name for name, value in given.items() if name in spec.lists and np.asarray(value).dtype.kind in "if"]
        made_up = self._chance.one_of(lists) if boldly and lists else None
        changed = {}
        for name, value in given.items():
            array = np.asarray(value) if isinstance(value, np.ndarray | int) or name in lists else None
            if array is None or array.dtype.kind != "i" or array.ndim > 1:
                changed[name] = value
                continue
            items = array.ravel().tolist()
            items = self._made_up(items) if name == made_up else self._followed(items)
            if name == made_up and not items:
                raise Misfit
            changed[name] = _like(value, items)
        return changed

    def _followed(self, items: list[int]) -> list[int]:
        follows, chance = self._chance.happens(0.5), self._chance

        def small(item: int) -> int:
            if item in self._sizes and item > 1 and (follows or item > _LARGEST_KEPT):
                return self._sizes[item]
            if self._shrinks and max((_LARGEST_KEPT, *self._new)) < abs(item) < _OPEN_END:
                return self.size(item) if item > 0 else -1 - chance.below(3)
            return item

        return list(map(small, items))

    def _made_up(self, items: list[int]) -> list[int]:
        ways: list[Callable[[], list[int]]] = [self._factors, self._axes]
        if self._new and sum(items) in self._old:
            ways = [lambda: self._parts(self._new[self._old.index(sum(items)) % len(self._new)], len(items))]
        elif all(-len(self._old) - len(items) <= item < len(self._old) + len(items) for item in items):
            ways.append(self._axes)
        elif math.prod(self._old) % (math.prod(item for item in items if item > 0) or 1) == 0:
            ways = [self._factors]
        return self._chance.one_of(ways)()

    def _factors(self) -> list[int]:
        """Sizes that hold as many elements. One may be left to be inferred, or copied."""
        chance, left, sizes = self._chance, math.prod(self._new), []
        for _ in range(chance.below(4)):
            sizes.append(chance.one_of([size for size in range(1, left + 1) if left % size == 0] or [0, 1, 2]))
            left //= sizes[-1] or 1
        sizes = chance.shuffled([*sizes, left]) if chance.happens(0.7) else list(self._new)
        if sizes and chance.happens(0.3):
            sizes[chance.below(len(sizes))] = -1
        return [
            0 if (size,) == self._new[axis : axis + 1] and chance.happens(0.2) else size
            for axis, size in enumerate(sizes)
        ]

    def _axes(self) -> list[int]:
        """Those of size 1 come first, for the ops that take no others."""
        chance, rank = self._chance, len(self._new)
        axes = sorted(chance.shuffled(range(rank)), key=lambda axis: self._new[axis] != 1)[: chance.one_of((1, 1, 2))]
        return [axis - rank if chance.happens(0.25) else axis for axis in axes]

    def _parts(self, total: int, count: int) -> list[int]:
        cuts = [0, *sorted(self._chance.below(total + 1) for _ in range(count - 1)), total]
        return [end - start for start, end in pairwise(cuts)]


def _like(value: Any, items: list[int]) -> Any:
    if isinstance(value, np.ndarray):
        return np.array(items if value.ndim else items[0]).astype(value.dtype)
    return tuple(items) if isinstance(value, tuple) else items[0]
