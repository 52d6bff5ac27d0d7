"""The cases that one backend has left: how they are batched, and when to give up on it."""

import math
import time
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import islice
from typing import Any

from opconform.engine.runner import DEATHS, Judged, Opened, Task, is_answer, not_run
from opconform.results.model import ResultLine
from opconform.sources.source import Entry

_BATCH_ELEMENTS = 2**21
_PACKS_PER_BATCH = 4
_FEWEST_CASES = 16
_GOLDEN_RATIO = 0.6180339887
_MOST_DEATHS = 12
_MOST_SLOW_DEATHS = 4
_PATIENCE_SECONDS = 30
_MOST_LOSSES = 3
_MOST_HELD_BACK = 1_024


class Backlog:
    def __init__(
        self, label: str, entries: Iterable[Entry], batch_cases: int, opened: Opened, *, in_order: bool
    ) -> None:
        """With `in_order`, a result is held back until those of all earlier entries have been given."""
        self.label = label
        self.has_answered = not opened.has_worker
        self._most_cases = batch_cases
        self._pack_size = opened.greeting.pack_size if opened.greeting else 1
        self._deaths: list[ResultLine] = []
        self._first_death_at = 0.0
        self._scouts = 0
        self._losses = Counter[str]()
        self._due = deque[str]() if in_order else None
        self._held_back: dict[str, Judged[Any]] = {}
        self._waiting = deque[Entry]()
        self._unread: Iterator[Entry] | None = iter(entries)
        self._read(len(entries) + 1 if isinstance(entries, Sized) else self._most_cases)

    @property
    def left(self) -> float:
        """How many cases no runner has. Infinite while a stream goes on."""
        return math.inf if self._unread else len(self._waiting)

    @property
    def takes_another_runner(self) -> bool:
        """Until the backend has answered, one runner finds out whether it can. And what is held back takes memory."""
        return self.has_answered and len(self._held_back) < _MOST_HELD_BACK

    def take(self, *, from_the_end: bool = False) -> Task:
        """Neighbouring cases share much of their work, so two runners do best to start from opposite ends."""
        entries: list[Entry] = []
        if self._deaths and not self.has_answered:
            # Steps of the golden ratio try single cases from all over the suite.
            self._scouts += 1
            place = int(self._scouts * _GOLDEN_RATIO % 1 * len(self._waiting))
            entries.append(self._waiting[place])
            del self._waiting[place]
        else:
            elements, backwards = 0, from_the_end and self._due is None and not self._unread
            most_cases, most_elements = self._batch_limits(self._waiting[-1 if backwards else 0])
            while self._waiting and len(entries) < most_cases and elements < most_elements:
                entries.append(self._waiting.pop() if backwards else self._waiting.popleft())
                elements += entries[-1].elements
            entries = entries[::-1] if backwards else entries
        self._read(self._most_cases)
        return Task(tuple(entries), stop_at_death=not self.has_answered)

    def _batch_limits(self, first: Entry) -> tuple[int, int]:
        """Refused cases leave gaps in a pack, so a batch holds several, and large tensors rarely end it."""
        if self._pack_size > 1 and first.often_packed:
            return max(self._most_cases, _PACKS_PER_BATCH * self._pack_size), 8 * _BATCH_ELEMENTS
        # Towards the end batches shrink, so that the runners finish together.
        share = max(_FEWEST_CASES, self.left / 4) if self._pack_size == 1 else math.inf
        return int(min(self._most_cases, share)), _BATCH_ELEMENTS

    def settle(self, judged: Judged[Any]) -> Iterator[Judged[Any]]:
        """Takes a runner's result, and gives those that are now due."""
        result = judged.result
        self.has_answered |= is_answer(result)
        if result.outcome in DEATHS and not self.has_answered:
            self._first_death_at = self._first_death_at or time.monotonic()
            self._deaths.append(result)
        return self._release(judged)

    def put_back(self, entries: Sequence[Entry]) -> Iterator[Judged[Any]]:
        """What a runner left of its task. If the backend has only ever died, the rest are not run."""
        self._waiting.extendleft(reversed(entries))
        deaths = 0 if self.has_answered else len(self._deaths)
        is_slow = time.monotonic() - self._first_death_at > _PATIENCE_SECONDS
        if deaths >= (_MOST_SLOW_DEATHS if is_slow else _MOST_DEATHS):
            first = self._deaths[0].message.partition("\n")[0]
            tried = f"all {deaths} cases tried from across the suite"
            yield from self.give_up(f"given up after it died or hung on {tried} ({first})")

    def lost(self, entries: Sequence[Entry], reason: str) -> Iterator[Judged[Any]]:
        """What a lost runner left is done again, unless it keeps ending runners."""
        self._losses.update(entry.id for entry in entries)
        why = f"lost {_MOST_LOSSES} times, which is no fault of the backend: {reason}"
        for entry in entries:
            if self._losses[entry.id] >= _MOST_LOSSES:
                yield from self._not_run(entry, why)
        yield from self.put_back([entry for entry in entries if self._losses[entry.id] < _MOST_LOSSES])

    def give_up(self, reason: str) -> Iterator[Judged[Any]]:
        """A stream is read no further, since it may have no end."""
        if self._unread:
            reason += ". Any later cases were never made, and are not counted"
        self._unread = None
        while self._waiting:
            yield from self._not_run(self._waiting.popleft(), reason)

    def _read(self, wanted: int) -> None:
        """Until this many are waiting, or the stream ends."""
        if self._unread and (lacking := wanted - len(self._waiting)) > 0:
            entries = list(islice(self._unread, lacking))
            self._waiting += entries
            if self._due is not None:
                self._due += (entry.id for entry in entries)
            if len(entries) < lacking:
                self._unread = None

    def _release(self, judged: Judged[Any]) -> Iterator[Judged[Any]]:
        if self._due is None:
            yield judged
            return
        self._held_back[judged.result.case] = judged
        while self._due and self._due[0] in self._held_back:
            yield self._held_back.pop(self._due.popleft())

    def _not_run(self, entry: Entry, reason: str) -> Iterator[Judged[Any]]:
        return self._release(not_run(self.label, entry, reason))
