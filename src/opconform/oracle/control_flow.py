"""The routines that run a body."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from opconform import dtypes, limits
from opconform.adapter import Port, Subgraph
from opconform.oracle.answer import Answer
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
from opconform.oracle.frame import InvalidOperands
from opconform.oracle.invariants import anything
from opconform.oracle.routine_calls import Call, TooManyTrips
from opconform.spec.routines import OPTIONAL


def _either(first: Held, second: Held) -> Held:
    if not (isinstance(first, Tensor) and isinstance(second, Tensor)):
        return unknown(first)
    if first.shape != second.shape or first.unsized or second.unsized:
        return unknown(first)
    # The limit on a whole tensor's error would hold a backend to the first branch.
    return Tensor([replace(answer, ideal=None) for answer in (*first.answers, *second.answers)])


def branch(call: Call) -> list[Held]:
    taken, other = call.attributes["then_branch"], call.attributes["else_branch"]
    if not call.number(call.inputs[0], "the condition"):
        taken, other = other, taken
    results = call.run(taken, ())
    if call.undecided:
        with suppress(InvalidOperands):  # the condition may be what keeps the other branch from these values
            results = list(map(_either, results, call.run(other, ())))
            call.undecided = False
    return results


def _scanned_out(steps: Sequence[Held], port: Port, axis: int = 0) -> Tensor:
    """What a body gave at each step, along a new axis. After no step, only what the body declares is known."""
    if steps:
        return concatenated([as_tensor(step, "a scan output") for step in steps], axis, new_axis=True)
    shape = [size if isinstance(size, int) else 0 for size in port.shape or ()]
    shape.insert(0 if port.shape is None else checked_axis(axis, len(shape) + 1), 0)
    empty = Answer(np.empty(shape, dtypes.storage(port.type)))
    if port.shape is None or any(isinstance(size, str) for size in port.shape):
        empty = anything(empty, any_size=True, any_rank=True)
    return Tensor([empty])


def _like(port: Port, number: int) -> Tensor:
    """Exporters declare the trip's number and the condition as scalars, or as lists of one."""
    return Tensor.of(np.full((1,) * len(port.shape or ()), number, port.type))


def _as_declared(held: Held, port: Port) -> Held:
    """A body may take an optional and return its content."""
    if port.type.startswith(OPTIONAL):
        return held if isinstance(held, Maybe) else Maybe(held, held.unsized)
    if isinstance(held, Maybe) and held.content is None:
        raise InvalidOperands(f"the optional that stands for '{port.name}' is empty")
    return held.content if isinstance(held, Maybe) and held.content else held


def _may_stop_later(body: Subgraph) -> bool:
    """Whether its condition follows the trip's number or a carried value."""
    changing = {port.name for place, port in enumerate(body.inputs) if place != 1}
    for node in body.nodes:
        if not changing.isdisjoint(node.reads):
            changing.update(node.outputs.values())
    return body.outputs[0].name in changing


def loop(call: Call) -> list[Held]:
    body: Subgraph = call.attributes["body"]
    count, condition, carried = call.input(0), call.input(1), list(filter(None, call.inputs[2:]))
    if len(body.inputs) != 2 + len(carried):
        raise InvalidOperands(f"its body carries {len(body.inputs) - 2} values, and it gives {len(carried)}")
    trips = limits.BODY_RUNS + 1 if count is None else call.number(count, "the trip count")
    too_long = trips > limits.BODY_RUNS and (condition is None or not _may_stop_later(body))
    going, said = condition is None or call.number(condition, "the condition"), _like(body.inputs[1], True)
    steps: list[list[Held]] = []
    while going and len(steps) < trips:
        if too_long and steps:
            raise TooManyTrips
        given = map(_as_declared, carried, body.inputs[2:])
        first, *results = call.run(body, [_like(body.inputs[0], len(steps)), said, *given])
        steps.append(results[len(carried) :])
        carried = results[: len(carried)]
        if condition is None:
            said = as_tensor(first, "the condition")
        elif len(steps) < trips:
            going = call.number(first, "the condition")
    ports = body.outputs[1 + len(carried) :]
    scanned = [_scanned_out([step[place] for step in steps], port) for place, port in enumerate(ports)]
    return [*map(_as_declared, carried, body.outputs[1:]), *scanned]


def _states_and_scanned(call: Call, inputs: Sequence[Held | None]) -> tuple[list[Tensor], list[Tensor]]:
    tensors, count = [as_tensor(held, "an input") for held in inputs], call.attributes["num_scan_inputs"]
    if not 1 <= count <= len(tensors):
        raise InvalidOperands(f"it has {len(tensors)} inputs, so it cannot scan {count}")
    return tensors[:-count], tensors[-count:]


