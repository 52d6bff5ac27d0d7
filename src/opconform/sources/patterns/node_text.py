"""Reads the nodes that a pattern writes in ONNX's text, and names the line of a mistake."""

import re
from collections.abc import Sequence
from itertools import accumulate

from onnx import AttributeProto, NodeProto, helper

from opconform import limits
from opconform.errors import InputError, suggest
from opconform.graph.from_text import UnreadableGraph, parsed_graph
from opconform.spec.library import Library
from opconform.spec.pattern import QUOTED, Filled
from opconform.spec.spec import Spec
from opconform.text import shorten

_BARE_POINT = re.compile(rf"({QUOTED})|(?<![\w.])\.(?=\d)")
_BRACE = re.compile(rf"{QUOTED}|#.*|([{{}}])")
_FORM = "A node is `y = Op <attribute = 1> (a, b)`. Its inputs are names, so a number goes under `constants`."


def _with_floats(proto: NodeProto, spec: Spec) -> None:
    """In ONNX's text, `alpha = 2` is an integer."""
    for attribute in proto.attribute:
        declared = spec.file.attributes.get(attribute.name)
        if declared and "float" in declared.type and attribute.type in (AttributeProto.INT, AttributeProto.INTS):
            value = helper.get_attribute_value(attribute)
            floats = list(map(float, value)) if isinstance(value, list) else float(value)
            attribute.CopyFrom(helper.make_attribute(attribute.name, floats))


def _unreadable(filled: Filled, number: int, complaint: str) -> InputError:
    """`number` counts the lines of the filled graph from 0. They are the file's, unless an option has several."""
    lines, written = filled.graph.split("\n"), filled.part.graph.split("\n")
    number = max((place for place, line in enumerate(lines[: number + 1]) if line.strip()), default=0)
    mark = (written if len(written) == len(lines) else lines)[number].strip()
    cause = f"its graph cannot be read at '{shorten(lines[number].strip(), 60)}': {complaint.rstrip('.')}. {_FORM}"
    return filled.error_in_graph(cause, re.escape(mark))


def _protos(filled: Filled) -> list[NodeProto]:
    text = _BARE_POINT.sub(lambda found: found[1] or "0.", filled.graph)  # ONNX's parser takes 0.5, but not .5
    braces = [found for found in _BRACE.finditer(text) if found[1]]
    for brace, depth in zip(braces, accumulate(1 if brace[1] == "{" else -1 for brace in braces), strict=True):
        if depth < 0:  # the parser would end the graph here, and say nothing of the rest
            raise _unreadable(filled, text.count("\n", 0, brace.start()), "This } closes nothing")
    try:
        return list(parsed_graph(f"() => () {{{text}\n}}").node)
    except UnreadableGraph as error:
        raise _unreadable(filled, error.line - 1, error.complaint) from None


def parsed_nodes(filled: Filled, library: Library) -> list[NodeProto]:
    """Raises InputError if the graph is no list of known ops, or gives a name twice."""
    protos = _protos(filled)
    if not 0 < len(protos) <= limits.PATTERN_NODES:
        raise filled.error(f"a graph has 1 to {limits.PATTERN_NODES} nodes", "graph")
    for proto in protos:
        op = proto.op_type
        marks = rf"=[\s\w.]*\b{re.escape(op)}\b", r"=\s*\$"
        if proto.domain:
            cause = f"'{proto.domain}.{op}': a pattern has only the ops of ONNX's default domain, written with none"
            raise filled.error_in_graph(cause, *marks)
        if op not in library or library[op].op != op:
            raise filled.error_in_graph(f"unknown op '{op}'. {suggest(op, library.ops)}", *marks)
        if not any(proto.output):
            raise filled.error_in_graph(f"a {op} node has no output", *marks)
        _with_floats(proto, library[op])
    made = [*(name for _, name in filled.tensors), *(name for proto in protos for name in proto.output if name)]
    for name in (name for name in made if made.count(name) > 1):
        raise filled.error(f"two values have the name '{name}'", "graph")
    return protos


def check_names_fit_ids(filled: Filled, protos: Sequence[NodeProto]) -> None:
    """In quotes, ONNX's text takes any name. In an id, `/` and `+` have meanings."""
    for name in (name for proto in protos for name in proto.output if not re.fullmatch(r"\w*", name, re.ASCII)):
        cause = f"the name '{shorten(name, 60)}' goes into the ids of near misses, so it has only letters, digits and _"
        raise filled.error_in_graph(cause, re.escape(name))
