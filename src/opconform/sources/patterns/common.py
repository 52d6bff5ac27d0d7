"""What the near misses of all patterns need to know of single ops. It is data, since the engine names no op."""

from functools import cache
from pathlib import Path
from typing import Literal

from opconform.resources import shipped_specs
from opconform.yamlfile import Document, Section, read_yaml


class Common(Section):
    format: Literal[1]
    consumers: dict[str, list[str]]
    producers: dict[str, list[str]]
    """Nodes in ONNX's text. Of each list, the first that takes the value's dtype at the graph's opset is used."""
    left_alone: dict[str, list[str]]
    """For an op, the operands that are not given where a graph has none."""


def common_path(rules: int) -> Path:
    return shipped_specs(rules) / "patterns" / "common" / "near-misses.yaml"


@cache
def common_document(rules: int) -> Document:
    return read_yaml(common_path(rules))


@cache
def common(rules: int) -> Common:
    return common_document(rules).parse(Common)
