"""Graphs with one thing made plainer. Each function raises `InvalidVariation` where that gives no valid graph."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from opconform.adapter import STRING, Array, Constant, Node, Value, dtype_name
from opconform.diagnosis import variations
from opconform.diagnosis.graphs.graph import Graph
from opconform.diagnosis.graphs.names import renamed_nodes
from opconform.diagnosis.variations import InvalidVariation
from opconform.spec import numbers
from opconform.spec.spec import dtype_of


class _StandIn(NamedTuple):
    op: str
    operands: int
    undone: Callable[[Array], Array]
    """From a result, the operand that gives it."""


# Runtimes have kernels for these, and optimisers neither remove them nor have much use for them.
_STAND_INS = (
    _StandIn("Neg", 1, np.negative),
    _StandIn("Not", 1, np.logical_not),
    _StandIn("Max", 1, np.copy),
    _StandIn("And", 2, np.copy),
)


NO_OP, MOVER = "Identity", "Transpose"
"""The plainest of the ops that an optimiser removes, and of those that it moves other nodes across."""


def _with_node(graph: Graph, place: int, node: Node) -> tuple[Node, ...]:
    return (*graph.nodes[:place], node, *graph.nodes[place + 1 :])


def _sole_output(graph: Graph, place: int) -> str:
    used = graph.used_outputs(place)
    if len(used) != 1 or used[0] not in graph.values[0]:
        raise InvalidVariation("the node does not give just one tensor")
    return used[0]


def _dtype(graph: Graph, name: str) -> str:
    if name not in graph.values[0]:
        raise InvalidVariation("it is no tensor")
    return dtype_name(graph.values[0][name])


def computes_nothing(graph: Graph, place: int, operand: str) -> bool:
    """Whether the node at most moves or picks the elements of this value."""
    given, made = (numbers.widen(graph.values[0][name]) for name in (operand, _sole_output(graph, place)))
    return bool((np.isin(made, given) | (made != made)).all())


def rearranges(graph: Graph, place: int) -> bool:
    """Whether the node has one operand, and gives just its elements."""
    node, values = graph.nodes[place], graph.values[0]
    tensors = [values[name] for name in (*node.reads, *node.outputs.values()) if name in values]
    if (len(node.reads), len(tensors)) != (1, 2) or graph.library[node.op].tolerance:
        return False
    given, made = (np.sort(numbers.widen(array), axis=None) for array in tensors)
    return given.shape == made.shape and bool(numbers.same(given, made).all())


def bypassed(graph: Graph, place: int, operand: str) -> Graph:
    """Those that read the node's output read this value instead."""
    output = _sole_output(graph, place)
    if _dtype(graph, operand) != _dtype(graph, output):
        raise InvalidVariation("the node changes the dtype")
    others = graph.nodes[:place] + graph.nodes[place + 1 :]
    nodes = renamed_nodes(others, lambda name: operand if name == output else name)
    wanted = {operand if value.name == output else value.name: value for value in graph.program.outputs}
    return graph.changed(nodes=nodes, outputs=tuple(replace(value, name=name) for name, value in wanted.items()))


def _plain_node(graph: Graph, place: int, op: str, operands: Sequence[str], dtype: str) -> Node | None:
    """One with no attributes that gives the output of the node at this place, if the op takes the dtype."""
    spec = graph.library[op]
    if (version := spec.version_at(graph.program.opset)) is None:
        return None
    variable, allowed = next(iter(spec.file.signatures[version].items()))
    inputs = dict(zip(spec.inputs(version), operands, strict=False))
    outputs = {next(iter(spec.file.outputs)): _sole_output(graph, place)}
    return Node(spec.op, version, inputs, outputs, types={variable: dtype}) if dtype in allowed else None


def _stand_in(graph: Graph, place: int, operand: str, dtype: str) -> tuple[Node, _StandIn]:
    for stand_in in (stand_in for stand_in in _STAND_INS if stand_in.op != graph.nodes[place].op):
        if node := _plain_node(graph, place, stand_in.op, [operand] * stand_in.operands, dtype):
            return node, stand_in
    raise InvalidVariation(f"no stand-in takes {dtype}")


def with_plainer_twin(graph: Graph, place: int, op: str) -> Graph:
    """`NO_OP` in place of a node that changes nothing, or `MOVER` in place of one that only moves elements."""
    output, operand = _sole_output(graph, place), next(iter(graph.nodes[place].reads), "")
    dtype = _dtype(graph, operand)
    node = _plain_node(graph, place, op, [operand], dtype)
    if not (node and dtype == _dtype(graph, output) and computes_nothing(graph, place, operand)):
        raise InvalidVariation("the node computes something")
    given, made = graph.values[0][operand], graph.values[0][output]
    if op == NO_OP and (given.shape, given.tobytes()) != (made.shape, made.tobytes()):
        raise InvalidVariation("the node moves elements")
    return graph.changed(nodes=_with_node(graph, place, node))


