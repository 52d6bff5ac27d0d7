"""Parts of a case's graph as cases of their own, on the values that reach them in its first run."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from opconform.adapter import Node, Value
from opconform.diagnosis import variations
from opconform.graph.case import Case
from opconform.spec.library import Library


def _with_containers_inside(nodes: Sequence[Node], places: Collection[int], tensors: Collection[str]) -> list[int]:
    """A program takes and gives only tensors, so the nodes that share a sequence or an optional stay together."""
    containers = [{name for name in (*node.reads, *node.outputs.values()) if name not in tensors} for node in nodes]
    kept = set(places)
    while True:
        shared = set[str]().union(*(containers[place] for place in kept))
        if not (more := {place for place, own in enumerate(containers) if own & shared} - kept):
            return sorted(kept)
        kept |= more


def subgraph(case: Case, library: Library, places: Collection[int]) -> Case:
    """Only these nodes. What the others gave them becomes an input, and what they gave the others an output."""
    program, batch = case.program, variations.first_run(case, library)
    answers = batch.alternatives[0].answers
    places = _with_containers_inside(program.nodes, places, answers)
    nodes = tuple(program.nodes[place] for place in places)
    made = [name for node in nodes for name in node.outputs.values()]
    read = {name for node in nodes for name in node.reads}
    constants = {constant.name: constant for constant in program.constants if constant.name in read}
    inputs = {}
    for node in nodes:
        parameters = {node.inputs.get(operand) for operand in variations.parameter_inputs(node, library)}
        for name in node.reads:
            if name in case.runs[0]:
                inputs[name] = case.runs[0][name]
            elif name not in made and name not in constants:
                value = np.array(answers[name].value[0, ...])
                # The oracle gives all values of an elementwise graph one rank.
                is_scalar = batch.elementwise and value.size == 1
                inputs[name] = value.reshape(()) if is_scalar and name in parameters else value
    wanted = {value.name for value in program.outputs}
    given = [name for name in made if name in answers and (name in wanted or name not in read)]
    outputs = tuple(Value(name, answers[name].dtype, ()) for name in given)
    tested = sorted(places).index(case.tested) if case.tested is not None and case.tested in places else None
    part = replace(case, program=replace(program, nodes=nodes, outputs=outputs), tested=tested)
    return variations.with_operands(part, [inputs], list(constants.values()), library)


def isolated(case: Case, library: Library, place: int) -> Case:
    """One node alone, as the node under test."""
    return subgraph(replace(case, tested=place), library, [place])
