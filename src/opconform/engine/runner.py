"""A runner takes batches of cases through one backend and the oracle. The scheduler feeds it."""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from opconform.backends.driver import Driver, Greeting
from opconform.backends.observer import Observer
from opconform.backends.registry import Backend
from opconform.engine.examiner import OUR_FAULT, Examination, Examiner, result_line
from opconform.engine.startup import describe_observer, start_backends
from opconform.engine.sweep_examiner import SweepExaminer
from opconform.errors import InputError
from opconform.limits import DEFAULT_TIMEOUT
from opconform.results.model import BackendInfo, ResultLine
from opconform.sources.source import CaseNotMade, Entry, Source
from opconform.sources.sweep.plan import Sweep

Kept = TypeVar("Kept")
Review = Callable[[Examination], Examination]
AnyBackend = Backend | Observer
"""One for which a worker is started, or one that can answer already."""

DEATHS = ("crash", "timeout")


@dataclass(frozen=True)
class Workload(Generic[Kept]):
    """What every runner of a scheduler does. `review` and `keep` are called beside the backend."""

    source: Source
    timeout: float = DEFAULT_TIMEOUT
    """Seconds for one case."""
    review: Review | None = None
    """Amends each examination while the outputs are at hand, before it becomes a result."""
    keep: Callable[[Examination], Kept] | None = None
    """Takes from each examination what the caller wants beside the result, such as the raw outputs."""
    requested: bool = True
    """Whether the user named the backends. If not, one that has no device is left out."""
    is_stored: bool = True
    """Whether the results are kept. Only then is a wrong output also judged by rules 1, which takes as long again."""

    def __post_init__(self) -> None:
        if not 0 < self.timeout < math.inf:
            raise InputError(f"a timeout of {self.timeout:g}: give a positive number of seconds")


@dataclass(frozen=True)
class Judged(Generic[Kept]):
    result: ResultLine
    kept: Kept | None = None
    """What `Workload.keep` returned. None for a case that was never tried, and for a part of a sweep."""


@dataclass(frozen=True)
class Task:
    entries: tuple[Entry, ...]
    stop_at_death: bool
    """The backend has never answered. If it dies before it does, the rest are left for the scheduler to decide."""


@dataclass(frozen=True)
class Opened:
    """What a runner says once it has tried to start its backend."""

    info: BackendInfo
    greeting: Greeting | None = None
    """None if the backend is not usable."""
    has_worker: bool = True
    """Without one, a crash or a hang costs nothing, so the backend is never given up."""


def not_run(backend: str, entry: Entry, reason: str) -> Judged[Any]:
    return Judged(
        ResultLine(backend=backend, case=entry.id, op=entry.op, dtype=entry.dtype, outcome="not-run", message=reason)
    )


def is_answer(result: ResultLine) -> bool:
    """Whether it shows that the backend can take a case and live."""
    return result.outcome not in ("unsupported", "not-run", *DEATHS)


class CaseRunner(Generic[Kept]):
    def __init__(self, workload: Workload[Kept], backend: AnyBackend, stop: threading.Event | None = None) -> None:
        """Starts the backend. Setting `stop` ends any wait for it."""
        self._workload = workload
        self._sweep_examiner: SweepExaminer | None = None
        self._observer: Observer | None
        resources = ExitStack()
        self.close: Callable[[], None] = resources.close
        if isinstance(backend, Backend):
            starting = start_backends([backend], requested=workload.requested, timeout=workload.timeout, stop=stop)
            (started,) = resources.enter_context(starting)
            self._observer, info = started.driver, started.info
        else:
            resources.callback(backend.close)
            self._observer, info = backend, describe_observer(backend)
        self.opened = Opened(info, self._observer.greeting if self._observer else None, isinstance(backend, Backend))

    def results(self, task: Task) -> Iterator[Judged[Kept]]:
        stop_at_death = task.stop_at_death
        for judged in self._judge(task.entries):
            yield judged
            if stop_at_death and judged.result.outcome in DEATHS:
                return
            stop_at_death &= not is_answer(judged.result)

    def _judge(self, entries: Sequence[Entry]) -> Iterator[Judged[Kept]]:
        assert self._observer
        workload, source = self._workload, self._workload.source
        if isinstance(source, Sweep):
            # A part has too many inputs to send, so the worker makes them.
            assert isinstance(self._observer, Driver)
            self._sweep_examiner = self._sweep_examiner or SweepExaminer(self._observer, source)
            yield from (Judged(self._sweep_examiner.result(entry.recipe)) for entry in entries)
            return
        cases = []
        for entry in entries:
            try:
                cases.append(source.case(entry))
            except CaseNotMade as fault:
                yield not_run(self._observer.label, entry, f"{OUR_FAULT}: {fault}")
        examiner = Examiner(self._observer, source.library, is_stored=workload.is_stored)
        for examination in examiner.examine(cases) if cases else ():
            reviewed = workload.review(examination) if workload.review else examination
            kept = workload.keep(reviewed) if workload.keep else None
            yield Judged(result_line(self._observer.label, reviewed), kept)
