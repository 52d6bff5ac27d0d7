"""Lays a plan's values out in the tensors of its runs."""

import math
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import cycle

import numpy as np

from opconform import limits
from opconform.adapter import Array
from opconform.cases.case import Plan
from opconform.cases.layouts import Layout
from opconform.cases.values import every_value, listed_values, random_values
from opconform.spec import numbers
from opconform.spec.expression import Expression
from opconform.spec.operators import Operand
from opconform.spec.spec import as_operand, dtype_of

Columns = dict[str, Array]
"""Values for each data input, equally many: the inputs' elements at one position form a row."""

# A prime, so that a large tensor compresses well and a misplaced block still shows.
_PERIOD = 1_021
_MOST_ROWS = 2**16
_KEPT_SUPPLIES = 64


@dataclass(frozen=True)
class _Supply:
    listed: Columns
    fill: Columns


_supplies: dict[tuple[object, ...], tuple[Plan, _Supply]] = {}


@cache
def _edges_of(dtype: str) -> list[Expression]:
    return [Expression(f"edges({dtype})")]


def _rows(columns: Columns) -> int:
    return len(next(iter(columns.values())))


def _take(columns: Columns, index: Array) -> Columns:
    return {name: column[index] for name, column in columns.items()}


def _crossed(pools: Columns) -> Columns:
    """Every combination of the inputs' values, thinned evenly if there are very many."""
    sizes = [len(pool) for pool in pools.values()]
    total, stride = math.prod(sizes), 1
    while total > stride * _MOST_ROWS or (total and math.gcd(stride, total) > 1):
        stride = max(stride + 1, total // _MOST_ROWS)
    indices = np.unravel_index(np.arange(0, total, stride), sizes) if total else [np.arange(0)] * len(sizes)
    return {name: pool[index] for (name, pool), index in zip(pools.items(), indices, strict=True)}


def data_types(plan: Plan) -> dict[str, str]:
    """The dtype of each input that takes generated values."""
    file = plan.spec.file
    types = {name: dtype_of(file.inputs[name].type, plan.types) for name in plan.spec.data_inputs(plan.version)}
    if plan.scenario.gradient and file.gradient:
        types[file.gradient.upstream] = dtype_of(next(iter(file.outputs.values())), plan.types)
    return types


def _kept(plan: Plan, columns: Columns, known: Mapping[str, Operand]) -> Columns:
    """The rows that the scenario's other ops take exactly, with the first input in the program's dtype."""
    scenario, first = plan.scenario, next(iter(columns))
    values = numbers.widen(columns[first])
    keep = np.ones(len(values), bool)
    if scenario.keep:
        keep &= scenario.keep.condition({**known, first: values}.__getitem__)
    if scenario.outer_type and scenario.before:
        columns = {**columns, first: numbers.narrow(values, scenario.outer_type)}
        keep &= numbers.same(numbers.widen(columns[first]), values)
    return _take(columns, keep)


def _supply(plan: Plan, seed: int) -> _Supply:
    spec, scenario = plan.spec, plan.scenario
    given = plan.parameters | spec.attribute_operands(plan.version, plan.types, plan.parameters)
    known = dict.fromkeys((*spec.file.inputs, *spec.file.attributes)) | dict(plan.types)
    known |= {name: as_operand(value) for name, value in given.items()}
    pools, fill = {}, {}
    for place, (name, dtype) in enumerate(data_types(plan).items()):
        expressions = scenario.values.get(name) or spec.file.values.get(name) or _edges_of(dtype)
        pools[name] = listed_values(expressions, dtype, known)
        fill[name] = np.roll(random_values(seed, dtype), 101 * place)
        if name in scenario.values:
            fill[name] = np.resize(pools[name], len(fill[name]))
    listed = _kept(plan, _crossed(pools), known)
    if _rows(listed) == 0:
        raise spec.document.error(f"no listed value is left for the inputs of {plan.id}", "values")
    fill = _kept(plan, fill, known)
    return _Supply(listed, fill if _rows(fill) and not scenario.values.keys() >= pools.keys() else listed)


def _shared_supply(plan: Plan, seed: int) -> _Supply:
    """Plans that differ only in form or layout have one supply. The plan is kept so that its ids stay its own."""
    key = (plan.spec, plan.version, *plan.types.values(), id(plan.parameters), id(plan.scenario), seed)
    if key not in _supplies:
        if len(_supplies) >= _KEPT_SUPPLIES:
            _supplies.clear()
        _supplies[key] = (plan, made := _supply(plan, seed))
        return made
    return _supplies[key][1]


def _repeated(values: Array, start: int, size: int) -> Array:
    """`size` of the values, from `start` on and round again. A fresh array."""
    start %= len(values)
    if start + size <= len(values):
        return values[start : start + size].copy()
    turns = np.empty((-(-(start + size) // len(values)), len(values)), values.dtype)
    turns[...] = values
    return turns.reshape(-1)[start : start + size]


def _laid_out(layout: Layout, first: Array, fill: Array, turn: int) -> list[Array]:
    """One input's tensor for each run: the listed values first, then the fill."""
    listed = len(first)
    rows = np.concatenate([_repeated(first, turn, listed), _repeated(fill, turn, _PERIOD)])
    if layout.fill == "rotate":
        (size,) = layout.shapes[0]
        # With several inputs there are too many rows to move one step at a time.
        starts = range(0, listed, max(1, listed // 64))
        return [_repeated(rows[:listed], start, size) for start in starts]
    runs: list[Array] = []
    shown = 0
    empty = not any(map(math.prod, layout.shapes))
    for shape in cycle(layout.shapes):
        covered = shown >= listed or empty or len(runs) >= min(64, limits.RUNS_PER_CASE)
        if covered and len(runs) >= max(layout.runs, len(layout.shapes)):
            break
        size = math.prod(shape)
        period = _PERIOD if 2 * listed <= _PERIOD else len(rows)
        tensor = _repeated(rows[:period], shown, size)
        if size >= 2 * listed:
            # The listed values also end the tensor, where a kernel handles what is left over.
            tensor[size - listed :] = _repeated(rows[:listed], -len(runs), listed)
        runs.append(tensor.reshape(shape))
        shown += size
    return runs


def data_runs(plan: Plan, seed: int) -> list[Columns]:
    """The data inputs of each run."""
    if plan.data is not None:
        return [dict(plan.data)] * plan.layout.runs
    supply = _shared_supply(plan, seed)
    if plan.layout.fill == "exhaustive":
        first, dtype = next(iter(data_types(plan).items()))
        values = every_value(dtype)
        others = {name: np.resize(column, len(values)) for name, column in supply.fill.items()}
        return [{**others, first: values}]
    turn = zlib.crc32(plan.id.encode())
    tensors = [_laid_out(plan.layout, column, supply.fill[name], turn) for name, column in supply.listed.items()]
    return [dict(zip(supply.listed, run, strict=True)) for run in zip(*tensors, strict=True)]
