"""A run's results case by case. The page knows a case by its number here."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from opconform.results.file import Run
from opconform.results.model import ResultLine

_case_of = attrgetter("case")


class CaseTable:
    """The cases are in the order of their ids, and each one's results in that of the backends."""

    def __init__(self, run: Run) -> None:
        self.columns = {info.backend: place for place, info in enumerate(run.header.backends)}
        self._results = sorted(run.results, key=lambda result: self.columns[result.backend])
        self._results.sort(key=_case_of)
        self.ids = [case for case, _ in groupby(self._results, _case_of)]

    def __iter__(self) -> Iterator[Sequence[ResultLine]]:
        return (list(results) for _, results in groupby(self._results, _case_of))

    def number(self, case: str) -> int | None:
        place = bisect_left(self.ids, case)
        return place if place < len(self.ids) and self.ids[place] == case else None

    def numbers(self, cases: Iterable[str]) -> list[int]:
        """In order, and without those that the run lacks."""
        return sorted(number for case in cases if (number := self.number(case)) is not None)

    def results_of(self, case: str) -> Sequence[ResultLine]:
        first = bisect_left(self._results, case, key=_case_of)
        return [result for result in self._results[first : first + len(self.columns)] if result.case == case]

    def result(self, backend: str | None, case: str) -> ResultLine | None:
        return next((result for result in self.results_of(case) if result.backend == backend), None)
