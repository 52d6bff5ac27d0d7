"""Other dtypes, for all the values of one dtype, or only for those that must agree."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from opconform.adapter import dtype_name
from opconform.sources.patterns.changes.change import Change
from opconform.sources.patterns.sketch import Sketch
from opconform.sources.patterns.tracing import Traced

_NEIGHBOURS = {
    "float32": ("float16", "float64", "int32"),
    "float16": ("float32", "bfloat16"),
    "bfloat16": ("float32", "float16"),
    "float64": ("float32",),
    "int64": ("int32",),
    "int32": ("int64", "uint8", "float32"),
    "int16": ("uint16", "int8"),
    "uint16": ("int16", "uint8"),
    "int8": ("uint8", "int16"),
    "uint8": ("int8", "uint16"),
    "int4": ("uint4", "int8"),
    "uint4": ("int4", "uint8"),
}
_OF_EACH_KIND: tuple[str, ...] = ("bool", "uint8", "int32", "float16", "float32", "float64")
"""For a dtype that an attribute chooses."""


def _agreeing(traced: Traced) -> list[list[str]]:
    """The values, in groups that type variables tie together. A group whose dtype some op fixes is left out."""
    groups = {name: [name] for name in traced.arrays}
    fixed = set()
    for node in traced.sketch.nodes:
        file = traced.spec(node).file
        typed = [(file.inputs[operand].type, name) for operand, name in node.inputs.items()]
        typed += [(file.outputs[operand], name) for operand, name in node.outputs.items()]
        first: dict[str, str] = {}
        for variable, name in (pair for pair in typed if pair[1] in groups):
            if variable not in node.types:
                fixed.add(name)
            elif (group := groups[first.setdefault(variable, name)]) is not groups[name]:
                group += groups[name]
                groups |= dict.fromkeys(group, group)
    distinct = {id(group): sorted(group, key=list(groups).index) for group in groups.values()}
    return [group for group in distinct.values() if fixed.isdisjoint(group)]


def _retyped(traced: Traced, names: Collection[str], dtype: str) -> Sketch:
    sketch = traced.sketch
    tensors = {name: tensor for name, tensor in sketch.tensors.items() if name in names}
    sketch = sketch.with_tensors({name: replace(tensor, dtype=dtype) for name, tensor in tensors.items()})
    for place, node in enumerate(sketch.nodes):
        file = traced.spec(node).file
        variables = {file.outputs[operand] for operand, name in node.outputs.items() if name in names}
        for name in (name for name in node.attributes if file.attributes[name].of in variables):
            sketch = sketch.with_attribute(place, name, dtype)
    return sketch


def other_dtypes(traced: Traced) -> Iterator[Change]:
    by_dtype: dict[str, list[list[str]]] = {}
    for group in _agreeing(traced):
        by_dtype.setdefault(dtype_name(traced.arrays[group[0]]), []).append(group)
    for dtype, groups in by_dtype.items():
        for other in _NEIGHBOURS.get(dtype, ()):
            whole = _retyped(traced, [name for group in groups for name in group], other)
            yield Change(f"{dtype}={other}", replace(whole, dtype=other) if dtype == whole.dtype else whole)
        for group in (group for group in groups if group[0].isidentifier()):
            if group[0] not in traced.sketch.tensors:
                others = _OF_EACH_KIND
            else:
                others = _NEIGHBOURS.get(dtype, ())[:2] if len(groups) > 1 else ()
            yield from (Change(f"{group[0]}.dtype={other}", _retyped(traced, group, other)) for other in others)
