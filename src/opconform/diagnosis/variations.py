"""Cases with one thing changed."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from opconform.adapter import Array, Constant, Node, Port, Subgraph, Value, dtype_name
from opconform.graph.case import Case, Inputs
from opconform.oracle.answers import Batch, expect
from opconform.spec.library import Library

Axis = tuple[str, int]
"""A tensor's name, and one of its axes."""

_MOST_TIED_AXES = 8


class InvalidVariation(Exception):
    """The changed case is no valid program: the operands of a product no longer fit, say."""


def is_elementwise(case: Case, library: Library) -> bool:
    return all(library[node.op].elementwise for node in case.program.nodes)


def tensors(case: Case, run: int = 0) -> dict[str, Array]:
    """One run's inputs, and the constants."""
    return {**case.runs[run], **{constant.name: constant.array for constant in case.program.constants}}


def parameter_inputs(node: Node, library: Library) -> list[str]:
    """The spec's names for the inputs that steer the op, given or not, as opposed to its data."""
    spec = library[node.op]
    return [name for name, declared in spec.inputs(node.version).items() if declared.shape is not None]


def data_names(case: Case, library: Library) -> list[str]:
    """The inputs and constants that no op takes as a parameter."""
    parameters: set[str] = set()
    for node in reversed(case.program.nodes):
        names = node.inputs if parameters & set(node.outputs.values()) else parameter_inputs(node, library)
        parameters |= {node.inputs[name] for name in names if name in node.inputs}
    return [name for name in tensors(case) if name not in parameters]


def data_shape(case: Case, library: Library, run: int = 0) -> tuple[int, ...]:
    """For an elementwise graph, the shape to which its data broadcast. Else an empty tensor's, or the largest's."""
    given = tensors(case, run)
    shapes = [given[name].shape for name in data_names(case, library)]
    if is_elementwise(case, library):
        with suppress(ValueError):  # branches need not meet
            return np.broadcast_shapes(*shapes)
    return max(shapes, key=lambda shape: (0 in shape, math.prod(shape)), default=())


def is_broadcast(case: Case, library: Library) -> bool:
    given = tensors(case)
    return takes_any_shape(case, library) and len({given[name].shape for name in data_names(case, library)}) > 1


def takes_any_shape(case: Case, library: Library) -> bool:
    """Whether the data can be flattened and resized, and still be a valid program's."""
    given, data = tensors(case), data_names(case, library)
    if not is_elementwise(case, library) or any(value.lod for value in case.program.inputs):
        return False
    whole = data_shape(case, library)
    scalar_parameters = all(array.ndim == 0 for name, array in given.items() if name not in data)
    return scalar_parameters and all(broadcasts_to(given[name].shape, whole) for name in data)


def broadcasts_to(shape: tuple[int, ...], whole: tuple[int, ...]) -> bool:
    return len(shape) <= len(whole) and all(
        size in (1, full) for size, full in zip(shape[::-1], whole[::-1], strict=False)
    )


def with_node(case: Case, **changes: Any) -> Case:
    nodes = tuple(replace(node, **changes) if node is case.tested_node else node for node in case.program.nodes)
    return replace(case, program=replace(case.program, nodes=nodes))


def with_runs(case: Case, runs: Sequence[int]) -> Case:
    """The same program, with some of its runs."""
    return replace(case, runs=tuple(case.runs[run] for run in runs))


def _with_bodies(nodes: Sequence[Node], change: Callable[[Subgraph], Subgraph]) -> tuple[Node, ...]:
    """With every body changed, at any depth."""

    def changed(value: Any) -> Any:
        return change(replace(value, nodes=_with_bodies(value.nodes, change))) if isinstance(value, Subgraph) else value

    return tuple(
        replace(node, attributes={name: changed(value) for name, value in node.attributes.items()})
        if node.bodies
        else node
        for node in nodes
    )


def _without_sizes(body: Subgraph) -> Subgraph:
    def opened(port: Port) -> Port:
        return replace(port, shape=port.shape and ("",) * len(port.shape))

    return replace(body, inputs=tuple(map(opened, body.inputs)), outputs=tuple(map(opened, body.outputs)))


