"""Adds a random node of a given op to a draft."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

import numpy as np
import onnx

from opconform import dtypes
from opconform.adapter import Array, Node, dtype_name
from opconform.oracle.shapes import output_shapes
from opconform.sources.fuzz import operands, values
from opconform.sources.fuzz.chance import Chance
from opconform.sources.fuzz.draft import Draft, Misfit, Operand
from opconform.sources.fuzz.recipes import Recipe, Recipes, Slot, scales_of
from opconform.sources.fuzz.resizing import Resizing
from opconform.sources.fuzz.typings import random_types, takes
from opconform.sources.fuzz.values import Shape
from opconform.spec.spec import Parameters, Spec

_GUESSES = 3
_FACTORS = (0.5, 2.0, 1.0, 0.25, 3.0)
_OPERAND_COUNTS = (1, 2, 2, 2, 2, 3, 3)


@cache
def _is_withdrawn(op: str, opset: int) -> bool:
    return onnx.defs.has(op, opset) and bool(onnx.defs.get_schema(op, opset).deprecated)


def version_in(spec: Spec, opset: int) -> int | None:
    """None if no random node of the op can be made at this opset."""
    file = spec.file
    if not file.meaning or file.helper or file.effect or file.lowest_opset > opset or _is_withdrawn(spec.op, opset):
        return None
    return spec.version_at(opset) if file.onnx else spec.versions[-1]


def grow(draft: Draft, recipes: Recipes, spec: Spec, source: Operand | None, *, as_first: bool = False) -> Node:
    """The node reads `source`, or with none only new tensors. Raises Misfit if no guess was valid."""
    chance, version = draft.chance, version_in(spec, draft.opset)
    if version is None:
        raise Misfit
    role, bound, shapes = None, {}, {}
    if source is not None:
        array = draft.array(source)
        role = _role_for(chance, spec, version, dtype_name(array), as_first)
        bound, shapes = {spec.file.inputs[role].type: dtype_name(array)}, {role: array.shape}
    if (types := random_types(chance, spec, version, bound)) is None:
        raise Misfit
    recipe = recipes.draw(chance, spec, version, types, shapes, any_use=draft.is_plain is None)
    guesses = _general_guesses if spec.general else _simple_guesses
    for parameters, given in guesses(draft, recipe, role, source):
        with suppress(Misfit):
            return _add(draft, recipe, parameters, given)
    raise Misfit


def repeat(draft: Draft, count: int) -> Node:
    """Adds the last nodes again, on their own result and with some other constants. Optimisers merge such repeats."""
    chance, nodes = draft.chance, draft.nodes[-count:]
    first, last = next(iter(nodes[0].inputs.values()), None), next(iter(nodes[-1].outputs.values()))
    if first is None or any(node.bodies for node in nodes) or draft.array(first).dtype != draft.array(last).dtype:
        raise Misfit
    known: dict[str, Operand] = {first: last}
    for node in nodes:
        spec = draft.library[node.op]
        for role, name in node.inputs.items():
            if name not in known and draft.is_constant(name) and role not in spec.list_inputs:
                known[name] = (
                    _other_constant(draft, draft.array(name), role in scales_of(spec)) if chance.happens(0.7) else name
                )
        added = draft.add(node, {role: known.get(name, name) for role, name in node.inputs.items()})
        known.update(zip(node.outputs.values(), added.outputs.values(), strict=True))
    return added


def _other_constant(draft: Draft, array: Array, is_scale: bool) -> Operand:
    if is_scale:
        return draft.leaf(values.drawn(draft.chance, "scales", dtype_name(array), array.shape), constant=True)
    if array.dtype.kind in "iu" and draft.chance.happens(0.5):
        return draft.leaf(array, constant=True)
    return operands.new_data(draft, dtype_name(array), array.shape, 1)


def _role_for(chance: Chance, spec: Spec, version: int, dtype: str, as_first: bool) -> str:
    """The input that takes the graph's value: mostly the first."""
    declared = spec.inputs(version)
    names = [name for name in spec.data_inputs(version)[:3] if takes(spec, version, declared[name].type, dtype)]
    if spec.general or spec.broadcast(version) == "unidirectional":
        first = next(iter(declared.values()), None)
        names = [name for name in names if first and declared[name].type == first.type]
        as_first |= not spec.general
    if not names:
        raise Misfit
    return names[0] if as_first or chance.happens(0.75 if spec.general else 0.45) else chance.one_of(names[:2])


def _add(draft: Draft, recipe: Recipe, parameters: Parameters, given: dict[str, Operand]) -> Node:
    spec, declared = recipe.spec, recipe.spec.inputs(recipe.version)
    given = given | {name: operands.parameter(draft, array) for name, array in parameters.items() if name in declared}
    node = recipe.node(parameters, given)
    if spec.general and any(map(_may_enlarge, parameters.values())):
        arrays = {name: draft.array(operand) for name, operand in given.items()}
        try:
            shapes = output_shapes(spec, recipe.version, recipe.types, parameters | arrays)
        except ValueError:
            raise Misfit from None
        if not all(map(values.is_small, shapes.values())):
            raise Misfit
    return draft.add(node, {name: given[name] for name in declared if name in given})


def _may_enlarge(value: object) -> bool:
    array = np.asarray(value)
    return array.dtype.kind in "iuf" and not values.is_modest(array)


_Guesses = Iterator[tuple[Parameters, dict[str, Operand]]]


