"""The one run loop: shares cases among the runners of a pool, and streams their results."""

import itertools
import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic

from opconform.backends.driver import Greeting
from opconform.engine.backlog import Backlog
from opconform.engine.pool import Event, Finished, Lost, Pool, Site
from opconform.engine.runner import Judged, Kept, Opened
from opconform.engine.startup import STARTING_AT_ONCE, identity
from opconform.errors import InputError
from opconform.results.model import BackendInfo
from opconform.sources.source import Entry

Notice = Callable[[str], None]
"""Tells the user of something that changes no result, such as a lost machine."""


@dataclass(eq=False)
class _BackendState:
    label: str
    opened: Opened | None = None
    """What the first usable runner said. Every other runner must hold the same backend."""
    backlog: Backlog | None = None
    runners: list["_RunnerState"] = field(default_factory=list)
    refusals: dict[str, BackendInfo | InputError] = field(default_factory=dict)
    """By the address of a site that cannot run it."""
    start_seconds: float = 0.0
    busy_seconds: float = 0.0
    cases_done: int = 0
    last_seen: float = field(default_factory=time.monotonic)
    """When it last had a runner."""

    @property
    def cases_left(self) -> float:
        return self.backlog.left if self.backlog else 0

    @property
    def is_working(self) -> bool:
        return any(runner.busy_since and not runner.starting for runner in self.runners)


@dataclass(eq=False)
class _RunnerState:
    number: int
    backend: _BackendState
    site: Site
    starting: bool = True
    busy_since: float | None = field(default_factory=time.monotonic)
    owed: dict[str, Entry] = field(default_factory=dict)
    """The cases of its task that have no result yet, by id."""


def _not_usable(label: str, reason: str) -> BackendInfo:
    return BackendInfo(backend=label, name=label, usable=False, reason=reason)


