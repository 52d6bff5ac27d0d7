"""Shares a suite's cases among workers, and streams their results."""

import math
import queue
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence

from opconform.backends.driver import Driver, NotUsable
from opconform.backends.process import Cancelled
from opconform.cases.case import Plan
from opconform.cases.selection import Suite
from opconform.engine.examiner import Examiner, result_line
from opconform.results.model import ResultLine

_BATCH_CASES = 64
_BATCH_ELEMENTS = 2**21
_SCOUTS = 12
_PATIENCE_SECONDS = 30
_CASES_WORTH_A_WORKER = 1_500


def _batches(plans: Sequence[Plan], limit: int) -> Iterator[list[Plan]]:
    batch: list[Plan] = []
    elements = 0
    for plan in plans:
        batch.append(plan)
        elements += sum(map(math.prod, plan.layout.shapes))
        if len(batch) >= limit or elements >= _BATCH_ELEMENTS:
            yield batch
            batch, elements = [], 0
    if batch:
        yield batch


def _not_run(backend: str, plan: Plan, reason: str) -> ResultLine:
    return ResultLine(
        backend=backend, case=plan.id, op=plan.spec.op, dtype=plan.dtype, outcome="not-run", message=reason
    )


class _Work:
    """One backend's remaining cases."""

    def __init__(self, driver: Driver, suite: Suite) -> None:
        self.suite, self.backend, self.timeout = suite, driver.backend, driver.timeout
        self.idle = [driver]
        self.room = driver.greeting.max_workers or math.inf
        self.workers = 0
        self.has_answered = False
        self.batches = deque(_batches(suite.plans, max(_BATCH_CASES, driver.greeting.pack_size)))

    def results(self, driver: Driver, plans: list[Plan]) -> Iterator[ResultLine]:
        cases = [self.suite.build(plan) for plan in plans]
        for examination in Examiner(driver, self.suite.library).examine(cases):
            yield result_line(self.backend.label, examination)

    def watch(self, driver: Driver, plans: list[Plan]) -> Iterator[ResultLine]:
        """A batch's results. On a death before any answer, first sees whether the backend can answer at all."""
        done = set()
        for result in self.results(driver, plans):
            done.add(result.case)
            yield result
            if result.outcome in ("crash", "timeout") and not self.has_answered:
                break
            self.has_answered |= result.outcome not in ("unsupported", "crash", "timeout")
        else:
            return
        rest = [plan for plan in plans if plan.id not in done] + [plan for batch in self.batches for plan in batch]
        self.batches.clear()
        yield from self._scout(driver, rest, result)

    def _scout(self, driver: Driver, plans: list[Plan], death: ResultLine) -> Iterator[ResultLine]:
        """Tries cases from all over the suite. If it dies on each, the rest are not run."""
        stride = next(n for n in range(int(0.618 * len(plans)) + 1, 2 * len(plans) + 2) if math.gcd(n, len(plans)) == 1)
        tried, deaths, started = set(), 1, time.monotonic()
        for turn in range(1, len(plans) + 1):
            patience_over = deaths >= 4 and time.monotonic() - started > _PATIENCE_SECONDS
            if self.has_answered or deaths >= _SCOUTS or patience_over:
                break
            plan = plans[turn * stride % len(plans)]
            tried.add(plan.id)
            (result,) = self.results(driver, [plan])
            yield result
            deaths += result.outcome in ("crash", "timeout")
            self.has_answered = result.outcome not in ("unsupported", "crash", "timeout")
        rest = [plan for plan in plans if plan.id not in tried]
        if self.has_answered:
            self.batches.extend(_batches(rest, max(_BATCH_CASES, driver.greeting.pack_size)))
            return
        first_line = death.message.partition("\n")[0]
        reason = f"given up after it died or hung on all {deaths} cases tried from across the suite ({first_line})"
        yield from (_not_run(self.backend.label, plan, reason) for plan in rest)


class _Lanes:
    """Threads that each drive one worker at a time."""

    def __init__(self, works: list[_Work], stop: threading.Event) -> None:
        self.works, self.stop = works, stop
        self.results: queue.Queue[ResultLine | BaseException | None] = queue.Queue()
        self._changed = threading.Condition()

    def _claim(self) -> _Work | None:
        """A backend with no worker yet, or else the one with most left for another worker."""
        with self._changed:
            while not self.stop.is_set():
                open_works = [
                    work
                    for work in self.works
                    if (work.batches and not work.workers)
                    or (
                        work.has_answered
                        and work.workers < work.room
                        and len(work.batches) * _BATCH_CASES > _CASES_WORTH_A_WORKER * work.workers
                    )
                ]
                if open_works:
                    work = max(open_works, key=lambda work: (not work.workers, len(work.batches) / (1 + work.workers)))
                    work.workers += 1
                    return work
                if all(work.has_answered or not work.workers for work in self.works):
                    break
                self._changed.wait(0.05)
        return None

    def _drain(self, work: _Work) -> None:
        try:
            driver = work.idle.pop() if work.idle else Driver(work.backend, work.timeout, self.stop)
        except NotUsable:
            work.room = 1  # the first worker carries on alone
            return
        with driver:
            while True:
                with self._changed:
                    if self.stop.is_set() or not work.batches:
                        return
                    plans = work.batches.popleft()
                for result in work.watch(driver, plans):
                    self.results.put(result)

    def serve(self) -> None:
        try:
            while work := self._claim():
                try:
                    self._drain(work)
                finally:
                    with self._changed:
                        work.workers -= 1
        except Cancelled:
            pass
        except BaseException as error:
            self.results.put(error)
        self.results.put(None)


def run_suite(
    suite: Suite, drivers: Sequence[Driver], jobs: int, stop: threading.Event
) -> Generator[ResultLine, None, None]:
    """Every case on every driver's backend, in the order of finishing. `stop` is the drivers' own."""
    lanes = _Lanes([_Work(driver, suite) for driver in drivers], stop)
    threads = [threading.Thread(target=lanes.serve) for _ in range(jobs)]
    try:
        for thread in threads:
            thread.start()
        running = len(threads)
        while running:
            item = lanes.results.get()
            if isinstance(item, BaseException):
                raise item
            if item is None:
                running -= 1
            else:
                yield item
    except BaseException:
        stop.set()
        raise
    finally:
        for thread in threads:
            if thread.is_alive():
                thread.join()
