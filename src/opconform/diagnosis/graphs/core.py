"""The ops that a fault needs and how they are joined, and where another graph has them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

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
            frozenset(Edge(kept.index(edge.producer), kept.index(edge.consumer), edge.parameter) for edge in inner),
            needs_neighbours=bool(incidental),
        )

    @property
    def name(self) -> str:
        return "+".join(dict.fromkeys(self.ops)) or _ANY

    @property
    def structure(self) -> list[object]:
        """Equal for the cores of one bug. Which side has the neighbour is left out, since often either will do."""
        joins = sorted((self.ops[edge.producer], self.ops[edge.consumer], edge.parameter) for edge in self.edges)
        return [sorted(self.ops), joins]

    def places_in(self, graph: Graph, found: tuple[int, ...] = ()) -> Iterator[tuple[int, ...]]:
        """Each way in which the graph has these ops, joined at least as they are here."""
        if (own := len(found)) == len(self.ops):
            yield from [found] if found else []
            return
        joins = [edge for edge in self.edges if edge.consumer == own]
        for place, node in enumerate(graph.nodes):
            fits = node.op == self.ops[own] and place not in found
            if fits and all(Edge(found[edge.producer], place, edge.parameter) in graph.edges for edge in joins):
                yield from self.places_in(graph, (*found, place))
