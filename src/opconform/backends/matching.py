"""Finds the rule of a mapping that fits a node, and declines a node of which the rule would leave out a part."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from onnx import shape_inference

from opconform import dtypes
from opconform.adapter import Node, Program
from opconform.backends.mapping import OUTPUT_COUNT, RANK, SHAPE, MappingFile, Rule
from opconform.graph.onnx_model import has_onnx_form, to_onnx
from opconform.rules import FIRST_RULES, NEWEST_RULES
from opconform.spec.expression import ExpressionError
from opconform.spec.library import Library
from opconform.spec.spec import Spec, as_operand, attribute_value


class Declined(Exception):
    """The backend cannot be given this case at all."""

    def __init__(self, reason: str, *, allowed: bool) -> None:
        super().__init__(reason)
        self.allowed = allowed


@dataclass(frozen=True)
class Match:
    """A node, and the rule that expresses the whole of it."""

    node: Node
    spec: Spec
    rule: Rule
    attributes: dict[str, Any]
    """Every attribute's value, given or not."""
    returned: list[str]
    """The outputs that the rule's call gives, in order."""


@cache
def _names_that_matter(spec: Spec) -> frozenset[str]:
    """Those on whose values the answers depend."""
    sections = ("meaning", "corners", "shapes", "requires")
    names = {name for keys, expression in spec.expressions() if keys[0] in sections for name in expression.names}
    return frozenset(names | ({spec.file.reduction.axes} if spec.file.reduction else set()))


@cache
def _is_like_the_newest(spec: Spec, version: int) -> bool:
    """Whether this version of an op has the operands and the answers of the newest."""
    file, newest = spec.file, spec.versions[-1]
    readings = [reading for corner in file.corners.values() for reading in corner.readings.values()]
    parts = (*file.inputs.values(), *file.attributes.values(), *file.corners.values(), *readings)
    same_parts = all(part.applies_to(version) == part.applies_to(newest) for part in parts)
    arranging = [expression for keys, expression in spec.expressions() if keys[0] in ("attributes", "reduction")]
    names = _names_that_matter(spec).union(*(expression.names for expression in arranging))
    return version == newest or (same_parts and "version" not in names)


def _means_the_same(node: Node, library: Library) -> bool:
    """As the newest version. Cast's differ only on narrow dtypes, as its first spec, which had none, shows."""
    spec = library[node.op]
    if _is_like_the_newest(spec, node.version):
        return True
    first_specs = library.under(FIRST_RULES)
    if spec.general or node.op not in first_specs or not set(node.types.values()).isdisjoint(dtypes.NARROW):
        return False
    first = first_specs[node.op]
    return {node.version, spec.versions[-1]} <= {*first.versions} and _is_like_the_newest(first, node.version)


def runs_version(mapping: MappingFile, node: Node, library: Library, *, is_tested: bool = True) -> bool:
    """A mapping is written for the newest version. It also gets those that mean the same, and those that it names."""
    if is_tested and library.rules == FIRST_RULES:
        return mapping.exports_onnx or node.version == library[node.op].versions[-1]
    return mapping.names_version(node.op, node.version) or _means_the_same(node, library)


def _attributes(node: Node, spec: Spec) -> dict[str, Any]:
    """The node's own, and at their defaults those that later versions add."""
    own = spec.attribute_operands(node.version, node.types, node.attributes)
    later = {
        name: node.types.get(attribute.of or "")
        or (attribute.default and attribute_value(attribute, attribute.default, node.types))
        for name, attribute in spec.attributes(spec.versions[-1]).items()
        if name not in own and name not in spec.inputs(node.version)
    }
    return own | later


