"""Copies a known graph into a draft node by node, onto another input if one is given, and with random changes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from opconform.adapter import Array, Node, dtype_name
from opconform.graph.case import Case
from opconform.sources.fuzz import operands, values
from opconform.sources.fuzz.draft import Draft, Leaf, Misfit, Operand
from opconform.sources.fuzz.growth import grow
from opconform.sources.fuzz.recipes import Recipes, scales_of
from opconform.sources.fuzz.resizing import Resizing
from opconform.sources.fuzz.typings import takes
from opconform.spec import numbers
from opconform.spec.spec import Spec, dtype_of

_CHANGES = {
    "swap": 14,
    "constant": 24,
    "feed": 14,
    "fewer-axes": 16,
    "regrow": 22,
    "replace": 10,
    "insert": 14,
    "drop": 5,
    "rewire": 9,
}
Extend = Callable[[Operand], Node]
"""Adds a node of some op that reads a value."""


def first_output(node: Node) -> str:
    return next(iter(node.outputs.values()))


def leaves_of(case: Case) -> dict[str, Leaf]:
    constants = {one.name: Leaf(one.array, "node" if one.in_node else "constant") for one in case.program.constants}
    return {name: Leaf(array, "fed") for name, array in case.runs[0].items()} | constants


def copy_whole(draft: Draft, case: Case) -> None:
    """Into an empty draft, under the same names, which its bodies may read. Only data that is not ordinary changes."""
    leaves = leaves_of(case)
    for name, leaf in leaves.items():
        if not values.is_small(leaf.array.shape):
            raise Misfit
        if not values.is_ordinary(leaf.array):
            leaves[name] = replace(leaf, array=_redrawn(draft, leaf))
    for node in case.program.nodes:
        draft.add_named(node, {name: leaves[name] for name in node.reads if name not in draft.values})
    draft.exposed += [value.name for value in case.program.outputs if value.name in draft.producers]


def _redrawn(draft: Draft, leaf: Leaf) -> Array:
    return values.data(draft.chance, dtype_name(leaf.array), leaf.array.shape, constant=leaf.form != "fed")


class Replay:
    def __init__(self, draft: Draft, recipes: Recipes, case: Case, extend: Extend) -> None:
        self._draft, self._chance, self._recipes, self._extend = draft, draft.chance, recipes, extend
        self._program, self._leaves = case.program, leaves_of(case)
        self._known: dict[str, Operand] = {}
        """What stands for each of the case's values."""
        self._converted: dict[tuple[str, str], Leaf] = {}
        self._resizing: Resizing | None = None
        self._retyped: dict[str, str] = {}

    def _start_from(self, source: Operand) -> None:
        """It takes the place of the first input. Other tensors follow its sizes and its dtype."""
        name = self._program.inputs[0].name
        old, new = self._leaves[name].array, self._draft.array(source)
        self._known[name], self._retyped = source, {dtype_name(old): dtype_name(new)}
        if old.shape != new.shape:
            self._resizing = Resizing(self._chance, old.shape, new.shape, shrinks=False)

    def run(self, source: Operand | None, changes: int) -> str:
        """Returns the last value. Raises Misfit, and leaves the nodes so far, if one cannot be placed."""
        if source is not None and self._program.inputs:
            self._start_from(source)
        nodes = self._program.nodes
        planned = {self._chance.below(len(nodes)): self._chance.weighted(_CHANGES) for _ in range(changes)}
        for place, node in enumerate(nodes):
            self._place(node, planned.get(place, ""))
        made = [self._known.get(value.name) for value in self._program.outputs]
        self._draft.exposed += [name for name in made[:-1] if isinstance(name, str) and name in self._draft.producers]
        if not self._draft.unread:
            raise Misfit
        return self._draft.unread[-1]

    def _place(self, node: Node, change: str) -> None:
        draft, spec = self._draft, self._draft.library[node.op]
        if node.bodies or not all(name in self._known or name in self._leaves for name in node.inputs.values()):
            raise Misfit
        typed, given = self._typed(spec, node)
        source = next((one for one in given.values() if isinstance(one, str)), next(iter(given.values()), None))
        if change == "drop" and source is not None and draft.nodes:
            self._known[first_output(node)] = source
            return
        added = None
        with suppress(Misfit):
            added = self._changed(spec, typed, given, source, change) if change else None
        if added is None:
            try:
                added = self._add(spec, typed, given)
            except Misfit:
                added = grow(draft, self._recipes, spec, source, as_first=True)
        self._known.update(zip(node.outputs.values(), added.outputs.values(), strict=False))
        if change == "insert":
            with suppress(Misfit):
                self._known[first_output(node)] = first_output(self._extend(first_output(added)))

    def _typed(self, spec: Spec, node: Node) -> tuple[Node, dict[str, Operand]]:
        """The node in the dtypes of the values that it now reads, and its operands."""
        types = {variable: self._retyped.get(dtype, dtype) for variable, dtype in node.types.items()}
        types = {v: dtype if takes(spec, node.version, v, dtype) else node.types[v] for v, dtype in types.items()}
        given = {role: self._known[name] for role, name in node.inputs.items() if name in self._known}
        for role, operand in reversed(given.items()):
            if (variable := spec.file.inputs[role].type) in types:
                types[variable] = dtype_name(self._draft.array(operand))
        for role, name in node.inputs.items():
            if role not in given:
                declared = spec.file.inputs[role]
                given[role] = self._leaf(
                    name, types.get(declared.type, declared.type), declared.shape is None, role in scales_of(spec)
                )
        named = {name: types[of.of] for name, of in spec.file.attributes.items() if of.of and name in node.attributes}
        return replace(node, types=types, attributes={**node.attributes, **named}), {r: given[r] for r in node.inputs}

    def _leaf(self, name: str, dtype: str, is_data: bool, is_scale: bool) -> Leaf:
        if (name, dtype) not in self._converted:
            leaf = self._leaves[name]
            array = leaf.array if dtype == dtype_name(leaf.array) else numbers.narrow(numbers.widen(leaf.array), dtype)
            if self._resizing and is_data:
                array = np.resize(array, self._resizing.shape(array.shape))
            if is_scale and self._chance.happens(0.6):  # no rewrite looks for a certain scale
                array = values.drawn(self._chance, "scales", dtype, array.shape)
            if not (values.is_ordinary(array) or leaf.form != "fed") or not values.is_small(array.shape):
                raise Misfit
            self._converted[name, dtype] = self._draft.leaf(array, constant=leaf.form != "fed")
        return self._converted[name, dtype]

    def _add(self, spec: Spec, node: Node, given: dict[str, Operand]) -> Node:
        declared = spec.inputs(node.version)
        arrays = {name: self._draft.array(operand) for name, operand in given.items()}
        is_typed = all(dtype_name(array) == dtype_of(declared[name].type, node.types) for name, array in arrays.items())
        if not is_typed or not all(takes(spec, node.version, *binding) for binding in node.types.items()):
            raise Misfit
        return self._draft.add(node, given, picky=False)

    def _changed(
        self, spec: Spec, node: Node, given: dict[str, Operand], source: Operand | None, change: str
    ) -> Node | None:
        draft, chance = self._draft, self._chance
        roles = [role for role in given if spec.file.inputs[role].shape in (None, [])]
        constants = [role for role in roles if draft.is_constant(given[role])]
        if change == "regrow":
            return grow(draft, self._recipes, spec, source, as_first=True)
        if change == "replace" and source is not None:
            return self._extend(source)
        if change == "feed" and constants:
            role = chance.one_of(constants)
            return self._add(spec, node, given | {role: Leaf(draft.array(given[role]), "fed")})
        if change == "fewer-axes" and (new := [role for role in roles if isinstance(given[role], Leaf)]):
            role = chance.one_of(new)
            array = draft.array(given[role])
            shape = operands.with_fewer_axes(chance, array.shape)
            return self._add(spec, node, given | {role: operands.new_data(draft, dtype_name(array), shape, 0.5)})
        if change == "swap" and len(roles) > 1:
            first, second = roles[:2]
            return self._add(spec, node, given | {first: given[second], second: given[first]})
        if change == "rewire" and roles:
            role = chance.one_of(roles)
            array = draft.array(given[role])
            known = operands.known_value(draft, dtype_name(array), array.shape) if chance.happens(0.6) else None
            return self._add(
                spec, node, given | {role: known or operands.new_data(draft, dtype_name(array), array.shape, 0.3)}
            )
        if change == "constant" and constants and source is not None:
            role = chance.one_of(constants)
            dtype, shape = dtype_name(draft.array(given[role])), draft.array(given[role]).shape
            if role in scales_of(spec):
                return self._add(
                    spec, node, given | {role: draft.leaf(values.drawn(chance, "scales", dtype, shape), constant=True)}
                )
            if spec.elementwise and spec.file.inputs[role].shape is None and chance.happens(0.5):
                shape = operands.broadcast_shape(chance, draft.array(source).shape, spec.broadcast(node.version))
            return self._add(spec, node, given | {role: operands.new_data(draft, dtype, shape, 0.9)})
        return None
