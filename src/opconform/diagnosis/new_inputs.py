"""A failing case on data that no hypothesis was fitted to."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, dtype_name
from opconform.diagnosis import variations
from opconform.graph.case import Case
from opconform.spec import numbers
from opconform.spec.library import Library
from opconform.spec.sizing import is_sized_by

_ELEMENTS, _FEWEST_RUNS, _MOST_RUNS = 512, 2, 64
_SEED = 1

Draw = Callable[[np.random.Generator, int, str], Array]


def _everyday(random: np.random.Generator, count: int, dtype: str) -> Array:
    values = random.uniform(-8, 8, count)
    return numbers.narrow(np.abs(values) if dtype in dtypes.UNSIGNED else values, dtype)


def _of_every_size(random: np.random.Generator, count: int, dtype: str) -> Array:
    """Half are powers of two, which a narrower type loses whole."""
    sign, is_round = random.choice([-1, 1], count), random.random(count) < 0.5
    if dtype in dtypes.FLOATS:
        info = dtypes.float_info(dtype)
        digits = np.where(is_round, 1, random.uniform(1, 2, count))
        # Most lie where the narrower floats end.
        powers = np.rint(random.uniform(info.minexp, info.maxexp - 2, count) * random.random(count) ** 2)
        return numbers.narrow(sign * np.ldexp(digits, powers.astype(int)), dtype)
    power = np.uint64(1) << random.integers(0, dtypes.width(dtype) - (dtype in dtypes.SIGNED), count, np.uint64)
    size = (power + np.where(is_round, np.uint64(0), random.integers(0, power, dtype=np.uint64))).astype(dtype)
    return np.asarray(np.where((sign < 0) & (dtype in dtypes.SIGNED), -size, size))


def _numeric_data(case: Case, library: Library) -> list[str]:
    """Of a general op, integers after its first input may be indices."""
    arrays, is_elementwise = variations.tensors(case), variations.is_elementwise(case, library)
    kinds = {name: dtype_name(arrays[name]) for name in variations.data_names(case, library)}
    return [
        name
        for place, (name, dtype) in enumerate(kinds.items())
        if dtype in dtypes.USUAL and dtype != "bool" and (is_elementwise or not place or dtype in dtypes.FLOATS)
    ]


def _decides_the_work(case: Case, name: str, library: Library) -> bool:
    """A huge limit of a Range, or trip count of a Loop, would exhaust the backend."""
    for node in case.program.nodes:
        operands = frozenset(operand for operand, value in node.inputs.items() if value == name or not case.is_one_op)
        if node.bodies or any(is_sized_by(library[node.op], output, operands) for output in node.outputs):
            return True
    return False


def with_more_runs(case: Case, library: Library) -> Case:
    """The same program and runs, and then runs with other values in the first operand that is fed.

    The other operands keep theirs, so that no divisor becomes 0.
    """
    name = next((name for name in _numeric_data(case, library) if name in case.runs[0]), None)
    if name is None or _decides_the_work(case, name, library):
        return case
    random, added = np.random.default_rng(_SEED), []
    count = math.ceil(_ELEMENTS / max(1, case.runs[0][name].size))
    for number in range(min(max(count, _FEWEST_RUNS), _MOST_RUNS)):
        run = case.runs[-1 - number % len(case.runs)]
        draw: Draw = _everyday if number % 4 == 1 else _of_every_size
        added.append({**run, name: draw(random, run[name].size, dtype_name(run[name])).reshape(run[name].shape)})
    return replace(case, runs=(*case.runs, *added))


def with_plain_data(case: Case, library: Library) -> Case:
    """With 1, 2 and 3 over and over in all its data, even the constant. Operands of one shape are then equal."""
    names = _numeric_data(case, library)

    def plain(name: str, array: Array) -> Array:
        return np.resize(np.arange(1, 4), array.shape).astype(array.dtype) if name in names else array

    return variations.with_tensors(case, plain)