def with_kindred_op(graph: Graph, place: int, op: str) -> Graph:
    """Another op on the node's operands and dtypes, with those of its attributes that it knows."""
    node, spec = graph.nodes[place], graph.library[op]
    if (version := spec.version_at(graph.program.opset)) is None:
        raise InvalidVariation(f"this opset has no {op}")
    signature, declared = spec.file.signatures[version], spec.attributes(version)
    outputs = {operand: name for operand, name in node.outputs.items() if name in graph.used_outputs(place)}
    takes_dtypes = all(node.types.get(variable) in allowed for variable, allowed in signature.items())
    if not (
        takes_dtypes
        and node.inputs.keys() <= spec.inputs(version).keys()
        and outputs.keys() <= spec.file.outputs.keys()
    ):
        raise InvalidVariation(f"{op} has other operands")
    attributes = {name: value for name, value in node.attributes.items() if name in declared}
    types = {variable: node.types[variable] for variable in signature}
    return graph.changed(nodes=_with_node(graph, place, Node(op, version, node.inputs, outputs, attributes, types)))


def with_stand_in(graph: Graph, place: int, operand: str | None) -> Graph:
    """A plain op in the node's place, which reads this value. With none, it reads a new one and gives the same."""
    output = _sole_output(graph, place)
    if operand is not None:
        if graph.is_read(output) and _dtype(graph, operand) != _dtype(graph, output):
            raise InvalidVariation("the node changes the dtype")
        node, _ = _stand_in(graph, place, operand, _dtype(graph, operand))
        return graph.changed(nodes=_with_node(graph, place, node))
    name, dtype = f"{output}_0", _dtype(graph, output)
    node, stand_in = _stand_in(graph, place, name, dtype)
    nodes, arrays = _with_node(graph, place, node), [np.asarray(stand_in.undone(run[output])) for run in graph.values]
    if output in graph.foldable:
        return graph.changed(nodes=nodes, constants=(*graph.program.constants, Constant(name, arrays[0])))
    if len({array.shape for array in arrays}) > 1:
        raise InvalidVariation("its shape differs between runs")
    runs = [{**run, name: array} for run, array in zip(graph.case.runs, arrays, strict=True)]
    return graph.changed(runs, nodes=nodes, inputs=(*graph.program.inputs, Value(name, dtype, arrays[0].shape)))


def without_output(graph: Graph, name: str) -> Graph:
    """The value is still computed."""
    outputs = tuple(value for value in graph.program.outputs if value.name != name)
    return Graph(replace(graph.case, program=replace(graph.program, outputs=outputs)), graph.library, graph.values)


def with_fed(graph: Graph, name: str) -> Graph:
    """An input in place of this constant."""
    array, program = graph.given[name], graph.program
    constants = tuple(constant for constant in program.constants if constant.name != name)
    program = replace(
        program, inputs=(*program.inputs, Value(name, dtype_name(array), array.shape)), constants=constants
    )
    runs = tuple({**run, name: array} for run in graph.case.runs)
    return Graph(replace(graph.case, program=program, runs=runs), graph.library, graph.values)


def optional_attributes(graph: Graph, place: int) -> list[str]:
    """Those that the node has and can do without."""
    node = graph.nodes[place]
    declared = graph.library[node.op].attributes(node.version)
    return [name for name in node.attributes if not (declared[name].required or declared[name].of or node.bodies)]


def without_attribute(graph: Graph, place: int, name: str) -> Graph:
    node = graph.nodes[place]
    if graph.library[node.op].attributes(node.version)[name].holds:
        raise InvalidVariation("it decides a dtype")
    attributes = {other: value for other, value in node.attributes.items() if other != name}
    return graph.changed(nodes=_with_node(graph, place, replace(node, attributes=attributes)))


def optional_operands(graph: Graph, place: int) -> list[str]:
    """Last first. Of a variadic input only the last can go."""
    node = graph.nodes[place]
    declared = graph.library[node.op].inputs(node.version)
    given = [operand for operand in reversed(list(declared)) if operand in node.inputs]
    return [name for name in given if declared[name].optional and not node.bodies]


