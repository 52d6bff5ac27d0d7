"""Turns a program into what one backend takes: an ONNX model, or Python written from its mapping."""

import ast
import math
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from typing import Any

from opconform import dtypes
from opconform.adapter import Node, Program
from opconform.backends.mapping import MappingFile, Rule
from opconform.graph.case import Case
from opconform.graph.onnx_model import has_onnx_form, to_onnx
from opconform.spec import numbers
from opconform.spec.library import Library


class Declined(Exception):
    """The backend cannot be given this case at all."""

    def __init__(self, reason: str, *, allowed: bool) -> None:
        super().__init__(reason)
        self.allowed = allowed


def python_literal(value: Any) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return repr(value)


def _form(program: Program, name: str | None) -> str:
    if name is None:
        return "absent"
    for constant in program.constants:
        if constant.name == name:
            return "node" if constant.in_node else "constant"
    return "fed" if any(value.name == name for value in program.inputs) else "computed"


def _matches(rule: Rule, facts: dict[str, Any], node: Node) -> bool:
    def holds(name: str, wanted: list[Any]) -> bool:
        if name in node.types:
            return any(node.types[name] in dtypes.expand(str(each)) for each in wanted)
        return facts.get(name) in wanted

    return rule.in_place == node.in_place and all(holds(name, wanted) for name, wanted in rule.when.items())


@cache
def _names(code: str) -> frozenset[str]:
    return frozenset(part.id for part in ast.walk(ast.parse(code)) if isinstance(part, ast.Name))


@cache
def _substitute(code: str, arguments: tuple[tuple[str, str], ...]) -> str:
    replacements = dict(arguments)

    class Substitution(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return ast.parse(replacements.get(node.id, node.id), mode="eval").body

    return ast.unparse(Substitution().visit(ast.parse(code, mode="eval")))


def _statements(case: Case, node: Node, mapping: MappingFile, library: Library) -> list[str]:
    program, spec = case.program, library[node.op]
    attributes = spec.attribute_operands(node.version, node.types, node.attributes)
    forms = {name: _form(program, node.inputs.get(name)) for name in spec.inputs(node.version)}
    facts = {**forms, **attributes, "extension": program.extension}
    lengths: dict[str | None, int] = {None: 0, **{each.name: each.array.size for each in program.constants}}
    facts |= {f"{name}_length": lengths.get(node.inputs.get(name)) for name in spec.list_inputs}
    rule = next((rule for rule in mapping.ops.get(node.op, []) if _matches(rule, facts, node)), None)
    if rule is None:
        lacking = f"{'in-place ' if node.in_place else ''}{node.op}"
        allowed = node is not case.node or program.extension is not None
        raise Declined(f"the mapping has no {lacking} of this kind", allowed=allowed)
    if rule.call is None:
        raise Declined(str(rule.refuse), allowed=True)
    used = {*_names(rule.call), *_names(rule.first or "None"), *rule.when}
    for name in node.attributes:
        if name not in used:
            raise Declined(f"its {node.op} has no attribute '{name}'", allowed=not spec.file.onnx)

    arguments = {name: node.inputs.get(name, "None") for name in forms}
    arguments |= {name: python_literal(value) for name, value in {**node.types, **attributes}.items()}
    if spec.variadic:
        arguments[spec.variadic] = f"[{', '.join(node.inputs.values())}]"
    constants = {each.name: each.array for each in program.constants}
    for name in rule.scalars:
        if forms.get(name) == "constant" and constants[node.inputs[name]].ndim == 0:
            arguments[name] = python_literal(numbers.widen(constants[node.inputs[name]]).item())
        elif forms.get(name) == "constant" and name in spec.list_inputs:
            arguments[name] = python_literal(tuple(constants[node.inputs[name]].tolist()))
    call = f"{', '.join(node.outputs.values())} = {_substitute(rule.call, tuple(arguments.items()))}"
    return [_substitute(rule.first, tuple(arguments.items())), call] if rule.first else [call]


def _source(case: Case, mapping: MappingFile, library: Library) -> str:
    program = case.program
    for node in program.nodes:
        newest = library[node.op].versions[-1]
        if node is case.node and node.version != newest and not mapping.exports_onnx:
            raise Declined(f"it does not read ONNX, so it runs only {node.op}'s newest version, {newest}", allowed=True)
    body = [line for node in program.nodes for line in _statements(case, node, mapping, library)]
    used = {name for line in body for name in _names(line)}
    upstream = program.gradient and program.gradient.upstream
    arguments = [value.name for value in program.inputs if value.name != upstream]
    arguments += [constant.name for constant in program.constants if constant.name in used]
    results = [value.name for value in program.outputs[: -1 if program.gradient else None]]
    return "\n    ".join([f"def model({', '.join(arguments)}):", *body, f"return [{', '.join(results)}]"])


def lower(case: Case, library: Library, mapping: MappingFile | None, extensions: Collection[str]) -> Program:
    program = case.program
    if program.extension and program.extension not in extensions:
        raise Declined(f"the adapter does not take the extension '{program.extension}'", allowed=True)
    if program.watches_stdout and not (mapping and mapping.records):
        raise Declined("its mapping does not say how to read printed records", allowed=True)
    if mapping:
        return replace(program, source=_source(case, mapping, library))
    if not has_onnx_form(program, library):
        raise Declined(f"it reads ONNX, which does not define {case.op}", allowed=True)
    return replace(program, onnx=to_onnx(program, library).SerializeToString())
