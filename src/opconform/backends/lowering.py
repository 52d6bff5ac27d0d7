"""Turns a program into what one backend takes: an ONNX model, or Python written from its mapping."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import reduce

import onnx

from opconform import limits
from opconform.adapter import MODEL_FILE, Constant, Program
from opconform.backends.mapping import OUTPUT_COUNT, MappingFile
from opconform.backends.matching import Declined as Declined
from opconform.backends.matching import Match, Matcher
from opconform.backends.snippets import names_in, python_literal, substitute, variables_for
from opconform.graph.case import Case
from opconform.graph.onnx_model import has_onnx_form, onnx_bytes
from opconform.spec import numbers
from opconform.spec.library import Library

_GIVEN, _UNWANTED = "given", "_"
_OUR_NAMES = {_GIVEN, _UNWANTED, "float"}  # `float` spells an infinity


def _operands(match: Match, variables: Mapping[str, str], constants: Mapping[str, Constant]) -> dict[str, str]:
    """The Python that stands for each of the spec's names in a rule."""
    node, spec = match.node, match.spec
    given = {name: variables[node.inputs[name]] for name in spec.inputs(node.version) if name in node.inputs}
    operands = dict.fromkeys([*spec.inputs(spec.versions[-1]), *spec.inputs(node.version)], "None") | given
    operands |= {name: python_literal(value) for name, value in {**node.types, **match.attributes}.items()}
    operands[OUTPUT_COUNT] = str(len(node.outputs))
    if spec.variadic:
        operands[spec.variadic] = f"[{', '.join(given[name] for name in spec.variadic_inputs if name in given)}]"
    for name in match.rule.scalars:
        constant = constants.get(node.inputs[name]) if name in given else None
        if constant and constant.array.ndim == 0 and not constant.in_node:
            operands[name] = python_literal(numbers.widen(constant.array).item())
        elif constant and name in spec.list_inputs:
            operands[name] = python_literal(tuple(constant.array.ravel().tolist()))
    return operands


def _statements(match: Match, variables: Mapping[str, str], constants: Mapping[str, Constant]) -> list[str]:
    node, rule = match.node, match.rule
    operands = _operands(match, variables, constants)
    if (step := rule.fold) is not None:
        terms = [operands[name] for name in match.spec.inputs(node.version) if name in node.inputs]
        call = reduce(lambda a, b: substitute(step, (*operands.items(), ("a", a), ("b", b))), terms)
    else:
        call = substitute(str(rule.call), tuple(operands.items()))
    targets = [variables[node.outputs[name]] if name in node.outputs else _UNWANTED for name in match.returned]
    first = [substitute(rule.first, tuple(operands.items()))] if rule.first else []
    unpacking = "," if match.spec.variadic_outputs else ""  # even one part comes in a sequence
    return [*first, f"{', '.join(targets)}{unpacking} = {call}"]


def _own_names(match: Match) -> frozenset[str]:
    """Those that the rule's Python keeps after its operands are filled in, such as the runtime's module."""
    node, spec = match.node, match.spec
    folded = ("a", "b") if match.rule.fold else ()
    inputs = [*spec.inputs(spec.versions[-1]), *spec.inputs(node.version), spec.variadic]
    return match.rule.names.difference(inputs, match.attributes, node.types, folded, [OUTPUT_COUNT])


def _source(case: Case, mapping: MappingFile, library: Library) -> str:
    """Defines `model`, which takes the inputs, and the constants that it uses, as keywords by their own names."""
    program = case.program
    matcher = Matcher(program, None if case.nodes else case.tested_node, mapping, library)
    matches = matcher.matches()
    upstream = program.gradient and program.gradient.upstream
    inputs = [value.name for value in program.inputs if value.name != upstream]
    computed = [name for node in program.nodes for name in node.outputs.values()]
    variables = variables_for([*inputs, *matcher.constants, *computed], _OUR_NAMES.union(*map(_own_names, matches)))

    body = [line for match in matches for line in _statements(match, variables, matcher.constants)]
    results = [variables[value.name] for value in program.outputs[: -1 if program.gradient else None]]
    used = {name for line in body for name in names_in(line)}.union(results)
    taken = [*inputs, *(name for name in matcher.constants if variables[name] in used and name not in inputs)]
    parameters = [name for name in taken if variables[name] == name]
    fetched = [f"{variables[name]} = {_GIVEN}[{name!a}]" for name in taken if variables[name] != name]
    signature = ", ".join([*parameters, f"**{_GIVEN}"] if fetched else parameters)
    return "\n    ".join([f"def model({signature}):", *fetched, *body, f"return [{', '.join(results)}]"])


def _ready_made(program: Program, mapping: MappingFile | None, extensions: Collection[str]) -> Program:
    """A user's model reaches a backend as it is."""
    if mapping:
        raise Declined("it does not read ONNX, so it is given only the nodes that it maps", allowed=True)
    if program.onnx or MODEL_FILE in extensions:
        return program
    try:
        return replace(program, onnx=onnx.load(program.onnx_file).SerializeToString(), onnx_file="", extension=None)
    except Exception as error:
        raise Declined(
            f"its adapter takes no file, and the model cannot be sent as bytes: {error}", allowed=True
        ) from None


def lower(case: Case, library: Library, mapping: MappingFile | None, extensions: Collection[str]) -> Program:
    """The case's program with its `source` or its `onnx`. Raises `Declined` unless all of it can be given."""
    program = case.program
    if program.onnx or program.onnx_file:
        return _ready_made(program, mapping, extensions)
    if program.extension and program.extension not in extensions:
        raise Declined(f"the adapter does not take the extension '{program.extension}'", allowed=True)
    if program.watches_stdout and not (mapping and mapping.records):
        raise Declined("its mapping does not say how to read printed records", allowed=True)
    if mapping:
        return replace(program, source=_source(case, mapping, library))
    if not has_onnx_form(program, library):
        raise Declined(f"it reads ONNX, which does not define {case.op}", allowed=True)
    content = onnx_bytes(program, library)
    if len(content) > limits.SENT_MODEL_BYTES:  # its weights are not sent twice
        program = replace(program, constants=tuple(one for one in program.constants if one.array.nbytes < 2**20))
    return replace(program, onnx=content)
