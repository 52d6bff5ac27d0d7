"""Kernels for the greedy suppression of boxes that overlap.

All take the same operands. `corners` is [batch, box, 4], with a box's two least coordinates and then its two greatest.
`blur` is [batch, box]: how far rounding may have moved those. `scores` and `eligible` are [batch, class, box].
At most `most` boxes of a class are kept, and a box is suppressed by an intersection over union above `limit`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from opconform.adapter import Array
from opconform.spec import numbers
from opconform.spec.operators import Operand, tensor, truth
from opconform.spec.primitives import integer

_RATIO_ERROR = 32 * 2.0**-24
"""Of an intersection over union in float32: three areas of three roundings each, two sums, and a division."""


def _fits_float32(*arrays: Array) -> Array:
    return np.asarray(np.logical_and.reduce([array.astype(np.float32) == array for array in arrays]))


@dataclass(frozen=True)
class _Contest:
    """The boxes of one class in one batch."""

    corners: Array
    blur: Array
    scores: Array
    candidates: Array
    """The eligible boxes, best first."""
    most: int
    limit: float

    def overlaps(self, box: int, others: Array) -> tuple[Array, Array, Array]:
        """Which of the others the box suppresses: in exact arithmetic, however float32 rounds, and possibly."""
        own, theirs = self.corners[box], self.corners[others]
        own_blur, their_blur = self.blur[box], self.blur[others, None]
        own_sides, their_sides = own[2:] - own[:2], theirs[:, 2:] - theirs[:, :2]
        shared_sides = np.minimum(own[2:], theirs[:, 2:]) - np.maximum(own[:2], theirs[:, :2])

        def areas(shift: int) -> tuple[Array, Array]:
            """The intersection and the union, with every blur for a greater ratio (1) or a lesser one (-1)."""
            shared = np.maximum(shared_sides + shift * 2 * np.maximum(own_blur, their_blur), 0).prod(-1)
            both = np.maximum(own_sides - shift * 2 * own_blur, 0).prod()
            return shared, both + np.maximum(their_sides - shift * 2 * their_blur, 0).prod(-1) - shared

        (shared, union), (least, wide), (greatest, narrow) = areas(0), areas(-1), areas(1)
        # The prose keeps a box that is exactly at the limit, which is binding where nothing needs rounding.
        at_limit = (shared == self.limit * union) & (least == greatest) & (wide == narrow)
        at_limit &= _fits_float32(shared, union, shared + union, their_sides.prod(-1))
        surely = least > self.limit * wide * (1 + _RATIO_ERROR)
        possibly = (greatest > 0) & (greatest > self.limit * narrow * (1 - _RATIO_ERROR)) & ~at_limit
        return shared > self.limit * union, surely, possibly

    def greedy(self) -> tuple[list[int], bool]:
        """The kept boxes, and whether a tie or a rounding could give others."""
        kept: list[int] = []
        left, is_open = self.candidates, False
        while len(left) and len(kept) < self.most:
            box, left = int(left[0]), left[1:]
            kept.append(box)
            is_open |= bool((self.scores[left[:1]] == self.scores[box]).any())
            if len(kept) < self.most:
                exactly, surely, possibly = self.overlaps(box, left)
                left, is_open = left[~exactly], is_open or bool((surely != possibly).any())
        return kept, is_open

    def allows(self, kept: list[int]) -> bool:
        """Whether some way to break ties and to round keeps these boxes, in this order."""
        # `left` holds the boxes that may be kept next, and `owed` marks those that nothing can have suppressed.
        left, owed = self.candidates, np.ones(len(self.scores), bool)
        for box in kept:
            if box not in left or (owed[left] & (self.scores[left] > self.scores[box])).any():
                return False
            left = left[(left != box) & (self.scores[left] <= self.scores[box])]
            _, surely, possibly = self.overlaps(box, left)
            owed[left[possibly]] = False
            left = left[~surely]
        return len(kept) == self.most or (len(kept) < self.most and not owed[left].any())


def _contests(
    corners: Operand, blur: Operand, scores: Operand, eligible: Operand, most: Operand, limit: Operand
) -> Iterator[tuple[int, int, _Contest]]:
    boxes, blurs, ratings = (numbers.as_float(tensor(operand)) for operand in (corners, blur, scores))
    entered = np.broadcast_to(truth(eligible), ratings.shape)
    cap, ratio = max(integer(most), 0), float(tensor(limit))
    for batch, kind in np.ndindex(ratings.shape[:2]):
        own, candidates = ratings[batch, kind], np.flatnonzero(entered[batch, kind])
        best_first = candidates[np.argsort(-own[candidates], kind="stable")]
        yield batch, kind, _Contest(boxes[batch], blurs[batch], own, best_first, cap, ratio)


def suppression(
    corners: Operand, blur: Operand, scores: Operand, eligible: Operand, most: Operand, limit: Operand
) -> Array:
    """A row for each kept box: its batch, its class, its index, and 1 if its class has other right answers."""
    rows: list[tuple[int, int, int, bool]] = []
    for batch, kind, contest in _contests(corners, blur, scores, eligible, most, limit):
        kept, is_open = contest.greedy()
        rows += [(batch, kind, box, is_open) for box in kept]
    return np.array(rows, np.int64).reshape(len(rows), 4)


def is_suppression(
    rows: Operand, corners: Operand, blur: Operand, scores: Operand, eligible: Operand, most: Operand, limit: Operand
) -> Array:
    """Whether these rows of batch, class and index are a right answer."""
    given = tensor(rows)
    if given.ndim != 2 or given.shape[1] != 3:
        return np.asarray(False)
    regrouped = []
    for batch, kind, contest in _contests(corners, blur, scores, eligible, most, limit):
        kept = given[(given[:, 0] == batch) & (given[:, 1] == kind), 2].tolist()
        if not contest.allows(kept):
            return np.asarray(False)
        regrouped += [[batch, kind, box] for box in kept]
    return np.asarray(regrouped == given.tolist())


KERNELS: dict[str, Callable[..., Operand]] = {"suppression": suppression, "is_suppression": is_suppression}
