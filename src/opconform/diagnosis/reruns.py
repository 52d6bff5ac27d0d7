"""Runs changed cases on a real backend, within a budget of reruns and of time."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from opconform.backends.driver import Greeting
from opconform.backends.registry import Backend
from opconform.engine.examiner import Examination
from opconform.engine.inline import inline_scheduler
from opconform.engine.runner import AnyBackend, Workload
from opconform.engine.schedule import Scheduler
from opconform.errors import InputError
from opconform.graph.case import Case
from opconform.limits import DEFAULT_DIAGNOSIS_SECONDS, DEFAULT_TIMEOUT
from opconform.sources.given import GivenCases, entry_for
from opconform.spec.library import Library

# Counted in reruns, so that causes do not depend on the machine's speed unless time runs out.
RERUNS_PER_STEP = 150
RERUNS_PER_BACKEND = 4_000
_COST_OF_A_NEW_WORKER = 15
_AS_IN_THE_RUN = ""
"""The scheduler knows the backend by this, and each variant of it by the option that is off."""


class NoMoreReruns(Exception):
    """The message says why."""


def _unchanged(backend: Backend) -> AnyBackend:
    return backend


@dataclass(frozen=True)
class RerunSettings:
    timeout: float = DEFAULT_TIMEOUT
    """Seconds for one case."""
    seconds: float = DEFAULT_DIAGNOSIS_SECONDS
    """For all the reruns of one backend."""
    stand_in: Callable[[Backend], AnyBackend] = _unchanged
    """Gives what answers for a backend, where that is not a worker."""
    allowed_by: str = "that --diagnosis-time allows"
    """Follows the seconds, in the reason that reruns were cut short."""
    may_fork: bool = False
    """Whether a second process may take half of a backend's ops."""


class Reruns:
    """Workers start together, when the first is needed: one as in the run, and one with each switch off."""

    def __init__(
        self, backend: Backend | None, switches: Sequence[str], library: Library, settings: RerunSettings
    ) -> None:
        """`switches` are the backend's options that are on. Without a backend, nothing can be run again."""
        self.backend, self.library, self.settings = backend, library, settings
        self._switches = list(switches)
        self._scheduler: Scheduler[Examination] | None = None
        self._workers = ExitStack()
        self._deadline = time.monotonic() + settings.seconds
        self._left, self._left_in_step = RERUNS_PER_BACKEND, RERUNS_PER_STEP
        self._has_own_budget = False
        self._why_not = None if backend else "the backend was not at hand"

    def close(self) -> None:
        self._workers.close()

    def stop(self, reason: str) -> None:
        self._why_not = reason

    def begin_step(self, own_budget: int | None = None) -> None:
        """A step with a budget of its own takes nothing from the backend's, so only time limits how many there are."""
        self._left_in_step, self._has_own_budget = own_budget or RERUNS_PER_STEP, own_budget is not None

    def forget(self) -> None:
        """The next case runs in a new process."""
        self._started().end_workers(_AS_IN_THE_RUN)
        self._spend(_COST_OF_A_NEW_WORKER)

    def greeting(self) -> Greeting:
        return self._started().greeting(_AS_IN_THE_RUN)

    def switches(self) -> list[str]:
        """The options that are on, and without which the backend starts."""
        self._started()
        return self._switches

    def check_open(self) -> None:
        """Raises `NoMoreReruns` if no step, now or later, can have one."""
        if self._why_not:
            raise NoMoreReruns(self._why_not)
        if time.monotonic() >= self._deadline:
            raise NoMoreReruns(f"the {self.settings.seconds:g} s {self.settings.allowed_by} were spent")

    def examine(self, case: Case, without: str = _AS_IN_THE_RUN) -> Examination:
        """`without` is one of the switches."""
        self.check_open()
        if self._left_in_step <= 0 or (self._left <= 0 and not self._has_own_budget):
            raise NoMoreReruns("the budget for reruns was spent")
        (judged,) = self._started().results({without: [entry_for(case)]})
        if judged.kept is None:
            raise NoMoreReruns(judged.result.message)
        costs = {"crash": _COST_OF_A_NEW_WORKER, "timeout": RERUNS_PER_STEP}
        self._spend(costs.get(judged.result.outcome, 1))
        return judged.kept

    def passes(self, case: Case, without: str = _AS_IN_THE_RUN) -> bool:
        return self.examine(case, without).verdict.outcome == "pass"

    def _spend(self, reruns: int) -> None:
        self._left -= 0 if self._has_own_budget else reruns
        self._left_in_step -= reruns

    def _started(self) -> Scheduler[Examination]:
        if not self._scheduler and not self._why_not:
            try:
                self._start(self._switches)
            except InputError:  # the adapter refuses to have one of them off
                self.close()
                self._start(())
        if not self._scheduler:
            raise NoMoreReruns(self._why_not)
        return self._scheduler

    def _start(self, switches: Sequence[str]) -> None:
        assert self.backend
        variants = {_AS_IN_THE_RUN: self.backend}
        variants |= {name: replace(self.backend, options={**self.backend.options, name: "false"}) for name in switches}
        backends = {name: self.settings.stand_in(variant) for name, variant in variants.items()}
        workload = Workload(
            GivenCases(self.library), self.settings.timeout, keep=lambda examination: examination, is_stored=False
        )
        scheduler = self._workers.enter_context(inline_scheduler(workload, backends))
        main, *others = scheduler.start()
        self._switches = [name for name, info in zip(switches, others, strict=True) if info.usable]
        if main.usable:
            self._scheduler = scheduler
        else:
            self.stop(f"the backend did not start again: {main.reason}")
