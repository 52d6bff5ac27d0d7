"""Shares a suite's cases among the lanes of a pool, and streams their results."""

import itertools
import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from opconform.engine.backlog import Backlog
from opconform.engine.lane import Event, Finished, Lost, Opened, Pool, Site
from opconform.engine.startup import identity
from opconform.errors import InputError
from opconform.results.model import BackendInfo, ResultLine
from opconform.sources.catalogue.plan import Plan

_STARTING_AT_ONCE = 4


@dataclass(eq=False)
class _Work:
    """One backend in this run."""

    label: str
    opened: Opened | None = None
    """What the first usable lane said. Every other lane must hold the same backend."""
    backlog: Backlog | None = None
    lanes: list["_Lane"] = field(default_factory=list)
    refusals: dict[str, BackendInfo | InputError] = field(default_factory=dict)
    """By the address of a site that cannot run it."""
    start_seconds: float = 0.0
    seconds: float = 0.0
    done: int = 0
    last_seen: float = field(default_factory=time.monotonic)
    """When it last had a lane."""


@dataclass(eq=False)
class _Lane:
    number: int
    work: _Work
    site: Site
    starting: bool = True
    busy_since: float | None = field(default_factory=time.monotonic)
    owed: dict[str, int] = field(default_factory=dict)
    """The places of its task's cases that have no result yet, by id."""


def _not_usable(label: str, reason: str) -> BackendInfo:
    return BackendInfo(backend=label, name=label, usable=False, reason=reason)


