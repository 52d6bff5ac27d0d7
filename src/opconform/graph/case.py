"""A case: a graph and its inputs, wherever it came from."""

from collections.abc import Mapping
from dataclasses import dataclass

from opconform.adapter import Array, Node, Program

Inputs = Mapping[str, Array]


@dataclass(frozen=True)
class Case:
    """A program, compiled once, and the inputs of each of its runs."""

    id: str
    op: str
    dtype: str
    program: Program
    runs: tuple[Inputs, ...]
    tested: int = 0
    """The index of the node under test."""
    watch: str | None = None
    """The aspect of the printed records that is judged, if any."""

    @property
    def node(self) -> Node:
        return self.program.nodes[self.tested]

    @property
    def size(self) -> int:
        """Input elements, over all runs."""
        return sum(array.size for inputs in self.runs for array in inputs.values())