def _simple_guesses(draft: Draft, recipe: Recipe, role: str | None, source: Operand | None) -> _Guesses:
    """For an elementwise op or a reduction."""
    chance, spec = draft.chance, recipe.spec
    declared, broadcast = spec.inputs(recipe.version), spec.broadcast(recipe.version)
    names = [name for name in spec.data_inputs(recipe.version) if name not in recipe.parameters]
    if role is None or source is None:
        role = names[0]
        source = operands.new_data(draft, recipe.dtype(role), values.random_shape(chance), 0.05)
    if spec.variadic:
        names = names[: max(chance.one_of(_OPERAND_COUNTS), names.index(role) + 1)]
    else:
        names = [name for name in names if name == role or not declared[name].optional or chance.happens(0.5)]
    shape = draft.array(source).shape
    for _ in range(2):
        given = {
            name: source if name == role else _beside(draft, source, recipe.dtype(name), broadcast) for name in names
        }
        yield _varied(chance, recipe, _with_axes(chance, spec, recipe.parameters, shape)), given


def _beside(draft: Draft, source: Operand, dtype: str, broadcast: str) -> Operand:
    chance, array = draft.chance, draft.array(source)
    if array.dtype == dtypes.storage(dtype) and chance.happens(0.08):
        with suppress(Misfit):
            return operands.twin_of(draft, source) or source
    joins = chance.happens(0.6 if len(draft.unread) > 1 else 0.2)
    if joins and (known := operands.known_value(draft, dtype, array.shape, broadcast)):
        return known
    return operands.new_data(draft, dtype, operands.broadcast_shape(chance, array.shape, broadcast), 0.7)


def _with_axes(chance: Chance, spec: Spec, parameters: Parameters, shape: Shape) -> Parameters:
    name = spec.file.reduction.axes if spec.file.reduction else ""
    if name not in parameters or not np.size(parameters[name]) or not shape:
        return parameters
    rank, old = len(shape), parameters[name]
    axes = chance.shuffled(range(rank))[: chance.one_of((1, 1, 1, 2, 2, 3))]
    axes = [axis - rank if chance.happens(0.3) else axis for axis in (sorted(axes) if chance.happens(0.7) else axes)]
    new = np.array(axes, old.dtype) if isinstance(old, np.ndarray) else tuple(axes) if name in spec.lists else axes[0]
    return parameters | {name: new}


def _varied(chance: Chance, recipe: Recipe, parameters: Parameters) -> Parameters:
    """Single numbers of the data's own dtype, such as bounds, and factors in attributes take other small values."""
    spec, varied = recipe.spec, dict(parameters)
    first = next(iter(spec.file.inputs.values()), None)
    for name, value in parameters.items():
        is_like_data = first and name in spec.inputs(recipe.version) and spec.file.inputs[name].type == first.type
        if isinstance(value, float) and not spec.general and chance.happens(0.5):
            varied[name] = chance.one_of(_FACTORS) * (-1 if value < 0 else 1)
        elif is_like_data and not value.ndim and (chance.happens(0.6) or not values.is_ordinary(value)):
            varied[name] = values.drawn(chance, chance.one_of(("single", "whole")), dtype_name(value), ())
        if isinstance(varied[name], np.ndarray) and not values.is_ordinary(varied[name]):
            raise Misfit
    return varied


def _general_guesses(draft: Draft, recipe: Recipe, role: str | None, source: Operand | None) -> _Guesses:
    chance = draft.chance
    role = role or next(iter(recipe.slots), None)
    old = recipe.slots[role].shape if role else ()
    for guess in range(_GUESSES):
        is_last = guess == _GUESSES - 1
        if source is not None:
            new = draft.array(source).shape
        else:
            new = old if is_last else tuple(size if size <= 4 else values.random_size(chance) for size in old)
        resizing = Resizing(chance, old, new, shrinks=not (is_last and chance.happens(0.7)))
        with suppress(Misfit):
            parameters = resizing.parameters(recipe.spec, recipe.parameters, boldly=guess > 0 and source is not None)
            given = {
                name: source if name == role and source else _filled(draft, recipe, name, slot, resizing, source)
                for name, slot in recipe.slots.items()
            }
            yield _varied(chance, recipe, parameters), given


def _filled(draft: Draft, recipe: Recipe, name: str, slot: Slot, resizing: Resizing, source: Operand | None) -> Operand:
    chance, dtype, shape = draft.chance, recipe.dtype(name), resizing.shape(slot.shape)
    is_first = name == next(iter(recipe.slots))
    if not values.is_small(shape):
        raise Misfit
    if slot.role == "scale":
        return operands.scale(draft, dtype, shape)
    if slot.role == "data" and len(shape) > 1 and chance.happens(0.15):
        shape = operands.with_fewer_axes(chance, shape)
    if slot.role == "index":
        return operands.indices(draft, dtype, shape, resizing.size(slot.axis_size))
    if slot.role == "chosen" and not is_first:
        as_declared = shape == slot.shape and chance.happens(0.7)
        array = (
            slot.as_declared(dtype, str(chance.below(99)))
            if as_declared
            else values.drawn(chance, "counts", dtype, shape)
        )
        return draft.leaf(array, constant=chance.happens(0.7))
    if known := operands.recent_constant(draft, dtype, shape, 0.85 if dtype in dtypes.INTEGERS else 0.1):
        return known
    is_like_source = source and (dtype, shape) == (dtype_name(made := draft.array(source)), made.shape)
    if source and is_like_source and chance.happens(0.15) and (twin := operands.twin_of(draft, source)):
        return twin
    if chance.happens(0.25) and (known := operands.known_value(draft, dtype, shape)):
        return known
    return operands.new_data(draft, dtype, shape, 0.08 if is_first else 0.65 if len(shape) > 1 else 0.9)
