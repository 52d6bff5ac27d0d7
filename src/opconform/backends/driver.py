"""Drives one backend through a worker, and replaces the worker when it is lost."""

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from opconform.adapter import Program
from opconform.backends.lowering import Declined, lower
from opconform.backends.mapping import MappingFile, read_mapping
from opconform.backends.observation import Observation, from_reply
from opconform.backends.process import WorkerLost, WorkerProcess
from opconform.backends.registry import Backend
from opconform.errors import InputError
from opconform.graph.case import Case
from opconform.limits import DEFAULT_TIMEOUT
from opconform.spec.library import Library
from opconform.worker import wire

_START_SECONDS = 120.0
_QUICKEST_CASE_SECONDS = 0.0003
_FEW_CASES = 2


class NotUsable(Exception):
    """The backend cannot run here. The message says why, and what to do."""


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


_read_mapping_once = cache(read_mapping)


class Driver:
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
        lowered: list[Program | Declined] = []
        for case in cases:
            try:
                lowered.append(lower(case, library, self.greeting.mapping, self.greeting.extensions))
            except Declined as declined:
                lowered.append(declined)
        jobs = [
            {
                "program": program,
                "runs": len(case.runs),
                "inputs": {name: wire.stacked([run[name] for run in case.runs]) for name in case.runs[0]},
            }
            for program, case in zip(lowered, cases, strict=True)
            if isinstance(program, Program)
        ]
        answers = self._answers(deque(jobs))
        for item in lowered:
            if isinstance(item, Declined):
                yield Observation("unsupported", str(item), allowed=item.allowed)
            else:
                yield replace(next(answers), source=item.source)

    def observe_range(self, case: Case, library: Library, varying: str, patterns: range) -> Iterator[Observation]:
        """Runs the case's program with these bit patterns as one input: an observation for each chunk of that
        input's length, until one fails."""
        try:
            program = lower(case, library, self.greeting.mapping, self.greeting.extensions)
        except Declined as declined:
            yield Observation("unsupported", str(declined), allowed=declined.allowed)
            return
        if self._unanswered:
            self.close()
        fixed = dict(case.runs[0])
        chunk = fixed.pop(varying).size
        request = {"key": case.id, "program": program, "fixed": fixed, "varying": varying, "chunk": chunk}
        try:
            self._running().send(request | {"start": patterns.start, "stop": patterns.stop}, _START_SECONDS)
            self._unanswered, abridged = len(patterns) // chunk, False
            while self._unanswered:
                if self._unanswered > _FEW_CASES and abridged:
                    self._running().doze(self._unanswered * _QUICKEST_CASE_SECONDS / 2)
                reply = self._running().receive(self.timeout)
                self._unanswered = self._unanswered - 1 if reply["status"] == "ran" else 0
                if reply.get("restart"):
                    self.close()
                observation = from_reply(reply)
                abridged = all(output.like for run in observation.runs for output in run.outputs)
                yield replace(observation, source=program.source)
        except WorkerLost as lost:
            self.close()
            yield Observation(lost.status, str(lost), source=program.source)
        except NotUsable as reason:
            self.close()
            yield Observation("not-run", f"the backend did not start again: {reason}")

    def _answers(self, waiting: deque[dict[str, Any]]) -> Iterator[Observation]:
        if self._unanswered:
            self.close()  # an earlier caller stopped listening, and its replies must not be taken for these
        packing, alone, in_company = self.greeting.pack_size > 1, False, False
        while waiting:
            try:
                if not self._unanswered:
                    batch = list(waiting)[: 1 if alone else self.greeting.pack_size if packing else None]
                    in_company = packing and len(batch) > 1
                    self._running().send(batch, max(self.timeout, _START_SECONDS))
                    self._unanswered = len(batch)
                if self._unanswered > _FEW_CASES:
                    self._running().doze(min(self._unanswered, 64) * _QUICKEST_CASE_SECONDS)
                # The first reply of a pack waits for the whole pack to be built.
                reply = self._running().receive(self.timeout * (self._unanswered if in_company else 1))
                self._unanswered -= 1
                observation = from_reply(reply)
                if reply.get("restart"):
                    self.close()
            except WorkerLost as lost:
                self.close()
                if in_company:
                    alone = True  # any program in the pack may be to blame
                    continue
                observation = Observation(lost.status, str(lost))
            except NotUsable as reason:
                self.close()
                for _ in waiting:
                    yield Observation("not-run", f"the backend did not start again: {reason}")
                return
            waiting.popleft()
            yield observation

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
            raise NotUsable(f"on starting, {lost}") from None
        status = reply.pop("status")
        if status == "bad-option":
            raise InputError(f"backend '{backend.label}': {reply['message']}")
        if status == "missing" and backend.install:
            raise NotUsable(f"{reply['message']}. To get it: {backend.install}")
        if status != "ready":
            raise NotUsable(reply["message"])
        mapping = _read_mapping_once(Path(reply["mapping"])) if reply["mapping"] else None
        return Greeting(**{**reply, "mapping": mapping})
