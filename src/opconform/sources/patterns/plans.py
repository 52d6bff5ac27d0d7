"""The plans of a pattern's cases, and how each is built."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from opconform.errors import InputError
from opconform.graph.case import Case
from opconform.sources.graph_plan import GraphPlan, Origin
from opconform.sources.patterns.changes.change import Change
from opconform.sources.patterns.common import common_document
from opconform.sources.patterns.index import indexed_graphs
from opconform.sources.patterns.near_misses import near_misses
from opconform.sources.patterns.offers import THEN
from opconform.sources.patterns.planning import PLAIN, Graph, data_key, plan_graphs, traced_as_written
from opconform.sources.patterns.tracing import Traced, trace
from opconform.spec.library import Library
from opconform.spec.pattern import Combination


class _Labels:
    """The near misses of one graph, made only as far as they are asked for."""

    def __init__(self, traced: Traced) -> None:
        self.traced, self._rest = traced, near_misses(traced)
        self._made: dict[str, Change] = {}

    def find(self, label: str) -> Change | None:
        while label not in self._made and (change := next(self._rest, None)):
            self._made.setdefault(change.label, change)
        return self._made.get(label)


@lru_cache(maxsize=64)
def _after(name: str, combination: Combination, labels: tuple[str, ...], library: Library) -> _Labels:
    """At seed 0, as when the cases were chosen: a label may tell of a random value."""
    if not labels:
        return _Labels(traced_as_written(library.pattern(name), combination, library))
    if not (change := _after(name, combination, labels[:-1], library).find(labels[-1])):
        cause = f"its index has the change '{labels[-1]}', which these specs do not make. Install opconform again."
        raise InputError(cause, library.pattern_path(name))
    return _Labels(trace(change.sketch, library, data_key(name, 0)))


@dataclass(frozen=True)
class PatternPlan(GraphPlan):
    combination: Combination
    change: str
    rules: int
    """Those among whose specs its pattern was shipped."""

    def traced(self, library: Library, seed: int = 0) -> Traced:
        labels = () if self.change == PLAIN else tuple(self.change.split(THEN))
        library = library.under(self.rules)
        traced = _after(self.op, self.combination, labels, library).traced
        return trace(traced.sketch, library, data_key(self.op, seed)) if seed else traced

    def build(self, library: Library, seed: int) -> Case:
        return self.traced(library, seed).case(self.id, self.op)

    def origin(self, library: Library) -> Origin:
        pattern = library.under(self.rules).pattern(self.op)
        return Origin(pattern.file.why, " ".join(pattern.file.source), (pattern.document, common_document(self.rules)))

    def remarks(self, library: Library) -> list[str]:
        variant = library.under(self.rules).pattern(self.op).file.variants.get(self.combination.variant)
        written = _id(self.op, self.combination, self.combination.opset, self.combination.dtype, PLAIN)
        return [variant.why if variant else "", "" if self.change == PLAIN else f"A near miss of {written}."]


def _id(name: str, combination: Combination, opset: int, dtype: str, change: str) -> str:
    return f"{name}/{opset}/{dtype}/{combination.label}/{change}"


@lru_cache(maxsize=512)
def graphs_of(name: str, library: Library) -> list[Graph]:
    return indexed_graphs(name, library) or plan_graphs(library.pattern(name), library)


def pattern_plans(name: str, library: Library) -> Iterator[PatternPlan]:
    """Each graph as written, and then its near misses. Two graphs may have a near miss in common, by its id."""
    ids = set()
    for graph in graphs_of(name, library):
        for change, opset, dtype in graph.cases:
            if (case_id := _id(name, graph.combination, opset, dtype, change)) not in ids:
                ids.add(case_id)
                yield PatternPlan(
                    case_id, name, dtype, opset, graph.ops, graph.elements, graph.combination, change, library.rules
                )
