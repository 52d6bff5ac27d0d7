"""What the engine needs of a backend that is ready to answer."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from opconform.backends.driver import Greeting
from opconform.backends.observation import Observation
from opconform.graph.case import Case
from opconform.spec.library import Library


class Observer(Protocol):
    """A `Driver` asks a worker. Others read outputs that were stored, as an export's or a certificate's are."""

    @property
    def label(self) -> str:
        """The name that its results carry."""

    @property
    def greeting(self) -> Greeting: ...

    def observe(self, cases: Sequence[Case], library: Library) -> Iterator[Observation]:
        """One observation for each case, in order. Batches come in any order, and to several forked processes."""

    def close(self) -> None: ...
