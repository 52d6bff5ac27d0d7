"""Lanes as processes on this machine, so that the oracle uses every core."""

import contextlib
import gc
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Sequence
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from opconform.backends.registry import Backend
from opconform.engine.lane import Event, Finished, Lane, Lost, Site, Task
from opconform.errors import InputError
from opconform.results.model import ResultLine
from opconform.sources.catalogue.selection import Suite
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
        if not isinstance(event, ResultLine):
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


def _serve(channel: Connection, suite: Suite, backend: Backend, timeout: float) -> None:
    signal.signal(signal.SIGINT, _ignore)  # Ctrl-C is the parent's to handle
    signal.signal(signal.SIGTERM, _leave)
    outbox = _Outbox(channel)
    threading.Thread(target=outbox.flush_until_the_parent_dies, daemon=True).start()
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPPING)
    gc.freeze()  # what was inherited stays shared, and is never searched for cycles
    keep_freed_memory()
    try:
        with contextlib.closing(Lane(suite, backend, timeout)) as lane:
            outbox.add(lane.opened)
            while True:
                for result in lane.results(channel.recv()):
                    outbox.add(result)
                outbox.add(Finished())
    except (EOFError, ConnectionError):
        pass
    except InputError as error:
        outbox.add(InputError(str(error)))
    except Exception:
        outbox.add(RuntimeError(f"in the lane of {backend.label}:\n{traceback.format_exc()}"))


class LocalPool:
    """Lanes are forked, so they start at once, with the suite's plans and the engine's imports."""

    batch_cases = 64
    patience = 0.0

    def __init__(self, suite: Suite, backends: Sequence[Backend], timeout: float, jobs: int | None) -> None:
        self._suite, self._timeout = suite, timeout
        self._backends = {backend.label: backend for backend in backends}
        self._site = Site("this machine", "", jobs or usable_cores())
        self._lanes: dict[int, tuple[BaseProcess, Connection]] = {}
        self._processes: list[BaseProcess] = []

    def __enter__(self) -> "LocalPool":
        return self

    def __exit__(self, *_: object) -> None:
        for lane in list(self._lanes):
            self.close(lane)
        for process in self._processes:
            process.join(_STOP_SECONDS)
            process.kill()
            process.join()

    def sites(self) -> list[Site]:
        return [self._site]

    def open(self, lane: int, site: Site, label: str) -> None:
        context = multiprocessing.get_context("fork")
        channel, far_end = context.Pipe()
        process = context.Process(target=_serve, args=(far_end, self._suite, self._backends[label], self._timeout))
        # A signal must not reach the child before it has its own handlers.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPPING)
        try:
            process.start()
            self._lanes[lane] = process, channel
            self._processes.append(process)
        finally:
            far_end.close()
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def submit(self, lane: int, task: Task) -> None:
        with contextlib.suppress(OSError):  # `events` will find it lost
            self._lanes[lane][1].send(task)

    def close(self, lane: int) -> None:
        process, channel = self._lanes.pop(lane)
        process.terminate()
        channel.close()

    def events(self) -> list[tuple[int, Event]]:
        ready = wait([channel for _, channel in self._lanes.values()], timeout=1)
        lanes = [lane for lane, (_, channel) in self._lanes.items() if channel in ready]
        return [(lane, event) for lane in lanes for event in self._receive(lane)]

    def _receive(self, lane: int) -> list[Event]:
        process, channel = self._lanes[lane]
        try:
            events: list[Event] = channel.recv()
        except (EOFError, OSError):
            process.join(_STOP_SECONDS)
            return [Lost(f"a process of opconform ended with status {process.exitcode}")]
        return events
