"""What a sweep adds to a result."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from opconform import dtypes
from opconform.adapter import Array
from opconform.text import counted
from opconform.verdict.model import Number, Stored

MOST_RANGES = 64
_RANGES_SHOWN = 4
_MIXING_MULTIPLIERS = np.array([0x9E3779B97F4A7C15, 0xB7E151628AED2A6B], np.uint64)  # odd, so no bit is lost


class FailingRange(Stored):
    first: Number
    last: Number
    count: int
    """Failing inputs from `first` to `last`. Where close ranges were joined, some between them pass."""

    def __str__(self) -> str:
        first, last = (f"nan {end.bits}" if end.text == "nan" else end.text for end in (self.first, self.last))
        return first if self.count == 1 else f"{first} to {last} ({self.count:,})"


class Swept(Stored):
    dtype: str = ""
    """Of the input that varies."""
    inputs: int
    """Those that were judged."""
    failing: int
    ranges: tuple[FailingRange, ...] = ()
    """In order of value."""
    nans: int = 0
    """Failing inputs whose error has no size, because the output or the answer is NaN."""
    worst_ulps: float | None = None
    """Over all the others. None if there is none."""
    worst_input: Number | None = None
    digest: str = ""
    """Of all that the backend returned. Empty where it left some inputs unanswered."""
    wrong_digest: Annotated[str, Field(pattern="^[0-9a-f]{0,16}$")] = ""
    """Of each failing input with its output. The digests of pieces add up to that of the whole."""

    def __str__(self) -> str:
        return self.in_words("ULP")

    def in_words(self, unit: str) -> str:
        """`unit` is that of the worst error."""
        text = f"{self.failing:,} of {counted(self.inputs, 'input')} wrong"
        if self.ranges:
            more = len(self.ranges) - _RANGES_SHOWN
            text += f": {', '.join(map(str, self.ranges[:_RANGES_SHOWN]))}"
            text += f" and {counted(more, 'more range')}" if more > 0 else ""
        if self.worst_ulps is not None:
            text += f"; worst error {self.worst_ulps:,.10g} {unit}"
            text += f", at {self.worst_input.text}" if self.worst_input and self.worst_ulps else ""
            text += f", apart from {self.nans:,} where the output or the answer is NaN" if self.nans else ""
        return text


def wrong_digest(patterns: Array, outputs: Array) -> str:
    """For `Swept`, from the bits of failing inputs and of their outputs."""
    mixed = np.zeros(len(patterns), np.uint64)
    for bits in (patterns, outputs):
        mixed += bits.astype(np.uint64) + np.uint64(1)
        for multiplier in _MIXING_MULTIPLIERS:
            mixed *= multiplier
            mixed ^= mixed >> np.uint64(32)
    return f"{int(mixed.sum()):016x}"


def added_digests(digests: Sequence[str]) -> str:
    return f"{sum(int(digest, 16) for digest in digests) % 2**64:016x}" if all(digests) else ""


def _rank(patterns: Array, dtype: str, *, inverse: bool = False) -> Array:
    """Bit patterns as int64 in order of value, with the NaNs at both ends."""
    patterns, sign = patterns.astype(np.int64), 1 << (8 * dtypes.storage(dtype).itemsize - 1)
    if dtype in dtypes.FLOATS:
        return np.where((patterns >= sign) != inverse, 2 * sign - 1 - patterns, patterns ^ sign)
    return patterns ^ sign if dtype in dtypes.SIGNED else patterns


def _ranges(first: Array, last: Array, counts: Array, dtype: str) -> tuple[FailingRange, ...]:
    """Joins those that touch, then the closest until few are left. NaNs never join numbers."""
    order = np.argsort(first, kind="stable")
    first, last, counts = first[order], last[order], counts[order]
    gaps = first[1:] - last[:-1] - 1
    if dtype in dtypes.FLOATS:
        infinities = np.array([-np.inf, np.inf], dtypes.storage(dtype)).view(dtypes.bits_type(dtype))
        for border in np.searchsorted(first, _rank(infinities, dtype) + np.array([0, 1])):
            gaps[max(border - 1, 0) : border] = np.iinfo(np.int64).max
    cuts = np.flatnonzero(gaps)
    starts = np.append(0, np.sort(cuts[np.argsort(-gaps[cuts], kind="stable")[: MOST_RANGES - 1]]) + 1)
    ends = [first[starts], last[np.append(starts[1:], len(last)) - 1]]
    low, high = (_rank(end, dtype, inverse=True).astype(dtypes.bits_type(dtype)) for end in ends)
    return tuple(
        FailingRange(first=Number.of(a), last=Number.of(b), count=int(count))
        for a, b, count in zip(
            low.view(dtypes.storage(dtype)),
            high.view(dtypes.storage(dtype)),
            np.add.reduceat(counts, starts),
            strict=True,
        )
    )


def ranges_of(patterns: Array, dtype: str) -> tuple[FailingRange, ...]:
    """Of failing inputs, given by their bits."""
    if not len(patterns):
        return ()
    ranks = _rank(patterns, dtype)
    return _ranges(ranks, ranks, np.ones(len(ranks), np.int64), dtype)


def joined_ranges(ranges: Sequence[FailingRange], dtype: str) -> tuple[FailingRange, ...]:
    if not ranges:
        return ()
    table = np.array([(int(span.first.bits, 16), int(span.last.bits, 16), span.count) for span in ranges], np.int64)
    first, last, counts = table.reshape(-1, 3).T
    return _ranges(_rank(first, dtype), _rank(last, dtype), counts, dtype)
