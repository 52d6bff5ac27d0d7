"""The plan from which a case of the catalogue is built."""

import math

from opconform.graph.case import Inputs
from opconform.sources.catalogue.choices import Combination
from opconform.sources.catalogue.layouts import Layout
from opconform.spec.model import Scenario
from opconform.spec.spec import Parameters, Spec, Types
from opconform.value_class import value_class


def case_id(op: str, version: int, types: Types, setting: str, form: str, last: str) -> str:
    return f"{op}/{version}/{'-'.join(types.values())}/{setting}/{form}/{last}"


@value_class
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
    combination: Combination | None = None
    """For a case of a family, the options that it takes. Its layout then only names it, and tells its size."""
    outputs: tuple[str, ...] = ()
    """For a pinned case, the outputs that its node has."""

    @property
    def op(self) -> str:
        return self.spec.op

    @property
    def dtype(self) -> str:
        return next(iter(self.types.values()))

    @property
    def elements(self) -> int:
        """About how many elements its inputs have."""
        return 2**16 if self.layout.fill in ("exhaustive", "grid") else sum(map(math.prod, self.layout.shapes))

    @property
    def data_inputs(self) -> list[str]:
        """The inputs that take generated values."""
        names = [name for name in self.spec.data_inputs(self.version) if name not in self.parameters]
        return names[: self.layout.inputs] if self.spec.variadic else names

    @property
    def is_onnx(self) -> bool:
        return self.spec.file.onnx and self.scenario.extension is None
