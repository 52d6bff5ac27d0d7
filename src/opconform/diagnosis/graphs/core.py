"""The ops that a fault needs and how they are joined, and where another graph has them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from opconform.diagnosis.graphs.graph import Edge, Graph
from opconform.text import listed

_ANY = "any"


@dataclass(frozen=True)
class Core:
    ops: tuple[str, ...]
    """Each comes after those whose results it reads."""
    edges: frozenset[Edge]
    """Between places in `ops`."""
    before: bool = False
    after: bool = False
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
            before=any(edge.producer in incidental for edge in graph.edges),
            after=any(edge.consumer in incidental for edge in graph.edges),
        )

    @property
    def needs_neighbours(self) -> bool:
        return self.before or self.after

    @property
    def name(self) -> str:
        return "+".join(dict.fromkeys(self.ops)) or _ANY

    @property
    def structure(self) -> list[object]:
        """Equal for the cores of one bug. Which side has the neighbour is left out, since often either will do."""
        joins = sorted((self.ops[edge.producer], self.ops[edge.consumer], edge.parameter) for edge in self.edges)
        return [sorted(self.ops), joins]

    @property
    def words(self) -> str:
        """The subject of a sentence, in the singular."""
        if not self.ops:
            return "A graph of any ops"
        in_a_row = {edge[:2] for edge in self.edges} == {(place, place + 1) for place in range(len(self.ops) - 1)}
        if not in_a_row:
            return f"A graph of {listed(list(dict.fromkeys(self.ops)), 12)}"
        first, *others = self.ops
        named = f"{first} followed by {listed(others, 12)}" if others else first
        where = {(True, True): "between other nodes", (True, False): "after another node"}
        return (
            f"{named}, {where.get((self.before, self.after), 'before another node')},"
            if self.needs_neighbours
            else named
        )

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
