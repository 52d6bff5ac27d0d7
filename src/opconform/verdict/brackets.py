"""Shows that a run's outputs lie within its intervals, without working those out.

A sum's bound is far wider than a right backend's error. With the sum at either end of its bound, and every other node
correctly rounded, the run gives two answers that its intervals hold. So they hold all that lies between the two.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from opconform.adapter import Array, Node, Value, dtype_name
from opconform.graph.case import Case
from opconform.oracle.answers import expect
from opconform.oracle.pointwise import Evaluator
from opconform.spec.library import Library

_TIGHT = 0.01  # of an element's size. A wider bracket would say little.


def _ends(case: Case, node: Node, library: Library) -> list[Array]:
    """Of all that the node may give on its traced operands. The oracle remembers them from the node's own case."""
    (name,), constants = node.outputs.values(), tuple(c for c in case.program.constants if c.name in node.reads)
    inputs = {read: case.traced[read] for read in node.reads if all(read != own.name for own in constants)}
    output = Value(name, dtype_name(case.traced[name]), case.traced[name].shape)
    program = replace(case.program, nodes=(node,), constants=constants, outputs=(output,))
    (batch,) = expect(replace(case, program=program, runs=(inputs,), tested=0), library).batches
    answer = batch.alternatives[0].answers[name]
    return [np.asarray(end[0]) for end in (answer.low, answer.high) if end is not None]


def _is_gradual(moved: Array, traced: Array) -> bool:
    """Whether the values between the two are as possible as they are. Those between two whole numbers may not be."""
    if moved.dtype != np.float32 or moved.shape != traced.shape or not np.isfinite(moved).all():
        return False
    return bool((moved != np.floor(moved)).any())


def _followed(case: Case, place: int, end: Array, library: Library) -> list[Array] | None:
    """The outputs, if the node at this place gives `end`. None if a node after it meets a corner or a step."""
    nodes, evaluator = case.program.nodes, Evaluator(library)
    moved = dict.fromkeys(nodes[place].outputs.values(), end)
    for node in nodes[place + 1 :]:
        if not moved.keys().isdisjoint(node.reads):
            evaluated = evaluator.evaluate(node, {**case.traced, **moved})
            if evaluated.scope is None:
                return None
            made = {name: np.asarray(value) for name, value in evaluated.values.items()}
            moved |= {name: value for name, value in made.items() if not np.array_equal(value, case.traced[name])}
    if not all(_is_gradual(value, case.traced[name]) for name, value in moved.items()):
        return None
    return [moved.get(value.name, case.traced[value.name]) for value in case.program.outputs]


def _right_answers(case: Case, library: Library) -> Iterator[list[Array]]:
    for place, node in reversed(list(enumerate(case.program.nodes))):
        if library[node.op].is_a_sum and len(node.outputs) == 1:
            yield from filter(None, (_followed(case, place, end, library) for end in _ends(case, node, library)))


def _may_be_held_as_a_whole(case: Case, library: Library) -> bool:
    """An output that comes straight from a sum is held to its typical error too."""
    outputs = {value.name for value in case.program.outputs}
    last = [library[node.op] for node in case.program.nodes if not outputs.isdisjoint(node.outputs.values())]
    return any(spec.tolerance and spec.tolerance.typical for spec in last)


def are_bracketed(case: Case, outputs: Sequence[Array], library: Library) -> bool:
    """For a case whose nodes reached no corner. False says nothing against the outputs."""
    traced = [case.traced[value.name] for value in case.program.outputs]
    if any(array.dtype != np.float32 for array in traced) or _may_be_held_as_a_whole(case, library):
        return False
    lows = highs = traced
    try:
        for answer in _right_answers(case, library):
            lows, highs = list(map(np.minimum, lows, answer)), list(map(np.maximum, highs, answer))
            brackets = list(zip(lows, outputs, highs, strict=True))
            if all(((low <= output) & (output <= high)).all() for low, output, high in brackets):
                return any((high - low < _TIGHT * np.abs(output)).any() for low, output, high in brackets)
    except ValueError:  # a moved value was a size or an index
        pass
    return False
