"""What one node passes to the next: a few pieces for each element, each a single value or an interval.

One interval would not do, since "NaN or a number" and "the sum or infinity" have no useful hull.
And an int64 stays exact only as a single value.
"""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, dtype_name
from opconform.oracle import interval
from opconform.oracle.answer import Answer
from opconform.oracle.interval import CERTAIN, RANGED, Interval
from opconform.spec import numbers
from opconform.value_class import cached_property, value_class

MOST_PIECES = 4
"""An element that needs more is not judged from there on."""


@value_class
class Piece:
    value: Array
    """A value that the tensor may have, stored in its dtype."""
    ranges: Interval | None = None
    """None if each element is that value alone."""

    @cached_property
    def interval(self) -> Interval:
        return self.ranges or Interval.of(numbers.widen(self.value))

    @property
    def content(self) -> tuple[bytes, ...]:
        return tuple(array.tobytes() for array in (self.value, *(self.ranges.parts if self.ranges else ())))

    def with_zeros_negated(self) -> "Piece | None":
        """A zero's sign is never judged, so the next node may get either. None if there is no zero."""
        if dtype_name(self.value) not in dtypes.FLOATS or not (zeros := numbers.widen(self.value) == 0).any():
            return None
        return Piece(np.where(zeros, np.negative(self.value), self.value), self.ranges)


def piece_under_first_rules(answer: Answer) -> Piece:
    """Rules 1 hold nothing that is computed from an inexact element to any value."""
    masks = [mask for mask in (answer.undefined, answer.flushable) if mask is not None]
    masks += [] if answer.low is None else [answer.low != answer.high]
    piece = Piece(answer.value)
    return Piece(answer.value, piece.interval.undefined(reduce(np.logical_or, masks))) if masks else piece


def _is_single(answer: Answer) -> bool:
    """Whether each element is one value, even if it is not rounded. Most exact ops end here."""
    if answer.low is not None or answer.undefined is not None:
        return False
    return answer.unrounded is None or bool(numbers.same(answer.unrounded()[0], numbers.widen(answer.value)).all())


def _pieces_of(answer: Answer) -> Iterator[Piece]:
    if _is_single(answer):
        yield Piece(answer.value)
        return
    if answer.dtype not in dtypes.FLOATS and answer.low is not None and answer.high is not None:
        low, high = numbers.widen(answer.low), numbers.widen(answer.high)
        if (steps := (low < high) & (high.astype(np.uint64) - low.astype(np.uint64) == 1)).any():
            # A step has two answers, and nothing between them.
            for end in (np.where(answer.value == answer.low, answer.high, answer.low), answer.value):
                ends = [np.where(steps, end, array) for array in (answer.value, answer.low, answer.high)]
                yield from _pieces_of(Answer(ends[0], ends[1], ends[2], answer.undefined))
            return
    value = Piece(answer.value).interval
    whole, ranged = value, np.asarray(False)
    if answer.low is not None and answer.high is not None:
        low, high = numbers.widen(answer.low), numbers.widen(answer.high)
        ranged = np.asarray(low < high)
        if value.kind != "f":  # float64 may round an integer
            low, high = Interval.of(low).low, Interval.of(high).high
        whole = value.reaching(low, high, ranged)
    if answer.unrounded:
        low, high = answer.unrounded()
        # A result that overflows is either infinite, or kept in a wider type. It is nothing in between.
        if (overflows := whole.holds_infinity).any():
            overflows = overflows & whole.is_point & (np.isfinite(low) | np.isfinite(high))
        if overflows.any():
            kept = value.ends(np.where(overflows, low, value.low), np.where(overflows, high, value.high))
            yield Piece(answer.value, kept.from_at_least(np.where(overflows, RANGED, CERTAIN)))
        numeric = ~(overflows | np.isnan(whole.low))
        whole = whole.reaching(np.fmin(low, high), np.fmax(low, high), numeric)
    if value.kind == "f":
        whole = whole if answer.flushable is None else whole.including(0.0, answer.flushable)
        ranged = np.asarray(whole.low < whole.high)
    if answer.undefined is not None and answer.undefined.any():
        whole = whole.undefined(answer.undefined)
    elif not ranged.any():
        yield Piece(answer.value)
        return
    yield Piece(answer.value, whole.from_at_least(ranged * RANGED))


def _touching(a: Piece, b: Piece) -> Array:
    """Where the two are one value, or where their hull adds nothing to them."""
    first, second = a.interval, b.interval
    overlap = (first.low <= second.high) & (second.low <= first.high)
    both_certain = (first.origin == CERTAIN) & (second.origin == CERTAIN)
    same = numbers.same(numbers.widen(a.value), numbers.widen(b.value))
    return np.where(both_certain, same, overlap | (first.origin > RANGED) | (second.origin > RANGED))


def _chosen(where: Array, piece: Piece, otherwise: Piece) -> Piece:
    ranges = interval.where(Interval.of(where), piece.interval, otherwise.interval)
    return Piece(np.where(where, piece.value, otherwise.value), ranges if ranges.origin.any() else None)


def pieces_of(answers: Sequence[Answer]) -> list[Piece]:
    """All that the answers allow, rounded or not, in as few pieces as keep apart what does not touch."""
    pieces = [piece for answer in answers for piece in reversed(list(_pieces_of(answer)))]
    first, *others = {piece.content: piece for piece in pieces}.values() if len(pieces) > 1 else pieces
    # Where a slot is not in use, it repeats some other piece.
    slots, used = [first], [np.ones(first.value.shape, bool)]
    for piece in others:
        pending = np.ones(first.value.shape, bool)
        for place in range(MOST_PIECES):
            if place == len(slots):
                slots.append(first)
                used.append(np.zeros_like(pending))
            slot = slots[place]
            joins, fills = pending & used[place] & _touching(slot, piece), np.asarray(pending & ~used[place])
            if slot.ranges or piece.ranges:
                slot = _chosen(np.asarray(joins), Piece(slot.value, interval.hull(slot.interval, piece.interval)), slot)
            slots[place], used[place] = _chosen(fills, piece, slot) if fills.any() else slot, used[place] | fills
            pending = pending & ~(joins | fills)
            if not pending.any():
                break
        else:
            slots[0] = Piece(slots[0].value, slots[0].interval.undefined(pending))
    return slots


def merged(pieces: Sequence[Piece]) -> Piece:
    """One piece that holds them all, for an op that combines elements: each of those may follow another reading."""
    first, *others = pieces
    if not others:
        return first
    value = numbers.widen(first.value)
    differ = reduce(np.logical_or, [~numbers.same(value, numbers.widen(other.value)) for other in others])
    whole = reduce(interval.hull, [piece.interval for piece in pieces])
    return Piece(first.value, whole.from_at_least(np.where(differ, RANGED, CERTAIN)))
