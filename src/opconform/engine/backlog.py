"""The cases that one backend has left, and when to give up on it."""

import math
import time
from collections import Counter, deque
from collections.abc import Iterator, Sequence

from opconform.engine.lane import DEATHS, Task, is_answer
from opconform.results.model import ResultLine
from opconform.sources.catalogue.plan import Plan

_BATCH_ELEMENTS = 2**21
_PACKS_PER_BATCH = 4
_SCOUTS = 12
_PATIENCE_SECONDS = 30
_MOST_LOSSES = 3


def weight(plan: Plan) -> int:
    """About how many elements its inputs have."""
    return 2**16 if plan.layout.fill in ("exhaustive", "grid") else sum(map(math.prod, plan.layout.shapes))


class Backlog:
    def __init__(self, label: str, plans: Sequence[Plan], places: Sequence[int], cases: int, pack_size: int) -> None:
        self.label, self._plans = label, plans
        self.waiting = deque(places)
        self.has_answered = False
        # Refused cases leave gaps in a pack, so a batch holds several, and large tensors rarely end it.
        self._most_cases = max(cases, _PACKS_PER_BATCH * pack_size)
        self._most_elements = _BATCH_ELEMENTS * (8 if pack_size > 1 else 1)
        self._deaths: list[ResultLine] = []
        self._first_death_at = 0.0
        self._losses = Counter[int]()

    def take(self) -> Task:
        if self._deaths and not self.has_answered:
            # A scout: steps of the golden ratio try cases from all over the suite.
            self.waiting.rotate(-int(0.618 * len(self.waiting)))
            return Task((self.waiting.popleft(),), wary=True)
        places: list[int] = []
        elements = 0
        while self.waiting and len(places) < self._most_cases and elements < self._most_elements:
            places.append(self.waiting.popleft())
            elements += weight(self._plans[places[-1]])
        return Task(tuple(places), wary=not self.has_answered)

    def note(self, result: ResultLine) -> None:
        self.has_answered |= is_answer(result)
        if result.outcome in DEATHS and not self.has_answered:
            self._first_death_at = self._first_death_at or time.monotonic()
            self._deaths.append(result)

    def put_back(self, places: Sequence[int]) -> Iterator[ResultLine]:
        """What a lane left of its task. If the backend has only ever died, the rest are not run."""
        self.waiting.extendleft(reversed(places))
        deaths = 0 if self.has_answered else len(self._deaths)
        if deaths >= _SCOUTS or (deaths >= 4 and time.monotonic() - self._first_death_at > _PATIENCE_SECONDS):
            first = self._deaths[0].message.partition("\n")[0]
            tried = f"all {deaths} cases tried from across the suite"
            yield from self.give_up(f"given up after it died or hung on {tried} ({first})")

    def lost(self, places: Sequence[int], reason: str) -> Iterator[ResultLine]:
        """What a lost lane left is done again, unless it keeps ending lanes."""
        self._losses.update(places)
        hopeless = [place for place in places if self._losses[place] >= _MOST_LOSSES]
        why = f"lost {_MOST_LOSSES} times, which is no fault of the backend: {reason}"
        yield from (self._not_run(place, why) for place in hopeless)
        yield from self.put_back([place for place in places if place not in hopeless])

    def give_up(self, reason: str) -> Iterator[ResultLine]:
        while self.waiting:
            yield self._not_run(self.waiting.popleft(), reason)

    def _not_run(self, place: int, reason: str) -> ResultLine:
        plan = self._plans[place]
        return ResultLine(
            backend=self.label, case=plan.id, op=plan.spec.op, dtype=plan.dtype, outcome="not-run", message=reason
        )
