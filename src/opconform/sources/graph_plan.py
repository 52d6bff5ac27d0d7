"""The plan of a case that is a graph as a whole, with no one op under test."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

from opconform.graph.case import Case
from opconform.spec.library import Library
from opconform.yamlfile import Document


class Origin(NamedTuple):
    """What reports say of the cases that share an `op`."""

    why: str
    source: str = ""
    documents: tuple[Document, ...] = ()
    """The files, other than specs, from which those cases are made."""


@dataclass(frozen=True)
class GraphPlan(ABC):
    """It stands in a `Suite` beside the plans of the catalogue. It is cheap, so a whole selection can be listed."""

    id: str
    op: str
    """The name under which its results are counted, such as its pattern's. It is no op's."""
    dtype: str
    opset: int
    ops: tuple[str, ...]
    """Those that it is about, by which `--op` selects it."""
    elements: int

    @abstractmethod
    def build(self, library: Library, seed: int) -> Case: ...

    @abstractmethod
    def origin(self, library: Library) -> Origin: ...

    def remarks(self, library: Library) -> list[str]:
        """What `show` says of this case alone."""
        return []
