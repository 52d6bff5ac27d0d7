"""Quotes what the installed onnx says of a node: the parts of its documentation that bear on a failure."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import onnx
from onnx.defs import OpSchema, SchemaError

from opconform.text import shorten

_WHOLE, _PARAGRAPH = 700, 500  # characters
_MOST_PARAGRAPHS = _MOST_ATTRIBUTES = 3
_OPERATORS = "https://onnx.ai/onnx/operators/"
# What a failure shows, and the words by which ONNX's text would speak of it.
_TOPICS = {
    r"\bnan\b": r"\bnan\b",
    r"\binf\b": r"\binf\b|infinit",
    r"\bu?int\d": r"integer|fixed.point|truncat",
    r"\bbool\b": r"\bbool",
    r"\[[^\]]*\b0\b[^\]]*\]$": r"empty|zero.(size|length|dim)",
    r"float8|float4": r"float ?8|float ?4|saturat",
    r"round|\btie": r"round|\bties?\b",
}


@dataclass(frozen=True)
class Clause:
    title: str
    """Such as `Clip-13`."""
    url: str
    paragraphs: tuple[str, ...]


def _paragraphs(schema: OpSchema, attributes: list[str], situation: str) -> list[str]:
    documentation = (schema.doc or "").strip()
    first, *others = (paragraph.strip() for paragraph in re.split(r"\n\s*\n", documentation))
    if len(documentation) <= _WHOLE:
        return [first, *others]
    topics = [words for sign, words in _TOPICS.items() if re.search(sign, situation, re.IGNORECASE | re.MULTILINE)]
    topics += [rf"\b{re.escape(name)}\b" for name in attributes]
    bearing = {
        paragraph: sum(bool(re.search(words, paragraph, re.IGNORECASE)) for words in topics) for paragraph in others
    }
    chosen = sorted(filter(bearing.__getitem__, others), key=lambda paragraph: -bearing[paragraph])[:_MOST_PARAGRAPHS]
    return [shorten(paragraph, _PARAGRAPH) for paragraph in (first, *sorted(chosen, key=others.index))]


def _types(schema: OpSchema) -> Iterator[str]:
    for constraint in schema.type_constraints:
        allowed = ", ".join(name.removeprefix("tensor(").removesuffix(")") for name in constraint.allowed_type_strs)
        yield shorten(f"{constraint.type_param_str}: {allowed}", _PARAGRAPH)


def clause_for(node: onnx.NodeProto, opset: int, situation: str, *, with_types: bool) -> Clause | None:
    """`situation` is any text about the failure. The types show that a model which was refused is valid."""
    try:
        schema = onnx.defs.get_schema(node.op_type, opset, node.domain)
    except SchemaError:
        return None
    given = [attribute.name for attribute in node.attribute if attribute.name in schema.attributes]
    given.sort(key=lambda name: len(re.findall(rf"\b{re.escape(name)}\b", situation)), reverse=True)
    described = [shorten(f"{name}: {schema.attributes[name].description}", _PARAGRAPH) for name in given]
    paragraphs = [*_paragraphs(schema, given, situation), *described[:_MOST_ATTRIBUTES]]
    return Clause(
        f"{node.op_type}-{schema.since_version}",
        f"{_OPERATORS}onnx__{node.op_type}.html",
        (*filter(None, paragraphs), *(_types(schema) if with_types else ())),
    )
