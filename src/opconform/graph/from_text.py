"""Graphs that a spec writes in ONNX's text format."""

from functools import lru_cache

import onnx.parser
from onnx import GraphProto


@lru_cache(maxsize=64)
def _parsed(text: str) -> bytes:
    try:
        return bytes(onnx.parser.parse_graph(f"graph {text}").SerializeToString())
    except onnx.parser.ParseError as error:
        message = error.args[0].decode() if isinstance(error.args[0], bytes) else str(error)
        raise ValueError(f"its graph cannot be read: {' '.join(message.split())}") from None


def parsed_graph(text: str) -> GraphProto:
    """From `(INPUTS) => (OUTPUTS) {NODES}`. The caller may change it."""
    graph: GraphProto = GraphProto.FromString(_parsed(text))
    return graph