def with_tensors(case: Case, change: Callable[[str, Array], Array]) -> Case:
    """With each input and constant changed. Only the oracle can take it, until it is `declared`."""
    constants = tuple(
        replace(constant, array=change(constant.name, constant.array)) for constant in case.program.constants
    )
    runs = tuple({name: change(name, array) for name, array in run.items()} for run in case.runs)
    changed = replace(case, program=replace(case.program, constants=constants), runs=runs)
    if not runs or all(array.shape == tensors(case)[name].shape for name, array in tensors(changed).items()):
        return changed
    return replace(changed, program=replace(changed.program, nodes=_with_bodies(case.program.nodes, _without_sizes)))


def first_run(case: Case, library: Library) -> Batch:
    """What the oracle allows for it."""
    try:
        return expect(with_runs(case, [0]), library).batches[0]
    except Exception as error:
        raise InvalidVariation(str(error)) from error


def declared(case: Case, library: Library) -> Case:
    """With static inputs and outputs that fit its first run. A size that the values decide stays unknown."""
    program, answers = case.program, first_run(case, library).alternatives[0].answers
    before = {value.name: value for value in program.inputs}
    inputs = tuple(
        replace(before.get(name, Value(name, dtype_name(array), ())), shape=array.shape)
        for name, array in case.runs[0].items()
    )

    def fitted(output: Value) -> Value:
        shape = answers[output.name].value.shape[1:]
        sizes = dict(enumerate(output.shape)) if len(output.shape) == len(shape) else {}
        unknown = {
            axis: size for axis, size in sizes.items() if isinstance(size, str) and size not in program.dimensions
        }
        return replace(output, shape=tuple(unknown.get(axis, size) for axis, size in enumerate(shape)))

    outputs = tuple(map(fitted, program.outputs))
    return replace(case, program=replace(program, inputs=inputs, outputs=outputs, dimensions={}))


def with_data(case: Case, library: Library, change: Callable[[Array], Array]) -> Case:
    names = data_names(case, library)
    changed = with_tensors(case, lambda name, array: np.array(change(array), order="C") if name in names else array)
    return declared(changed, library)


def expanded(case: Case, library: Library) -> Case:
    """With nothing left to broadcast."""
    shape = data_shape(case, library)
    return with_data(case, library, lambda array: np.broadcast_to(array, shape))


def repeated(case: Case, library: Library, index: int, length: int) -> Case:
    """On vectors that repeat the data of one element of the output, so that only position and size can matter."""
    shape = data_shape(case, library)
    return with_data(case, library, lambda array: np.full(length, np.broadcast_to(array, shape).flat[index]))


def cut(case: Case, library: Library, axis: int, start: int, stop: int) -> Case:
    """With a stretch of one axis, counted from the end as in broadcasting."""

    def stretch(array: Array) -> Array:
        along = array.ndim >= -axis and array.shape[axis] > 1
        return array.take(range(start, stop), axis) if along else array

    return with_data(case, library, stretch)


def cut_axes(case: Case, library: Library, axes: Sequence[Axis], start: int, stop: int) -> Case:
    """With the same stretch of each of these axes."""

    def stretch(name: str, array: Array) -> Array:
        for axis in (axis for tensor, axis in axes if tensor == name):
            array = array.take(range(start, stop), axis)
        return array

    return declared(with_tensors(case, stretch), library)


def axis_lengths(case: Case, library: Library) -> dict[Axis, int]:
    """Those of the data that can be cut, longest first."""
    given = tensors(case)
    lengths = {(name, axis): size for name in data_names(case, library) for axis, size in enumerate(given[name].shape)}
    return {axis: lengths[axis] for axis in sorted(lengths, key=lengths.__getitem__, reverse=True) if lengths[axis] > 1}


def tied_axes(case: Case, library: Library, axis: Axis) -> tuple[Axis, ...]:
    """The fewest axes with which this one can be cut, such as the two that a product sums over. Empty if none do."""
    lengths = axis_lengths(case, library)
    equal = [other for other in lengths if other != axis and lengths[other] == lengths[axis]][:_MOST_TIED_AXES]
    for tied in (tied for count in range(len(equal) + 1) for tied in combinations(equal, count)):
        with suppress(InvalidVariation):
            cut_axes(case, library, (axis, *tied), 1, lengths[axis])
            return (axis, *tied)
    return ()


def with_operands(case: Case, runs: Sequence[Inputs], constants: Sequence[Constant], library: Library) -> Case:
    program = replace(case.program, constants=tuple(constants))
    return declared(replace(case, program=program, runs=tuple(runs)), library)


def suspects(case: Case) -> Sequence[Node]:
    """The node under test, or all of a graph that is tested as a whole."""
    return [case.tested_node] if case.tested_node else case.program.nodes


