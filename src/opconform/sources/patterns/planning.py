"""Chooses a pattern's cases: its valid graphs, and which of them gets which near miss."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

from opconform.adapter import Node
from opconform.sources.patterns.changes.change import Change
from opconform.sources.patterns.changes.versions import RECENT_OPSET
from opconform.sources.patterns.near_misses import KINDS, near_misses
from opconform.sources.patterns.sketch import InvalidSketch, site
from opconform.sources.patterns.tracing import Traced, trace
from opconform.sources.patterns.written import written_sketch
from opconform.spec.library import Library
from opconform.spec.pattern import Combination, Pattern

PLAIN = "plain"
THEN = "+"
"""It joins the labels of changes that are made one after the other."""

_REPAIRS = {"square": ("attribute", "default", "order"), f"opset={RECENT_OPSET}": ("dtype",)}
"""The changes that may make a near miss of these kinds valid."""
_SHARED_BY = 8
"""Of this many options that take turns, one more gets each near miss."""
_GROWTH = 64
"""A near miss may have this many times the elements of its graph."""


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


def _size(traced: Traced) -> int:
    return sum(array.size for array in traced.arrays.values())


class _Base:
    """A valid graph as written, and the changes that it offers."""

    def __init__(self, pattern: Pattern, combination: Combination, traced: Traced) -> None:
        self._key, self.traced = data_key(pattern.name, 0), traced
        ops = tuple(sorted({node.op for node in traced.sketch.nodes}))
        elements = sum(tensor.size for tensor in traced.sketch.read_tensors.values())
        self.graph = Graph(combination, ops, elements, [Chosen(PLAIN, combination.opset, combination.dtype)])
        own = [(choice, label) for choice, label in combination.options if choice not in pattern.file.shared]
        self.options = {(combination.variant, *option) for option in (*own, ("T", combination.dtype))}
        self.options.add((combination.variant, "opset", str(combination.opset)))
        """Each of these should meet each near miss."""

    def checked(self, change: Change) -> Traced | None:
        """None unless it is valid, and has one answer that is as finite as the graph's own."""
        try:
            traced = trace(change.sketch, self.traced.library, self._key)
            is_lost = (traced.open_corner and not self.traced.open_corner) or traced.is_finite < self.traced.is_finite
            if is_lost or _size(traced) > _GROWTH * max(_size(self.traced), _GROWTH):
                return None
            traced.check_with_onnx()
        except InvalidSketch:
            return None
        return traced

    @cached_property
    def _after_repairs(self) -> dict[str, list[Change]]:
        changes = defaultdict(list)
        for repair in near_misses(self.traced, ["square", "opset"]):
            traced = self.checked(repair) if repair.label in _REPAIRS else None
            for change in near_misses(traced, _REPAIRS[repair.label]) if traced else ():
                changes[change.label].append(_after(repair, change))
        # One attribute may exclude another of its node, as a mode of padding does a list of pads.
        for repair in near_misses(self.traced, ["default"]):
            node, _, left_out = repair.label.partition(".no-")
            traced = self.checked(repair) if left_out else None
            for change in near_misses(traced, ["attribute"]) if traced else ():
                if change.label.startswith(f"{node}.") and change.quota is None:
                    changes[change.label].append(_after(repair, change))
        return changes

    def valid_form(self, change: Change) -> tuple[Change, Traced] | None:
        """The change as it is, or else after a change that makes it valid."""
        if traced := self.checked(change):
            return change, traced
        forms = ((other, self.checked(other)) for other in self._after_repairs.get(change.label, ()))
        return next(((other, traced) for other, traced in forms if traced), None)

    def changes(self) -> Iterator[Change]:
        sketch = self.traced.sketch
        known = {(site(node), name) for node in sketch.nodes for name in _operands(self.traced, node)}
        sized = {node.op for node in sketch.nodes if _is_sized_by_a_list(self.traced, node)}
        for kind in KINDS:
            for change in near_misses(self.traced, [kind]):
                yield change
                # A rewrite may be older than an operand, or misread a 0 in a list under some attribute.
                if kind == "opset" and change.sketch.opset > sketch.opset:
                    yield from self._of_new_operands(change, known)
                elif kind == "attribute" and change.op in sized and change.sketch.tensors is sketch.tensors:
                    traced = self.checked(change)
                    yield from (_after(change, empty) for empty in near_misses(traced, ["empty"])) if traced else ()

    def _of_new_operands(self, change: Change, known: set[tuple[str, str]]) -> Iterator[Change]:
        with suppress(InvalidSketch):
            traced = trace(change.sketch, self.traced.library, self._key)
            new = {(site(node), name) for node in traced.sketch.nodes for name in _operands(traced, node)} - known
            known |= new
            targets = {f"{value}.{prefix}{name}" for value, name in new for prefix in ("", "with-")}
            for further in near_misses(traced, ["attribute", "optional"]) if new else ():
                if further.label.partition("=")[0] in targets:
                    yield _after(change, further._replace(quota=2))


def _operands(traced: Traced, node: Node) -> list[str]:
    spec = traced.spec(node)
    return [
        *(name for name, one in spec.inputs(node.version).items() if not one.variadic),
        *spec.attributes(node.version),
    ]


def _is_sized_by_a_list(traced: Traced, node: Node) -> bool:
    """Its one list says what shape its result has."""
    spec = traced.spec(node)
    return spec.general and len(spec.list_inputs) == 1 and not spec.list_inputs.isdisjoint(node.inputs)


def _after(first: Change, second: Change) -> Change:
    return second._replace(label=f"{first.label}{THEN}{second.label}", op=second.op or first.op)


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
        self._seen = {base.traced.sketch.key for base in bases}
        self._taken = Counter[object]()
        """For each option, how many changes of each operand it has met."""

    def deal(self, label: str, op: str, offers: list[tuple[_Base, Change]]) -> None:
        start, operand = zlib.crc32(label.encode()) % len(offers), (label.rpartition("=")[0], op)
        offers = offers[start:] + offers[:start]
        options = {base.graph.combination.options for base, _ in offers}
        turns = 1 + self._takes_turns * len(options) // _SHARED_BY
        met: set[object] = set()

        def gain(offer: tuple[_Base, Change]) -> int:
            base, change = offer
            wanting = {one for one in base.options if not change.quota or self._taken[operand, one] < change.quota}
            return len(wanting - met) or (bool(wanting) and turns > 0)

        while offers and gain(best := max(offers, key=gain)):
            offers.remove(best)
            base, change = best
            if change.sketch.key in self._seen or not (found := base.valid_form(change)):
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
    offers: dict[tuple[str, str], list[tuple[_Base, Change]]] = defaultdict(list)
    for base in (base for base in bases if pattern.has_near_misses(base.graph.combination.variant)):
        labels = set()
        for change in base.changes():
            label = change.label.lower()  # a selection ignores letter case
            if label not in labels and not any(fnmatchcase(label.rpartition(THEN)[2], glob) for glob in skipped):
                offers[change.label, change.op].append((base, change))
            labels.add(label)
    dealer = _Dealer(bases, bool(pattern.file.shared))
    for (label, op), offered in offers.items():
        dealer.deal(label, op, offered)
    return [base.graph for base in bases]
