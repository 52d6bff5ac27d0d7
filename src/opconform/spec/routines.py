"""The types that each routine gives. `oracle/routines.py` has their values.

A routine is the part of the interpreter that runs an op on bodies, sequences or optionals.
A value's type is a dtype, or is written as ONNX does: `seq(float32)`, `optional(seq(int64))`.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

SEQUENCE, OPTIONAL = "seq", "optional"

InputTypes = Sequence[str | None]
"""Those of a node's data, in order, with None for one that is left out. Parameters such as a trip count are no data."""


def wrapped(container: str, content: str | None) -> str:
    return f"{container}({content})"


def unwrapped(container: str, value_type: str | None) -> str:
    """The type of what this container holds. Any other type stays as it is."""
    text = str(value_type)
    return text[len(container) + 1 : -1] if text.startswith(f"{container}(") else text


def element_dtype(value_type: str) -> str:
    return value_type.rpartition("(")[2].rstrip(")")


def _item(value_type: str | None) -> str:
    if unwrapped(SEQUENCE, value_type) == value_type:
        raise ValueError(f"its first input is {value_type}, where a sequence is needed")
    return unwrapped(SEQUENCE, value_type)


def _given(attributes: Mapping[str, Any], body: str = "body") -> list[str]:
    return [port.type for port in attributes[body].outputs]


def _of_branches(_: InputTypes, attributes: Mapping[str, Any]) -> list[str]:
    if (types := _given(attributes, "then_branch")) != _given(attributes, "else_branch"):
        raise ValueError("its branches give different types")
    return types


def _carrying(carried: InputTypes, results: list[str]) -> list[str]:
    """A body may return a plain value where it was given an optional one."""
    contents = [[unwrapped(OPTIONAL, value_type) for value_type in types] for types in (carried, results)]
    if contents[0] != contents[1][: len(carried)]:
        raise ValueError("its body must return the values that it carries, in their types")
    return results


def _of_loop(inputs: InputTypes, attributes: Mapping[str, Any]) -> list[str]:
    return _carrying(["bool", *inputs], _given(attributes))[1:]


def _of_scan(inputs: InputTypes, attributes: Mapping[str, Any]) -> list[str]:
    return _carrying(inputs[: -attributes["num_scan_inputs"]], _given(attributes))


def _of_items(inputs: InputTypes, attributes: Mapping[str, Any]) -> list[str]:
    if len(set(inputs)) > 1:
        raise ValueError("its inputs differ in dtype")
    return [wrapped(SEQUENCE, inputs[0] if inputs else attributes.get("dtype", "float32"))]


def _of_optional(inputs: InputTypes, attributes: Mapping[str, Any]) -> list[str]:
    if not (any(inputs) or "type" in attributes):
        raise ValueError("it needs an input or a type")
    return [wrapped(OPTIONAL, inputs[0] if any(inputs) else attributes["type"].type)]


RESULT_TYPES: dict[str, Callable[[InputTypes, Mapping[str, Any]], list[str]]] = {
    "branch": _of_branches,
    "loop": _of_loop,
    "scan": _of_scan,
    "map": lambda _, attributes: [wrapped(SEQUENCE, dtype) for dtype in _given(attributes)],
    "construct": _of_items,
    "insert": lambda inputs, attributes: _of_items([_item(inputs[0]), inputs[1]], attributes),
    "erase": lambda inputs, _: [wrapped(SEQUENCE, _item(inputs[0]))],
    "item": lambda inputs, _: [_item(inputs[0])],
    "length": lambda *_: ["int64"],
    "split": lambda inputs, _: [wrapped(SEQUENCE, inputs[0])],
    "join": lambda inputs, _: [_item(inputs[0])],
    "wrap": _of_optional,
    "has_element": lambda *_: ["bool"],
    "unwrap": lambda inputs, _: [unwrapped(OPTIONAL, inputs[0])],
    "copy": lambda inputs, _: [str(inputs[0])],
}
"""For each routine, the types of a node's outputs, from those of its inputs and from its attributes."""

BODY_INPUT_TYPES: dict[str, Callable[[InputTypes], InputTypes]] = {
    "branch": lambda _: [],
    "loop": lambda inputs: ["int64", "bool", *inputs],
    "scan": lambda inputs: inputs,
    "map": lambda inputs: [unwrapped(SEQUENCE, value_type) for value_type in inputs],
}
"""For each routine that has a body, the types of that body's inputs, from those of the node's data."""