def _common_length(tensors: Sequence[Tensor], axes: Sequence[int]) -> int:
    lengths = {t.shape[checked_axis(axis, len(t.shape))] for t, axis in zip(tensors, axes, strict=True)}
    if len(lengths) > 1:
        raise InvalidOperands(f"the axes that go together differ in length: {sorted(lengths)}")
    return lengths.pop()


def _steps(
    call: Call, states: list[Tensor], scanned: Sequence[tuple[Tensor, int, int]], length: int
) -> tuple[list[Tensor], list[list[Held]]]:
    """The last states, and each scan output's entries. `scanned` has the axis and direction of each input."""
    if length > limits.BODY_RUNS:
        raise TooManyTrips
    body: Subgraph = call.attributes["body"]
    outputs: list[list[Held]] = [[] for _ in body.outputs[len(states) :]]
    for step in range(length):
        entries = [tensor.at(length - 1 - step if reverse else step, axis) for tensor, axis, reverse in scanned]
        results = call.run(body, [*states, *entries])
        before, states = states, [as_tensor(result, "a state") for result in results[: len(states)]]
        if [state.shape for state in states] != [state.shape for state in before]:
            raise InvalidOperands("a state changes its shape")
        for output, result in zip(outputs, results[len(states) :], strict=True):
            output.append(result)
    return states, outputs


def scan(call: Call) -> list[Held]:
    if "directions" in call.attributes:
        return _batched_scan(call)
    states, scanned = _states_and_scanned(call, call.inputs)
    axes, directions = (call.flags(name, len(scanned)) for name in ("scan_input_axes", "scan_input_directions"))
    length = _common_length(scanned, axes)
    states, outputs = _steps(call, states, list(zip(scanned, axes, directions, strict=True)), length)
    ports = call.attributes["body"].outputs[len(states) :]
    axes, directions = (call.flags(name, len(ports)) for name in ("scan_output_axes", "scan_output_directions"))
    stacked = [
        _scanned_out(steps[::-1] if prepend else steps, port, axis)
        for steps, port, axis, prepend in zip(outputs, ports, axes, directions, strict=True)
    ]
    return [*states, *stacked]


def _padded(rows: Sequence[Sequence[Held]], port: Port, length: int) -> Tensor:
    """The entries of each row of a batch, and then undefined ones up to this length."""
    sample = next((as_tensor(row[0], "a scan output") for row in rows if row), None)
    if sample is None:
        return as_tensor(unknown(_scanned_out([], port)), "a scan output")
    filler = Tensor([anything(sample.answers[0], any_size=False)])
    return concatenated([_scanned_out([*row, *[filler] * (length - len(row))], port) for row in rows], 0, new_axis=True)


def _batched_scan(call: Call) -> list[Held]:
    """The first version: axis 0 is a batch, and axis 1 is scanned up to a length for each row."""
    states, scanned = _states_and_scanned(call, call.inputs[1:])
    batch = _common_length([*states, *scanned], [0] * (len(states) + len(scanned)))
    longest, directions = _common_length(scanned, [1] * len(scanned)), call.flags("directions", len(scanned))
    lengths = np.full(batch, longest) if call.inputs[0] is None else call.steering(call.inputs[0], "the lengths")
    if lengths.shape != (batch,) or not ((lengths >= 0) & (lengths <= longest)).all():
        raise InvalidOperands(f"it needs {batch} lengths from 0 to {longest}")
    rows = []
    for row, length in enumerate(lengths.tolist()):
        own = [(tensor.at(row, 0), 0, reverse) for tensor, reverse in zip(scanned, directions, strict=True)]
        rows.append(_steps(call, [state.at(row, 0) for state in states], own, length))
    if rows:
        states = [concatenated([last[place] for last, _ in rows], 0, new_axis=True) for place in range(len(states))]
    ports = enumerate(call.attributes["body"].outputs[len(states) :])
    return [*states, *(_padded([outputs[place] for _, outputs in rows], port, longest) for place, port in ports)]


def mapped(call: Call) -> list[Held]:
    body, length = call.attributes["body"], len(items_of(call.inputs[0]))
    if any(isinstance(held, TensorSequence) and len(held.items) != length for held in call.inputs):
        raise InvalidOperands("the sequences differ in length")
    samples = [
        call.run(body, [held.items[place] if isinstance(held, TensorSequence) else held for held in call.inputs])
        for place in range(length)
    ]
    columns = [
        tuple(as_tensor(row[place], "an output of the body") for row in samples) for place in range(len(body.outputs))
    ]
    return [TensorSequence(items, any(item.unsized for item in items)) for items in columns]
