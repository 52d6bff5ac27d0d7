"""The values on which a plan draws: those listed for each input, and the random fill."""

import math
from collections.abc import Mapping
from functools import cache

import numpy as np

from opconform.adapter import Array
from opconform.sources.catalogue.plan import Plan
from opconform.sources.catalogue.values import listed_values, ordinary_values, random_values, special_values
from opconform.spec import numbers
from opconform.spec.expression import Expression
from opconform.spec.operators import Operand
from opconform.spec.spec import Parameters, as_operand, content, dtype_of
from opconform.value_class import cached_property, value_class

Columns = dict[str, Array]
"""Values for each data input, equally many: the inputs' elements at one position form a row."""

_MOST_ROWS = 2**16
_MOST_REMEMBERED = 64
_FILL_FOR_MPMATH = 251
_ORDINARY_ROWS = 5


@cache
def _edges_of(dtype: str) -> list[Expression]:
    return [Expression(f"edges({dtype})")]


def row_count(columns: Columns) -> int:
    return len(next(iter(columns.values())))


def repeated(values: Array, start: int, size: int) -> Array:
    """`size` of the values, from `start` on and round again. A fresh array."""
    start %= len(values)
    if start + size <= len(values):
        return values[start : start + size].copy()
    turns = np.empty((-(-(start + size) // len(values)), len(values)), values.dtype)
    turns[...] = values
    return turns.reshape(-1)[start : start + size]


def crossed(pools: Columns) -> Columns:
    """Every combination of the inputs' values, thinned evenly if there are very many."""
    sizes = [len(pool) for pool in pools.values()]
    total, stride = math.prod(sizes), 1
    if len(sizes) == 1 and total <= _MOST_ROWS:
        return pools
    while total > stride * _MOST_ROWS or (total and math.gcd(stride, total) > 1):
        stride = max(stride + 1, total // _MOST_ROWS)
    indices = np.unravel_index(np.arange(0, total, stride), sizes) if total else [np.arange(0)] * len(sizes)
    return {name: pool[index] for (name, pool), index in zip(pools.items(), indices, strict=True)}


def data_types(plan: Plan) -> dict[str, str]:
    """The dtype of each input that takes generated values."""
    file = plan.spec.file
    types = {name: dtype_of(file.inputs[name].type, plan.types) for name in plan.data_inputs}
    if plan.scenario.gradient and file.gradient:
        types[file.gradient.upstream] = dtype_of(next(iter(file.outputs.values())), plan.types)
    return types


def needs_mpmath(plan: Plan) -> bool:
    outputs = [dtype_of(name, plan.types) for name in plan.spec.file.outputs.values()]
    return plan.spec.tolerance is not None and "float64" in outputs


@value_class
class InputValues:
    plan: Plan
    known: Mapping[str, Operand]
    """The type variables and parameters."""
    pools: Columns
    """Each input's listed values. These differ in number."""
    random: Columns

    @cached_property
    def listed(self) -> Columns:
        """The pools, crossed."""
        listed = self._kept(crossed(self.pools))
        if row_count(listed) == 0:
            raise self.plan.spec.document.error(f"no listed value is left for the inputs of {self.plan.id}", "values")
        return listed

    @cached_property
    def fill(self) -> Columns:
        fill = self._kept(self.random)
        return fill if row_count(fill) and not self.plan.scenario.values.keys() >= self.pools.keys() else self.listed

    @cached_property
    def specials(self) -> Columns:
        return {name: special_values(pool) for name, pool in self.pools.items()}

    @cached_property
    def brief(self) -> Columns:
        """Each input's special values beside ordinary ones, then in all inputs at once, then a few random rows."""
        most = max(map(len, self.specials.values()))
        blocks = [{name: values} for name, values in self.specials.items()]
        blocks += [self.specials] if len(self.specials) > 1 else []
        return {
            name: np.concatenate(
                [repeated(block.get(name, fill[::2]), 0, most) for block in blocks] + [fill[:_ORDINARY_ROWS]]
            )
            for name, fill in self.fill.items()
        }

    def _kept(self, columns: Columns) -> Columns:
        """The rows that the scenario's other ops take exactly, with the first input in the program's dtype."""
        scenario, first = self.plan.scenario, next(iter(columns))
        if not (scenario.keep or scenario.outer_type):
            return columns
        values = numbers.widen(columns[first])
        keep = np.ones(len(values), bool)
        if scenario.keep:
            keep &= scenario.keep.condition({**self.known, first: values}.__getitem__)
        if scenario.outer_type and scenario.before:
            columns = {**columns, first: numbers.narrow(values, scenario.outer_type)}
            keep &= numbers.same(numbers.widen(columns[first]), values)
        return {name: column[keep] for name, column in columns.items()}


def _random(plan: Plan, name: str, dtype: str, seed: int) -> Array:
    spec = plan.spec
    if shaping := spec.file.fill.get(name):
        ordinary = numbers.widen(ordinary_values(seed, "float64")) + (8 if dtype.startswith("u") else 0)
        known: dict[str, Operand] = {**plan.types, name: ordinary}
        shaped = shaping.tensor(known.__getitem__)
        return numbers.narrow(np.broadcast_to(shaped, ordinary.shape), dtype)
    # One huge element would drown the rest of its slice.
    return random_values(seed, dtype) if spec.elementwise else ordinary_values(seed, dtype)


def _input_values(plan: Plan, given: Parameters, seed: int) -> InputValues:
    spec, scenario = plan.spec, plan.scenario
    known = dict.fromkeys((*spec.file.inputs, *spec.file.attributes)) | dict(plan.types)
    known |= {name: as_operand(value) for name, value in given.items()}
    pools, fill = {}, {}
    for place, (name, dtype) in enumerate(data_types(plan).items()):
        written = spec.variadic or name
        expressions = scenario.values.get(written) or spec.file.values.get(written) or _edges_of(dtype)
        pools[name] = listed_values(expressions, dtype, known)
        if not len(pools[name]):
            raise spec.document.error(f"no listed value is left for the inputs of {plan.id}", "values")
        # Operands are moved by an even step, so that values of ordinary size meet each other.
        random = _random(plan, written, dtype, seed)
        fill[name] = repeated(random, -place * (101 if scenario.gradient else 102), len(random))
        if written in scenario.values:
            fill[name] = np.resize(pools[name], len(fill[name]))
        if needs_mpmath(plan):
            fill[name] = fill[name][:_FILL_FOR_MPMATH]
    return InputValues(plan, known, pools, fill)


_remembered: dict[tuple[object, ...], InputValues] = {}


def input_values_for(plan: Plan, seed: int) -> InputValues:
    """Plans that differ only in version, form or layout share their values, which keep a scenario's `id` alive."""
    given = plan.parameters | plan.spec.attribute_operands(plan.version, plan.types, plan.parameters)
    parameters = [(name, content(value)) for name, value in given.items()]
    key = (plan.spec, *plan.types.items(), *parameters, *plan.data_inputs, id(plan.scenario), seed)
    if (drawn := _remembered.get(key)) is None:
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        drawn = _remembered[key] = _input_values(plan, given, seed)
    return drawn
