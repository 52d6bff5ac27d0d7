"""Drives one backend through a worker, and replaces the worker when it is lost."""

import threading
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from opconform.adapter import Program
from opconform.backends.lowering import Declined, lower
from opconform.backends.mapping import MappingFile, read_mapping
from opconform.backends.observation import Observation, from_reply
from opconform.backends.process import NotUsable as NotUsable
from opconform.backends.process import WorkerLost, WorkerProcess
from opconform.backends.registry import Backend
from opconform.errors import InputError
from opconform.graph.case import Case
from opconform.limits import DEFAULT_TIMEOUT
from opconform.spec.library import Library
from opconform.worker import wire
from opconform.worker.blame import explained

_START_SECONDS = 120.0
_QUICKEST_CASE_SECONDS = 0.0003
_LONGEST_DOZE_SECONDS = 0.02
_FEW_CASES = 2


@dataclass(frozen=True)
class Greeting:
    """What a started adapter says of itself."""

    runtime: str
    version: str
    device: str
    details: dict[str, str]
    options: dict[str, Any]
    mapping: MappingFile | None
    extensions: list[str]
    pack_size: int
    max_workers: int | None
    sources_digest: str = ""
    named_rewrites: Sequence[str] = ()
    umbrella_rewrites: Mapping[str, Sequence[str]] = field(default_factory=dict)


@dataclass
class _Job:
    """A case on its way to the worker."""

    request: dict[str, Any]
    retried: str = ""
    """Why it is being run again. It then goes alone, and what happens to it stands."""
    built_alone: bool = False
    """The adapter makes packs, and has left this out of the present one."""


_read_mapping_once = cache(read_mapping)


def _job(program: Program, case: Case) -> _Job:
    inputs = {name: wire.stacked([run[name] for run in case.runs]) for name in case.runs[0]}
    return _Job({"program": program, "runs": len(case.runs), "inputs": inputs})


