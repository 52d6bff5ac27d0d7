"""Other attributes, lists and optional operands of one node, from what its spec declares."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from opconform.adapter import Node
from opconform.sources.patterns.changes.change import Change, spelled, spelled_shape
from opconform.sources.patterns.common import common
from opconform.sources.patterns.sketch import Sketch, Tensor, site
from opconform.sources.patterns.tracing import Traced
from opconform.spec.expression import Expression, ExpressionError
from opconform.spec.families import expressions_in
from opconform.spec.spec import Spec, attribute_value, dtype_of

_PLAIN_KINDS = ("int", "bool", "string", "float", "float32")
_QUOTAS = {"int": 4, "ints": 6, "absent": 3}
_Sizes = tuple[int, ...]


@cache
def declared_values(spec: Spec, name: str) -> tuple[Any, ...]:
    """Those that the spec's own cases give an attribute outright."""
    attribute = spec.file.attributes[name]
    written: list[Expression | None] = [attribute.default, *(setting.get(name) for setting in spec.settings.values())]
    for family in spec.file.families.values():
        options = [option for choice in family.choices for _, option in family.options(choice)]
        written += [one for option in (*options, family.define) for one in expressions_in(option.get(name))]
    values = []
    for expression in (one for one in written if one and not one.names):
        with suppress(ExpressionError):  # a family may give it as an input of another version
            values.append(attribute_value(attribute, expression, {}))
    return tuple(dict.fromkeys(value for value in values if value is not None))


def _default(spec: Spec, node: Node, name: str) -> Any:
    attribute = spec.attributes(node.version)[name]
    if not attribute.default or attribute.type not in _PLAIN_KINDS:
        return None
    return attribute_value(attribute, attribute.default, node.types)


def _other_values(spec: Spec, node: Node, name: str) -> list[Any]:
    kind, current = spec.file.attributes[name].type, node.attributes.get(name, _default(spec, node, name))
    if kind == "bool":
        return [not current]
    others = [value for value in declared_values(spec, name) if value != current]
    if kind == "int":
        return sorted(others, key=lambda value: (abs(value), value < 0))
    if kind == "string":
        return others
    # One of each sign is enough. A tiny one would change too little.
    larger = [value for value in others if value >= 0.1 and value != 1][:1] or [2 * current if current else 0.5]
    return [*larger, *(value for value in others if value == 0), *[value for value in others if value < 0][:1]]


def _edited(items: _Sizes, rank: int) -> Iterator[_Sizes]:
    """Whether a list holds axes, sizes, pads or steps, some of these are valid."""
    *start, last = items or (0,)
    first, *rest = items or (0,)
    yield *start, last + 1
    yield *start, last - 1
    yield (*items[:-2], *items[-2:][::-1])
    yield tuple(item - rank if 0 <= item < rank else item % rank if rank and item < 0 else item for item in items)
    yield *start, -1
    yield first + 1, *rest
    yield 0, *rest
    yield last - 1, *items
    yield items[::-1]
    yield tuple(sorted(items))
    yield (*rest, first)
    yield -1, *rest
    yield tuple(start)
    yield ()


def _made_up(rank: int, lengths: list[int]) -> Iterator[_Sizes]:
    """For a list that is absent: one item for each of another list's, each spatial axis, each side, or each axis."""
    for length in (*lengths, rank - 2, 2 * (rank - 2)):
        if length > 0:
            yield (2,) * length
            yield (*(0,) * (length - 1), 1)
            yield (1,) * length
            yield tuple(range(-length, 0))
    yield (*range(1, rank), 0)
    yield tuple(range(rank))
    yield from ((0,), (-1,), ())


def _lists(traced: Traced, node: Node) -> dict[str, _Sizes | None]:
    """The node's lists of integers, be they attributes or constant inputs. None for one that is absent."""
    spec, tensors = traced.spec(node), traced.sketch.tensors
    lists = {name: node.attributes.get(name) for name, a in spec.attributes(node.version).items() if a.type == "ints"}
    for name, declared in spec.inputs(node.version).items():
        if declared.shape == "list" and "int" in dtype_of(declared.type, node.types):
            if name not in node.inputs:
                lists[name] = None
            elif node.inputs[name] in tensors:
                lists[name] = tuple(traced.arrays[node.inputs[name]].tolist())
    return lists


def _with_operand(traced: Traced, sketch: Sketch, place: int, name: str, value: Any) -> Sketch:
    node = sketch.nodes[place]
    if (declared := traced.spec(node).inputs(node.version).get(name)) is None:
        return sketch.with_attribute(place, name, value)
    # An absent list takes the dtype of the node's other lists, and else int64.
    is_typed = any(traced.spec(node).file.inputs[other].type == declared.type for other in node.inputs)
    dtype = dtype_of(declared.type, node.types) if is_typed else "int64"
    form = sketch.tensors[node.inputs[name]].form if node.inputs.get(name) in sketch.tensors else "constant"
    return sketch.with_input(place, name, Tensor(dtype, (len(value),), form, value))


