"""Other values, shapes and forms of one input or constant."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from opconform import dtypes
from opconform.adapter import Node
from opconform.sources.patterns.changes.change import Change, spelled, spelled_shape
from opconform.sources.patterns.sketch import Tensor, site
from opconform.sources.patterns.tracing import Traced
from opconform.spec import numbers

_NEARLY = 1 + 1 / 64
"""Near enough for a matcher with a loose tolerance, and far past any rounding."""
_SIZES = {"tiny": 2.0**-10, "large": 2.0**5}


def _lists(traced: Traced) -> set[str | None]:
    return {node.inputs.get(name) for node in traced.sketch.nodes for name in traced.spec(node).list_inputs}


def _data_tensors(traced: Traced) -> dict[str, Tensor]:
    """Those that hold numbers to compute with, and no axes or sizes."""
    sketch, lists = traced.sketch, _lists(traced)
    return {
        name: tensor
        for name, tensor in sketch.read_tensors.items()
        if name.isidentifier() and sketch.readers(name) and (name not in lists or tensor.dtype in dtypes.FLOATS)
        if tensor.dtype in dtypes.NUMERIC
    }


def _elements(traced: Traced, name: str) -> list[float]:
    elements: list[float] = numbers.widen(traced.arrays[name]).ravel().tolist()
    return elements


def other_numbers(value: float, dtype: str) -> list[float]:
    """In the place of one number, the plainest first."""
    if dtype == "bool":
        return [not value]
    if dtype in dtypes.INTEGERS:
        least, greatest = dtypes.finite_range(dtype)
        others = (value + 1, value - 1, -value, 0, *((least, greatest) if dtypes.width(dtype) <= 16 else ()))
        return [other for other in dict.fromkeys(others) if least <= other <= greatest and other != value]
    if not np.isfinite(value):
        return [float(np.sign(value) if np.isinf(value) else 1), 0.0]
    return [2 * value, value / 2, -value, 0.0, _NEARLY * value] if value else [1.0, -1.0, _NEARLY - 1]


def other_constants(traced: Traced) -> Iterator[Change]:
    """Another value, the other sign, and zero. In a tensor of one number, one element that differs."""
    sketch = traced.sketch
    for name, tensor in _data_tensors(traced).items():
        if (tensor.form == "fed" and tensor.values is None) or not tensor.size:
            continue
        elements = _elements(traced, name)
        others: dict[str, Tensor] = {}
        if len(set(elements)) == 1:
            values = other_numbers(elements[0], tensor.dtype)
            others = {spelled(value): replace(tensor, values=(value,)) for value in values}
            if tensor.size > 1:
                others["last-differs"] = replace(tensor, values=(*elements[1:], values[0]))
        elif tensor.dtype != "bool":
            others = {"reversed": replace(tensor, values=tensor.values[::-1])} if tensor.values else {}
            others |= {"negated": tensor.times(-1)} if dtypes.finite_range(tensor.dtype)[0] < 0 else {}
            others |= {"0": replace(tensor, values=(0,))}
        if name in _lists(traced):  # a list of floats holds scales, which are positive
            others = {label: other for label, other in others.items() if min(other.values or (1,)) > 0}
        for label, other in others.items():
            yield Change(f"{name}.value={label}", sketch.with_tensors({name: other}))


def other_data(traced: Traced) -> Iterator[Change]:
    """Inputs that are all negative; so small that an epsilon matters; so large that a bound does."""
    sketch = traced.sketch
    fed = {name: t for name, t in _data_tensors(traced).items() if t.form == "fed" and t.values is None and not t.fill}
    signed = {name: t for name, t in fed.items() if t.dtype in (*dtypes.FLOATS, *dtypes.SIGNED)}
    yield Change(
        "data=negative", sketch.with_tensors({name: replace(t, data="negative") for name, t in signed.items()})
    )
    wide = {name: t for name, t in fed.items() if t.dtype in ("float32", "float64")}
    for word, factor in _SIZES.items():
        yield Change(f"data={word}", sketch.with_tensors({name: t.times(factor) for name, t in wide.items()}))


def _reshaped(traced: Traced, name: str, shape: tuple[int, ...]) -> Tensor:
    """A scalar that becomes a vector still starts with its value, on which a rewrite may look no further."""
    tensor = traced.sketch.tensors[name]
    if tensor.size == 1 and tensor.values is not None:
        first = tensor.values[0]
        step = other_numbers(first, tensor.dtype)[0]
        values = (first, step, first, 2 * step - first, step) if tensor.dtype != "bool" else (first, step, step)
        tensor = replace(tensor, values=values)
    return replace(tensor, shape=shape, dynamic=())


def _broadcasting_to(shape: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    rank = len(shape)
    yield from ((), (1,), (1,) * (rank + 1))
    yield from ((shape[axis], *(1,) * (rank - axis - 1)) for axis in reversed(range(rank)))
    yield from (shape, (2, *(1,) * rank))


def _agreeing_scalars(traced: Traced, node: Node) -> list[str]:
    """Several in one op that is not elementwise must keep one shape, as a scale and its zero point do."""
    tensors = _data_tensors(traced)
    scalars = [name for name in node.inputs.values() if name in tensors and tensors[name].size == 1]
    return scalars if traced.spec(node).general and len(scalars) > 1 else []


def _may_broadcast(traced: Traced, node: Node, name: str) -> bool:
    sketch, spec, shape = traced.sketch, traced.spec(node), traced.arrays[name].shape
    if len(node.inputs) < 2 or site(node) not in traced.arrays or name in _agreeing_scalars(traced, node):
        return False
    result = traced.arrays[site(node)].shape
    if not spec.elementwise:
        return name != next(iter(node.inputs.values())) and shape[-1:] in ((), (1,), result[-1:])
    # The graph's only data is left to the changes of rank and size.
    return shape != result or [other for other, t in sketch.read_tensors.items() if t.form == "fed"] != [name]


def other_broadcasts(traced: Traced) -> Iterator[Change]:
    """An operand as a scalar, along each axis of the result, in full, and with more axes than the result has."""
    sketch = traced.sketch
    for name in _data_tensors(traced):
        node = sketch.nodes[sketch.readers(name)[0][0]]
        for shape in _broadcasting_to(traced.arrays[site(node)].shape) if _may_broadcast(traced, node, name) else ():
            changed = sketch.with_tensors({name: _reshaped(traced, name, shape)})
            yield Change(f"{name}.shape={spelled_shape(shape)}", changed)
    for node in sketch.nodes:
        scalars = _agreeing_scalars(traced, node)
        for size in dict.fromkeys((*traced.arrays[site(node)].shape[1:], 1)) if scalars else ():
            vectors = {name: _reshaped(traced, name, (size,)) for name in scalars}
            yield Change(f"{site(node)}.vectors={size}", sketch.with_tensors(vectors))


def other_forms(traced: Traced) -> Iterator[Change]:
    """A constant that is fed, and an input that is constant."""
    sketch = traced.sketch
    tensors = {name: tensor for name, tensor in sketch.read_tensors.items() if name.isidentifier()}
    constant = {name: replace(tensor, form="constant", dynamic=()) for name, tensor in tensors.items()}
    for name, tensor in tensors.items():
        if tensor.form == "fed":
            yield Change(f"{name}.constant", sketch.with_tensors({name: constant[name]}))
        else:
            yield Change(f"{name}.fed", sketch.with_tensors({name: replace(tensor, form="fed")}))
    yield Change("all-constant", sketch.with_tensors(constant))
    in_nodes = {name: replace(tensor, form="node") for name, tensor in tensors.items() if tensor.form == "constant"}
    yield Change("constant-nodes", sketch.with_tensors(in_nodes))


def other_reads(traced: Traced) -> Iterator[Change]:
    """Where a value is read twice, one operand gets a value of its own. Where two are alike, both get the same."""
    sketch, tensors = traced.sketch, _data_tensors(traced)
    for place, node in enumerate(sketch.nodes):
        declared = traced.spec(node).file.inputs
        for operand, name in node.inputs.items():
            if len(sketch.readers(name)) < 2 or name not in traced.arrays or declared[operand].shape == "list":
                continue
            other = replace(Tensor.of(traced.arrays[name], "fed"), values=None)
            if (tensor := tensors.get(name)) and tensor.size:
                listed = tensor.values and (other_numbers(tensor.values[0], tensor.dtype)[0], *tensor.values[1:])
                other = replace(tensor, values=listed)
            yield Change(f"{site(node)}.{operand}=another", sketch.with_input(place, operand, other))
            if tensor and tensor.form != "fed" and tensor.values and sketch.readers(name)[0] != (place, operand):
                yield Change(f"{site(node)}.{operand}=a-copy", sketch.with_input(place, operand, tensor))