class Scheduler:
    """Gives each free slot to the backend that has had least time, so a slow one holds up no other."""

    def __init__(self, pool: Pool, plans: Sequence[Plan], labels: Sequence[str], notice: Callable[[str], None]) -> None:
        self._pool, self._plans, self._notice = pool, plans, notice
        self._works = [_Work(label) for label in labels]
        self._lanes: dict[int, _Lane] = {}
        self._numbers = itertools.count()

    def start(self) -> list[BackendInfo]:
        """Starts each backend on some site that has it, and describes them all."""
        while undecided := [work for work in self._works if not work.opened and not self._is_stranded(work)]:
            for site, work in itertools.product(self._pool.sites(), undecided):
                first_on_host = all(lane.site.host != site.host for lane in work.lanes)
                has_room = self._load(site) < max(site.slots, _STARTING_AT_ONCE)
                if first_on_host and has_room and site.address not in work.refusals:
                    self._open(work, site)
            for number, event in self._pool.events():
                if (lane := self._lanes.get(number)) and lane.starting:
                    self._on_opening(lane, event)
                elif lane:
                    self._close(lane)  # lost while idle
        return [work.opened.info if work.opened else self._why_not(work) for work in self._works]

    def results(self, places: Mapping[str, Sequence[int]]) -> Iterator[ResultLine]:
        """A result for each of these plans on each usable backend, exactly once, in the order of finishing."""
        for work in self._works:
            if work.opened:
                sizes = self._pool.batch_cases, work.opened.pack_size
                work.backlog = Backlog(work.label, self._plans, places[work.label], *sizes)
        events: list[tuple[int, Event]] = []
        while True:
            if not events or not all(isinstance(event, ResultLine) for _, event in events):
                yield from self._retire()
                if not any(work.lanes or (work.backlog and work.backlog.waiting) for work in self._works):
                    return
                self._dispatch()
            events = self._pool.events()
            for number, event in events:
                if (lane := self._lanes.get(number)) and lane.starting:
                    self._on_opening(lane, event)
                elif lane:
                    yield from self._on_working(lane, event)

    def _why_not(self, work: _Work) -> BackendInfo:
        for refusal in work.refusals.values():
            if isinstance(refusal, BackendInfo):
                return refusal
        for error in work.refusals.values():
            assert isinstance(error, InputError)
            raise error
        return _not_usable(work.label, "the cluster has no worker")

    def _is_stranded(self, work: _Work) -> bool:
        """It has no lane, and nowhere to open one."""
        sites = self._pool.sites()
        if work.lanes or any(site.address not in work.refusals for site in sites):
            return False
        # A lost site may come back, but those that refused from the start will not change their minds.
        return bool(sites and not work.opened) or time.monotonic() - work.last_seen >= self._pool.patience

    def _load(self, site: Site) -> int:
        return sum(lane.site == site and lane.busy_since is not None for lane in self._lanes.values())

    def _open(self, work: _Work, site: Site) -> None:
        lane = _Lane(next(self._numbers), work, site)
        self._pool.open(lane.number, site, work.label)
        self._lanes[lane.number] = lane
        work.lanes.append(lane)

    def _close(self, lane: _Lane) -> None:
        self._pool.close(lane.number)
        del self._lanes[lane.number]
        lane.work.lanes.remove(lane)
        lane.work.last_seen = time.monotonic()

    def _on_opening(self, lane: _Lane, event: Event) -> None:
        work = lane.work
        if isinstance(event, Lost):
            refusal: BackendInfo | InputError = _not_usable(work.label, event.reason)
        elif isinstance(event, InputError):
            refusal = event
        elif isinstance(event, Exception):
            raise event
        else:
            assert isinstance(event, Opened) and lane.busy_since
            refusal = event.info
            if event.info.usable:
                work.opened = work.opened or event
                own, wanted = identity(event.info), identity(work.opened.info)
                if own == wanted:
                    work.start_seconds = time.monotonic() - lane.busy_since
                    lane.starting, lane.busy_since = False, None
                    return
                refusal = _not_usable(work.label, f"it has {own}, and this run is of {wanted}")
                self._notice(f"{work.label} is not run on {lane.site.address}: {refusal.reason}")
        work.refusals[lane.site.address] = refusal
        self._close(lane)

    def _on_working(self, lane: _Lane, event: Event) -> Iterator[ResultLine]:
        work = lane.work
        assert work.backlog
        if isinstance(event, ResultLine):
            del lane.owed[event.case]
            work.done += 1
            work.backlog.note(event)
            yield event
        elif isinstance(event, Finished):
            assert lane.busy_since
            work.seconds += time.monotonic() - lane.busy_since
            yield from work.backlog.put_back(list(lane.owed.values()))
            lane.busy_since, lane.owed = None, {}
        elif isinstance(event, Lost):
            self._close(lane)
            self._notice(f"{event.reason}. Its share of {work.label} will be done again.")
            yield from work.backlog.lost(list(lane.owed.values()), event.reason)
        elif isinstance(event, Exception):
            raise event

    def _retire(self) -> Iterator[ResultLine]:
        """Ends the lanes of backends that are done, and gives up on those that have nowhere to run."""
        for work in self._works:
            if work.backlog and work.backlog.waiting and self._is_stranded(work):
                last = [getattr(each, "reason", str(each)) for each in work.refusals.values()][-1:]
                yield from work.backlog.give_up(": ".join(["the backend did not start again", *last]))
            working = any(not lane.starting and lane.busy_since for lane in work.lanes)
            if work.backlog and not work.backlog.waiting and not working:
                for lane in list(work.lanes):
                    self._close(lane)

    def _wants_lane(self, work: _Work, site: Site) -> bool:
        assert work.opened and work.backlog
        on_host = sum(lane.site.host == site.host for lane in work.lanes)
        if site.address in work.refusals or on_host >= (work.opened.max_workers or math.inf):
            return False
        seconds_left = len(work.backlog.waiting) * work.seconds / max(1, work.done)
        return not work.lanes or seconds_left / (len(work.lanes) + 1) > work.start_seconds

    def _dispatch(self) -> None:
        for site in self._pool.sites():
            while self._load(site) < site.slots and (moves := list(self._moves(site))):
                _, work, lane = min(moves, key=lambda move: move[0])
                if lane is None:
                    self._open(work, site)
                    continue
                assert work.backlog
                task = work.backlog.take()
                lane.busy_since, lane.owed = time.monotonic(), {self._plans[at].id: at for at in task.places}
                self._pool.submit(lane.number, task)

    def _moves(self, site: Site) -> Iterator[tuple[tuple[bool, bool, float], _Work, _Lane | None]]:
        """For each backend, its rank and an idle lane on the site, or None to open one."""
        for work in self._works:
            busy = any(lane.busy_since for lane in work.lanes)
            # Until it has answered, one lane finds out whether it can at all.
            if work.backlog and work.backlog.waiting and (work.backlog.has_answered or not busy):
                idle = next((lane for lane in work.lanes if lane.site == site and not lane.busy_since), None)
                if idle or self._wants_lane(work, site):
                    yield (busy, idle is None, work.seconds), work, idle
