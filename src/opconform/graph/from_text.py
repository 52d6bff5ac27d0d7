"""Graphs that a spec writes in ONNX's text format."""

import re
from functools import lru_cache

import onnx.parser
from onnx import GraphProto

_POSITION = re.compile(r"\[ParseError at position \(line: (\d+) column: \d+\)\]\s*Error context: .*\n")


class UnreadableGraph(ValueError):
    def __init__(self, message: str) -> None:
        """From the message of ONNX's parser."""
        super().__init__(f"its graph cannot be read: {' '.join(message.split())}")
        position = _POSITION.match(message)
        self.line = int(position[1]) if position else 1
        self.complaint = " ".join(message[position.end() if position else 0 :].split())


@lru_cache(maxsize=64)
def _parsed(text: str) -> bytes:
    try:
        return bytes(onnx.parser.parse_graph(f"graph {text}").SerializeToString())
    except onnx.parser.ParseError as error:
        message = error.args[0].decode() if isinstance(error.args[0], bytes) else str(error)
        raise UnreadableGraph(message) from None


def parsed_graph(text: str) -> GraphProto:
    """From `(INPUTS) => (OUTPUTS) {NODES}`. The caller may change it."""
    graph: GraphProto = GraphProto.FromString(_parsed(text))
    return graph
