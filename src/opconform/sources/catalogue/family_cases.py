"""Builds a plan of a family into a case. A pinned case of a general op brings its own tensors."""

from dataclasses import dataclass, replace

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, Constant, Node, Program, Value, dtype_name
from opconform.errors import InputError
from opconform.graph.case import Case
from opconform.oracle.answers import expect
from opconform.oracle.shapes import output_shapes, unknown_axes
from opconform.oracle.slices import Slices, slices_of
from opconform.sources.catalogue.chains import Chain, Link
from opconform.sources.catalogue.choices import Combination
from opconform.sources.catalogue.family_graphs import written_case
from opconform.sources.catalogue.family_inputs import PresentInput, declared_shape, form_of, make_tensor, present_inputs
from opconform.sources.catalogue.family_parameters import parameters_of
from opconform.sources.catalogue.graph_builder import GraphBuilder
from opconform.sources.catalogue.layouts import Shape
from opconform.sources.catalogue.plan import Plan
from opconform.spec.expression import ExpressionError
from opconform.spec.library import Library
from opconform.spec.model import Attribute
from opconform.spec.spec import attribute_value, dtype_of


@dataclass(frozen=True)
class _Input:
    form: str
    arrays: list[Array]
    """For each run."""


_Inputs = dict[str, _Input]


def _slices(plan: Plan, given: dict[str, object], shape: Shape) -> Slices:
    slices = slices_of(plan.spec, plan.version, plan.types, given, shape)
    if slices is None:
        raise ValueError(f"the axes do not fit the shape {list(shape)}")
    return slices


def _made(plan: Plan, combination: Combination, present: PresentInput, dtype: str, key: str, *, cut: bool) -> _Input:
    """`cut` says that it is a reduction's input, whose slices are the op's."""
    form, arrays = form_of(combination.at(0, present.operand), present), []
    for run in range(combination.runs if form == "fed" else 1):
        current = combination.at(run, present.operand)
        if present.given_by_name:
            arrays.append(np.array(parameters_of(current)[present.name]))
            continue
        shape = declared_shape(current, present.tensor)
        reduced = _slices(plan, plan.parameters, shape).axes if cut and shape is not None else None
        arrays.append(make_tensor(current, present.tensor, dtype, f"{key}/{present.name}/{run}", reduced))
    return _Input(form, arrays if form == "fed" else arrays * combination.runs)


def _generated(plan: Plan, combination: Combination, chain: Chain, seed: int) -> tuple[_Inputs, list[_Inputs]]:
    """The inputs of the op under test, and those of each step."""
    spec, family = plan.spec, combination.choices.family
    # Cases that differ only in form get the same data, so that a difference in outcome is the form's.
    parts = plan.id.split("/")
    key = "/".join([str(seed), *parts[:4], *parts[5:]])
    own: _Inputs = {}
    for present in present_inputs(combination, plan.parameters):
        if family.graph:
            dtype = combination.word(present.tensor.type, dtypes.ALL, "a dtype") if present.tensor.type else plan.dtype
        else:
            dtype = dtype_of(spec.file.inputs[present.name].type, plan.types)
        if chain.before and not own:
            dtype = plan.scenario.outer_type or dtype
        own[present.name] = _made(plan, combination, present, dtype, key, cut=bool(spec.file.reduction) and not own)
    of_steps = []
    for index, (step, link) in enumerate(zip((*family.before, *family.after), chain.steps, strict=True)):
        operands: _Inputs = {}
        for name, tensor in step.inputs.items():
            dtype = dtype_of(link.spec.file.inputs[name].type, link.types)
            operands[name] = _made(plan, combination, PresentInput(name, tensor), dtype, f"{key}/{index}", cut=False)
        of_steps.append(operands)
    return own, of_steps


def _pinned(plan: Plan, chain: Chain) -> tuple[_Inputs, list[_Inputs]]:
    assert plan.data is not None
    given = {**plan.data, **plan.parameters}
    names = [name for name in plan.spec.inputs(plan.version) if name in given]
    forms = ["fed", *plan.form.split("-")[-1:] * len(names)]
    own = {name: _Input(form, [given[name]] * plan.layout.runs) for name, form in zip(names, forms, strict=False)}
    return own, [{} for _ in chain.steps]


def _wanted_outputs(plan: Plan) -> list[str]:
    if plan.combination is None:
        return list(plan.outputs)
    conditions, file = plan.combination.choices.family.outputs, plan.spec.file
    wanted = [name for name, condition in conditions.items() if plan.combination.holds(condition)]
    wanted += plan.spec.variadic_outputs
    return [name for name in plan.spec.results(plan.parameters) if name in wanted or name not in file.optional_outputs]


def _without_default_dtypes(plan: Plan, node: Node) -> Node:
    """A dtype attribute is left out where its default or an input says the same, unless the plan gives it."""
    declared = plan.spec.attributes(plan.version)
    of_inputs = {plan.spec.file.inputs[name].type for name in node.inputs}

    def is_implied(attribute: Attribute, value: object) -> bool:
        if not (attribute.of and attribute.default):
            return False
        return attribute.of in of_inputs or attribute_value(attribute, attribute.default, plan.types) == value

    attributes = {
        name: value
        for name, value in node.attributes.items()
        if name in plan.parameters or not is_implied(declared[name], value)
    }
    return replace(node, attributes=attributes)


