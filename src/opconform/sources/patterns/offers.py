"""The near misses of a graph that can be cases: those that are valid, if need be after a second change."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from opconform.adapter import Node
from opconform.sources.patterns.changes.change import Change
from opconform.sources.patterns.changes.versions import RECENT_OPSET
from opconform.sources.patterns.near_misses import KINDS, near_misses
from opconform.sources.patterns.sketch import InvalidSketch, site
from opconform.sources.patterns.tracing import Traced, trace

THEN = "+"
"""It joins the labels of changes that are made one after the other."""

_REPAIRS = {"square": ("attribute", "default", "order"), f"opset={RECENT_OPSET}": ("dtype",)}
"""The changes that may make a near miss of these kinds valid."""
_GROWTH = 64
"""A near miss may have this many times the elements of its graph."""


def _size(traced: Traced) -> int:
    return sum(array.size for array in traced.arrays.values())


class Offers:
    """The near misses of one valid graph."""

    def __init__(self, traced: Traced, key: str) -> None:
        """`key` seeds the random tensors."""
        self.traced, self._key = traced, key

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

    def changes(self) -> Iterator[tuple[str, Change]]:
        """Each with its kind. They are not yet known to be valid."""
        sketch = self.traced.sketch
        known = {(site(node), name) for node in sketch.nodes for name in _operands(self.traced, node)}
        sized = {node.op for node in sketch.nodes if _is_sized_by_a_list(self.traced, node)}
        for kind in KINDS:
            for change in near_misses(self.traced, [kind]):
                yield kind, change
                # A rewrite may be older than an operand, or misread a 0 in a list under some attribute.
                if kind == "opset" and change.sketch.opset > sketch.opset:
                    yield from (("attribute", further) for further in self._of_new_operands(change, known))
                elif kind == "attribute" and change.op in sized and change.sketch.tensors is sketch.tensors:
                    traced = self.checked(change)
                    for empty in near_misses(traced, ["empty"]) if traced else ():
                        yield kind, _after(change, empty)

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