def constant_operands(case: Case) -> list[str]:
    read = {name for node in suspects(case) for name in node.reads}
    return [constant.name for constant in case.program.constants if constant.name in read]


def fed_parameters(case: Case, library: Library) -> list[str]:
    names = (node.inputs.get(name) for node in suspects(case) for name in parameter_inputs(node, library))
    return [name for name in dict.fromkeys(names) if name and name in case.runs[0]]


def with_constants_fed(case: Case, library: Library) -> Case:
    moved = {name: tensors(case)[name] for name in constant_operands(case)}
    constants = [constant for constant in case.program.constants if constant.name not in moved]
    return with_operands(case, [{**case.runs[0], **moved}], constants, library)


def with_parameters_constant(case: Case, library: Library) -> Case:
    moved, run = fed_parameters(case, library), case.runs[0]
    constants = [*case.program.constants, *(Constant(name, run[name]) for name in moved)]
    return with_operands(case, [{name: run[name] for name in run if name not in moved}], constants, library)


def without_parameter_inputs(case: Case, library: Library) -> Case:
    """The tested node with none of its parameters that are inputs, if it can do without them."""
    node = case.tested_node
    if node is None or not (names := set(parameter_inputs(node, library)) & node.inputs.keys()):
        raise InvalidVariation("there are none")
    if not all(library[node.op].inputs(node.version)[name].optional for name in names):
        raise InvalidVariation("one is required")
    case = with_node(case, inputs={name: value for name, value in node.inputs.items() if name not in names})
    read = {name for own in case.program.nodes for name in own.reads}
    constants = [constant for constant in case.program.constants if constant.name in read]
    if any(constant.name in constant_operands(case) for constant in constants):
        raise InvalidVariation("some data is constant too")
    return with_operands(case, [{name: run for name, run in case.runs[0].items() if name in read}], constants, library)


def retyped(case: Case, library: Library, dtype: str) -> Case:
    """With another main dtype, as a program that a backend can take."""
    changed = in_dtype(with_runs(case, [0]), library, case.dtype, dtype, lambda array: array.astype(dtype))

    def port(value: Value) -> Value:
        return replace(value, dtype=dtype) if value.dtype == case.dtype else value

    inputs, outputs = (tuple(map(port, values)) for values in (case.program.inputs, case.program.outputs))
    return replace(changed, dtype=dtype, program=replace(changed.program, inputs=inputs, outputs=outputs))


def contiguous(case: Case) -> Case:
    inputs = tuple(replace(value, strided=False) for value in case.program.inputs)
    return replace(case, program=replace(case.program, inputs=inputs, extension=None))


def with_parameters(case: Case, library: Library, values: Mapping[str, Any]) -> Case:
    """With other parameters for the tested node, where None is absent. Only the oracle can take it."""
    node = case.node
    inputs, attributes = dict(node.inputs), dict(node.attributes)
    fed: dict[str, Array] = {}
    for name, value in values.items():
        inputs.pop(name, None)
        attributes.pop(name, None)
        if value is not None and name in parameter_inputs(node, library):
            inputs[name] = f"changed {name}"
            fed[inputs[name]] = np.asarray(value)
        elif value is not None:
            attributes[name] = np.asarray(value).item()
    changed = replace(case, runs=tuple({**run, **fed} for run in case.runs))
    return with_node(changed, inputs=inputs, attributes=attributes)


def in_dtype(case: Case, library: Library, old: str, new: str, convert: Callable[[Array], Array]) -> Case:
    """With one dtype replaced throughout. Only the oracle can take it."""

    def swapped(items: Mapping[str, Any]) -> dict[str, Any]:
        return {name: new if isinstance(value, str) and value == old else value for name, value in items.items()}

    def in_new(nodes: Sequence[Node]) -> tuple[Node, ...]:
        return tuple(replace(node, types=swapped(node.types), attributes=swapped(node.attributes)) for node in nodes)

    def body_in_new(body: Subgraph) -> Subgraph:
        constants = [replace(c, array=convert(c.array)) if dtype_name(c.array) == old else c for c in body.constants]
        return replace(body, nodes=in_new(body.nodes), constants=tuple(constants))

    nodes = _with_bodies(in_new(case.program.nodes), body_in_new)
    retyped = replace(case, program=replace(case.program, nodes=nodes))
    axes = {node.inputs.get(name) for node in nodes for name in library[node.op].list_inputs}
    return with_tensors(
        retyped, lambda name, array: convert(array) if dtype_name(array) == old and name not in axes else array
    )
