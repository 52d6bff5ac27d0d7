"""The random choices that make one graph."""

import random
from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from opconform.adapter import Array
from opconform.sources.catalogue.values import random_words

Item = TypeVar("Item")


class Chance:
    """Everything comes from `Random.random`, the one method whose stream Python promises to keep."""

    def __init__(self, key: str) -> None:
        self._next = random.Random(key).random

    def happens(self, probability: float) -> bool:
        return self._next() < probability

    def below(self, count: int) -> int:
        return int(self._next() * count)

    def one_of(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]

    def weighted(self, weights: Mapping[Item, float]) -> Item:
        left = self._next() * sum(weights.values())
        for item, weight in weights.items():
            if (left := left - weight) < 0:
                return item
        return next(iter(weights))

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self._next())

    def places(self, count: int, size: int) -> Array:
        """`count` numbers from 0 to `size` - 1."""
        return (random_words(str(self.below(2**53)), count) % np.uint64(size)).astype(np.int64)
