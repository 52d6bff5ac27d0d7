"""Finds a node its other operands: values that the graph has, new tensors, or a twin of the node before."""

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, dtype_name
from opconform.sources.fuzz import values
from opconform.sources.fuzz.chance import Chance
from opconform.sources.fuzz.draft import Draft, Leaf, Misfit, Operand
from opconform.sources.fuzz.values import Shape

_BROADCASTS = {"scalar": 30, "same": 26, "ones": 12, "suffix": 10, "some-axes": 17, "larger": 5}


def broadcast_shape(chance: Chance, shape: Shape, broadcast: str) -> Shape:
    """For an operand beside one of this shape, under a spec's rule of broadcasting."""
    may_grow = broadcast == "multidirectional"
    match "same" if broadcast == "none" else chance.weighted(_BROADCASTS):
        case "scalar":
            return ()
        case "ones":
            return (1,) * min(1 + chance.below(len(shape) + 1), len(shape) + may_grow)
        case "suffix":
            return shape[chance.below(len(shape)) :]
        case "some-axes":
            kept = chance.below(len(shape))
            sizes = [size if axis == kept or chance.happens(0.15) else 1 for axis, size in enumerate(shape)]
            return tuple(sizes[chance.below(kept + 1) :])
        case "larger" if may_grow:
            grown = tuple(values.random_size(chance) if size == 1 else size for size in shape)
            return (chance.one_of((1, 2)), *grown) if grown == shape else grown
    return shape


def with_fewer_axes(chance: Chance, shape: Shape) -> Shape:
    """Mostly a vector, along one of the last two axes."""
    return (chance.one_of(shape[-2:]),) if len(shape) > 1 and chance.happens(0.7) else shape[1:]


def fits_beside(shape: Shape, other: Shape, broadcast: str) -> bool:
    if broadcast == "none" or other == shape:
        return other == shape
    pairs = list(zip(shape[::-1], other[::-1], strict=False))
    if broadcast == "unidirectional":
        return len(other) <= len(shape) and all(second in (1, first) for first, second in pairs)
    return all(first == second or 1 in (first, second) for first, second in pairs)


def known_value(draft: Draft, dtype: str, shape: Shape, broadcast: str = "none") -> str | None:
    """One that the graph has. Those that nothing reads come first, so that branches join."""

    def fits(name: str) -> bool:
        value = draft.values[name]
        return (
            isinstance(value, np.ndarray) and dtype_name(value) == dtype and fits_beside(shape, value.shape, broadcast)
        )

    names = [name for name in draft.unread[:-1] if fits(name)] if draft.chance.happens(0.8) else []
    names = names or list(filter(fits, draft.values))
    return draft.chance.one_of(names) if names else None


def new_data(draft: Draft, dtype: str, shape: Shape, constant_odds: float) -> Leaf:
    if not values.is_small(shape):
        raise Misfit
    constant = draft.chance.happens(constant_odds)
    return draft.leaf(values.data(draft.chance, dtype, shape, constant=constant), constant=constant)


def twin_of(draft: Draft, name: Operand) -> str | None:
    """The node that made a value is added again, on new data or on the same, and gives a second such value."""
    node = draft.producers.get(name) if isinstance(name, str) else None
    if node is None or not node.inputs or node.bodies:
        return None
    operands: dict[str, Operand] = dict(node.inputs)
    role = next(iter(operands)) if draft.chance.happens(0.7) else draft.chance.one_of(list(operands))
    old = draft.array(operands[role])
    if draft.library[node.op].file.inputs[role].shape in (None, []) and draft.chance.happens(0.8):
        operands[role] = new_data(draft, dtype_name(old), old.shape, 0.9 if draft.is_constant(operands[role]) else 0.25)
    twin = draft.add(node, operands)
    return twin.outputs[next(role for role, value in node.outputs.items() if value == name)]


def scale(draft: Draft, dtype: str, shape: Shape) -> Operand:
    """Positive. It is often one that the graph has, as when a value is quantised and restored."""
    if (known := recent_constant(draft, dtype, shape, 0.85)) and (draft.array(known).astype(np.float64) > 0).all():
        return known
    return draft.leaf(values.drawn(draft.chance, "scales", dtype, shape), constant=draft.chance.happens(0.92))


def recent_constant(draft: Draft, dtype: str, shape: Shape, odds: float) -> str | None:
    """One that the last node reads."""
    for name in draft.nodes[-1].inputs.values() if draft.nodes else ():
        array = draft.array(name) if draft.is_constant(name) else None
        if array is not None and (dtype_name(array), array.shape) == (dtype, shape) and draft.chance.happens(odds):
            return name
    return None


def indices(draft: Draft, dtype: str, shape: Shape, size: int) -> Leaf:
    chance, count = draft.chance, int(np.prod(shape))
    if count and not size:
        raise Misfit
    least = -size if dtype in dtypes.SIGNED and chance.happens(0.3) else 0
    array = (least + chance.places(count, max(size - least, 1))).reshape(shape)
    return draft.leaf(array.astype(dtypes.storage(dtype)), constant=chance.happens(0.75))


def parameter(draft: Draft, array: Array) -> Operand:
    """An input such as a bound or a list of sizes. One that the graph computes invites constant folding."""
    chance = draft.chance
    for name in reversed(draft.producers):
        made = draft.array(name)
        is_alike = made.dtype == array.dtype and made.ndim == array.ndim and (array.ndim or made.dtype.kind != "i")
        if is_alike and made.size <= values.MOST_AXES and values.is_modest(made) and chance.happens(0.4):
            return name
    return draft.leaf(array, constant=chance.happens(0.94))
