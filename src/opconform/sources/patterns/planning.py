"""Chooses a pattern's cases: its valid graphs, and which of them gets which near miss."""

import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import NamedTuple

from opconform.sources.patterns.changes.change import Change
from opconform.sources.patterns.offers import THEN, Offers
from opconform.sources.patterns.sketch import InvalidSketch
from opconform.sources.patterns.tracing import Traced, trace
from opconform.sources.patterns.written import written_sketch
from opconform.spec.library import Library
from opconform.spec.pattern import Combination, Pattern

PLAIN = "plain"
_SHARED_BY = 8
"""Of this many options that take turns, one more gets each near miss."""
_TWICE = ("attribute", "default", "value", "broadcast", "order")
"""Most reported bugs need a near miss of these kinds, so each of those goes to two options at least."""


class Chosen(NamedTuple):
    change: str
    opset: int
    dtype: str


@dataclass
class Graph:
    """One that a pattern writes, with the cases that are made from it."""

    combination: Combination
    ops: tuple[str, ...]
    elements: int
    cases: list[Chosen] = field(default_factory=list)


def data_key(pattern: str, seed: int) -> str:
    """A tensor has the same elements in all of a pattern's cases, so that a difference in outcome is the change's."""
    return f"{seed}/{pattern}"


def traced_as_written(pattern: Pattern, combination: Combination, library: Library, seed: int = 0) -> Traced:
    return trace(written_sketch(pattern, combination, library), library, data_key(pattern.name, seed))


class _Base:
    """A valid graph as written, while its cases are chosen."""

    def __init__(self, pattern: Pattern, combination: Combination, traced: Traced) -> None:
        self.offers = Offers(traced, data_key(pattern.name, 0))
        ops = tuple(sorted({node.op for node in traced.sketch.nodes}))
        elements = sum(tensor.size for tensor in traced.sketch.read_tensors.values())
        self.graph = Graph(combination, ops, elements, [Chosen(PLAIN, combination.opset, combination.dtype)])
        own = [(choice, label) for choice, label in combination.options if choice not in pattern.file.shared]
        self.options = {(combination.variant, *option) for option in (*own, ("T", combination.dtype))}
        self.options.add((combination.variant, "opset", str(combination.opset)))
        """Each of these should meet each near miss."""


def valid_graphs(pattern: Pattern, library: Library) -> tuple[dict[Combination, Traced], dict[Combination, str]]:
    """The combinations that are valid, and for each of the others the reason."""
    valid, invalid = {}, {}
    for combination in pattern.combinations():
        try:
            traced = traced_as_written(pattern, combination, library)
            traced.check_with_onnx()
            valid[combination] = traced
        except InvalidSketch as error:
            invalid[combination] = str(error)
    return valid, invalid


class _Dealer:
    """Deals each near miss out to as few graphs as show it to every option."""

    def __init__(self, bases: list[_Base], takes_turns: bool) -> None:
        self._takes_turns = takes_turns
        self._seen = {base.offers.traced.sketch.key for base in bases}
        self._taken = Counter[object]()
        """For each option, how many changes of each operand it has met."""

    def deal(self, kind: str, label: str, op: str, offers: list[tuple[_Base, Change]]) -> None:
        start, operand = zlib.crc32(label.encode()) % len(offers), (label.rpartition("=")[0], op)
        offers = offers[start:] + offers[:start]
        options = {base.graph.combination.options for base, _ in offers}
        turns = 1 + self._takes_turns * max(len(options) // _SHARED_BY, kind in _TWICE)
        met: set[object] = set()

        def gain(offer: tuple[_Base, Change]) -> int:
            base, change = offer
            wanting = {one for one in base.options if not change.quota or self._taken[operand, one] < change.quota}
            return len(wanting - met) or (bool(wanting) and turns > 0)

        while offers and gain(best := max(offers, key=gain)):
            offers.remove(best)
            base, change = best
            if change.sketch.key in self._seen or not (found := base.offers.valid_form(change)):
                continue
            change, traced = found
            if traced.sketch.key not in self._seen:
                self._seen |= {change.sketch.key, traced.sketch.key}
                base.graph.cases.append(Chosen(change.label, traced.sketch.opset, traced.sketch.dtype))
                self._taken.update((operand, one) for one in base.options - met)
                met |= base.options
                turns -= 1


def plan_graphs(pattern: Pattern, library: Library) -> list[Graph]:
    """This evaluates every case once, so the shipped patterns have an index."""
    bases = [_Base(pattern, *item) for item in valid_graphs(pattern, library)[0].items()]
    skipped = [glob.strip().lower() for glob in pattern.file.skip]
    offers: dict[tuple[str, str, str], list[tuple[_Base, Change]]] = defaultdict(list)
    for base in (base for base in bases if pattern.has_near_misses(base.graph.combination.variant)):
        labels = set()
        for kind, change in base.offers.changes():
            label = change.label.lower()  # a selection ignores letter case
            if label not in labels and not any(fnmatchcase(label.rpartition(THEN)[2], glob) for glob in skipped):
                offers[kind, change.label, change.op].append((base, change))
            labels.add(label)
    dealer = _Dealer(bases, bool(pattern.file.shared))
    for (kind, label, op), offered in offers.items():
        dealer.deal(kind, label, op, offered)
    return [base.graph for base in bases]
