"""What runs on a Dask worker. It gets a description of the run, and makes the cases and judges them there."""

import hashlib
import tempfile
import threading
import weakref
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from opconform import __version__
from opconform.backends.process import Cancelled
from opconform.engine.aftermath import explained
from opconform.engine.coverage import spec_digest
from opconform.engine.lane import Event, Finished, Lane, Opened, Task
from opconform.engine.startup import choose_backends, identity, start_backends
from opconform.errors import InputError
from opconform.results.file import Run
from opconform.results.model import BackendInfo
from opconform.sources.catalogue.selection import Selection, Suite, select
from opconform.sources.sweep.plan import Sweep, SweepRequest, plan_sweep
from opconform.spec.library import Library

_stops: weakref.WeakValueDictionary[str, threading.Event] = weakref.WeakValueDictionary()


def _fingerprint(suite: Suite) -> str:
    specs = [spec_digest(spec) for spec in dict.fromkeys(plan.spec for plan in suite.plans)]
    return hashlib.sha256("\n".join([__version__, *specs, *(plan.id for plan in suite.plans)]).encode()).hexdigest()


@dataclass(frozen=True)
class Description:
    """All that another machine needs to make the same cases."""

    request: Selection | SweepRequest
    user_specs: tuple[bytes, ...]
    fingerprint: str

    @classmethod
    def of(cls, suite: Suite) -> "Description":
        texts = tuple(spec.document.path.read_bytes() for spec in suite.library.user_specs)
        return cls(suite.request if isinstance(suite, Sweep) else suite.selection, texts, _fingerprint(suite))


@lru_cache(maxsize=1)
def _suite(description: Description) -> Suite:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.yaml") for number in range(len(description.user_specs))]
        for path, text in zip(paths, description.user_specs, strict=True):
            path.write_bytes(text)
        request, library = description.request, Library(paths)
        suite = plan_sweep(request, library) if isinstance(request, SweepRequest) else select(request, library)
        if _fingerprint(suite) != description.fingerprint:
            raise InputError(f"a worker's opconform ({__version__}) makes other cases. Install the same on all.")
    return suite


class Held:
    """A lane in the Dask worker's memory. Dask drops it when the client goes, however that ends."""

    def __init__(self, token: str, description: Description, label: str, python: str | None, timeout: float) -> None:
        self._lane: Lane | None = None
        self._opened: Event
        stop = _stops[token] = threading.Event()
        try:
            (backend,) = choose_backends([label], python)
            self._lane = Lane(_suite(description), backend, timeout, stop)
        except InputError as error:
            self._opened = InputError(str(error))
        except Cancelled:
            self._opened = Opened(BackendInfo(backend=label, name=label, usable=False, reason="stopped"))
        else:
            self._opened = self._lane.opened
            weakref.finalize(self, self._lane.close)

    def opening(self) -> list[Event]:
        return [self._opened]

    def work(self, task: Task) -> list[Event]:
        assert self._lane
        try:
            return [*self._lane.results(task), Finished()]
        except Cancelled:
            return []


def explain_here(description: Description, failures: Run, python: str | None, timeout: float) -> Run | None:
    """Diagnoses one backend's failures. None if this machine lacks the backend on which they were seen."""
    (info,) = failures.header.backends
    backends = choose_backends([info.backend], python)
    with start_backends(backends, requested=True, timeout=timeout) as (started,):
        if not started.driver or identity(started.info) != identity(info):
            return None
    return explained(failures, _suite(description), backends, timeout)


def stop_lanes(tokens: list[str]) -> None:
    for token in tokens:
        if stop := _stops.get(token):
            stop.set()
