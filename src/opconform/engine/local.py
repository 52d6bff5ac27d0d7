"""Runners as processes on this machine, so that the oracle uses every core."""

import contextlib
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from functools import partial
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from opconform.engine.forking import fork
from opconform.engine.pool import Event, Finished, Lost, Site
from opconform.engine.runner import AnyBackend, CaseRunner, Judged, Kept, Task, Workload
from opconform.engine.schedule import Notice, Scheduler
from opconform.worker.blame import lack_of
from opconform.worker.memory import keep_freed_memory

_STOPPING = {signal.SIGINT, signal.SIGTERM}
_STOP_SECONDS = 10
_FLUSH_SECONDS = 0.1


def usable_cores() -> int:
    """A container or `taskset` may allow fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _ignore(*_: object) -> None:
    """Unlike SIG_IGN, a handler is not passed on to the backend's worker."""


def _leave(*_: object) -> None:
    signal.signal(signal.SIGTERM, _ignore)
    raise SystemExit


class _Outbox:
    """Sends events in bundles, so that the parent wakes seldom, but holds none back while a backend hangs."""

    def __init__(self, channel: Connection) -> None:
        self._channel, self._lock = channel, threading.Lock()
        self._events: list[Event] = []

    def add(self, event: Event) -> None:
        with self._lock:
            self._events.append(event)
        if not isinstance(event, Judged):
            self._flush()

    def _flush(self) -> None:
        with self._lock, contextlib.suppress(ConnectionError):
            if self._events:
                events, self._events = self._events, []
                self._channel.send(events)

    def flush_until_the_parent_dies(self) -> None:
        parent = multiprocessing.parent_process()
        assert parent
        while not wait([parent.sentinel], _FLUSH_SECONDS):
            self._flush()
        os._exit(1)


def _for_the_parent(error: Exception, label: str) -> Exception:
    """The error itself if it can be sent, so that the caller can catch it by its class."""
    origin = f"in the runner of {label}:\n{traceback.format_exc()}"
    try:
        copy: Exception = pickle.loads(pickle.dumps(error))
    except Exception:
        return RuntimeError(origin)
    copy.add_note(origin)
    return copy


def _serve(channel: Connection, workload: Workload[Any], backend: AnyBackend) -> None:
    signal.signal(signal.SIGINT, _ignore)  # Ctrl-C is the parent's to handle
    signal.signal(signal.SIGTERM, _leave)
    outbox = _Outbox(channel)
    threading.Thread(target=outbox.flush_until_the_parent_dies, daemon=True).start()
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPPING)
    keep_freed_memory()
    try:
        with contextlib.closing(CaseRunner(workload, backend)) as runner:
            outbox.add(runner.opened)
            for task in _tasks(channel):
                for judged in runner.results(task):
                    outbox.add(judged)
                outbox.add(Finished())
    except Exception as error:
        outbox.add(_for_the_parent(error, backend.label))


def _tasks(channel: Connection) -> Iterator[Task]:
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            yield channel.recv()


class LocalPool:
    """Runners are forked, so they start at once, with the source of cases and the engine's imports."""

    batch_cases = 64
    patience = 0.0

    def __init__(self, workload: Workload[Any], backends: Sequence[AnyBackend], jobs: int | None) -> None:
        self._workload = workload
        self._backends = {backend.label: backend for backend in backends}
        self._site = Site("this machine", "", jobs or usable_cores())
        self._runners: dict[int, tuple[BaseProcess, Connection]] = {}
        self._not_started: dict[int, Event] = {}
        self._processes: list[BaseProcess] = []

    def __enter__(self) -> "LocalPool":
        return self

    def __exit__(self, *_: object) -> None:
        for runner in list(self._runners):
            self.close(runner)
        for process in self._processes:
            process.join(_STOP_SECONDS)
            process.kill()
            process.join()

    def sites(self) -> list[Site]:
        return [self._site]

    def open(self, runner: int, site: Site, label: str) -> None:
        try:
            self._fork(runner, label)
        except OSError as error:  # the runners that there are carry on
            self._not_started[runner] = Lost(f"opconform cannot start a process: {lack_of(error) or error.strerror}")

    def _fork(self, runner: int, label: str) -> None:
        channel, far_end = multiprocessing.Pipe()
        # A signal must not reach the child before it has its own handlers.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPPING)
        try:
            process = fork(partial(_serve, far_end, self._workload, self._backends[label]))
            self._runners[runner] = process, channel
            self._processes.append(process)
        finally:
            far_end.close()
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def submit(self, runner: int, task: Task) -> None:
        with contextlib.suppress(OSError):  # `events` will find it lost
            self._runners[runner][1].send(task)

    def close(self, runner: int) -> None:
        if self._not_started.pop(runner, None):
            return
        process, channel = self._runners.pop(runner)
        process.terminate()
        channel.close()

    def events(self) -> list[tuple[int, Event]]:
        if self._not_started:
            return list(self._not_started.items())
        ready = wait([channel for _, channel in self._runners.values()], timeout=1)
        runners = [runner for runner, (_, channel) in self._runners.items() if channel in ready]
        return [(runner, event) for runner in runners for event in self._receive(runner)]

    def _receive(self, runner: int) -> list[Event]:
        process, channel = self._runners[runner]
        try:
            events: list[Event] = channel.recv()
        except (EOFError, OSError):
            process.join(_STOP_SECONDS)
            return [Lost(f"a process of opconform ended with status {process.exitcode}")]
        return events


@contextlib.contextmanager
def local_scheduler(
    workload: Workload[Kept], backends: Sequence[AnyBackend], jobs: int | None = None, notice: Notice | None = None
) -> Iterator[Scheduler[Kept]]:
    """One with `jobs` runners busy at once: one a core by default. On leaving, every process has ended."""
    with LocalPool(workload, backends, jobs) as pool:
        yield Scheduler(pool, [backend.label for backend in backends], notice)