class Matcher:
    """Matches the nodes of one program."""

    def __init__(self, program: Program, tested: Node | None, mapping: MappingFile, library: Library) -> None:
        self._program, self._tested, self._mapping, self._library = program, tested, mapping, library
        # A mapping uses today's names, whichever rules judge.
        self._newest = library if library.rules == NEWEST_RULES else library.under(NEWEST_RULES)
        self.constants = {constant.name: constant for constant in program.constants}
        self._fed = {value.name for value in program.inputs}

    def matches(self) -> list[Match]:
        """One for each node, or raises `Declined`."""
        nodes = self._program.nodes
        if self._tested:
            self._check_version(self._tested)
        matches = [self._match(node) for node in nodes]
        for node in nodes:
            if node is not self._tested:
                self._check_version(node)
        return matches

    def form(self, value: str | None) -> str:
        if value is None:
            return "absent"
        if constant := self.constants.get(value):
            return "node" if constant.in_node else "constant"
        return "fed" if value in self._fed else "computed"

    def _check_version(self, node: Node) -> None:
        if not runs_version(self._mapping, node, self._library, is_tested=node is self._tested):
            newest = self._library[node.op].versions[-1]
            reason = f"it does not read ONNX, so it runs only {node.op}'s newest version, {newest}"
            raise Declined(reason + ("" if self._library.rules == FIRST_RULES else ", and those like it"), allowed=True)

    def _match(self, node: Node) -> Match:
        spec = self._newest[node.op]
        if not spec.file.meaning:
            is_other = self._tested is not None and bool(self._newest[self._tested.op].file.meaning)
            raise Declined(f"a mapping cannot express {node.op}", allowed=is_other)
        attributes = _attributes(node, spec)
        facts = self._facts(node, spec, attributes)
        rule = next((rule for rule in self._mapping.ops.get(node.op, []) if self._fits(rule, node, spec, facts)), None)
        excused = (self._tested is not None and node is not self._tested) or self._program.extension is not None
        if rule is None:
            lacking = f"{'in-place ' if node.in_place else ''}{node.op}"
            raise Declined(f"the mapping has no {lacking} of this kind", allowed=excused)
        if rule.refuse is not None:
            raise Declined(rule.refuse, allowed=True)
        for name in node.attributes:
            if name not in rule.mentions:
                raise Declined(f"its {node.op} has no attribute '{name}'", allowed=not spec.file.onnx)
        left_out = set(spec.file.optional_outputs).difference(spec.variadic_outputs)
        results = spec.results(spec.counting_outputs(node.outputs))
        returned = rule.returns or [name for name in results if name not in left_out]
        if part := self._left_out(node, spec, rule, returned):
            raise Declined(f"its {node.op} {part}", allowed=excused or not spec.file.onnx)
        return Match(node, spec, rule, attributes, returned)

    def _facts(self, node: Node, spec: Spec, attributes: dict[str, Any]) -> dict[str, Any]:
        """What a rule's `when` can ask, but for dtypes, ranks and shapes."""
        facts: dict[str, Any] = {name: "wanted" if name in node.outputs else "absent" for name in spec.file.outputs}
        facts |= attributes
        for name in {**spec.inputs(spec.versions[-1]), **spec.inputs(node.version)}:
            value, listed = node.inputs.get(name), attributes.get(name)
            # What is an input in the newest version may be an attribute in this one.
            facts[name] = self.form(value) if listed is None else "constant"
            if name in spec.list_inputs:
                facts[f"{name}_length"] = self._length(value) if listed is None else len(listed)
                facts[f"{name}_values"] = self._values(value) if listed is None else listed
        return facts | {"extension": self._program.extension, "version": node.version, OUTPUT_COUNT: len(node.outputs)}

    def _values(self, value: str | None) -> tuple[float, ...] | None:
        return tuple(self.constants[value].array.ravel().tolist()) if value in self.constants else None

    def _length(self, value: str | None) -> int | None:
        if value is None:
            return 0
        return self.constants[value].array.size if value in self.constants else None

    def _shape(self, value: str | None) -> tuple[int, ...] | None:
        """With -1 for a size that is not fixed. It is empty for an absent input, and None if the rank is not known."""
        if value is None:
            return ()
        if value in self.constants:
            return tuple(self.constants[value].array.shape)
        declared = (*self._program.inputs, *self._program.outputs)
        shape = next((known.shape for known in declared if known.name == value), None)
        if shape is None:
            return self._inferred_shapes.get(value)
        return tuple(-1 if isinstance(size, str) else size for size in shape)

    def _rank(self, value: str | None) -> int | None:
        shape = self._shape(value)
        return None if shape is None else len(shape)

    @cached_property
    def _inferred_shapes(self) -> dict[str, tuple[int, ...]]:
        if not has_onnx_form(self._program, self._library):
            return {}
        inferred = shape_inference.infer_shapes(to_onnx(self._program, self._library)).graph.value_info
        tensors = {value.name: value.type.tensor_type for value in inferred}
        return {
            name: tuple(size.dim_value if size.HasField("dim_value") else -1 for size in tensor.shape.dim)
            for name, tensor in tensors.items()
            if tensor.HasField("shape")
        }

    def _fits(self, rule: Rule, node: Node, spec: Spec, facts: dict[str, Any]) -> bool:
        ranked = [name for name in rule.ranked if name in spec.file.inputs]
        ranks = {name + RANK: self._rank(node.inputs.get(name)) for name in ranked}
        shapes = {name + SHAPE: self._shape(node.inputs.get(name)) for name in ranked}
        known = {**ranks, **shapes, **facts, **node.types}

        def holds(name: str, wanted: list[Any]) -> bool:
            fact = known.get(name)
            if name in node.types:
                return any(fact in dtypes.expand(str(spelling)) for spelling in wanted)
            if name in spec.list_inputs and fact == "computed" and "fed" in wanted:
                return True  # either way the list is not known when compiling
            return (list(fact) if isinstance(fact, tuple) else fact) in wanted

        if rule.in_place != node.in_place or None in ranks.values():
            return False
        if not all(holds(name, wanted) for name, wanted in rule.when.items()):
            return False
        if rule.only_if is None:
            return True
        if unknown := sorted(rule.only_if.names - known.keys()):
            raise ExpressionError(f"the mapping of {node.op} uses the unknown name '{unknown[0]}'", rule.only_if)
        return bool(rule.only_if.condition(lambda name: as_operand(known[name])).all())

    def _left_out(self, node: Node, spec: Spec, rule: Rule, returned: list[str]) -> str | None:
        """The first input or output of the node that the rule knows nothing of, in words."""
        taken = rule.names | set(rule.ignores)
        takes_all = rule.fold is not None or spec.variadic in taken
        for name, value in node.inputs.items():
            if takes_all or name in taken or (name in spec.list_inputs and self._length(value) == 0):
                continue
            if spec.variadic or name in _names_that_matter(spec):
                return f"has no input '{name}'"
        for name in node.outputs:
            if name not in returned:
                return f"has no output '{name}'"
        return self._rank_left_out(node, spec, rule) if spec.general else None

    def _rank_left_out(self, node: Node, spec: Spec, rule: Rule) -> str | None:
        """An input may once have had a fixed shape. A rule that names nothing newer was written for that rank alone."""
        first_specs = self._library.under(FIRST_RULES)
        if node.op not in first_specs or (first := first_specs[node.op].file) is spec.file:
            return None
        newer = {*spec.file.inputs, *spec.file.attributes} - {*first.inputs, *first.attributes}
        if rule.mentions & {*newer, *(name + RANK for name in spec.file.inputs)}:
            return None
        for name, value in node.inputs.items():
            shape = first.inputs[name].shape if name in first.inputs else None
            if isinstance(shape, list) and spec.file.inputs[name].shape is None and self._rank(value) != len(shape):
                return f"takes '{name}' of rank {len(shape)}, unless the rule names {name}{RANK}"
        return None
