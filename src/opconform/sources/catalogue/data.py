"""Lays a plan's values out in the tensors of its runs."""

import math
import zlib
from itertools import cycle

import numpy as np

from opconform import limits
from opconform.adapter import Array
from opconform.sources.catalogue.input_values import (
    Columns,
    InputValues,
    crossed,
    data_types,
    input_values_for,
    repeated,
)
from opconform.sources.catalogue.layouts import Layout, Shape
from opconform.sources.catalogue.plan import Plan
from opconform.sources.catalogue.reductions import sliced_runs
from opconform.sources.catalogue.values import every_value, float32_grid
from opconform.spec import numbers
from opconform.spec.expression import Expression

# A prime, so that a large tensor compresses well and a misplaced block still shows.
PERIOD = 1_021
_REPLACEMENTS_TRIED = 64


def _laid_out(layout: Layout, first: Array, fill: Array, turn: int) -> list[Array]:
    """One input's tensor for each run: the listed values first, then the fill."""
    listed = len(first)
    rows = np.concatenate([repeated(first, turn, listed), repeated(fill, turn, PERIOD)])
    if layout.fill == "rotate":
        (size,) = layout.shapes[0]
        # With several inputs there are too many rows to move one step at a time.
        starts = range(0, listed, max(1, listed // 64))
        return [repeated(rows[:listed], start, size) for start in starts]
    runs: list[Array] = []
    shown = 0
    empty = not any(map(math.prod, layout.shapes))
    for shape in cycle(layout.shapes):
        covered = shown >= listed or empty or len(runs) >= min(64, limits.RUNS_PER_CASE)
        if covered and len(runs) >= max(layout.runs, len(layout.shapes)):
            break
        size = math.prod(shape)
        period = PERIOD if 2 * listed <= PERIOD else len(rows)
        tensor = repeated(rows[:period], shown, size)
        if size >= 2 * listed:
            # The listed values also end the tensor, where a kernel handles what is left over.
            tensor[size - listed :] = repeated(rows[:listed], -len(runs), listed)
        runs.append(tensor.reshape(shape))
        shown += size
    return runs


def _broadcast_runs(drawn: InputValues, shapes: list[Shape]) -> list[Columns]:
    """Each input on its own: listed values and random ones take turns, and the smallest shows all its special ones."""
    sequences, runs = {}, 2
    for (name, pool), shape in zip(drawn.pools.items(), shapes, strict=True):
        size, fill = math.prod(shape), drawn.random[name]
        listed = pool if size >= len(pool) else drawn.specials[name]
        sequences[name] = np.concatenate([np.stack([repeated(fill[::2], 0, len(listed)), listed], 1).ravel(), fill])
        runs = max(runs, -(-2 * len(listed) // size) if size else 1)
    return [
        {
            name: repeated(sequence, run * math.prod(shape), math.prod(shape)).reshape(shape)
            for (name, sequence), shape in zip(sequences.items(), shapes, strict=True)
        }
        for run in range(runs)
    ]


def _exhaustive(drawn: InputValues) -> Columns:
    types = data_types(drawn.plan)
    every = {name: every_value(dtype) for name, dtype in types.items() if drawn.pools[name].itemsize <= 2}
    if len(every) == len(types) and math.prod(map(len, every.values())) <= 2**16:
        return crossed(every)
    first = next(iter(types))
    others = {name: np.resize(column, len(every[first])) for name, column in drawn.fill.items()}
    return {**others, first: every[first]}


def _generated(plan: Plan, drawn: InputValues) -> list[Columns]:
    layout = plan.layout
    if layout.slices:
        return sliced_runs(plan, drawn)
    if layout.operands:
        shapes = [layout.operands[place % len(layout.operands)] for place in range(len(drawn.pools))]
        return _broadcast_runs(drawn, shapes)
    if layout.fill == "exhaustive":
        return [_exhaustive(drawn)]
    if layout.fill == "grid":
        return [dict.fromkeys(drawn.pools, float32_grid())]
    if layout.fill == "survey":
        return [{name: np.concatenate([column, drawn.fill[name]]) for name, column in drawn.listed.items()}]
    listed = drawn.brief if layout.brief else drawn.listed
    # Cases that differ only in form get the same data, so that a difference in outcome is the form's.
    turn = zlib.crc32(plan.id.replace(f"/{plan.form}/", "/").encode())
    tensors = [_laid_out(layout, column, drawn.fill[name], turn) for name, column in listed.items()]
    return [dict(zip(listed, run, strict=True)) for run in zip(*tensors, strict=True)]


def _may_hold(avoid: Expression, drawn: InputValues) -> bool:
    """False if the types and parameters alone rule it out, as where it is about integers and these are floats."""
    try:
        return bool(avoid.condition({n: v for n, v in drawn.known.items() if n not in drawn.pools}.__getitem__).any())
    except KeyError:
        return True


def _avoiding(plan: Plan, drawn: InputValues, runs: list[Columns]) -> list[Columns]:
    """Where the spec's `avoid` holds, the last input takes random values in turn until it does not."""
    avoid, name = plan.spec.file.avoid, list(runs[0])[-1]
    if not (avoid and _may_hold(avoid, drawn)):
        return runs
    shared = plan.layout.constant == len(runs[0]) - 1  # a constant is one array, in every run
    runs = [run if shared else {**run, name: run[name].copy()} for run in runs]
    pending = runs
    for replacement in (*drawn.random[name][:_REPLACEMENTS_TRIED], *drawn.specials[name]):
        changed = []
        for run in pending:
            operands = {other: numbers.widen(array) for other, array in run.items()}
            if (avoided := avoid.condition({**drawn.known, **operands}.__getitem__)).any():
                avoided, places = np.broadcast_arrays(avoided, np.arange(run[name].size).reshape(run[name].shape))
                run[name].reshape(-1)[places[avoided]] = replacement
                changed.append(run)
        if not changed:
            return runs
        pending = runs if shared else changed
    raise plan.spec.document.error(f"it rules out every value that was tried for {name} in {plan.id}", "avoid")


def data_runs(plan: Plan, seed: int) -> list[Columns]:
    """The data inputs of each run."""
    if plan.data is not None:
        return [dict(plan.data)] * plan.layout.runs
    drawn = input_values_for(plan, seed)
    runs = _generated(plan, drawn)
    if plan.layout.constant is not None:
        name = list(runs[0])[plan.layout.constant]
        runs = [{**run, name: runs[0][name]} for run in runs]
    return runs if plan.scenario.values else _avoiding(plan, drawn, runs)
