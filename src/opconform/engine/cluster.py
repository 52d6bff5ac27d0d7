"""Runners on the workers of a Dask cluster.

Each runner is pinned to one Dask worker, whose child process holds the backend. What a lost worker owed is put back
by our scheduler and not by Dask's, since it must go to another worker that has the same backend.
"""

import contextlib
import logging
import queue
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from opconform.engine.pool import Event, Lost, Site
from opconform.engine.remote import PortableWorkload, RemoteRunner, stop_runners
from opconform.engine.runner import Task, Workload
from opconform.errors import InputError

try:
    import distributed
except ModuleNotFoundError:
    raise InputError("--scheduler needs Dask. To get it: pip install 'opconform[dask]'") from None

Answer = TypeVar("Answer")

_CONNECT_SECONDS = 10
_ROLL_CALL_SECONDS = 0.5


@dataclass
class _Remote:
    site: Site
    token: str
    held: Any
    """The future of the runner itself."""
    pending: Any = None


class ClusterPool:
    batch_cases = 256  # a task costs Dask about as much as ten cases
    patience = 15.0

    def __init__(self, address: str, workload: Workload[Any], python: str | None) -> None:
        try:
            distributed.comm.get_address_host_port(address.strip(), strict=False)
        except (ValueError, NotImplementedError):
            raise InputError(f"--scheduler '{address}': give an address, such as tcp://HOST:8786") from None
        self._workload, self._python = PortableWorkload(workload), python
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # what matters is told as a notice
        try:
            self._client = distributed.Client(address.strip(), timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"--scheduler {address}: no Dask scheduler answers there ({error})") from None
        self._runners: dict[int, _Remote] = {}
        self._done: queue.SimpleQueue[tuple[int, Any]] = queue.SimpleQueue()
        self._sites: list[Site] = []
        self._call_roll()

    def __enter__(self) -> "ClusterPool":
        return self

    def __exit__(self, *_: object) -> None:
        if self._runners and self._sites:
            with contextlib.suppress(Exception):  # leaving drops the runners in any case; this ends them sooner
                self._client.run(stop_runners, [remote.token for remote in self._runners.values()], on_error="ignore")
        self._client.close()

    def sites(self) -> list[Site]:
        return self._sites

    def open(self, runner: int, site: Site, label: str) -> None:
        token = uuid.uuid4().hex
        # Dask would take a dataclass among the arguments apart, and look for its own keys in it.
        held = self._submit(site, partial(RemoteRunner, token, self._workload, label, self._python))
        self._runners[runner] = _Remote(site, token, held)
        self._ask(runner, RemoteRunner.opening)

    def submit(self, runner: int, task: Task) -> None:
        self._ask(runner, partial(RemoteRunner.work, task=task))

    def close(self, runner: int) -> None:
        remote = self._runners.pop(runner)
        for future in filter(None, (remote.pending, remote.held)):
            future.release()

    def events(self) -> list[tuple[int, Event]]:
        if time.monotonic() - self._called_at > _ROLL_CALL_SECONDS:
            self._call_roll()
        if lost := [(runner, at.site) for runner, at in self._runners.items() if at.site not in self._sites]:
            return [(runner, Lost(f"the Dask worker {site.address} was lost")) for runner, site in lost]
        try:
            runner, future = self._done.get(timeout=_ROLL_CALL_SECONDS)
        except queue.Empty:
            return []
        if runner not in self._runners:
            return []
        try:
            return [(runner, event) for event in future.result(timeout=_CONNECT_SECONDS)]
        except Exception as error:
            where = self._runners[runner].site.address
            return [(runner, Lost(f"the Dask worker {where} failed ({type(error).__name__}: {error})"))]

    def first_answer(self, function: Callable[[PortableWorkload], Answer | None]) -> Answer | None:
        """Calls the function on one worker after another, until one lasts and returns something."""
        for site in self._sites:
            future = self._submit(site, partial(function, self._workload))
            while not future.done() and site in self._sites:
                time.sleep(_ROLL_CALL_SECONDS / 5)
                self._call_roll()
            answer: Answer | None = future.result() if future.status == "finished" else None
            if answer is not None:
                return answer
        return None

    def _submit(self, site: Site, function: Callable[..., Any], *futures: Any) -> Any:
        key = f"opconform-{uuid.uuid4().hex}"
        return self._client.submit(function, *futures, key=key, workers=[site.address])

    def _ask(self, runner: int, function: Callable[[RemoteRunner], list[Event]]) -> None:
        remote = self._runners[runner]
        remote.pending = self._submit(remote.site, function, remote.held)
        remote.pending.add_done_callback(lambda future: self._done.put((runner, future)))

    def _call_roll(self) -> None:
        """Without its scheduler, a cluster has no workers."""
        try:
            threads = self._client.nthreads() if self._client.status == "running" else {}
        except (OSError, RuntimeError):
            threads = {}
        self._sites = [Site(at, distributed.comm.get_address_host(at), slots) for at, slots in sorted(threads.items())]
        self._called_at = time.monotonic()
