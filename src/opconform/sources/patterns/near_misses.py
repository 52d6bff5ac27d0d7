"""The near misses of a graph: each is one change. They compose, since a change of a sketch is a sketch."""

from collections.abc import Callable, Iterable, Iterator

from opconform.sources.patterns.changes import operands, shapes, tensors, types, versions, wiring
from opconform.sources.patterns.changes.change import Change
from opconform.sources.patterns.tracing import Traced

KINDS: dict[str, Callable[[Traced], Iterable[Change]]] = {
    "square": shapes.square,
    "opset": versions.other_opsets,
    "attribute": operands.other_attributes,
    "default": operands.defaults,
    "optional": operands.optional_operands,
    "empty name": operands.empty_names,
    "value": tensors.other_constants,
    "data": tensors.other_data,
    "broadcast": tensors.other_broadcasts,
    "form": tensors.other_forms,
    "read": tensors.other_reads,
    "order": wiring.operand_orders,
    "dtype": types.other_dtypes,
    "rank": shapes.other_ranks,
    "size": shapes.other_sizes,
    "empty": shapes.empty,
    "dynamic": shapes.dynamic,
    "consumer": wiring.consumers,
    "producer": wiring.producers,
}


def near_misses(traced: Traced, kinds: Iterable[str] = KINDS) -> Iterator[Change]:
    """Many are not valid, which `trace` tells. Some change nothing, or do what an earlier one did."""
    for kind in kinds:
        yield from KINDS[kind](traced)
