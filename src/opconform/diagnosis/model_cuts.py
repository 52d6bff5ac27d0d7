"""Finds where a model that is far off goes wrong, by cutting it short.

A value inside a cut is never made an output, since that would stop fusions.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable

from opconform import limits
from opconform.diagnosis.model_parts import PartTrials, Places
from opconform.diagnosis.whole_model import SUSPECT
from opconform.results.model import ResultLine
from opconform.text import listed

_MOST_JUDGED = 16  # nodes. Over more, intervals are too wide to break.
_MOST_NARROWED = 48  # nodes, one at a time
_SIZES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 48)


def well_between(ratio: float) -> float:
    """A number of spreads that is well above what rounding gives, and well below this one."""
    return min(math.sqrt(SUSPECT * max(ratio, SUSPECT)), 100)


class Cuts:
    """Of the model without the parts that are already accused. What those give is fed, with its right value."""

    def __init__(self, trials: PartTrials, whole: ResultLine, along: dict[int, float], *, free: bool) -> None:
        """`along` gets the errors that are measured. With `free`, sizes stay as open as they are in the model."""
        self._trials, self._parts, self._whole, self._along, self._free = trials, trials.parts, whole, along, free
        self._usable = trials.without_culprits(
            place
            for place, step in enumerate(self._parts.steps)
            if not (step.is_random or self._parts.why_uncuttable(self._parts.closed([place])))
        )
        self._spreads = math.inf

    def _ratio(self, places: Iterable[int]) -> float:
        """How many spreads it is off. Infinite if it ends as the whole did."""
        part = self._parts.closed(places)
        if self._parts.why_uncuttable(part):
            return 0.0
        examination = self._trials.measure(part, free=self._free)
        found = examination.verdict.distance
        if found and found.size and len(part) > _MOST_NARROWED:
            self._along.setdefault(self._parts.producers[found.output], min(found.error / found.size, 1e30))
        if examination.observation.status == self._whole.suspected:
            return math.inf
        return found.ratio if found else 0.0

    def _is_off(self, places: Iterable[int]) -> bool:
        return self._ratio(places) > self._spreads

    def _opening(self, count: int) -> Places:
        """The first nodes, or as many of the last of those as one model can hold."""
        usable, most = self._usable, limits.ONNX_BYTES // 2
        start = bisect_left(range(count), True, key=lambda s: self._parts.constant_bytes(usable[s:count]) < most)
        return usable[start:count]

    def search(self, least: float) -> str:
        """Cuts where it first is off, drops all before that it can, and tries to accuse what is left.

        Says where that is. Empty if all of it is off by no more than `least` spreads.
        """
        parts, count = self._parts, len(self._usable)
        if not count or (ratio := self._ratio(self._opening(count))) <= least:
            return ""
        self._spreads = well_between(ratio)
        first = self._opening(1 + bisect_left(range(1, count), True, key=lambda own: self._is_off(self._opening(own))))
        inside = set(first)
        nearest = [place for place in parts.ancestors(first[-1:]) if place in inside]
        around = [place for place in parts.neighbours(first[-1], _MOST_NARROWED) if place in inside]
        choices = dict.fromkeys(parts.closed(order[:size]) for size in _SIZES for order in (nearest, around))
        part = next(filter(self._is_off, choices), parts.closed(first) if len(first) <= _MOST_NARROWED else None)
        if part is None:
            step = parts.steps[first[-1]]
            return f"the error grows past rounding at the {step.op} node '{step.name}', and only with much before it"
        part = self._trials.narrowed(part, self._is_off)
        if len(part) <= _MOST_JUDGED or self._whole.outcome == "not-run":
            self._trials.try_hard(part, free=self._free)
        names = [f"'{name}'" for name in parts.names(part)]
        return f"the error grows at {listed(names, 6)}, which keep{'s' * (len(part) == 1)} within the bounds"
