"""What the patterns say of optimisers: the graphs they rewrite, the ops they touch, and which op follows which."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from opconform.graph.case import Case
from opconform.sources.fuzz.chance import Chance
from opconform.sources.fuzz.draft import Misfit
from opconform.sources.patterns.changes.versions import at_opset
from opconform.sources.patterns.near_misses import KINDS, near_misses
from opconform.sources.patterns.planning import traced_as_written
from opconform.sources.patterns.sketch import InvalidSketch, Sketch
from opconform.sources.patterns.tracing import Traced, trace
from opconform.spec.library import Library
from opconform.spec.pattern import Combination, Filled

_SOURCES_OF_OPS = {"follower": 42, "touched": 54, "any": 4}
_NODE = re.compile(r"([\w, ]+)=\s*([A-Za-z]\w*)\s*(<[^>]*>)?\s*\(([^)]*)\)")
_MODE = re.compile(r'(\w+)\s*=\s*"([^"]*)"')
_USERS_SHARE = 0.15
_OWN_GRAPH = 0.3
_KINDS_TRIED = 3
_REMEMBERED = 4_096


class Outline(NamedTuple):
    """Of a graph in ONNX's text. It only sets odds, so a rough reading will do, and that is quick."""

    ops: tuple[str, ...]
    """That of each node."""
    edges: tuple[tuple[str, str], ...]
    """The op that makes a value, and one that reads it."""
    habits: tuple[tuple[str, object], ...]
    """An op with a text attribute and its value, or with its number of outputs."""

    @staticmethod
    def of(text: str) -> "Outline":
        nodes = _NODE.findall(text)
        makers = {name.strip(): op for outputs, op, _, _ in nodes for name in outputs.split(",")}
        reads = ((name.strip(), op) for _, op, _, inputs in nodes for name in inputs.split(","))
        return Outline(
            tuple(op for _, op, _, _ in nodes),
            tuple((makers[name], op) for name, op in reads if name in makers),
            tuple(
                (op, habit) for made, op, given, _ in nodes for habit in (*_MODE.findall(given), made.count(",") + 1)
            ),
        )


class Written(NamedTuple):
    """One graph of a pattern."""

    pattern: str
    combination: Combination
    outline: Outline


class Corpus:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._traced: Callable[[Written], Traced | None] = lru_cache(_REMEMBERED)(self._trace)

    @cached_property
    def _graphs(self) -> dict[str, list[Written]]:
        return {name: graphs for name in self._library.patterns if (graphs := self._graphs_of(name))}

    def _graphs_of(self, name: str) -> list[Written]:
        """Some may be no valid graph, which shows only when one is used."""
        pattern = self._library.pattern(name)
        outlines: dict[object, Outline] = {}
        graphs = []
        for one in pattern.combinations():
            if (key := (one.variant, one.options)) not in outlines:
                outlines[key] = Outline.of(Filled(pattern, one).graph)
            graphs.append(Written(name, one, outlines[key]))
        return [graph for graph in graphs if all(op in self._library for op in graph.outline.ops)]

    @cached_property
    def _holding(self) -> dict[str, dict[str, list[Written]]]:
        """By op, and then by pattern."""
        holding: dict[str, dict[str, list[Written]]] = defaultdict(dict)
        for name, graphs in self._graphs.items():
            for graph in graphs:
                for op in dict.fromkeys(graph.outline.ops):
                    holding[op].setdefault(name, []).append(graph)
        return dict(holding)

    def graphs(self) -> Iterator[Written]:
        return chain.from_iterable(self._graphs.values())

    def touches(self, op: str) -> bool:
        return op in self._holding

    @cached_property
    def _op_weights(self) -> dict[str, float]:
        """An op counts in full in a pattern whose graphs all have it, and for less where it is one option of many."""
        shares = {
            op: sum(len(graphs) / len(self._graphs[name]) for name, graphs in patterns.items())
            for op, patterns in self._holding.items()
        }
        return {op: min(math.sqrt(share), 3) for op, share in shares.items()}

    @cached_property
    def _pattern_weights(self) -> dict[str, float]:
        """Short ones come more often. They cost less, and a change is less likely to keep their rewrite from firing."""
        return {name: 1 / max(3, len(graphs[0].outline.ops)) ** 2 for name, graphs in self._graphs.items()}

    def _trace(self, graph: Written) -> Traced | None:
        try:
            return traced_as_written(self._library.pattern(graph.pattern), graph.combination, self._library)
        except InvalidSketch:
            return None

    def op_after(self, chance: Chance, op: str | None) -> str:
        """For a node that reads what a node of `op` made."""
        if self._library.user_specs and chance.happens(_USERS_SHARE):
            return chance.one_of(sorted(spec.op for spec in self._library.user_specs))
        source = chance.weighted(_SOURCES_OF_OPS)
        if source == "follower" and op in self._holding and (followers := self._followers(chance, str(op))):
            return chance.one_of(followers)
        return chance.weighted(self._op_weights) if source != "any" and self._holding else chance.one_of(self._ops)

    @cached_property
    def _ops(self) -> list[str]:
        return self._library.ops

    def _followers(self, chance: Chance, op: str) -> list[str]:
        graph = chance.one_of(chance.one_of(list(self._holding[op].values())))
        return [second for first, second in graph.outline.edges if first == op]

    def written(self, chance: Chance, ops: Collection[str] = ()) -> Written | None:
        """With `ops`, one that holds one of them."""
        if ops:
            patterns = self._holding.get(chance.one_of(list(ops)), {})
        elif self._library.user_patterns and chance.happens(_USERS_SHARE):
            own = {pattern.name for pattern in self._library.user_patterns}
            patterns = {name: graphs for name, graphs in self._graphs.items() if name in own}
        else:
            patterns = self._graphs
        if not patterns:
            return None
        graphs = patterns[chance.weighted({name: self._pattern_weights[name] for name in patterns})]
        # A variant with many options would crowd out the others.
        counts = Counter(graph.combination.variant for graph in graphs)
        weights = {variant: math.sqrt(count) for variant, count in counts.items()}
        variant = "" if "" in counts and chance.happens(_OWN_GRAPH) else chance.weighted(weights)
        return chance.one_of([graph for graph in graphs if graph.combination.variant == variant])

    def near_miss(self, chance: Chance, graph: Written, opset: int | None, changes: int, most_nodes: int) -> Case:
        """The graph at this opset, if one is given, after some of the changes that the profile makes one at a time."""
        if len(graph.outline.ops) > most_nodes or not (traced := self._traced(graph)):
            raise Misfit
        if opset is not None and opset != traced.sketch.opset:
            try:
                traced = self._retraced(chance, at_opset(traced.sketch, opset, self._library))
            except InvalidSketch:
                raise Misfit from None
        for _ in range(changes):
            traced = self._changed(chance, traced)
        return traced.case("", "")

    def _retraced(self, chance: Chance, sketch: Sketch) -> Traced:
        return trace(sketch, self._library, str(chance.below(8)))

    def _changed(self, chance: Chance, traced: Traced) -> Traced:
        for _ in range(_KINDS_TRIED):
            kind = chance.one_of([kind for kind in KINDS if kind not in ("opset", "empty name")])
            if offered := list(near_misses(traced, [kind])):
                with suppress(InvalidSketch):
                    return self._retraced(chance, chance.one_of(offered).sketch)
        return traced
