"""The ops that a fault needs and how they are joined, and where another graph has them."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from opconform.diagnosis.graphs.graph import Edge, Graph

_ANY = "any"


@dataclass(frozen=True)
class Core:
    ops: tuple[str, ...]
    """Each comes after those whose results it reads."""
    edges: frozenset[Edge]
    """Between places in `ops`."""
    needs_neighbours: bool
    """Some node must give the ops a value, or take one, and it does not matter which op that node is."""

    @classmethod
    def of(cls, graph: Graph, incidental: Collection[int] = ()) -> "Core":
        """The order of the graph's nodes makes no difference."""
        kept = [place for place in graph.places if place not in incidental]
        kept.sort(key=lambda place: (len(graph.with_ancestors(place).difference(incidental)), graph.nodes[place].op))
        inner = (edge for edge in graph.edges if edge.producer in kept and edge.consumer in kept)
        return cls(
            tuple(graph.nodes[place].op for place in kept),
            frozenset(Edge(kept.index(edge.producer), kept.index(edge.consumer), edge.operand) for edge in inner),
            needs_neighbours=bool(incidental),
        )

    @property
    def name(self) -> str:
        """Its ops, from those that begin it onwards. Cores with the same `structure` have the same name."""
        joins = [(self.ops[edge.producer], self.ops[edge.consumer]) for edge in self.edges]
        fed = {op: sum(consumer == op for _, consumer in joins) - self.ops.count(op) for op in self.ops}
        order: list[str] = []
        while left := fed.keys() - order:
            waiting = {consumer for producer, consumer in joins if producer in left and producer != consumer}
            reached = {consumer for producer, consumer in joins if producer in order}
            order.append(min(left, key=lambda op: (op in waiting, op not in reached and fed[op] >= 0, op)))
        return "+".join(order) or _ANY

    def structure(self, *, by_operand: bool) -> list[object]:
        """Equal for the cores of one bug. Which side has the neighbour is left out, since often either will do."""
        joins = ((self.ops[edge.producer], self.ops[edge.consumer], edge.operand * by_operand) for edge in self.edges)
        return [sorted(self.ops), sorted(joins)]

    @cached_property
    def _search_order(self) -> list[int]:
        """Each op is joined to an earlier one where it can be, or a graph with many like ops would take ages."""
        order: list[int] = []
        while left := [own for own in range(len(self.ops)) if own not in order]:
            joined = {own for edge in self.edges if not set(edge[:2]).isdisjoint(order) for own in edge[:2]}
            order.append(min(left, key=lambda own: (own not in joined, self.ops.count(self.ops[own]))))
        return order

    def places_in(self, graph: Graph) -> Iterator[tuple[int, ...]]:
        """Each way in which the graph has these ops, joined at least as they are here."""

        def completed(found: dict[int, int]) -> Iterator[tuple[int, ...]]:
            if len(found) == len(self.ops):
                yield tuple(found.values())
                return
            own = self._search_order[len(found)]
            for place in (place for place, node in enumerate(graph.nodes) if node.op == self.ops[own]):
                more = found | {own: place}
                joins = (edge for edge in self.edges if own in edge[:2] and more.keys() >= set(edge[:2]))
                wanted = {Edge(more[edge.producer], more[edge.consumer], edge.operand) for edge in joins}
                if place not in found.values() and wanted <= graph.edges:
                    yield from completed(more)

        if self.ops and Counter(self.ops) <= Counter(node.op for node in graph.nodes):
            yield from completed({})
