"""Cuts a part with large tensors into slabs that depend on no other, so that the oracle can take one at a time.

No op is known by name. An axis can be cut if each node, on a few indices of its operands, gives those of its result.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import islice, pairwise, product

import numpy as np

from opconform.graph.case import Slab
from opconform.oracle.pointwise import Evaluator, distance, size_of
from opconform.sources.model.trace import Step, Trace
from opconform.spec.library import Library

Axes = dict[str, int | None]
"""For each value of a part, the axis that is cut, or None if it stays whole."""

_SLAB_ELEMENTS = 2**20  # of all the values in a slab. The oracle needs a few hundred bytes for each.
_MOST_TRIALS = 64
_SAME = 1e-3  # of a value's size


def _along(axis: int | None, part: slice) -> tuple[slice, ...]:
    return () if axis is None else (*(slice(None),) * axis, part)


def _operand_axes(trace: Trace, library: Library, step: Step, results: Mapping[str, int]) -> Axes | None:
    """Those that go with these axes of the node's results."""
    assert step.node
    name, axis = next(iter(results.items()))
    length, from_the_end = trace.shape(name)[axis], axis - len(trace.shape(name))
    tried = slice(max(length - 2, 1), length)  # not from 0, where a running sum would look independent

    def choices(operand: str) -> list[int | None]:
        shape = trace.shape(operand)
        fitting = [own for own, size in enumerate(shape) if size == length]
        return [*sorted(fitting, key=lambda own: own - len(shape) != from_the_end), None]

    operands = {operand: trace.tensor(operand) for operand in step.reads}
    meant = {name: trace.tensor(name)[_along(own, tried)] for name, own in results.items()}
    for chosen in islice(product(*map(choices, operands)), _MOST_TRIALS):
        axes = dict(zip(operands, chosen, strict=True))
        if all(own is None for own in chosen):
            continue
        try:
            cut = {name: np.asarray(array[_along(axes[name], tried)]) for name, array in operands.items()}
            made = Evaluator(library).evaluate(step.node, cut).values
        except ValueError:
            continue
        if all(distance(np.asarray(made[name]), array) <= _SAME * size_of(array) for name, array in meant.items()):
            return axes
    return None


def _axes(trace: Trace, library: Library, steps: Sequence[Step], outputs: Sequence[str], axis: int) -> Axes | None:
    """From the outputs back. None if some node mixes the indices along this axis."""
    if len({trace.shape(name)[axis : axis + 1] for name in outputs}) > 1 or trace.shape(outputs[0])[axis] < 2:
        return None
    axes: Axes = dict.fromkeys(outputs, axis)
    for step in reversed(steps):
        wanted = {name: axes[name] for name in step.writes if name in axes}
        cut = {name: own for name, own in wanted.items() if own is not None}
        found = _operand_axes(trace, library, step, cut) if cut else dict.fromkeys(step.reads)
        if found is None or 0 < len(cut) < len(wanted):
            return None
        if any(axes.setdefault(name, own) != own for name, own in found.items()):
            return None
    return axes


def slabs_of(trace: Trace, library: Library, steps: Sequence[Step], outputs: Sequence[str]) -> list[Slab]:
    """For nodes that have only tensors. There are none if the part is small, or cannot be cut."""
    written = {name for step in steps for name in step.writes}
    sizes = {name: math.prod(trace.shape(name)) for step in steps for name in (*step.reads, *step.writes)}
    load = {name: size for name, size in sizes.items() if name in written or name not in trace.constants}
    if sum(load.values()) <= 2 * _SLAB_ELEMENTS:
        return []
    ways = {axis: _axes(trace, library, steps, outputs, axis) for axis in range(len(trace.shape(outputs[0])))}
    usable = [(axis, axes) for axis, axes in ways.items() if axes]
    # What stays whole is worked on again for each slab.
    usable.sort(key=lambda way: sum(size for name, size in sizes.items() if way[1].get(name) is None))
    slabs = [{name: [slice(None)] * len(trace.shape(name)) for name in sizes}]
    for axis, axes in usable:
        cut, length = {name: own for name, own in axes.items() if own is not None}, trace.shape(outputs[0])[axis]
        count = min(length, math.ceil(sum(load.get(name, 0) for name in cut) / _SLAB_ELEMENTS))
        if count > 1:
            load |= {name: load[name] // count for name in cut if name in load}
            parts = [slice(*ends) for ends in pairwise(length * number // count for number in range(count + 1))]
            slabs = [_cut_further(slab, cut, part) for slab in slabs for part in parts]
    if len(slabs) < 2:
        return []
    traced = {name: trace.tensor(name) for name in outputs}
    cuts = ({name: tuple(slices) for name, slices in slab.items()} for slab in slabs)
    return [Slab(own, {name: array[own[name]] for name, array in traced.items()}) for own in cuts]


def _cut_further(slab: Mapping[str, list[slice]], axes: Mapping[str, int], part: slice) -> dict[str, list[slice]]:
    return {
        name: [part if axis == axes.get(name) else own for axis, own in enumerate(slices)]
        for name, slices in slab.items()
    }
