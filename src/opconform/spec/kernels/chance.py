"""Kernels for the random ops: a sample that is the same on every machine, and tests of a backend's own.

A right backend fails one call of a test with a probability below 2·exp(-27), which is 4e-12.
docs/ops/random.md derives that.
"""

import hashlib
import math
from collections.abc import Callable

import numpy as np

from opconform.adapter import Array
from opconform.spec import numbers
from opconform.spec.operators import Operand, tensor, truth
from opconform.spec.primitives import bounded, integers

SURPRISE = 27


def _floats(operand: Operand) -> Array:
    return numbers.as_float(tensor(operand))


def _uniform(sizes: Operand, stream: bytes) -> Array:
    shape = bounded(integers(sizes))
    words = np.frombuffer(hashlib.shake_128(stream).digest(4 * math.prod(shape)), "<u4")
    return np.asarray((words.reshape(shape) + 0.5) / 2**32)


def uniform_sample(sizes: Operand) -> Array:
    """Between 0 and 1, and never either."""
    return _uniform(sizes, b"uniform")


def normal_sample(sizes: Operand) -> Array:
    """By the method of Box and Muller."""
    return np.asarray(np.sqrt(-2 * np.log(_uniform(sizes, b"radius"))) * np.cos(2 * np.pi * _uniform(sizes, b"angle")))


def class_sample(chances: Operand, count: Operand) -> Array:
    """For each row of probabilities, this many of its indices."""
    ends = np.cumsum(_floats(chances), -1)
    draws = uniform_sample(np.array([len(ends), int(tensor(count))])) * ends[:, -1:]
    picked = np.array([np.searchsorted(row, drawn) for row, drawn in zip(ends, draws, strict=True)], np.int64)
    return np.asarray(np.minimum(picked.reshape(draws.shape), ends.shape[-1] - 1))


def _is_likely(hits: Array, trials: Array, chance: Array, error: Array) -> bool:
    """Chernoff's bound, which also holds for independent trials of unequal chances, taken at their mean."""
    hits, trials, chance, error = np.broadcast_arrays(hits, trials, chance, error)
    share = hits / np.maximum(trials, 1)
    nearest = np.clip(np.clip(share, chance - error, chance + error), 0, 1)
    divergence = sum(
        np.where(seen > 0, seen * np.log(seen / meant), 0)
        for seen, meant in ((share, nearest), (1 - share, 1 - nearest))
    )
    # Every count is a test of its own, so they share the rate of false alarms out.
    return bool(((trials == 0) | (trials * divergence <= SURPRISE + math.log(max(hits.size, 1)))).all())


def likely(hits: Operand, trials: Operand, chance: Operand, error: Operand) -> Array:
    """Whether each count of hits could come from its trials, whose mean chance is known within the error."""
    return np.asarray(_is_likely(*map(_floats, (hits, trials, chance, error))))


def _distances(shape: tuple[int, ...]) -> list[int]:
    """Between elements that a faulty generator may repeat: along each axis, in blocks, and in a thread's share."""
    size = math.prod(shape)
    strides = (math.prod(shape[axis:]) for axis in range(1, len(shape)))
    blocks = (2**power for power in range(size.bit_length()))
    shares = (size // threads for threads in (2, 3, 4, 8, 16))
    return sorted({distance for distance in (*strides, *blocks, *shares) if 0 < distance <= size // 2})


def _pairs(array: Array, distance: int) -> tuple[Array, Array]:
    """No element is in two pairs, so the pairs are independent of each other."""
    flat = array.reshape(-1)
    blocks = flat[: flat.size - flat.size % (2 * distance)].reshape(-1, 2, distance)
    return blocks[:, 0], blocks[:, 1]


def independent(heads: Operand, chance: Operand, error: Operand) -> Array:
    """Whether elements at some distances agree as often as coins would, each with its chance within the error."""
    flips = truth(heads)
    chances, counts = np.broadcast_to(_floats(chance), flips.shape), []
    for distance in _distances(flips.shape):
        (first, second), (p, q) = _pairs(flips, distance), _pairs(chances, distance)
        counts.append((np.count_nonzero(first == second), first.size, np.mean(p * q + (1 - p) * (1 - q))))
    hits, trials, agreement = np.array(counts, np.float64).reshape(-1, 3).T
    return np.asarray(_is_likely(hits, trials, agreement, 2 * _floats(error)))


KERNELS: dict[str, Callable[..., Operand]] = {
    "uniform_sample": uniform_sample,
    "normal_sample": normal_sample,
    "class_sample": class_sample,
    "likely": likely,
    "independent": independent,
}
