"""A case, and the plan from which it is built."""

from collections.abc import Mapping
from dataclasses import dataclass

from opconform.adapter import Array, Node, Program
from opconform.cases.layouts import Layout
from opconform.spec.model import Scenario
from opconform.spec.spec import Parameters, Spec, Types

Inputs = Mapping[str, Array]


@dataclass(frozen=True)
class Plan:
    """Everything that fixes a case but the seed. It is cheap, so a whole selection can be listed."""

    id: str
    spec: Spec
    version: int
    types: Types
    parameters: Parameters
    form: str
    layout: Layout
    scenario: Scenario
    data: Inputs | None = None
    """A pinned case's inputs, in place of generated ones."""

    @property
    def dtype(self) -> str:
        return next(iter(self.types.values()))

    @property
    def data_inputs(self) -> list[str]:
        """The inputs that take generated values."""
        names = [name for name in self.spec.data_inputs(self.version) if name not in self.parameters]
        return names[: self.layout.inputs] if self.spec.variadic else names

    @property
    def is_onnx(self) -> bool:
        return self.spec.file.onnx and self.scenario.extension is None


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
