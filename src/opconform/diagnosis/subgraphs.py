"""Parts of a case's graph as cases of their own, on the values that reach them in its first run."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from opconform.adapter import Value
from opconform.diagnosis import variations
from opconform.graph.case import Case
from opconform.spec.library import Library


def subgraph(case: Case, library: Library, places: Collection[int]) -> Case:
    """Only these nodes. What the others gave them becomes an input, and what they gave the others an output."""
    program, batch = case.program, variations.first_run(case, library)
    answers = batch.alternatives[0].answers
    nodes = tuple(node for place, node in enumerate(program.nodes) if place in places)
    made = [name for node in nodes for name in node.outputs.values()]
    read = {name for node in nodes for name in node.inputs.values()}
    constants = {constant.name: constant for constant in program.constants if constant.name in read}
    inputs = {}
    for node in nodes:
        for operand, name in node.inputs.items():
            if name in case.runs[0]:
                inputs[name] = case.runs[0][name]
            elif name not in made and name not in constants:
                value = np.array(answers[name].value[0, ...])
                # The oracle gives all values of an elementwise graph one rank.
                is_scalar = batch.elementwise and value.size == 1
                is_parameter = operand in variations.parameter_inputs(node, library)
                inputs[name] = value.reshape(()) if is_scalar and is_parameter else value
    wanted = {value.name for value in program.outputs}
    outputs = tuple(Value(name, answers[name].dtype, ()) for name in made if name in wanted or name not in read)
    tested = sorted(places).index(case.tested) if case.tested is not None and case.tested in places else None
    part = replace(case, program=replace(program, nodes=nodes, outputs=outputs), tested=tested)
    return variations.with_operands(part, [inputs], list(constants.values()), library)


def isolated(case: Case, library: Library, place: int) -> Case:
    """One node alone, as the node under test."""
    return replace(subgraph(case, library, [place]), tested=0)
