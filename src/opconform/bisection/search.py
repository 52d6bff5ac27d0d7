"""Chooses the next release to try. Releases are known here only by their places, oldest first."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Literal

State = Literal["right", "wrong", "skipped"]
States = Mapping[int, State]
"""What is known of one fault, by the place of each release that was tried."""


def _survey(count: int, spans: int) -> list[int]:
    """Places that cut the releases into equal spans, newest first."""
    return sorted({round(step * (count - 1) / spans) for step in range(spans + 1)}, reverse=True)


def _open_gaps(states: States) -> Iterator[tuple[int, int]]:
    """Pairs of places between which something changes."""
    decided = sorted(place for place, state in states.items() if state != "skipped")
    yield from ((low, high) for low, high in pairwise(decided) if states[low] != states[high])
    if decided:
        # Faults are often as old as their op, so the first release that can run it matters. So does the last.
        yield max((place for place in states if place < decided[0]), default=decided[0]), decided[0]
        yield decided[-1], min((place for place in states if place > decided[-1]), default=decided[-1])


def _narrowing(faults: Iterable[States], tried: Collection[int], most_skipped: int) -> Iterator[int]:
    """Once a gap has `most_skipped` releases that were skipped, only its two ends are narrowed."""
    for states in faults:
        for low, high in _open_gaps(states):
            skipped = sorted(place for place in tried if low < place < high)
            stretches = [range(before + 1, after) for before, after in pairwise([low, *skipped, high])]
            if longest := max(stretches if len(skipped) < most_skipped else (stretches[0], stretches[-1]), key=len):
                yield longest[len(longest) // 2]


def next_place(count: int, tried: Collection[int], histories: Collection[States]) -> int | None:
    """None when the search is over.

    A fault may begin and end between two right releases, so the ends alone say too little. A survey of log2(count)
    spans comes first, and one twice as dense if that finds no fault. Then each change is narrowed by halves.
    """
    spans = max((count - 1).bit_length(), 1)
    faults = [states for states in histories if "wrong" in states.values()]
    surveyed = [*_survey(count, spans), *(() if faults else _survey(count, 2 * spans))]
    untried = (place for place in surveyed if place not in tried)
    return next(untried, next(_narrowing(faults or histories, tried, 2 * spans), None))
