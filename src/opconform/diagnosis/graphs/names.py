"""Renames a graph's values."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from opconform.adapter import Constant, Node, Port, Subgraph, Value
from opconform.graph.case import Case

Named = TypeVar("Named", Value, Port, Constant)
Renaming = Callable[[str], str]


def _all_named(items: Sequence[Named], new: Renaming) -> tuple[Named, ...]:
    return tuple(replace(item, name=new(item.name)) for item in items)


def renamed_nodes(nodes: Sequence[Node], new: Renaming) -> tuple[Node, ...]:
    """In their bodies too."""

    def attribute(value: Any) -> Any:
        if not isinstance(value, Subgraph):
            return value
        inputs, outputs = _all_named(value.inputs, new), _all_named(value.outputs, new)
        return Subgraph(inputs, _all_named(value.constants, new), renamed_nodes(value.nodes, new), outputs)

    return tuple(
        replace(
            node,
            inputs={operand: new(name) for operand, name in node.inputs.items()},
            outputs={operand: new(name) for operand, name in node.outputs.items()},
            attributes={name: attribute(value) for name, value in node.attributes.items()},
            name="",
        )
        for node in nodes
    )


def _numbered(letter: str, names: Sequence[str]) -> Iterator[tuple[str, str]]:
    return ((name, f"{letter}{number}") for number, name in enumerate(dict.fromkeys(names), 1))


def with_plain_names(case: Case) -> Case:
    """Inputs are x1, x2 and so on. An error's symptom leaves out words with digits, so it then holds no name."""
    program = case.program
    names = {
        **dict(_numbered("y", [value.name for value in program.outputs])),
        **dict(_numbered("x", [value.name for value in program.inputs])),
        **dict(_numbered("c", [constant.name for constant in program.constants])),
    }
    between: dict[str, str] = {}
    shapes = (value.shape for value in (*program.inputs, *program.outputs))
    sizes = dict(_numbered("n", [size for shape in shapes for size in shape if isinstance(size, str) and size]))

    def new(name: str) -> str:
        return names.get(name) or between.setdefault(name, f"v{len(between) + 1}")

    def declared(values: Sequence[Value]) -> tuple[Value, ...]:
        return tuple(
            replace(value, name=new(value.name), shape=tuple(sizes.get(str(size), size) for size in value.shape))
            for value in values
        )

    program = replace(
        program,
        inputs=declared(program.inputs),
        constants=_all_named(program.constants, new),
        nodes=renamed_nodes(program.nodes, new),
        outputs=declared(program.outputs),
        dimensions={sizes[name]: ends for name, ends in program.dimensions.items() if name in sizes},
    )
    runs = tuple({new(name): array for name, array in run.items()} for run in case.runs)
    return replace(case, program=program, runs=runs)
