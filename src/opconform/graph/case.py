"""A case: a graph and its inputs, wherever it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from opconform.adapter import Array, Node, Program

Inputs = Mapping[str, Array]


class Slab(NamedTuple):
    """A block of a large case's tensors that seems to depend on no other."""

    cuts: Mapping[str, tuple[slice, ...]]
    """For each value, a slice of each axis."""
    traced: Mapping[str, Array]
    """That block of each output, as it was worked out from the uncut operands."""


@dataclass(frozen=True)
class Case:
    """A program, compiled once, and the inputs of each of its runs."""

    id: str
    op: str
    dtype: str
    program: Program
    runs: tuple[Inputs, ...]
    tested: int | None = 0
    """The index of the node under test. None if the graph is tested as a whole."""
    watch: str | None = None
    """The aspect of the printed records that is judged, if any."""
    partial: bool = False
    """It is one stretch of a sweep, which may lie wholly where the op's bound is a floor. That is still a pass."""
    nodes: tuple[str, ...] | None = None
    """For a part of a user's model, the names of its nodes. Empty for the model as a whole."""
    opaque: str = ""
    """Why the oracle's intervals say nothing of it, if so. It is then run, and not judged. It may have no runs."""
    traced: dict[str, Array] = field(default_factory=dict, init=False, compare=False, repr=False)
    """A right answer for every value of its only run, if one is at hand. `replace` drops it, so it is never stale."""
    slabs: list[Slab] = field(default_factory=list, init=False, compare=False, repr=False)
    """If it has any, the oracle may take them one at a time. `replace` leaves these behind too."""

    @property
    def tested_node(self) -> Node | None:
        return None if self.tested is None else self.program.nodes[self.tested]

    @property
    def node(self) -> Node:
        """The node under test, in a case that is known to have one."""
        assert self.tested is not None, "the graph is tested as a whole"
        return self.program.nodes[self.tested]

    @property
    def is_one_op(self) -> bool:
        """It has one node, with no others inside."""
        return len(self.program.nodes) == 1 and not self.program.nodes[0].bodies

    @property
    def size(self) -> int:
        """Input elements, over all runs."""
        return sum(array.size for inputs in self.runs for array in inputs.values())
