"""A pool holds runners: in this process, in forked ones, or on a cluster. It answers the scheduler with events."""

from dataclasses import dataclass
from typing import Any, Protocol

from opconform.engine.runner import Judged, Opened, Task


@dataclass(frozen=True)
class Site:
    """Where runners live: this machine, or one worker of a cluster."""

    address: str
    host: str
    slots: int
    """How many runners may be busy there at once."""


@dataclass(frozen=True)
class Finished:
    """The runner is free again."""


@dataclass(frozen=True)
class Lost:
    """The runner itself is gone, which says nothing about the backend."""

    reason: str


Event = Opened | Judged[Any] | Finished | Lost | Exception


class Pool(Protocol):
    """Runners are known by the number that they are opened with."""

    batch_cases: int
    patience: float
    """Seconds to wait for a site to appear, when none is left for a backend."""

    def sites(self) -> list[Site]: ...

    def open(self, runner: int, site: Site, label: str) -> None:
        """Answered by `Opened`."""

    def submit(self, runner: int, task: Task) -> None:
        """Answered by `Judged` cases, and then `Finished`."""

    def close(self, runner: int) -> None:
        """No event of the runner follows."""

    def events(self) -> list[tuple[int, Event]]:
        """Waits briefly for some."""
