"""Runners in this process, for a caller that asks for a few cases at a time and must not be forked."""

import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import chain
from typing import Any

from opconform.engine.pool import Event, Finished, Site
from opconform.engine.runner import AnyBackend, CaseRunner, Kept, Task, Workload
from opconform.engine.schedule import Scheduler
from opconform.engine.startup import STARTING_AT_ONCE


class InlinePool:
    """Backends start in threads, several at once. Cases are judged on the caller's thread, as it asks for events."""

    batch_cases = 64
    patience = 0.0

    def __init__(self, workload: Workload[Any], backends: Mapping[str, AnyBackend]) -> None:
        self._workload, self._backends = workload, backends
        self._threads = ThreadPoolExecutor(STARTING_AT_ONCE)
        self._runners: dict[int, tuple[Future[CaseRunner[Any]], threading.Event]] = {}
        self._starting: set[int] = set()
        self._tasks: dict[int, Iterator[Event]] = {}

    def __enter__(self) -> "InlinePool":
        return self

    def __exit__(self, *_: object) -> None:
        for _future, stop in self._runners.values():
            stop.set()
        for runner in list(self._runners):
            self.close(runner)
        self._threads.shutdown()

    def sites(self) -> list[Site]:
        return [Site("this process", "", slots=1)]

    def open(self, runner: int, site: Site, label: str) -> None:
        stop = threading.Event()
        self._runners[runner] = self._threads.submit(CaseRunner, self._workload, self._backends[label], stop), stop
        self._starting.add(runner)

    def submit(self, runner: int, task: Task) -> None:
        self._tasks[runner] = chain(self._runners[runner][0].result().results(task), [Finished()])

    def close(self, runner: int) -> None:
        future, stop = self._runners.pop(runner)
        self._starting.discard(runner)
        self._tasks.pop(runner, None)
        stop.set()
        if not future.exception():
            future.result().close()

    def events(self) -> list[tuple[int, Event]]:
        for runner, events in self._tasks.items():
            if isinstance(event := next(events), Finished):
                del self._tasks[runner]
            return [(runner, event)]
        starting = {self._runners[runner][0]: runner for runner in self._starting}
        started = wait(starting, return_when=FIRST_COMPLETED).done
        self._starting -= {starting[future] for future in started}
        return [(starting[future], _opening(future)) for future in started]


def _opening(future: Future[CaseRunner[Any]]) -> Event:
    try:
        return future.result().opened
    except Exception as error:
        return error


@contextmanager
def inline_scheduler(workload: Workload[Kept], backends: Mapping[str, AnyBackend]) -> Iterator[Scheduler[Kept]]:
    """One whose workers last from one call of `results` to the next. It knows the backends by the mapping's keys."""
    with InlinePool(workload, backends) as pool:
        yield Scheduler(pool, list(backends), keep_workers=True)
