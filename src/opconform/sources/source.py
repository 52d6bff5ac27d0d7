"""What the scheduler needs of anything that makes cases."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Protocol

from opconform.graph.case import Case
from opconform.spec.library import Library


class CaseNotMade(Exception):
    """A source failed on one case, and can still make the others."""


class Entry(NamedTuple):
    """A case before it is built. It is cheap to list, and to send to the process that will build it."""

    id: str
    op: str
    dtype: str
    elements: int
    """About how many elements its inputs have. Batches and shards are sized by it."""
    recipe: Any
    """All that the source needs to build the case: the index of a plan, say, or a seed. It must pickle."""
    often_packed: bool = False
    """Cases like it mostly share a build, on a backend that makes packs. They come in larger batches there."""


class Source(Protocol):
    @property
    def library(self) -> Library:
        """The specs that judge its cases."""

    def entries(self) -> Iterable[Entry]:
        """Its cases, each with an id of its own. A generator is read only as fast as the backend works."""

    def case(self, entry: Entry) -> Case:
        """Called beside the backend, in another process and in any order."""

    def remake(self) -> Callable[[Library], "Source"]:
        """A function that pickles, and that makes this source again on a machine of a cluster."""

    def fingerprint(self) -> str:
        """Equal for two sources only if they make the same cases."""
