"""The routines that specs name: control flow, sequences and optionals. ONNX's text is cited in those specs."""

from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from opconform.oracle.containers import (
    Held,
    Maybe,
    Tensor,
    TensorSequence,
    as_tensor,
    checked_axis,
    concatenated,
    items_of,
    unknown,
)
from opconform.oracle.control_flow import branch, loop, mapped, scan
from opconform.oracle.frame import InvalidOperands
from opconform.oracle.routine_calls import Call
from opconform.spec.spec import Spec


def _position(call: Call, place: int, length: int, last: int) -> int:
    """From the front. `last` is the greatest that is accepted, and the default."""
    position = last if call.input(place) is None else call.number(call.input(place), "the position")
    if not -length <= position <= last:
        raise InvalidOperands(f"a sequence of {length} has no position {position}")
    return position + length if position < 0 else position


def _insert(call: Call) -> list[Held]:
    items = items_of(call.inputs[0])
    place = _position(call, 2, len(items), len(items))
    return [TensorSequence((*items[:place], as_tensor(call.inputs[1], "the item"), *items[place:]))]


def _erase(call: Call) -> list[Held]:
    items = items_of(call.inputs[0])
    place = _position(call, 1, len(items), len(items) - 1)
    return [TensorSequence(items[:place] + items[place + 1 :])]


def _item(call: Call) -> list[Held]:
    items = items_of(call.inputs[0])
    return [items[_position(call, 1, len(items), len(items) - 1)]]


def _split(call: Call) -> list[Held]:
    tensor = as_tensor(call.inputs[0], "the input")
    axis = checked_axis(call.attributes["axis"], len(tensor.shape))
    length = tensor.shape[axis]
    if call.input(1) is None and not call.attributes["keepdims"]:
        return [TensorSequence(tuple(tensor.at(index, axis) for index in range(length)))]
    split = np.asarray(1) if call.input(1) is None else call.steering(call.inputs[1], "the split")
    if split.ndim == 0 and split > 0:
        ends = [*range(0, length, int(split)), length]
    elif split.ndim == 1 and (split >= 0).all() and split.sum() == length:
        ends = [0, *accumulate(split.tolist())]
    else:
        raise InvalidOperands(f"{split.tolist()} does not split an axis of {length}")

    def part(start: int, stop: int) -> Tensor:
        return tensor.map(lambda array: array[(slice(None),) * axis + (slice(start, stop),)])

    return [TensorSequence(tuple(part(start, stop) for start, stop in pairwise(ends)))]


def _content(held: Held | None) -> Tensor | TensorSequence | None:
    return held.content if isinstance(held, Maybe) else held


def _unwrap(call: Call) -> list[Held]:
    if (content := _content(call.inputs[0])) is None:
        raise InvalidOperands("the optional is empty")
    return [content]


_ROUTINES: dict[str, Callable[[Call], list[Held]]] = {
    "branch": branch,
    "loop": loop,
    "scan": scan,
    "map": mapped,
    "construct": lambda call: [TensorSequence(tuple(as_tensor(held, "an item") for held in call.inputs))],
    "insert": _insert,
    "erase": _erase,
    "item": _item,
    "length": lambda call: [Tensor.of(np.asarray(len(items_of(call.inputs[0])), np.int64))],
    "split": _split,
    "join": lambda call: [
        concatenated(items_of(call.inputs[0]), call.attributes["axis"], new_axis=bool(call.attributes["new_axis"]))
    ],
    "wrap": lambda call: [Maybe(_content(call.input(0)))],
    "has_element": lambda call: [Tensor.of(np.asarray(_content(call.input(0)) is not None))],
    "unwrap": _unwrap,
    "copy": lambda call: list(filter(None, call.inputs)),
}


def _without_invariants(held: Held) -> Held:
    """Those speak of other values of the graph."""
    return Tensor([replace(answer, invariants=()) for answer in held.answers]) if isinstance(held, Tensor) else held


def run_routine(spec: Spec, call: Call) -> list[Held]:
    """All the outputs that the routine makes, in order."""
    results = _ROUTINES[str(spec.file.routine)](call)
    if call.undecided or any(held.unsized for held in call.inputs if held):
        return list(map(unknown, results))
    return list(map(_without_invariants, results))
