"""Lanes on the workers of a Dask cluster.

Each lane is pinned to one Dask worker, whose child process holds the backend. What a lost worker owed is put back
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
from typing import Any

from opconform.engine.lane import Event, Lost, Site, Task
from opconform.engine.remote import Description, Held, explain_here, stop_lanes
from opconform.errors import InputError
from opconform.results.file import Run
from opconform.sources.catalogue.selection import Suite

try:
    import distributed
except ModuleNotFoundError:
    raise InputError("--scheduler needs Dask. To get it: pip install 'opconform[dask]'") from None

_CONNECT_SECONDS = 10
_ROLL_CALL_SECONDS = 0.5


@dataclass
class _Remote:
    site: Site
    token: str
    held: Any
    """The future of the lane itself."""
    pending: Any = None


class ClusterPool:
    batch_cases = 256  # a task costs Dask about as much as ten cases
    patience = 15.0

    def __init__(self, address: str, suite: Suite, python: str | None, timeout: float) -> None:
        try:
            distributed.comm.get_address_host_port(address.strip(), strict=False)
        except (ValueError, NotImplementedError):
            raise InputError(f"--scheduler '{address}': give an address, such as tcp://HOST:8786") from None
        self._arguments = Description.of(suite), python, timeout
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # what matters is told as a notice
        try:
            self._client = distributed.Client(address.strip(), timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"--scheduler {address}: no Dask scheduler answers there ({error})") from None
        self._lanes: dict[int, _Remote] = {}
        self._done: queue.SimpleQueue[tuple[int, Any]] = queue.SimpleQueue()
        self._sites: list[Site] = []
        self._call_roll()

    def __enter__(self) -> "ClusterPool":
        return self

    def __exit__(self, *_: object) -> None:
        if self._lanes and self._sites:
            with contextlib.suppress(Exception):  # leaving drops the lanes in any case; this ends them sooner
                self._client.run(stop_lanes, [each.token for each in self._lanes.values()], on_error="ignore")
        self._client.close()

    def sites(self) -> list[Site]:
        return self._sites

    def open(self, lane: int, site: Site, label: str) -> None:
        token = uuid.uuid4().hex
        description, python, timeout = self._arguments
        # Dask would take a dataclass among the arguments apart, and look for its own keys in it.
        held = self._submit(site, partial(Held, token, description, label, python, timeout))
        self._lanes[lane] = _Remote(site, token, held)
        self._ask(lane, Held.opening)

    def submit(self, lane: int, task: Task) -> None:
        self._ask(lane, partial(Held.work, task=task))

    def close(self, lane: int) -> None:
        remote = self._lanes.pop(lane)
        for future in filter(None, (remote.pending, remote.held)):
            future.release()

    def events(self) -> list[tuple[int, Event]]:
        if time.monotonic() - self._called_at > _ROLL_CALL_SECONDS:
            self._call_roll()
        if lost := [(lane, each.site) for lane, each in self._lanes.items() if each.site not in self._sites]:
            return [(lane, Lost(f"the Dask worker {site.address} was lost")) for lane, site in lost]
        try:
            lane, future = self._done.get(timeout=_ROLL_CALL_SECONDS)
        except queue.Empty:
            return []
        if lane not in self._lanes:
            return []
        try:
            return [(lane, event) for event in future.result(timeout=_CONNECT_SECONDS)]
        except Exception as error:
            where = self._lanes[lane].site.address
            return [(lane, Lost(f"the Dask worker {where} failed ({type(error).__name__}: {error})"))]

    def explain(self, failures: Run) -> Run | None:
        """One backend's failures, diagnosed on the first worker that has it and lasts."""
        description, python, timeout = self._arguments
        for site in self._sites:
            future = self._submit(site, partial(explain_here, description, failures, python, timeout))
            while not future.done() and site in self._sites:
                time.sleep(_ROLL_CALL_SECONDS / 5)
                self._call_roll()
            if future.status == "finished" and isinstance(answer := future.result(), Run):
                return answer
        return None

    def _submit(self, site: Site, function: Callable[..., Any], *futures: Any) -> Any:
        key = f"opconform-{uuid.uuid4().hex}"
        return self._client.submit(function, *futures, key=key, workers=[site.address])

    def _ask(self, lane: int, function: Callable[[Held], list[Event]]) -> None:
        remote = self._lanes[lane]
        remote.pending = self._submit(remote.site, function, remote.held)
        remote.pending.add_done_callback(lambda future: self._done.put((lane, future)))

    def _call_roll(self) -> None:
        """Without its scheduler, a cluster has no workers."""
        try:
            threads = self._client.nthreads() if self._client.status == "running" else {}
        except (OSError, RuntimeError):
            threads = {}
        self._sites = [Site(at, distributed.comm.get_address_host(at), slots) for at, slots in sorted(threads.items())]
        self._called_at = time.monotonic()
