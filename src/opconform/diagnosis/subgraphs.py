"""Parts of a case's graph as cases of their own, on the values that reach them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from opconform.adapter import Array, Constant, Node, Value, dtype_name
from opconform.diagnosis import variations
from opconform.diagnosis.variations import InvalidVariation
from opconform.graph.case import Case
from opconform.oracle.interpreter import Interpreter
from opconform.spec.library import Library

Values = Sequence[Mapping[str, Array]]
"""For each run, every tensor of a graph by its name."""


def values_in(case: Case, library: Library) -> Values:
    """One right answer for each."""
    interpreter = Interpreter(case, library, stacked=False)
    try:
        runs = [interpreter.alternatives(variations.tensors(case, run))[0] for run in range(len(case.runs))]
    except Exception as error:
        raise InvalidVariation(str(error)) from error
    return [{name: np.asarray(answer.value) for name, answer in run.answers.items()} for run in runs]


def _with_containers_inside(nodes: Sequence[Node], places: Collection[int], tensors: Collection[str]) -> list[int]:
    """A program takes and gives only tensors, so the nodes that share a sequence or an optional stay together."""
    containers = [{name for name in (*node.reads, *node.outputs.values()) if name not in tensors} for node in nodes]
    kept = set(places)
    while True:
        shared = set[str]().union(*(containers[place] for place in kept))
        if not (more := {place for place, own in enumerate(containers) if own & shared} - kept):
            return sorted(kept)
        kept |= more


def _sizes(name: str, values: Values) -> tuple[int | str, ...]:
    """An axis whose length differs between runs gets a name."""
    lengths = zip(*(run[name].shape for run in values), strict=False)
    return tuple(own[0] if len(set(own)) == 1 else f"{name}_{axis}" for axis, own in enumerate(lengths))


def declared_output(name: str, values: Values, *, is_dynamic: bool) -> Value:
    """With dynamic inputs, its sizes are left open."""
    array = values[0][name]
    shape = tuple(f"{name}_{axis}" for axis in range(array.ndim)) if is_dynamic else _sizes(name, values)
    return Value(name, dtype_name(array), shape)


def _outputs(case: Case, nodes: Sequence[Node], tensors: Collection[str]) -> list[str]:
    wanted = {value.name for value in case.program.outputs}
    read, was_read = ({name for node in some for name in node.reads} for some in (nodes, case.program.nodes))
    outputs = []
    for node in nodes:
        made = [name for name in node.outputs.values() if name in tensors]
        # An output that the graph left unused stays so, unless the node would then have no use at all.
        used = [name for name in made if name in wanted or name in was_read] or made
        outputs += [name for name in used if name in wanted or name not in read]
    return outputs


def with_only(case: Case, values: Values, places: Collection[int], held: Collection[str] = ()) -> Case:
    """Only these nodes. What they gave the others becomes an output.

    What the others gave them becomes an input, or a constant if it is among `held`.
    """
    program = case.program
    places = _with_containers_inside(program.nodes, places, values[0])
    nodes = tuple(program.nodes[place] for place in places)
    made = {name for node in nodes for name in node.outputs.values()}
    taken = [name for name in dict.fromkeys(name for node in nodes for name in node.reads) if name not in made]
    constants = {constant.name: constant for constant in program.constants if constant.name in taken}
    constants |= {name: Constant(name, values[0][name]) for name in taken if name in held and name not in constants}
    before = {value.name: value for value in (*program.outputs, *program.inputs)}
    inputs = tuple(
        before[name] if name in case.runs[0] else Value(name, dtype_name(values[0][name]), _sizes(name, values))
        for name in taken
        if name not in constants
    )
    lengths: dict[str, list[int]] = {}
    for value in inputs:
        for axis, size in enumerate(value.shape):
            if isinstance(size, str):
                lengths[size] = [run[value.name].shape[axis] for run in values]
    dimensions = {size: program.dimensions.get(size, (min(own), max(own))) for size, own in lengths.items()}
    is_unchanged = dimensions.keys() == program.dimensions.keys()
    outputs = tuple(
        before[name] if name in before and is_unchanged else declared_output(name, values, is_dynamic=bool(dimensions))
        for name in _outputs(case, nodes, values[0])
    )
    if not outputs:
        raise InvalidVariation("these nodes give no tensor")
    program = replace(
        program, inputs=inputs, constants=tuple(constants.values()), nodes=nodes, outputs=outputs, dimensions=dimensions
    )
    runs = tuple({value.name: run[value.name] for value in inputs} for run in values)
    tested = places.index(case.tested) if case.tested is not None and case.tested in places else None
    return replace(case, program=program, runs=runs, tested=tested)


def subgraph(case: Case, library: Library, places: Collection[int]) -> Case:
    """Only these nodes, with static shapes, on the values of the first run."""
    first = variations.with_runs(case, [0])
    return variations.declared(with_only(first, values_in(first, library), places), library)


def isolated(case: Case, library: Library, place: int) -> Case:
    """One node alone, as the node under test."""
    return subgraph(replace(case, tested=place), library, [place])