class _Interface:
    """A program's inputs and outputs. Axes whose sizes change alike from run to run share a name."""

    def __init__(self, graph: GraphBuilder, runs: int) -> None:
        self._graph = graph
        self.inputs: list[Value] = []
        self.runs: list[dict[str, Array]] = [{} for _ in range(runs)]
        self._names: dict[Shape, str] = {}

    def value(self, name: str, dtype: str, shapes: list[Shape]) -> Value:
        if len(set(map(len, shapes))) > 1:
            raise ValueError(f"the rank of '{name}' changes from run to run")
        return Value(name, dtype, tuple(map(self._dimension, zip(*shapes, strict=True))))

    def _dimension(self, sizes: Shape) -> int | str:
        return self._names.setdefault(sizes, f"n{len(self._names)}") if len(set(sizes)) > 1 else sizes[0]

    def add(self, name: str, given: _Input) -> str:
        if given.form == "fed":
            self.inputs.append(self.value(name, dtype_name(given.arrays[0]), [array.shape for array in given.arrays]))
            for run, array in zip(self.runs, given.arrays, strict=True):
                run[name] = array
        else:
            self._graph.constants.append(Constant(name, given.arrays[0], in_node=given.form == "node"))
        return name

    def add_step(self, link: Link, source: str, operands: _Inputs, shapes: list[Shape]) -> str:
        for name, given in operands.items():
            for array, shape in zip(given.arrays, shapes, strict=True):
                if np.broadcast_shapes(array.shape, shape) != shape:
                    raise ValueError(f"'{name}' of {link.spec.op} does not broadcast to {list(shape)}")
        names = {name: self.add(self._graph.fresh(name), given) for name, given in operands.items()}
        return self._graph.add_step(link, source, names)

    @property
    def dimensions(self) -> dict[str, tuple[int, int]]:
        return {name: (min(sizes), max(sizes)) for sizes, name in self._names.items()}


def _with_unknown_sizes(output: Value, unknown: list[bool] | None) -> Value:
    """A size that the values of a fed input decide is part of the answer, so the program only names it."""
    if unknown is None:
        return output
    shape = [f"{output.name}_size{axis}" if unknown[axis] else size for axis, size in enumerate(output.shape)]
    return replace(output, shape=tuple(shape))


def _assemble(plan: Plan, chain: Chain, own: _Inputs, of_steps: list[_Inputs]) -> Case:
    spec, first = plan.spec, next(iter(own), "")
    graph = GraphBuilder([*own, *spec.file.outputs])
    interface = _Interface(graph, plan.combination.runs if plan.combination else plan.layout.runs)
    inputs = {name: interface.add(name, given) for name, given in own.items()}
    for link, operands in zip(chain.before, of_steps, strict=False):
        inputs[first] = interface.add_step(link, inputs[first], operands, [array.shape for array in own[first].arrays])
    runs = [{name: given.arrays[run] for name, given in own.items()} for run in range(len(interface.runs))]
    shapes = [output_shapes(spec, plan.version, plan.types, plan.parameters | arrays) for arrays in runs]
    results = {name: name for name in _wanted_outputs(plan)}
    tested = len(graph.nodes)
    main = graph.add(Link(spec, plan.version, plan.types, plan.parameters), inputs, dict(results))
    graph.nodes[tested] = _without_default_dtypes(plan, graph.nodes[tested])
    for link, operands in zip(chain.after, of_steps[len(chain.before) :], strict=True):
        results[main] = interface.add_step(link, results[main], operands, [run[main] for run in shapes])
    outputs = [interface.value(name, graph.dtypes[name], [run[of] for run in shapes]) for of, name in results.items()]
    fed = frozenset(name for name, given in own.items() if given.form == "fed")
    unknown = unknown_axes(spec, plan.version, plan.types, plan.parameters | runs[0], fed)
    outputs = [_with_unknown_sizes(value, unknown.get(of)) for of, value in zip(results, outputs, strict=True)]
    if not (interface.inputs or spec.general):
        raise ValueError("no input is fed")
    named = {size for value in (*interface.inputs, *outputs) for size in value.shape}
    program = Program(
        opset=chain.opset,
        inputs=tuple(interface.inputs),
        constants=tuple(graph.constants),
        nodes=tuple(graph.nodes),
        outputs=tuple(outputs),
        dimensions={name: ends for name, ends in interface.dimensions.items() if name in named},
    )
    return Case(plan.id, spec.op, plan.dtype, program, tuple(interface.runs), tested)


def _assemble_graph(plan: Plan, combination: Combination, own: _Inputs, library: Library) -> Case:
    """An output's sizes are part of the answer, so the program gives only its rank, unless the text declares more."""
    case = written_case(plan, {name: given.arrays[0] for name, given in own.items()}, library)
    answers, graph = expect(case, library).batches[0].alternatives[0].answers, GraphBuilder([])
    interface = _Interface(graph, combination.runs)
    for value in case.program.inputs:
        interface.add(value.name, own[value.name])
    outputs = []
    for value in case.program.outputs:
        shape = value.shape or ("",) * (answers[value.name].value.ndim - 1)
        outputs.append(_with_unknown_sizes(replace(value, shape=shape), [isinstance(size, str) for size in shape]))
    program = replace(
        case.program,
        inputs=tuple(interface.inputs),
        constants=(*graph.constants, *case.program.constants),
        outputs=tuple(outputs),
        dimensions=interface.dimensions,
    )
    return replace(case, program=program, runs=tuple(interface.runs))


def build_family_case(plan: Plan, chain: Chain, library: Library, seed: int) -> Case:
    if plan.combination is None:
        return _assemble(plan, chain, *_pinned(plan, chain))
    try:
        own, of_steps = _generated(plan, plan.combination, chain, seed)
        if plan.combination.choices.family.graph:
            return _assemble_graph(plan, plan.combination, own, library)
        return _assemble(plan, chain, own, of_steps)
    except (ValueError, InputError) as error:
        if isinstance(error, ExpressionError):
            raise plan.spec.located(error) from None
        cause = f"{plan.id} is not a valid case: {error}"
        raise plan.spec.document.error(cause, "families", plan.combination.choices.name) from None
