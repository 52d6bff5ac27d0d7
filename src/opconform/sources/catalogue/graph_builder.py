"""Collects the nodes and constants of a case's program."""

from collections.abc import Mapping, Sequence
from itertools import chain, count

import numpy as np

from opconform.adapter import Array, Constant, Node
from opconform.sources.catalogue.chains import Link
from opconform.spec.spec import Parameters, dtype_of


class GraphBuilder:
    """Values are named after the specs' operands, with a number where a name is taken."""

    def __init__(self, taken: Sequence[str]) -> None:
        self.nodes: list[Node] = []
        self.constants: list[Constant] = []
        self.dtypes: dict[str, str] = {}
        self._taken = set(taken)

    def fresh(self, name: str) -> str:
        candidates = chain([name], (f"{name}{n}" for n in count(2)))
        unique = next(free for free in candidates if free not in self._taken)
        self._taken.add(unique)
        return unique

    def add(self, link: Link, inputs: dict[str, str], outputs: dict[str, str], *, in_place: bool = False) -> str:
        """Adds a node, and returns the name of its first output."""
        spec, declared = link.spec, link.spec.attributes(link.version)
        attributes = {name: value for name, value in link.parameters.items() if name in declared}
        attributes |= {name: link.types[attribute.of] for name, attribute in declared.items() if attribute.of}
        ordered = {name: inputs[name] for name in spec.inputs(link.version) if name in inputs}
        self.nodes.append(Node(spec.op, link.version, ordered, outputs, attributes, link.types, in_place))
        self.dtypes |= {value: dtype_of(spec.file.outputs[name], link.types) for name, value in outputs.items()}
        return next(iter(outputs.values()))

    def add_step(self, link: Link, source: str, operands: Mapping[str, str] | None = None) -> str:
        """Adds another op of the chain. It reads `source` wherever it has no parameter, nor one of `operands`."""
        declared = link.spec.inputs(link.version)
        inputs = {name: source for name in link.spec.data_inputs(link.version) if not declared[name].optional}
        inputs |= operands or {}
        for name, array in parameter_inputs(link, link.parameters, None).items():
            inputs[name] = self.fresh(name)
            self.constants.append(Constant(inputs[name], array))
        return self.add(link, inputs, {name: self.fresh(name.lower()) for name in link.spec.file.outputs})


def parameter_inputs(link: Link, parameters: Parameters, shape: list[int] | None) -> dict[str, Array]:
    """The parameters that are inputs, as tensors of their declared shapes, or else of `shape`."""
    arrays = {}
    for name, declared in link.spec.inputs(link.version).items():
        if (value := parameters.get(name)) is not None:
            arrays[name] = np.empty(
                value.shape if declared.shape == "list" else shape or declared.shape or (), value.dtype
            )
            arrays[name][...] = value
    return arrays
