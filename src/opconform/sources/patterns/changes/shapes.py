"""Other ranks and sizes of the inputs, with which the constants keep step."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from opconform import dtypes
from opconform.sources.patterns.changes.change import Change
from opconform.sources.patterns.sketch import Sketch, Tensor
from opconform.sources.patterns.tracing import Traced
from opconform.spec.sizing import is_sized_by

_SIDE = 4


def _parameters(traced: Traced) -> set[str]:
    """The tensors whose shape an op fixes."""
    nodes = traced.sketch.nodes
    return {name for n in nodes for key, name in n.inputs.items() if traced.spec(n).file.inputs[key].shape is not None}


def _fed(traced: Traced) -> dict[str, Tensor]:
    parameters = _parameters(traced)
    tensors = traced.sketch.read_tensors.items()
    return {name: t for name, t in tensors if t.form == "fed" and t.shape and name not in parameters}


def _resized(traced: Traced, sizes: Mapping[int, int]) -> Sketch:
    """Each size is replaced wherever it stands: in shapes, and in the one list that gives an op's result its sizes."""
    sketch, parameters = traced.sketch, _parameters(traced)
    changed = {
        name: replace(tensor, shape=tuple(sizes.get(size, size) for size in tensor.shape))
        for name, tensor in sketch.read_tensors.items()
        if name not in parameters and (tensor.form == "fed" or tensor.values is None or tensor.dtype != "int64")
    }
    for node in sketch.nodes:
        spec = traced.spec(node)
        for key, name in node.inputs.items():
            tensor, output = sketch.tensors.get(name), next(iter(node.outputs))
            if key not in spec.list_inputs or not (tensor and tensor.values and tensor.dtype in dtypes.INTEGERS):
                continue
            # Axes and pads look like sizes, but only sizes show in the result.
            result = traced.arrays[node.outputs[output]].shape if node.outputs[output] in traced.arrays else ()
            if is_sized_by(spec, output, frozenset([key])) and len(result) == tensor.size:
                pairs = zip(tensor.values, result, strict=False)
                changed[name] = replace(tensor, values=tuple(sizes.get(n, n) if v == n else v for v, n in pairs))
    return sketch.with_tensors(changed)


def square(traced: Traced) -> Iterator[Change]:
    """With all axes equally long, a transposition is silent, and a change of axis is valid."""
    sizes = {size for tensor in _fed(traced).values() for size in tensor.shape}
    sizes |= {size for name, t in traced.sketch.read_tensors.items() if t.values is None for size in t.shape}
    yield Change("square", _resized(traced, {size: _SIDE for size in sizes if size > 1}))


def _with_size(traced: Traced, name: str, axis: int, size: int) -> Change:
    fed = _fed(traced)
    shape, label = fed[name].shape, f"{name}.axis{axis}={size}"
    if shape[axis] != 1 and shape.count(shape[axis]) == 1:
        return Change(label, _resized(traced, {shape[axis]: size}))
    alike = {other: t for other, t in fed.items() if len(t.shape) == len(shape) and t.shape[axis] == shape[axis]}
    changed = {other: replace(t, shape=(*t.shape[:axis], size, *t.shape[axis + 1 :])) for other, t in alike.items()}
    return Change(label, traced.sketch.with_tensors(changed))


def empty(traced: Traced) -> Iterator[Change]:
    """The first axis of the first input, or its last."""
    for name, tensor in list(_fed(traced).items())[:1]:
        yield from (_with_size(traced, name, axis, 0) for axis in sorted({0, len(tensor.shape) - 1}))


def other_sizes(traced: Traced) -> Iterator[Change]:
    """An axis of 1, and in place of one, an axis of 2."""
    for name, tensor in list(_fed(traced).items())[:1]:
        for axis in sorted({0, min(1, len(tensor.shape) - 1), len(tensor.shape) - 1}):
            yield _with_size(traced, name, axis, 2 if tensor.shape[axis] == 1 else 1)


def other_ranks(traced: Traced) -> Iterator[Change]:
    """Each input with an axis more, one less, and only its last; and all that have the greatest rank together."""
    sketch, fed = traced.sketch, _fed(traced)
    rank = max((len(tensor.shape) for tensor in fed.values()), default=0)
    groups = {name: [name] for name in list(fed)[:3]} | {"inputs": [n for n, t in fed.items() if len(t.shape) == rank]}
    for label, names in groups.items():
        for word, start, kept in (
            ("more", (2,), slice(None)),
            ("less", (), slice(1, None)),
            ("1", (), slice(-1, None)),
        ):
            changed = {name: replace(fed[name], shape=(*start, *fed[name].shape[kept]), dynamic=()) for name in names}
            yield Change(f"{label}.rank={word}", sketch.with_tensors(changed))


def dynamic(traced: Traced) -> Iterator[Change]:
    """The model leaves the first size of each input open, or all of them."""
    sketch, fed = traced.sketch, _fed(traced)
    yield Change("dynamic=first", sketch.with_tensors({name: replace(t, dynamic=(0,)) for name, t in fed.items()}))
    every = {name: replace(tensor, dynamic=tuple(range(len(tensor.shape)))) for name, tensor in fed.items()}
    yield Change("dynamic=all", sketch.with_tensors(every))