class Scheduler(Generic[Kept]):
    """Call `start` once, and then `results` for each lot of cases.

    Each free slot goes to the backend that has had least time, so a slow one holds up no other.
    """

    def __init__(
        self, pool: Pool, labels: Sequence[str], notice: Notice | None = None, *, keep_workers: bool = False
    ) -> None:
        """A backend's workers end with its last case and free their device, unless `keep_workers` is set."""
        self._pool, self._keep_workers = pool, keep_workers
        self._notice = notice or (lambda _: None)
        self._backends = {label: _BackendState(label) for label in labels}
        self._runners: dict[int, _RunnerState] = {}
        self._numbers = itertools.count()

    def start(self, *, in_pairs: bool = False) -> list[BackendInfo]:
        """Starts each backend on some site that has it, and describes them all.

        With `in_pairs`, a free slot starts a second runner at once, before the backend has said how many it holds.
        """
        backends = self._backends.values()
        while undecided := [backend for backend in backends if not backend.opened and not self._is_stranded(backend)]:
            for site, backend in itertools.product(self._pool.sites(), undecided):
                first_on_host = all(runner.site.host != site.host for runner in backend.runners)
                has_room = self._load(site) < max(site.slots, STARTING_AT_ONCE)
                if first_on_host and has_room and site.address not in backend.refusals:
                    self._open(backend, site)
                    if in_pairs and self._load(site) < site.slots:
                        self._open(backend, site)
            for number, event in self._pool.events():
                if (runner := self._runners.get(number)) and runner.starting:
                    self._on_opening(runner, event)
                elif runner:
                    self._close(runner)  # lost while idle
        return [backend.opened.info if backend.opened else self._why_not(backend) for backend in backends]

    def greeting(self, label: str) -> Greeting:
        """What a usable backend said of itself."""
        opened = self._backends[label].opened
        assert opened and opened.greeting
        return opened.greeting

    def results(self, entries: Mapping[str, Iterable[Entry]], *, in_order: bool = False) -> Iterator[Judged[Kept]]:
        """Exactly one result for each entry of each usable backend. `entries` are by the backend's label.

        Results come as they are finished, or with `in_order` in the order of each backend's entries.
        """
        for abandoned in [runner for runner in self._runners.values() if runner.busy_since and not runner.starting]:
            self._close(abandoned)  # an earlier caller stopped listening, and its results must not pass for these
        for label, backend in self._backends.items():
            backend.backlog = None
            if backend.opened:
                own = entries.get(label, ())
                backend.backlog = Backlog(label, own, self._pool.batch_cases, backend.opened, in_order=in_order)
        events: list[tuple[int, Event]] = []
        while True:
            # A result changes nothing here, unless it is the backend's first answer and a runner waits for that.
            is_idle = any(runner.busy_since is None for runner in self._runners.values())
            if is_idle or not events or not all(isinstance(event, Judged) for _, event in events):
                yield from self._retire()
                if not any(backend.cases_left or backend.is_working for backend in self._backends.values()):
                    return
                self._dispatch()
            events = self._pool.events()
            for number, event in events:
                if (runner := self._runners.get(number)) and runner.starting:
                    self._on_opening(runner, event)
                elif runner:
                    yield from self._on_working(runner, event)

    def end_workers(self, label: str) -> None:
        """The backend's next case runs in a new process."""
        for runner in list(self._backends[label].runners):
            self._close(runner)

    def _why_not(self, backend: _BackendState) -> BackendInfo:
        for refusal in backend.refusals.values():
            if isinstance(refusal, BackendInfo):
                return refusal
        for error in backend.refusals.values():
            assert isinstance(error, InputError)
            raise error
        return _not_usable(backend.label, "the cluster has no worker")

    def _is_stranded(self, backend: _BackendState) -> bool:
        """It has no runner, and nowhere to open one."""
        sites = self._pool.sites()
        if backend.runners or any(site.address not in backend.refusals for site in sites):
            return False
        # A lost site may come back, but those that refused from the start will not change their minds.
        return bool(sites and not backend.opened) or time.monotonic() - backend.last_seen >= self._pool.patience

    def _load(self, site: Site) -> int:
        return sum(runner.site == site and runner.busy_since is not None for runner in self._runners.values())

    def _open(self, backend: _BackendState, site: Site) -> None:
        runner = _RunnerState(next(self._numbers), backend, site)
        self._pool.open(runner.number, site, backend.label)
        self._runners[runner.number] = runner
        backend.runners.append(runner)

    def _close(self, runner: _RunnerState) -> None:
        self._pool.close(runner.number)
        del self._runners[runner.number]
        runner.backend.runners.remove(runner)
        runner.backend.last_seen = time.monotonic()

    def _on_opening(self, runner: _RunnerState, event: Event) -> None:
        backend = runner.backend
        if isinstance(event, Lost):
            refusal: BackendInfo | InputError = _not_usable(backend.label, event.reason)
        elif isinstance(event, InputError):
            refusal = event
        elif isinstance(event, Exception):
            raise event
        else:
            assert isinstance(event, Opened) and runner.busy_since
            refusal = event.info
            if event.info.usable:
                backend.opened = backend.opened or event
                own, wanted = identity(event.info), identity(backend.opened.info)
                if own == wanted:
                    backend.start_seconds = time.monotonic() - runner.busy_since
                    runner.starting, runner.busy_since = False, None
                    return
                refusal = _not_usable(backend.label, f"it has {own}, and this run is of {wanted}")
                self._notice(f"{backend.label} is not run on {runner.site.address}: {refusal.reason}")
        backend.refusals[runner.site.address] = refusal
        self._close(runner)

    def _on_working(self, runner: _RunnerState, event: Event) -> Iterator[Judged[Kept]]:
        backend = runner.backend
        assert backend.backlog
        if isinstance(event, Judged):
            del runner.owed[event.result.case]
            backend.cases_done += 1
            yield from backend.backlog.settle(event)
        elif isinstance(event, Finished):
            assert runner.busy_since
            backend.busy_seconds += time.monotonic() - runner.busy_since
            yield from backend.backlog.put_back(list(runner.owed.values()))
            runner.busy_since, runner.owed = None, {}
        elif isinstance(event, Lost):
            self._close(runner)
            self._notice(f"{event.reason}. Its share of {backend.label} will be done again.")
            yield from backend.backlog.lost(list(runner.owed.values()), event.reason)
        elif isinstance(event, Exception):
            raise event

    def _retire(self) -> Iterator[Judged[Kept]]:
        """Ends the runners of backends that are done, and gives up on those that have nowhere to run."""
        for backend in self._backends.values():
            if backend.backlog and backend.cases_left and self._is_stranded(backend):
                last = [getattr(refusal, "reason", str(refusal)) for refusal in backend.refusals.values()][-1:]
                yield from backend.backlog.give_up(": ".join(["the backend did not start again", *last]))
            if not (backend.cases_left or backend.is_working or self._keep_workers):
                self.end_workers(backend.label)

    def _wants_runner(self, backend: _BackendState, site: Site) -> bool:
        """Another is opened only if its share of the work outlasts its start."""
        on_host = sum(runner.site.host == site.host for runner in backend.runners)
        if site.address in backend.refusals or on_host >= (self.greeting(backend.label).max_workers or math.inf):
            return False
        seconds_left = backend.cases_left * backend.busy_seconds / max(1, backend.cases_done)
        return not backend.runners or seconds_left / (len(backend.runners) + 1) > backend.start_seconds

    def _dispatch(self) -> None:
        for site in self._pool.sites():
            while self._load(site) < site.slots and (moves := list(self._moves(site))):
                _, backend, runner = min(moves, key=lambda move: move[0])
                if runner is None:
                    self._open(backend, site)
                    continue
                assert backend.backlog
                task = backend.backlog.take(from_the_end=backend.runners.index(runner) % 2 == 1)
                runner.busy_since, runner.owed = time.monotonic(), {entry.id: entry for entry in task.entries}
                self._pool.submit(runner.number, task)

    def _moves(self, site: Site) -> Iterator[tuple[tuple[bool, bool, float], _BackendState, _RunnerState | None]]:
        """For each backend, its rank and an idle runner on the site, or None to open one."""
        for backend in self._backends.values():
            busy = any(runner.busy_since for runner in backend.runners)
            if backend.backlog and backend.cases_left and (backend.backlog.takes_another_runner or not busy):
                idle = [runner for runner in backend.runners if runner.site == site and not runner.busy_since]
                if idle or self._wants_runner(backend, site):
                    yield (busy, not idle, backend.busy_seconds), backend, idle[0] if idle else None
