"""Cases with one thing changed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from opconform.adapter import Array, Constant, Node, Value, dtype_name
from opconform.graph.case import Case, Inputs
from opconform.oracle.answers import expect
from opconform.spec.library import Library


def is_elementwise(case: Case, library: Library) -> bool:
    return all(library[node.op].elementwise for node in case.program.nodes)


def tensors(case: Case, run: int = 0) -> dict[str, Array]:
    """One run's inputs, and the constants."""
    return {**case.runs[run], **{constant.name: constant.array for constant in case.program.constants}}


def parameter_inputs(node: Node, library: Library) -> list[str]:
    """The spec's names for the inputs that steer the op, given or not, as opposed to its data."""
    spec = library[node.op]
    return [name for name in spec.inputs(node.version) if name not in spec.data_inputs(node.version)]


def data_names(case: Case, library: Library) -> list[str]:
    """The inputs and constants that no op takes as a parameter."""
    parameters: set[str] = set()
    for node in reversed(case.program.nodes):
        names = node.inputs if parameters & set(node.outputs.values()) else parameter_inputs(node, library)
        parameters |= {node.inputs[name] for name in names if name in node.inputs}
    return [name for name in tensors(case) if name not in parameters]


def data_shape(case: Case, library: Library, run: int = 0) -> tuple[int, ...]:
    given = tensors(case, run)
    return np.broadcast_shapes(*(given[name].shape for name in data_names(case, library)))


def is_broadcast(case: Case, library: Library) -> bool:
    given = tensors(case)
    return len({given[name].shape for name in data_names(case, library)}) > 1


def takes_any_shape(case: Case, library: Library) -> bool:
    """Whether the data can be flattened and resized, and still be a valid program's."""
    data = data_names(case, library)
    scalar_parameters = all(array.ndim == 0 for name, array in tensors(case).items() if name not in data)
    return is_elementwise(case, library) and scalar_parameters and not any(value.lod for value in case.program.inputs)


def with_node(case: Case, **changes: Any) -> Case:
    nodes = tuple(replace(node, **changes) if node is case.node else node for node in case.program.nodes)
    return replace(case, program=replace(case.program, nodes=nodes))


def with_runs(case: Case, runs: Sequence[int]) -> Case:
    """The same program, with some of its runs."""
    return replace(case, runs=tuple(case.runs[run] for run in runs))


def with_tensors(case: Case, change: Callable[[str, Array], Array]) -> Case:
    """With each input and constant changed. Only the oracle can take it, until it is `declared`."""
    constants = tuple(
        replace(constant, array=change(constant.name, constant.array)) for constant in case.program.constants
    )
    runs = tuple({name: change(name, array) for name, array in run.items()} for run in case.runs)
    return replace(case, program=replace(case.program, constants=constants), runs=runs)


def declared(case: Case, library: Library) -> Case:
    """With static inputs and outputs that fit its first run."""
    program, answers = case.program, expect(with_runs(case, [0]), library).batches[0].alternatives[0].answers
    before = {value.name: value for value in program.inputs}
    inputs = tuple(
        replace(before.get(name, Value(name, dtype_name(array), ())), shape=array.shape)
        for name, array in case.runs[0].items()
    )
    outputs = tuple(replace(value, shape=answers[value.name].value.shape[1:]) for value in program.outputs)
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


def _with_operands(case: Case, runs: Sequence[Inputs], constants: Sequence[Constant], library: Library) -> Case:
    program = replace(case.program, constants=tuple(constants))
    return declared(replace(case, program=program, runs=tuple(runs)), library)


def constant_operands(case: Case) -> list[str]:
    return [constant.name for constant in case.program.constants if constant.name in case.node.inputs.values()]


def fed_parameters(case: Case, library: Library) -> list[str]:
    names = (case.node.inputs.get(name) for name in parameter_inputs(case.node, library))
    return [name for name in names if name and name in case.runs[0]]


def with_constants_fed(case: Case, library: Library) -> Case:
    moved = {name: tensors(case)[name] for name in constant_operands(case)}
    constants = [constant for constant in case.program.constants if constant.name not in moved]
    return _with_operands(case, [{**case.runs[0], **moved}], constants, library)


def with_parameters_constant(case: Case, library: Library) -> Case:
    moved, run = fed_parameters(case, library), case.runs[0]
    constants = [*case.program.constants, *(Constant(name, run[name]) for name in moved)]
    return _with_operands(case, [{name: run[name] for name in run if name not in moved}], constants, library)


def isolated(case: Case, library: Library) -> Case:
    """The tested node alone, on the values that reach it in the first run."""
    node, given = case.node, tensors(case)
    answers = expect(with_runs(case, [0]), library).batches[0].alternatives[0].answers
    constants = [constant for constant in case.program.constants if constant.name in node.inputs.values()]
    parameters = parameter_inputs(node, library)
    inputs = {}
    for operand, name in node.inputs.items():
        if name in case.runs[0]:
            inputs[name] = given[name]
        elif name not in given:
            value = np.array(answers[name].value[0, ...])
            inputs[name] = value.reshape(()) if operand in parameters else value
    outputs = tuple(Value(name, answers[name].dtype, ()) for name in node.outputs.values())
    alone = replace(case, program=replace(case.program, nodes=(node,), outputs=outputs), tested=0)
    return _with_operands(alone, [inputs], constants, library)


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

    nodes = tuple(
        replace(node, types=swapped(node.types), attributes=swapped(node.attributes)) for node in case.program.nodes
    )
    retyped = replace(case, program=replace(case.program, nodes=nodes))
    axes = {case.node.inputs.get(name) for name in library[case.node.op].list_inputs}
    return with_tensors(
        retyped, lambda name, array: convert(array) if dtype_name(array) == old and name not in axes else array
    )