def without_operand(graph: Graph, place: int, operand: str) -> Graph:
    node = graph.nodes[place]
    declared = graph.library[node.op].inputs(node.version)
    if declared[operand].variadic and operand != optional_operands(graph, place)[0]:
        raise InvalidVariation("it would leave a gap")
    inputs = {other: name for other, name in node.inputs.items() if other != operand}
    if node.inputs[operand] in graph.producers or declared[operand].type not in {declared[o].type for o in inputs}:
        raise InvalidVariation("it joins two nodes, or decides a dtype")
    return graph.changed(nodes=_with_node(graph, place, replace(node, inputs=inputs)))


def with_given(graph: Graph, change: Callable[[str, Array], Array], nodes: tuple[Node, ...] | None = None) -> Graph:
    """With each input and constant changed."""
    case = variations.with_tensors(
        replace(graph.case, program=replace(graph.program, nodes=nodes or graph.nodes)), change
    )

    def declared(value: Value) -> Value:
        array = case.runs[0][value.name]
        sizes = zip(value.shape, array.shape, strict=True)
        shape = tuple(size if isinstance(size, str) else length for size, length in sizes)
        return replace(value, dtype=dtype_name(array), shape=shape)

    inputs = tuple(map(declared, graph.program.inputs))
    return graph.changed(case.runs, inputs=inputs, constants=case.program.constants, nodes=case.program.nodes)


def data_lengths(graph: Graph) -> list[int]:
    """Those of the axes of its inputs and constants, longest first."""
    given = graph.given
    names = variations.data_names(graph.case, graph.library)
    return sorted({length for name in names for length in given[name].shape}, reverse=True)


def resized(graph: Graph, lengths: Mapping[int, int]) -> Graph:
    """Axes of these lengths get others, also where a list of sizes names them."""
    if graph.program.dimensions:
        raise InvalidVariation("its sizes have ranges")
    data = variations.data_names(graph.case, graph.library)

    def changed(name: str, array: Array) -> Array:
        if name in data:
            shape = [lengths.get(length, length) for length in array.shape]
            if all(new <= old for new, old in zip(shape, array.shape, strict=True)):
                return np.array(array[tuple(map(slice, shape))])
            if array.size:
                return np.asarray(np.random.default_rng(0).choice(array.ravel(), shape))
            return numbers.narrow(np.arange(np.prod(shape)).reshape(shape) % 3 + 1, dtype_name(array))
        if (dtype_name(array), array.ndim) == ("int64", 1) and min(lengths) > 1:
            return np.array([lengths.get(size, size) for size in array.tolist()], np.int64)
        return array

    return with_given(graph, changed)


def _operand_dtypes(graph: Graph, node: Node) -> list[tuple[str, str]]:
    file = graph.library[node.op].file
    read = [(name, file.inputs[operand].type) for operand, name in node.inputs.items()]
    made = [(name, file.outputs[operand]) for operand, name in node.outputs.items()]
    return [(name, dtype_of(variable, dict(node.types))) for name, variable in (*read, *made)]


def _retyped(graph: Graph, node: Node, old: str, new: str) -> Node:
    spec = graph.library[node.op]
    signature, declared = spec.file.signatures[node.version], spec.attributes(node.version)
    swapped = {variable for variable, dtype in node.types.items() if dtype == old and new in signature[variable]}
    # Where the node leaves out the attribute that would give a dtype, only its operands can give another.
    given = {spec.file.inputs[operand].type for operand in node.inputs}
    swapped &= given | {declared[name].of or declared[name].holds for name in node.attributes}
    attributes = dict(node.attributes)
    for name, value in node.attributes.items():
        if declared[name].of in swapped:
            attributes[name] = new
        elif declared[name].holds in swapped:
            attributes[name] = _converted(value, new)
    return replace(node, types={**node.types, **dict.fromkeys(swapped, new)}, attributes=attributes)


def _converted(array: Array, dtype: str) -> Array:
    return array if dtype_name(array) == dtype else np.asarray(numbers.narrow(numbers.widen(array), dtype))


def in_dtype(graph: Graph, old: str, new: str) -> Graph:
    """With one dtype in place of another, wherever the ops take it."""
    nodes = tuple(_retyped(graph, node, old, new) for node in graph.nodes)
    wanted = {pair for node in nodes for pair in _operand_dtypes(graph, node)}
    dtypes = dict(wanted)
    is_unchanged = all(node.types == before.types for node, before in zip(nodes, graph.nodes, strict=True))
    if is_unchanged or len(dtypes) < len(wanted) or old == STRING or any(node.bodies for node in nodes):
        raise InvalidVariation(f"its ops do not take {new} there")
    return with_given(graph, lambda name, array: _converted(array, dtypes[name]), nodes)
