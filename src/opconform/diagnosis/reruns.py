"""Runs changed cases on a real backend, within a budget."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace

from opconform.backends.driver import Driver, NotUsable
from opconform.backends.registry import Backend
from opconform.cases.case import Case
from opconform.engine.examiner import Examination, Examiner
from opconform.engine.startup import start_backends
from opconform.errors import InputError
from opconform.spec.library import Library

# Counted in reruns, so that the result does not depend on the machine's speed. The seconds guard slow backends.
RERUNS_PER_STEP = 150
RERUNS_PER_BACKEND = 4_000
SECONDS_PER_BACKEND = 180.0
_COST_OF_A_NEW_WORKER = 15


class NoMoreReruns(Exception):
    """The message says why."""


Start = Callable[[Backend, float], AbstractContextManager[Driver]]


@contextmanager
def started(backend: Backend, timeout: float) -> Iterator[Driver]:
    with start_backends([backend], requested=True, timeout=timeout) as (one,):
        if one.driver is None:
            raise NotUsable(one.info.reason)
        yield one.driver


class Reruns:
    """Workers start when they are first needed."""

    def __init__(self, backend: Backend | None, library: Library, timeout: float, start: Start) -> None:
        self.backend, self.library = backend, library
        self._timeout, self._start = timeout, start
        self._drivers: dict[str | None, Driver] = {}
        self._workers = ExitStack()
        self._deadline = time.monotonic() + SECONDS_PER_BACKEND
        self._left, self._left_in_step = RERUNS_PER_BACKEND, RERUNS_PER_STEP
        self._why_not = None if backend else "the backend was not at hand"

    def close(self) -> None:
        self._workers.close()

    def stop(self, reason: str) -> None:
        self._why_not = reason

    def begin_step(self) -> None:
        self._left_in_step = RERUNS_PER_STEP

    def forget(self) -> None:
        """The next case runs in a new process."""
        for driver in self._drivers.values():
            driver.close()
        self._spend(_COST_OF_A_NEW_WORKER)

    def driver(self, without: str | None = None) -> Driver:
        """`without` is an option to switch off."""
        if without not in self._drivers:
            if self._why_not or self.backend is None:
                raise NoMoreReruns(self._why_not)
            options = {**self.backend.options, **({without: "false"} if without else {})}
            try:
                starting = self._start(replace(self.backend, options=options), self._timeout)
                self._drivers[without] = self._workers.enter_context(starting)
            except (NotUsable, InputError) as reason:
                if without is None:
                    self.stop(f"the backend did not start again: {reason}")
                raise NoMoreReruns(f"the backend did not start again: {reason}") from None
        return self._drivers[without]

    def switches(self) -> list[str]:
        """The options that are on, and can be switched off."""
        return [name for name, value in self.driver().greeting.options.items() if value is True]

    def examine(self, case: Case, without: str | None = None) -> Examination:
        if self._why_not:
            raise NoMoreReruns(self._why_not)
        if min(self._left, self._left_in_step) <= 0 or time.monotonic() > self._deadline:
            raise NoMoreReruns("the budget for reruns was spent")
        (examination,) = Examiner(self.driver(without), self.library, fit_models=False).examine([case])
        costs = {"crash": _COST_OF_A_NEW_WORKER, "timeout": RERUNS_PER_STEP}
        self._spend(costs.get(examination.verdict.outcome, 1))
        return examination

    def passes(self, case: Case, without: str | None = None) -> bool:
        return self.examine(case, without).verdict.outcome == "pass"

    def _spend(self, reruns: int) -> None:
        self._left -= reruns
        self._left_in_step -= reruns
