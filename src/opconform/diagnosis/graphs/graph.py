"""A case as nodes that are joined, with the values that pass between them."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from opconform.adapter import Array, Node, Program
from opconform.diagnosis import variations
from opconform.diagnosis.subgraphs import Values, declared_output, values_in, with_only
from opconform.diagnosis.variations import InvalidVariation
from opconform.graph.case import Case, Inputs
from opconform.spec import numbers
from opconform.spec.library import Library


class Edge(NamedTuple):
    producer: int
    consumer: int
    operand: str
    """The one that takes the value. Empty where the op treats its operands alike, and for what a body reads."""


@cache
def _commutes(op: str, version: int, library: Library) -> bool:
    """Whether an op of two operands gives the same for them in either order, on a few numbers."""
    spec = library[op]
    operands, types = list(spec.inputs(version)), next(spec.typings(version))
    if not spec.elementwise or len(operands) != 2:
        return False
    output, dtype = next(iter(spec.file.outputs)), next(iter(types.values()))
    pair = [numbers.narrow(np.array(row), dtype) for row in ([0, 1, 2, 5], [1, 1, 3, 2])]
    node = Node(op, version, {name: name for name in operands}, {output: output}, types=types)
    runs = tuple(dict(zip(operands, arrays, strict=True)) for arrays in (pair, pair[::-1]))
    try:
        one, other = values_in(Case("", op, dtype, Program(version, (), (), (node,), ()), runs), library)
    except InvalidVariation:
        return False
    return one[output].tobytes() == other[output].tobytes()


class Graph:
    """Nodes are known by their places. A method that makes another graph may raise `InvalidVariation`."""

    def __init__(self, case: Case, library: Library, values: Values | None = None) -> None:
        self.case, self.library, self._values = case, library, values
        self.program, self.nodes = case.program, case.program.nodes
        self.places = range(len(self.nodes))

    @property
    def values(self) -> Values:
        if self._values is None:
            self._values = values_in(self.case, self.library)
        return self._values

    @property
    def given(self) -> dict[str, Array]:
        """The inputs of the first run, and the constants."""
        return variations.tensors(self.case)

    @cached_property
    def producers(self) -> dict[str, int]:
        return {name: place for place, node in enumerate(self.nodes) for name in node.outputs.values()}

    @cached_property
    def edges(self) -> set[Edge]:
        edges = set()
        for place, node in enumerate(self.nodes):
            declared = self.library[node.op].inputs(node.version)
            told_apart = [] if _commutes(node.op, node.version, self.library) else node.inputs.items()
            operands = {name: operand for operand, name in told_apart if not declared[operand].variadic}
            computed = (name for name in node.reads if name in self.producers)
            edges |= {Edge(self.producers[name], place, operands.get(name, "")) for name in computed}
        return edges

    @cached_property
    def foldable(self) -> set[str]:
        """The values that come from constants alone."""
        names = {constant.name for constant in self.program.constants}
        for node in self.nodes:
            names.update(node.outputs.values() if names.issuperset(node.reads) else ())
        return names

    def name_of(self, place: int) -> str:
        """That of the node's first output, which stays when other nodes go."""
        return next(iter(self.nodes[place].outputs.values()))

    def is_read(self, name: str) -> bool:
        return any(name in node.reads for node in self.nodes)

    def is_output(self, name: str) -> bool:
        return any(value.name == name for value in self.program.outputs)

    def used_outputs(self, place: int) -> list[str]:
        return [name for name in self.nodes[place].outputs.values() if self.is_read(name) or self.is_output(name)]

    def with_ancestors(self, place: int) -> set[int]:
        found = {place}
        for edge in sorted(self.edges, key=lambda edge: -edge.consumer):
            found |= {edge.producer} if edge.consumer in found else set()
        return found

    def with_neighbours(self, places: Collection[int]) -> set[int]:
        touching = (edge for edge in self.edges if edge.producer in places or edge.consumer in places)
        return {*places, *(place for edge in touching for place in edge[:2])}

    def only(self, places: Collection[int], held: Iterable[str] = ()) -> "Graph":
        """What came from constants stays one, and so do the values that are `held`."""
        part = with_only(self.case, self.values, places, self.foldable.union(held))
        return Graph(part, self.library, self.values)

    def without(self, places: Collection[int]) -> "Graph":
        return self.only([place for place in self.places if place not in places])

    def of_run(self, run: int) -> "Graph":
        return Graph(variations.with_runs(self.case, [run]), self.library)

    def changed(self, runs: Iterable[Inputs] | None = None, **fields: Any) -> "Graph":
        """With other fields of its program. The outputs get their new types, and what is no longer read goes."""
        case = replace(self.case, program=replace(self.program, **fields), runs=tuple(runs or self.case.runs))
        values, is_dynamic = values_in(case, self.library), bool(case.program.dimensions)
        outputs = tuple(declared_output(value.name, values, is_dynamic=is_dynamic) for value in case.program.outputs)
        whole = Graph(replace(case, program=replace(case.program, outputs=outputs)), self.library, values)
        return whole.only(whole.places)
