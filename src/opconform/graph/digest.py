"""Digests of programs and cases. Exports and certificates store them, so what goes in must never change."""

import hashlib
import json
from collections.abc import Iterable

from opconform import strings
from opconform.adapter import Array, Constant, Node, Port, Program, Subgraph, Value, dtype_name
from opconform.graph.case import Case


def little_endian(array: Array) -> bytes:
    if array.dtype == strings.STORAGE:
        return strings.to_bytes(array)
    return array.view(f"u{array.itemsize}").astype(f"<u{array.itemsize}", copy=False).tobytes()


def _values(values: Iterable[Value]) -> list[object]:
    return [[value.name, value.dtype, value.shape, value.lod, value.strided] for value in values]


def _constants(constants: Iterable[Constant]) -> list[object]:
    return [[c.name, dtype_name(c.array), c.array.shape, c.in_node, little_endian(c.array).hex()] for c in constants]


def _nodes(nodes: Iterable[Node]) -> list[object]:
    return [
        [n.op, n.version, n.inputs, n.outputs, n.attributes, n.types, n.in_place, *["empty names"] * n.empty_names]
        for n in nodes
    ]


def _attribute(attribute: Array | Port | Subgraph) -> list[object]:
    if isinstance(attribute, Subgraph):
        return [attribute.inputs, _constants(attribute.constants), _nodes(attribute.nodes), attribute.outputs]
    if isinstance(attribute, Port):
        return [attribute.name, attribute.type, attribute.shape]
    return [dtype_name(attribute), attribute.shape, little_endian(attribute).hex()]


def program_digest(program: Program) -> str:
    gradient = program.gradient and [program.gradient.with_respect_to, program.gradient.upstream]
    parts = [
        program.opset,
        _values(program.inputs),
        _constants(program.constants),
        _nodes(program.nodes),
        _values(program.outputs),
        program.dimensions,
        gradient,
        program.extension,
    ]
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=_attribute).encode()).hexdigest()


def case_digest(case: Case) -> str:
    """Of its id, its program, and every byte of its inputs."""
    runs = [sorted(inputs.items()) for inputs in case.runs]
    shapes = [[(name, array.shape) for name, array in inputs] for inputs in runs]
    digest = hashlib.sha256(
        json.dumps([case.id, program_digest(case.program), case.tested, case.watch, shapes]).encode()
    )
    for _, array in (item for inputs in runs for item in inputs):
        digest.update(little_endian(array))
    return digest.hexdigest()


def joint_digest(digests: Iterable[str]) -> str:
    return hashlib.sha256("".join(digests).encode()).hexdigest()
