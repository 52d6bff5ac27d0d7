"""Runs changed cases on a real backend, within a budget."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace

from opconform.backends.driver import Driver
from opconform.backends.registry import Backend
from opconform.engine.examiner import Examination, Examiner
from opconform.engine.startup import Started, start_backends
from opconform.errors import InputError
from opconform.graph.case import Case
from opconform.spec.library import Library

# Counted in reruns, so that causes do not depend on the machine's speed. Only reproductions have a clock.
RERUNS_PER_STEP = 150
RERUNS_PER_BACKEND = 4_000
SECONDS_FOR_REPRODUCTIONS = 120.0
_COST_OF_A_NEW_WORKER = 15


class NoMoreReruns(Exception):
    """The message says why."""


Start = Callable[[Sequence[Backend], float], AbstractContextManager[list[Started]]]


@contextmanager
def started(backends: Sequence[Backend], timeout: float) -> Iterator[list[Started]]:
    with start_backends(backends, requested=True, timeout=timeout) as workers:
        yield workers


class Reruns:
    """Workers start together, when the first is needed: one as in the run, and one with each switch off."""

    def __init__(
        self, backend: Backend | None, switches: Sequence[str], library: Library, timeout: float, start: Start
    ) -> None:
        """`switches` are the backend's options that are on."""
        self.backend, self.library = backend, library
        self._switches, self._timeout, self._start = switches, timeout, start
        self._drivers: dict[str | None, Driver] = {}
        self._workers = ExitStack()
        self._deadline = math.inf
        self._left, self._left_in_step = RERUNS_PER_BACKEND, RERUNS_PER_STEP
        self._why_not = None if backend else "the backend was not at hand"

    def close(self) -> None:
        self._workers.close()

    def stop(self, reason: str) -> None:
        self._why_not = reason

    def start_clock(self) -> None:
        self._deadline = time.monotonic() + SECONDS_FOR_REPRODUCTIONS

    def begin_step(self) -> None:
        self._left_in_step = RERUNS_PER_STEP

    def forget(self) -> None:
        """The next case runs in a new process."""
        self.driver().close()
        self._spend(_COST_OF_A_NEW_WORKER)

    def driver(self) -> Driver:
        if not self._drivers and not self._why_not:
            try:
                self._start_workers(self._switches)
            except InputError:  # the adapter refuses to have one of them off
                self._start_workers(())
        if not self._drivers:
            raise NoMoreReruns(self._why_not)
        return self._drivers[None]

    def _start_workers(self, switches: Sequence[str]) -> None:
        assert self.backend
        variants = [replace(self.backend, options={**self.backend.options, name: "false"}) for name in switches]
        workers = self._workers.enter_context(self._start([self.backend, *variants], self._timeout))
        if workers[0].driver is None:
            self.stop(f"the backend did not start again: {workers[0].info.reason}")
        else:
            self._drivers = {
                name: each.driver for name, each in zip([None, *switches], workers, strict=True) if each.driver
            }

    def switches(self) -> list[str]:
        """The options that are on, and without which the backend starts."""
        self.driver()
        return [name for name in self._drivers if name]

    def examine(self, case: Case, without: str | None = None) -> Examination:
        """`without` is one of the switches."""
        if self._why_not:
            raise NoMoreReruns(self._why_not)
        if min(self._left, self._left_in_step) <= 0 or time.monotonic() > self._deadline:
            raise NoMoreReruns("the budget for reruns was spent")
        driver = self._drivers[without] if without else self.driver()
        (examination,) = Examiner(driver, self.library, fit_models=False).examine([case])
        costs = {"crash": _COST_OF_A_NEW_WORKER, "timeout": RERUNS_PER_STEP}
        self._spend(costs.get(examination.verdict.outcome, 1))
        return examination

    def passes(self, case: Case, without: str | None = None) -> bool:
        return self.examine(case, without).verdict.outcome == "pass"

    def _spend(self, reruns: int) -> None:
        self._left -= reruns
        self._left_in_step -= reruns
