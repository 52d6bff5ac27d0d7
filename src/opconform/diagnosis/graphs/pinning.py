"""Writes a graph as a pattern with fixed values and no near misses, which a user can keep as a test."""

import io
import re
from typing import Any

import numpy as np
import onnx.printer
from onnx import AttributeProto, NodeProto
from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import LiteralScalarString

from opconform import dtypes, strings
from opconform.adapter import STRING, Array, dtype_name
from opconform.diagnosis.graphs.graph import Graph
from opconform.graph.onnx_model import has_onnx_form, to_onnx
from opconform.spec import numbers
from opconform.text import printable

_LONGEST_OPS = 34  # so that the name stays within a pattern's 48 characters
_LINE = 120


def pinned_name(form: str) -> str:
    """From `OPS/KEY`."""
    ops = re.sub("[^a-z0-9]+", "-", form.partition("/")[0].lower())[:_LONGEST_OPS].rstrip("-")
    return f"pinned-{ops}-{form.rpartition('-')[2]}"


def _float(value: float) -> str:
    """ONNX's printer drops digits, and writes a whole number as an integer."""
    return numbers.decimal(np.asarray(value, np.float32))


def _attribute(attribute: AttributeProto) -> str:
    if attribute.type == AttributeProto.FLOAT:
        return f"{attribute.name}: float = {_float(attribute.f)}"
    if attribute.type == AttributeProto.FLOATS:
        return f"{attribute.name}: floats = [{', '.join(map(_float, attribute.floats))}]"
    text = onnx.printer.to_text(NodeProto(op_type="Op", attribute=[attribute]))
    return text[text.index("<") + 1 : text.rindex(">")]


def _node(node: NodeProto) -> str:
    attributes = f" <{', '.join(map(_attribute, node.attribute))}> " if node.attribute else ""
    outputs, inputs = (", ".join(name or '""' for name in names) for names in (node.output, node.input))
    return f"{outputs} = {node.op_type}{attributes}({inputs})"


def _elements(array: Array) -> Any:
    dtype = dtype_name(array)
    if dtype == STRING:
        return strings.plain(array).tolist()
    if dtype not in dtypes.FLOATS:
        return numbers.widen(array).tolist()
    texts = [numbers.decimal(array[(*index, ...)]) for index in np.ndindex(array.shape)]
    written = [text if text.lstrip("-") in ("inf", "nan") else float(text) for text in texts]
    return np.array(written, object).reshape(array.shape).tolist()


def _tensor(array: Array, sizes: tuple[int | str, ...] = ()) -> dict[str, Any]:
    written = {"type": dtype_name(array), "shape": list(array.shape)}
    written |= {"value": _elements(array)} if array.size else {}
    dynamic = [axis for axis, size in enumerate(sizes) if isinstance(size, str)]
    return written | ({"dynamic": dynamic} if dynamic else {})


def can_be_pinned(graph: Graph) -> bool:
    """A pattern has one run, and is written in ONNX's text, which has no sparse tensors."""
    if len(graph.case.runs) > 1 or not has_onnx_form(graph.program, graph.library):
        return False
    nodes = to_onnx(graph.program, graph.library).graph.node
    return all(attribute.type != AttributeProto.SPARSE_TENSOR for node in nodes for attribute in node.attribute)


def pinned_text(graph: Graph, form: str, why: str, source: str) -> str:
    """For a graph that `can_be_pinned`. `form` is as `OPS/KEY`."""
    program, given = graph.program, graph.given
    nodes = to_onnx(program, graph.library).graph.node
    main = next((dtype for node in graph.nodes for dtype in node.types.values()), program.outputs[0].dtype)
    file = {
        "format": 1,
        "pattern": pinned_name(form),
        "why": printable(why),
        "source": source,
        "opsets": [program.opset],
        "dtypes": [main],
        "inputs": {value.name: _tensor(given[value.name], value.shape) for value in program.inputs},
        "constants": {own.name: _tensor(own.array) for own in program.constants if not own.in_node},
        "graph": LiteralScalarString("".join(f"{_node(node)}\n" for node in nodes)),
        "outputs": [value.name for value in program.outputs],
        "skip": {"*": "Only the graph as it failed is run. Delete this key to try its near misses too."},
    }
    yaml, text = YAML(), io.StringIO()
    yaml.default_flow_style, yaml.width = None, _LINE
    yaml.dump({key: value for key, value in file.items() if value}, text)
    return text.getvalue()
