"""Covering arrays: a few rows in which every allowed pair of options, or every triple, appears.

A row has an option, by its index, for each choice. The search is greedy and uses no random numbers, so it gives the
same rows everywhere. Published profiles hold those rows: another search needs a new key to ask for it.
"""

import math
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations, product
from operator import itemgetter, mul

from opconform import limits

Row = tuple[int, ...]
OPEN = -1
"""In a row, a choice that is not made yet."""

_Meeting = int
"""Some choices, each with one of its options: the sum of those options' codes."""
_State = bool | tuple[int, int]
"""Whether a constraint holds, or else how many of its choices are open, and the first of those."""


class SearchLimitError(Exception):
    """The choices combine in too many ways to search."""


@dataclass(frozen=True)
class Constraint:
    choices: frozenset[int]
    """All those on which it depends."""
    holds: Callable[[Row], bool]
    """Is asked only when those choices are made."""


def picker(choices: Collection[int]) -> Callable[[Row], object]:
    """Gives a key that is equal for the rows which agree on these choices."""
    return itemgetter(*choices) if choices else lambda _: ()


def _with(row: Row, choice: int, option: int) -> Row:
    return (*row[:choice], option, *row[choice + 1 :])


class _Group:
    """Choices that constraints tie to each other, and to no others."""

    def __init__(self, sizes: Sequence[int], constraints: list[Constraint]) -> None:
        self.choices = sorted({choice for constraint in constraints for choice in constraint.choices})
        self._sizes = sizes
        self._known: dict[object, bool] = {}
        self._options_in = picker(self.choices)
        # For each constraint: what it comes to, by the options of its own choices.
        self._states: list[tuple[Constraint, Callable[[Row], object], dict[object, _State]]] = [
            (constraint, picker(constraint.choices), {}) for constraint in constraints
        ]

    def can_complete(self, row: Row) -> bool:
        key = self._options_in(row)
        if (found := self._known.get(key)) is None:
            if len(self._known) > limits.SEARCH_STEPS:
                raise SearchLimitError
            found = self._known[key] = self._search(row)
        return found

    def _search(self, row: Row) -> bool:
        waiting = []
        for constraint, options_in, states in self._states:
            if (state := states.get(key := options_in(row))) is None:
                unmade = [choice for choice in constraint.choices if row[choice] == OPEN]
                state = states[key] = (len(unmade), min(unmade)) if unmade else bool(constraint.holds(row))
            if state is False:
                return False
            if state is not True:
                waiting.append(state)
        if not waiting:
            return True
        _, choice = min(waiting)
        before, after = row[:choice], row[choice + 1 :]
        return any(self.can_complete((*before, option, *after)) for option in range(self._sizes[choice]))


class AllowedRows:
    """The rows that meet some constraints."""

    def __init__(self, sizes: Sequence[int], constraints: Sequence[Constraint]) -> None:
        self.sizes = sizes
        # Each choice is a digit of a meeting, and 0 where it is not among them. An odd base spreads their hashes.
        units = accumulate(((size + 1) | 1 for size in sizes), mul, initial=1)
        self._codes = [list(range(unit, unit * (size + 1), unit)) for size, unit in zip(sizes, units, strict=False)]
        self._decoded = {
            code: (choice, option) for choice, codes in enumerate(self._codes) for option, code in enumerate(codes)
        }
        tied: list[list[Constraint]] = []
        for constraint in constraints:
            touching = [group for group in tied if any(other.choices & constraint.choices for other in group)]
            tied = [group for group in tied if group not in touching]
            tied.append([*(other for group in touching for other in group), constraint])
        self._groups = [_Group(sizes, group) for group in tied]
        self._group_of = {choice: group for group in self._groups for choice in group.choices}

    def _fits(self, row: Row, changed: int) -> bool:
        """Whether a row that could be completed still can, after one more choice."""
        return changed not in self._group_of or self._group_of[changed].can_complete(row)

    def _every(self, row: Row, choices: Sequence[int]) -> Iterator[Row]:
        if not choices:
            yield row
            return
        for option in range(self.sizes[choices[0]]):
            if self._fits(further := _with(row, choices[0], option), choices[0]):
                yield from self._every(further, choices[1:])

    def covering(self, crossed: Sequence[int], strength: int) -> Iterator[Row]:
        """For each allowed combination of the crossed choices, a covering array of the others."""
        start = tuple(0 if size == 1 else OPEN for size in self.sizes)
        if not all(self.sizes) or not all(group.can_complete(start) for group in self._groups):
            return
        crossed = [choice for choice in dict.fromkeys(crossed) if start[choice] == OPEN]
        others = [choice for choice, option in enumerate(start) if option == OPEN and choice not in crossed]
        together = list(combinations(others, min(strength, len(others))))
        meetings = sum(math.prod(self.sizes[choice] for choice in choices) for choices in together)
        if meetings * math.prod(self.sizes[choice] for choice in crossed) > limits.SEARCH_STEPS:
            raise SearchLimitError
        for row in self._every(start, crossed):
            yield from self._cover(row, others, together) if others else [row]

    def _cover(self, start: Row, choices: list[int], together: list[tuple[int, ...]]) -> Iterator[Row]:
        # Each array starts its turns elsewhere, so that what one leaves to chance, another does differently.
        turn = zlib.crc32(repr(start).encode())
        hardest_first = sorted(together, key=lambda some: -math.prod(self.sizes[choice] for choice in some))
        wanted = [meeting for some in hardest_first for meeting in product(*(self._codes[choice] for choice in some))]
        unmet, uses = set(map(sum, wanted)), dict.fromkeys(self._decoded, 0)
        for meeting in wanted:
            if sum(meeting) not in unmet:
                continue
            row, made = start, list(meeting)
            for code in meeting:
                row = _with(row, *self._decoded[code])
            if not all(self._fits(row, self._decoded[code][0]) for code in meeting):
                unmet.remove(sum(meeting))
                continue
            turn += 1
            for choice in choices[turn % len(choices) :] + choices[: turn % len(choices)]:
                if row[choice] == OPEN:
                    partners: list[_Meeting] = list(map(sum, combinations(made, len(meeting) - 1)))
                    row = self._best(row, choice, partners, unmet, uses, turn)
                    made.append(self._codes[choice][row[choice]])
            unmet.difference_update(map(sum, combinations(made, len(meeting))))
            for code in made:
                uses[code] += 1
            yield row

    def _best(
        self,
        row: Row,
        choice: int,
        partners: list[_Meeting],
        unmet: set[_Meeting],
        uses: Mapping[int, int],
        turn: int,
    ) -> Row:
        """The row with the option that brings most new meetings, and of those the one that is least used."""
        size = self.sizes[choice]
        ranked = [
            (-len(unmet.intersection(map(code.__add__, partners))), uses[code], (option + turn) % size, option)
            for option, code in enumerate(self._codes[choice])
        ]
        for *_, option in sorted(ranked):
            if self._fits(further := _with(row, choice, option), choice):
                return further
        raise AssertionError("a row that can be completed has an option for each choice")