def _values(traced: Traced, node: Node) -> Iterator[tuple[str, Any, int | None]]:
    spec, lists = traced.spec(node), _lists(traced, node)
    for name, attribute in spec.attributes(node.version).items():
        if attribute.type in _PLAIN_KINDS:
            yield from ((name, value, _QUOTAS.get(attribute.type)) for value in _other_values(spec, node, name))
    first = traced.arrays.get(next(iter(node.inputs.values()), ""))
    rank = 0 if first is None else first.ndim
    for name, items in lists.items():
        lengths = [len(other) for other in lists.values() if other][:1]
        others = dict.fromkeys(_made_up(rank, lengths) if items is None else _edited(items, rank))
        yield from ((name, other, _QUOTAS["absent" if items is None else "ints"]) for other in others if other != items)


def other_attributes(traced: Traced) -> Iterator[Change]:
    """Each attribute and each list, on one node, and on all the nodes of its op that agree on it."""
    sketch = traced.sketch

    def given(node: Node, name: str) -> Any:
        return _lists(traced, node).get(name, node.attributes.get(name))

    for place, node in enumerate(sketch.nodes):
        twins = [other for other, twin in enumerate(sketch.nodes) if twin.op == node.op]
        left_alone = set(common(traced.library.rules).left_alone.get(node.op, ())) - {*node.attributes, *node.inputs}
        for name, value, quota in (one for one in _values(traced, node) if one[0] not in left_alone):
            changed = _with_operand(traced, sketch, place, name, value)
            yield Change(f"{site(node)}.{name}={spelled(value)}", changed, node.op, quota)
            if (
                twins[0] == place
                and twins[1:]
                and all(given(sketch.nodes[n], name) == given(node, name) for n in twins)
            ):
                for other in twins[1:]:
                    changed = _with_operand(traced, changed, other, name, value)
                yield Change(f"every-{node.op}.{name}={spelled(value)}", changed, node.op, quota)


def defaults(traced: Traced) -> Iterator[Change]:
    """All defaults spelled out, and each attribute left out."""
    sketch = spelled_out = traced.sketch
    for place, node in enumerate(sketch.nodes):
        spec = traced.spec(node)
        for name, attribute in spec.attributes(node.version).items():
            if name not in node.attributes:
                spelled_out = spelled_out.with_attribute(place, name, _default(spec, node, name))
            elif not attribute.required:
                yield Change(f"{site(node)}.no-{name}", sketch.with_attribute(place, name, None), node.op)
    yield Change("defaults-spelled-out", spelled_out)


def _added_input(traced: Traced, place: int, name: str) -> Iterator[Change]:
    sketch, node = traced.sketch, traced.sketch.nodes[place]
    declared = traced.spec(node).file.inputs[name]
    # The input's length is that of some axis of the result, if it has one.
    sizes = traced.arrays[site(node)].shape[::-1] if site(node) in traced.arrays else ()
    shapes = [tuple(declared.shape)] if isinstance(declared.shape, list) else [*((size,) for size in sizes), ()]
    for shape in dict.fromkeys(shapes):
        tensor = Tensor(dtype_of(declared.type, node.types), shape, "constant")
        yield Change(
            f"{site(node)}.with-{name}={spelled_shape(shape)}", sketch.with_input(place, name, tensor), node.op, 1
        )


def optional_operands(traced: Traced) -> Iterator[Change]:
    """An optional input left out or given, and a further output."""
    sketch = traced.sketch
    for place, node in enumerate(sketch.nodes):
        spec = traced.spec(node)
        for name, declared in spec.inputs(node.version).items():
            if declared.optional and name in node.inputs and not declared.variadic:
                yield Change(f"{site(node)}.no-{name}", sketch.with_input(place, name, None), node.op)
            elif declared.optional and declared.shape != "list" and not declared.variadic:
                yield from _added_input(traced, place, name)
        absent = [name for name in spec.file.optional_outputs if name not in (*node.outputs, *spec.variadic_outputs)]
        for name in absent[:2]:
            value = sketch.fresh(f"{site(node)}_{name}")
            changed = sketch.with_node(place, replace(node, outputs={**node.outputs, name: value}))
            yield Change(f"{site(node)}.with-{name}", replace(changed, outputs=(*sketch.outputs, value)), node.op)


def empty_names(traced: Traced) -> Iterator[Change]:
    """A last optional input is left out by an empty name. A rewrite that counts the inputs takes it to be there."""
    for place, node in enumerate(traced.sketch.nodes):
        for name, declared in list(traced.spec(node).inputs(node.version).items())[-1:]:
            if declared.optional and not declared.variadic:
                sketch = traced.sketch.with_node(place, replace(node, empty_names=True)).with_input(place, name, None)
                yield Change(f"{site(node)}.empty-{name}", sketch, node.op)