class Driver:
    """Gives cases to one backend, and says what it did with each. It judges nothing."""

    def __init__(self, backend: Backend, timeout: float = DEFAULT_TIMEOUT, stop: threading.Event | None = None) -> None:
        """Starts the backend, or raises `NotUsable`. Setting `stop` makes any wait raise `Cancelled`."""
        self.backend = backend
        self.timeout = timeout
        self._stop = stop or threading.Event()
        self._worker: WorkerProcess | None = None
        self._unanswered = 0
        try:
            self.greeting = self._start()
        except BaseException:
            self.close()
            raise
        self._pack_size = self.greeting.pack_size

    @property
    def label(self) -> str:
        return self.backend.label

    def __enter__(self) -> "Driver":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the worker. A later case starts another."""
        if self._worker:
            self._worker.close()
        self._worker, self._unanswered = None, 0

    def observe(self, cases: Sequence[Case], library: Library) -> Iterator[Observation]:
        """One observation for each case, in order, each as soon as it is there."""
        lowered = [self._lowered(case, library) for case in cases]
        jobs = [_job(item, case) for item, case in zip(lowered, cases, strict=True) if isinstance(item, Program)]
        answers = self._answers(deque(jobs))
        for item in lowered:
            if isinstance(item, Program):
                yield replace(next(answers), source=item.source) if item.source else next(answers)
            else:
                yield item

    def observe_range(self, case: Case, library: Library, varying: str, patterns: range) -> Iterator[Observation]:
        """Runs the case's program with these bit patterns as one input: an observation for each chunk of that
        input's length, until one fails."""
        program = self._lowered(case, library)
        if isinstance(program, Observation):
            yield program
            return
        fixed = dict(case.runs[0])
        chunk = fixed.pop(varying).size
        request = {"key": case.id, "program": program, "fixed": fixed, "varying": varying, "chunk": chunk}
        retried = ""
        while True:
            try:
                for observation in self._chunks(request, patterns):
                    patterns = patterns[chunk:]
                    yield replace(observation, source=program.source, retried=retried)
            except WorkerLost as lost:
                self.close()
                if lost.from_outside and not retried:
                    retried = lost.headline
                    continue
                yield Observation(lost.status, str(lost), source=program.source)
            except NotUsable as reason:
                self.close()
                yield Observation("not-run", f"the backend did not start again: {reason}")
            return

    def _chunks(self, request: dict[str, Any], patterns: range) -> Iterator[Observation]:
        if self._unanswered:
            self.close()  # an earlier caller stopped listening
        self._running().send(request | {"start": patterns.start, "stop": patterns.stop}, _START_SECONDS)
        self._unanswered, abridged, seconds = len(patterns) // request["chunk"], False, 0.0
        while self._unanswered:
            if self._unanswered > _FEW_CASES and abridged:
                self._running().doze(min(self._unanswered * seconds / 2, _LONGEST_DOZE_SECONDS))
            reply = self._running().receive(self.timeout)
            self._unanswered = self._unanswered - 1 if reply["status"] == "ran" else 0
            if reply.get("restart"):
                self.close()
            observation = from_reply(reply)
            seconds = observation.seconds
            abridged = all(output.like for run in observation.runs for output in run.outputs)
            yield observation

    def _lowered(self, case: Case, library: Library) -> Program | Observation:
        """The program as this backend takes it, or the reason that it cannot be given one."""
        if not case.runs:
            return Observation("ran")
        try:
            return lower(case, library, self.greeting.mapping, self.greeting.extensions)
        except Declined as declined:
            return Observation("unsupported", str(declined), allowed=declined.allowed, attempted=False)
        except InputError:
            raise
        except Exception as error:
            return Observation("not-run", f"opconform cannot write this program for the backend: {explained(error)}")

    def _answers(self, waiting: deque[_Job]) -> Iterator[Observation]:
        if self._unanswered:
            self.close()  # an earlier caller stopped listening
        pack: list[_Job] = []
        while waiting:
            try:
                if not self._unanswered:
                    batch = list(islice(waiting, self._batch_size(waiting[0])))
                    pack = batch if self.greeting.pack_size > 1 and len(batch) > 1 else []
                    self._send(batch, packed=bool(pack))
                observation = self._next_observation()
            except WorkerLost as lost:
                self.close()
                if pack and not waiting[0].built_alone:
                    self._break_up(pack, lost)
                    continue
                if lost.from_outside and not waiting[0].retried:
                    waiting[0].retried = lost.headline
                    continue
                if lost.status == "timeout":
                    self._pack_size = self.greeting.pack_size  # this case hangs alone, so the size was not to blame
                observation = Observation(lost.status, str(lost))
            except NotUsable as reason:
                self.close()
                for _ in waiting:
                    yield Observation("not-run", f"the backend did not start again: {reason}")
                return
            job = waiting.popleft()
            is_plain = not (job.retried or job.built_alone)
            yield observation if is_plain else replace(observation, retried=job.retried, built_alone=job.built_alone)

    def _batch_size(self, first: _Job) -> int | None:
        if first.retried:
            return 1
        return self._pack_size if self.greeting.pack_size > 1 else None

    def _send(self, batch: list[_Job], *, packed: bool) -> None:
        """Building a pack gets the time of one case, so that a hang there costs no more than any other."""
        for job in batch:
            job.built_alone = self.greeting.pack_size > 1 and not packed
        worker = self._running()
        request = {"cases": [job.request for job in batch], "packing": self.greeting.pack_size > 1}
        worker.send(request, max(self.timeout, _START_SECONDS))
        self._unanswered = len(batch)
        if packed:
            built = worker.receive(self.timeout)
            for place in built["left_out"]:
                batch[place].built_alone = True
            for job in batch if built["error"] else ():
                job.retried = f"a pack of {len(batch)} programs was not built: {built['error']}"

    def _next_observation(self) -> Observation:
        worker = self._running()
        if self._unanswered > _FEW_CASES:
            worker.doze(min(self._unanswered, 64) * _QUICKEST_CASE_SECONDS)
        reply = worker.receive(self.timeout)
        self._unanswered -= 1
        if reply.get("restart"):
            self.close()
        return from_reply(reply, next_is_ready=self._unanswered > 0 and worker.has_reply)

    def _break_up(self, pack: list[_Job], lost: WorkerLost) -> None:
        """Any program in the pack may be to blame, or none, so each that has no answer yet goes alone."""
        for job in pack:
            job.retried = f"a pack of {len(pack)} programs was lost: {lost.headline}"
        if lost.status == "timeout":
            self._pack_size = max(1, len(pack) // 2)  # packs this large may just be too slow to build

    def _running(self) -> WorkerProcess:
        if self._worker is None:
            self._start()
        assert self._worker
        return self._worker

    def _start(self) -> Greeting:
        backend = self.backend
        self._worker = WorkerProcess(backend.python, self._stop)
        request = {"location": backend.location, "attribute": backend.attribute, "options": dict(backend.options)}
        try:
            self._worker.send(request, _START_SECONDS)
            reply = self._worker.receive(max(self.timeout, _START_SECONDS))
        except WorkerLost as lost:
            reply = {"status": "unusable", "message": f"on starting, {lost}"}
        status = reply.pop("status")
        if status == "bad-option":
            raise InputError(f"backend '{backend.label}': {reply['message']}")
        if status == "missing" and backend.install:
            raise NotUsable(f"{reply['message']}. To get it: {backend.install}")
        if status != "ready" and backend.release:
            folder = Path(backend.python).parent.parent
            advice = f"If its environment is damaged, delete {folder} to have it built again."
            raise NotUsable(f"{reply['message']}\n{advice}")
        if status != "ready":
            raise NotUsable(reply["message"])
        mapping = _read_mapping_once(Path(reply["mapping"])) if reply["mapping"] else None
        return Greeting(**{**reply, "mapping": mapping})
