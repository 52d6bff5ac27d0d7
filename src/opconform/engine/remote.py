"""What runs on a Dask worker. It gets a description of the source, and makes the cases and judges them there."""

import tempfile
import threading
import weakref
from dataclasses import replace
from pathlib import Path
from typing import Any

from opconform import __version__
from opconform.backends.process import Cancelled
from opconform.engine.pool import Event, Finished
from opconform.engine.runner import CaseRunner, Opened, Task, Workload
from opconform.engine.startup import choose_backends
from opconform.errors import InputError
from opconform.results.model import BackendInfo
from opconform.sources.given import GivenCases
from opconform.sources.source import Source
from opconform.spec.library import Library

_stops: weakref.WeakValueDictionary[str, threading.Event] = weakref.WeakValueDictionary()
_last_source: dict[str, Source] = {}
"""By its fingerprint. Every runner of a run needs the same one."""


def _fingerprint(source: Source) -> str:
    return f"{__version__} {source.library.rules} {source.fingerprint()}"


class PortableWorkload:
    """All that another machine needs to make the same cases. It holds neither the cases nor the shipped specs."""

    def __init__(self, workload: Workload[Any]) -> None:
        source = workload.source
        self._remake, self._fingerprint, self._rules = source.remake(), _fingerprint(source), source.library.rules
        self._user_specs = [path.read_bytes() for path in source.library.user_files]
        self._without_source = replace(workload, source=GivenCases(Library()))

    def here(self) -> Workload[Any]:
        source = _last_source.get(self._fingerprint) or self._source()
        _last_source.clear()
        _last_source[self._fingerprint] = source
        return replace(self._without_source, source=source)

    def _source(self) -> Source:
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, f"{number}.yaml") for number in range(len(self._user_specs))]
            for path, text in zip(paths, self._user_specs, strict=True):
                path.write_bytes(text)
            source = self._remake(Library(paths, self._rules))
            if _fingerprint(source) != self._fingerprint:
                raise InputError(f"a worker's opconform ({__version__}) makes other cases. Install the same on all.")
        return source


class RemoteRunner:
    """A runner in the Dask worker's memory. Dask drops it when the client goes, however that ends."""

    def __init__(self, token: str, workload: PortableWorkload, label: str, python: str | None) -> None:
        self._runner: CaseRunner[Any] | None = None
        self._opened: Event
        stop = _stops[token] = threading.Event()
        try:
            (backend,) = choose_backends([label], python)
            self._runner = CaseRunner(workload.here(), backend, stop)
        except InputError as error:
            self._opened = InputError(str(error))
        except Cancelled:
            self._opened = Opened(BackendInfo(backend=label, name=label, usable=False, reason="stopped"))
        else:
            self._opened = self._runner.opened
            weakref.finalize(self, self._runner.close)

    def opening(self) -> list[Event]:
        return [self._opened]

    def work(self, task: Task) -> list[Event]:
        assert self._runner
        try:
            return [*self._runner.results(task), Finished()]
        except Cancelled:
            return []


def stop_runners(tokens: list[str]) -> None:
    for token in tokens:
        if stop := _stops.get(token):
            stop.set()
