"""A lane takes batches of cases through one backend worker and the oracle. A pool holds lanes, here or on a cluster."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Protocol

from opconform.backends.registry import Backend
from opconform.engine.examiner import Examiner, result_line
from opconform.engine.startup import start_backends
from opconform.engine.sweep_examiner import SweepExaminer
from opconform.results.model import BackendInfo, ResultLine
from opconform.sources.catalogue.selection import Suite
from opconform.sources.sweep.plan import Sweep

DEATHS = ("crash", "timeout")


@dataclass(frozen=True)
class Site:
    """Where lanes run: this machine, or one worker of a cluster."""

    address: str
    host: str
    slots: int
    """How many lanes may be busy there at once."""


@dataclass(frozen=True)
class Task:
    places: tuple[int, ...]
    """Indices of the suite's plans."""
    wary: bool
    """The backend has never answered, so stop if it dies before it does."""


@dataclass(frozen=True)
class Opened:
    info: BackendInfo
    pack_size: int = 1
    max_workers: int | None = None


@dataclass(frozen=True)
class Finished:
    """The lane is free again."""


@dataclass(frozen=True)
class Lost:
    """The lane itself is gone, which says nothing about the backend."""

    reason: str


Event = Opened | ResultLine | Finished | Lost | Exception


class Pool(Protocol):
    """Lanes are known by the number that they are opened with."""

    batch_cases: int
    patience: float
    """Seconds to wait for a site to appear, when none is left for a backend."""

    def sites(self) -> list[Site]: ...

    def open(self, lane: int, site: Site, label: str) -> None:
        """Answered by `Opened`."""

    def submit(self, lane: int, task: Task) -> None:
        """Answered by results, and then `Finished`."""

    def close(self, lane: int) -> None:
        """No event of the lane follows."""

    def events(self) -> list[tuple[int, Event]]:
        """Waits briefly for some."""


def is_answer(result: ResultLine) -> bool:
    return result.outcome not in ("unsupported", *DEATHS)


class Lane:
    def __init__(self, suite: Suite, backend: Backend, timeout: float, stop: threading.Event | None = None) -> None:
        self._suite = suite
        self._sweeper: SweepExaminer | None = None
        resources = ExitStack()
        self.close: Callable[[], None] = resources.close
        starting = start_backends([backend], requested=True, timeout=timeout, stop=stop)
        (started,) = resources.enter_context(starting)
        self._driver = started.driver
        greeting = started.driver and started.driver.greeting
        self.opened = (
            Opened(started.info, greeting.pack_size, greeting.max_workers) if greeting else Opened(started.info)
        )

    def results(self, task: Task) -> Iterator[ResultLine]:
        wary = task.wary
        for result in self._examined(task.places):
            yield result
            if wary and result.outcome in DEATHS:
                return
            wary &= not is_answer(result)

    def _examined(self, places: Sequence[int]) -> Iterator[ResultLine]:
        assert self._driver
        suite, label = self._suite, self._driver.backend.label
        if isinstance(suite, Sweep):
            self._sweeper = self._sweeper or SweepExaminer(self._driver, suite)
            yield from map(self._sweeper.result, places)
            return
        cases = [suite.build(suite.plans[place]) for place in places]
        for examination in Examiner(self._driver, suite.library).examine(cases):
            yield result_line(label, examination)
