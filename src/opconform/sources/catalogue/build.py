"""Builds a plan into a case: the program's nodes and values, and the inputs of each run."""

from opconform.adapter import Array, Constant, Gradient, Program, Value, dtype_name
from opconform.graph.case import Case, Inputs
from opconform.oracle.slices import slices_of
from opconform.sources.catalogue.chains import Link, link_chain
from opconform.sources.catalogue.data import data_runs
from opconform.sources.catalogue.family_cases import build_family_case
from opconform.sources.catalogue.graph_builder import GraphBuilder, parameter_inputs
from opconform.sources.catalogue.plan import Plan
from opconform.spec.library import Library


def _declared_shape(arrays: list[Array], dimensions: dict[str, tuple[int, int]]) -> tuple[int | str, ...]:
    shapes = {array.shape for array in arrays}
    if len(shapes) == 1:
        return arrays[0].shape
    shape: list[int | str] = []
    for axis, sizes in enumerate(zip(*shapes, strict=True)):
        if min(sizes) < max(sizes):
            dimensions[f"n{axis}"] = (min(sizes), max(sizes))
        shape.append(f"n{axis}" if min(sizes) < max(sizes) else sizes[0])
    return tuple(shape)


def _output_shape(shapes: list[tuple[int | str, ...]]) -> tuple[int | str, ...]:
    if len(distinct := {shape for shape in shapes if shape}) == 1:
        return distinct.pop()
    rank = max(map(len, shapes))
    padded = [(1,) * (rank - len(shape)) + shape for shape in shapes]
    return tuple(next((size for size in sizes if size != 1), 1) for sizes in zip(*padded, strict=True))


def _feed_parameters(plan: Plan, tested: Link, fed: list[str], data: list[dict[str, Array]]) -> list[Inputs]:
    """Adds the fed parameters to each run. A scenario's later settings take turns with the plan's."""
    if not fed:
        return list(data)
    spec, scenario = plan.spec, plan.scenario
    later = [spec.parameters(spec.settings[name], plan.version, plan.types) for name in scenario.then]
    turns = [plan.parameters, *(plan.parameters | given for given in later if given is not None)]
    arrays = [parameter_inputs(tested, given, scenario.parameter_shape) for given in turns]
    return [inputs | {name: arrays[run % len(arrays)][name] for name in fed} for run, inputs in enumerate(data)]


def build_case(plan: Plan, library: Library, seed: int) -> Case:
    spec, scenario = plan.spec, plan.scenario
    chain = link_chain(library, spec, plan.version, plan.types, scenario)
    assert chain, "plans are made only for chains that link"
    if plan.combination or spec.general:
        return build_family_case(plan, chain, library, seed)
    tested = Link(spec, plan.version, plan.types, plan.parameters)
    data = data_runs(plan, seed)
    parameters = parameter_inputs(tested, plan.parameters, scenario.parameter_shape)
    graph = GraphBuilder([*data[0], *parameters, *spec.file.meaning])

    inputs = {name: name for name in (*data[0], *parameters)}
    first = next(iter(data[0]))
    if plan.layout.constant is not None:
        held = list(data[0])[plan.layout.constant]
        graph.constants.append(Constant(held, data[0][held]))
        data = [{name: array for name, array in run.items() if name != held} for run in data]
    for link in chain.before:
        inputs[first] = graph.add_step(link, inputs[first])
    # A form such as `constant-fed` gives the first parameter one form, and the rest the other.
    forms, fed = plan.form.split("-"), []
    for place, (name, array) in enumerate(parameters.items()):
        form = forms[min(place, len(forms) - 1)]
        if form == "fed":
            fed.append(name)
        else:
            graph.constants.append(Constant(name, array, in_node=form == "node"))
        if chain.through:
            inputs[name] = graph.add_step(chain.through, name)
    tested_index = len(graph.nodes)
    unreduced = list(graph.dtypes)
    last = graph.add(tested, inputs, {name: name for name in spec.file.outputs}, in_place=scenario.in_place)
    last = inputs[first] if scenario.unused else last
    for link in chain.after:
        last = graph.add_step(link, last)

    runs = _feed_parameters(plan, tested, fed, data)
    dimensions: dict[str, tuple[int, int]] = {}
    lod = tuple(map(tuple, scenario.lod))
    declared = {
        name: Value(
            name,
            dtype_name(array),
            _declared_shape([run[name] for run in runs], dimensions),
            lod if name == first else (),
            scenario.strided and name == first,
        )
        for name, array in runs[0].items()
    }
    if spec.elementwise:
        shape = _output_shape(
            [*(value.shape for value in declared.values()), *(c.array.shape for c in graph.constants)]
        )
    else:
        slices = slices_of(spec, plan.version, plan.types, plan.parameters, runs[0][first].shape)
        assert slices, "plans are made only for shapes that the axes fit"
        shape = slices.result_shape(declared[first].shape)
    results = [last, *list(spec.file.outputs)[1:]]
    if scenario.expose:
        results += [name for name in graph.dtypes if name not in results]
    if scenario.unused:
        unreduced += [name for name in graph.dtypes if name not in spec.file.outputs]
    shapes = {} if spec.elementwise else dict.fromkeys(unreduced, declared[first].shape)
    outputs = [Value(name, graph.dtypes[name], shapes.get(name, shape), lod) for name in results]
    gradient = None
    if scenario.gradient and spec.file.gradient:
        gradient = Gradient(first, spec.file.gradient.upstream)
        outputs.append(Value(spec.file.gradient.result, declared[first].dtype, declared[first].shape))
    program = Program(
        opset=scenario.export_opset or chain.opset,
        inputs=tuple(declared.values()),
        constants=tuple(graph.constants),
        nodes=tuple(graph.nodes),
        outputs=tuple(outputs),
        dimensions=dimensions,
        gradient=gradient,
        extension=scenario.extension,
        watches_stdout=scenario.watch is not None,
    )
    return Case(plan.id, spec.op, plan.dtype, program, tuple(runs), tested_index, scenario.watch)
