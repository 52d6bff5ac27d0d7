"""A program as text, for people."""

from collections.abc import Iterator
from functools import lru_cache
from textwrap import indent

import numpy as np

from opconform.adapter import Array, Node, Port, Program, Subgraph, Value, dtype_name
from opconform.spec.numbers import decimal

_LISTED = 8


@lru_cache(maxsize=1024)
def _typed(value: Value) -> str:
    notes = (" strided" if value.strided else "") + (
        f" lod={[list(level) for level in value.lod]}" if value.lod else ""
    )
    return f"{value.name}: {value.dtype}[{', '.join(map(str, value.shape))}]{notes}"


def describe_array(array: Array, limit: int = _LISTED) -> str:
    items = [decimal(array.ravel()[index, ...]) for index in range(min(array.size, limit))]
    return items[0] if array.ndim == 0 else f"[{', '.join(items)}{', ...' if array.size > limit else ''}]"


def _declared(port: Port) -> str:
    return port.type + ("" if port.shape is None else f"[{', '.join(str(size) or '?' for size in port.shape)}]")


def _attribute(value: object) -> str:
    if isinstance(value, Subgraph):
        lines = [f"input {port.name}: {_declared(port)}" for port in value.inputs]
        lines += [*_steps(value), *(f"output {port.name}: {_declared(port)}" for port in value.outputs)]
        return "\n".join(["{", *(indent(line, "  ") for line in lines), "}"])
    if isinstance(value, Port):
        return _declared(value)
    if isinstance(value, np.ndarray):
        return f"{dtype_name(value)}{list(value.shape)} {describe_array(value)}"
    return repr(value)


def _call(node: Node) -> str:
    operands = [value if name == value else f"{name}={value}" for name, value in node.inputs.items()]
    operands += [f"{name}={_attribute(value)}" for name, value in node.attributes.items()]
    place = "  (in place)" if node.in_place else "  (absent inputs have empty names)" if node.empty_names else ""
    return f"{', '.join(node.outputs.values())} = {node.op}-{node.version}({', '.join(operands)}){place}"


def _steps(graph: Program | Subgraph) -> Iterator[str]:
    for constant in graph.constants:
        declared = _typed(Value(constant.name, dtype_name(constant.array), constant.array.shape))
        yield f"{'constant node' if constant.in_node else 'constant'} {declared} = {describe_array(constant.array)}"
    yield from map(_call, graph.nodes)


def describe_program(program: Program) -> str:
    lines = [*(f"input {_typed(value)}" for value in program.inputs), *_steps(program)]
    if gradient := program.gradient:
        result, of = program.outputs[-1].name, program.outputs[0].name
        lines.append(f"{result} = gradient of {of} by {gradient.with_respect_to}, given {gradient.upstream}")
    return "\n".join([*lines, *(f"output {_typed(value)}" for value in program.outputs)])
