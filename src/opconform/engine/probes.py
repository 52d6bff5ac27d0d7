"""When a backend refuses a chain, probes ask it whether it lacks one of the ops around the tested one."""

import numpy as np

from opconform.adapter import Node, Program, Value, dtype_name
from opconform.graph.case import Case
from opconform.oracle.answers import Expectation


def other_nodes(case: Case) -> list[Node]:
    """Those that only carry values to the op under test, or from it. A graph that is tested as a whole has none."""
    return [] if case.tested is None else [node for node in case.program.nodes if node.op != case.op]


def _alone(case: Case, node: Node, expectation: Expectation) -> Case:
    """One other op of a chain as a case of its own, on the values that it had there."""
    batch = expectation.batches[0]
    answers = batch.alternatives[0].answers
    given = {**{name: answer.value[0, ...] for name, answer in answers.items()}, **case.runs[0]}
    constants = {constant.name: constant for constant in case.program.constants if constant.name in node.reads}
    fed = {name: given[name] for name in node.reads if name not in constants}

    def shape_of(output: str) -> tuple[int, ...]:
        if batch.elementwise:  # the oracle gives all values one rank, even one that is made from scalar constants
            return np.broadcast_shapes(*(array.shape for array in fed.values()))
        return tuple(given[output].shape)

    program = Program(
        case.program.opset,
        inputs=tuple(Value(name, dtype_name(array), array.shape) for name, array in fed.items()),
        constants=tuple(constants.values()),
        nodes=(node,),
        outputs=tuple(Value(name, answers[name].dtype, shape_of(name)) for name in node.outputs.values()),
    )
    return Case(case.id, node.op, case.dtype, program, (fed,))


def probes(case: Case, expectation: Expectation) -> list[Case]:
    """Each of the chain's other ops alone. Exports name these by their programs, so those must never change.

    An op on sequences or optionals cannot stand alone, since a program takes and gives only tensors.
    """
    tensors = expectation.batches[0].alternatives[0].answers.keys()
    nodes = [node for node in other_nodes(case) if tensors >= {*node.reads, *node.outputs.values()}]
    return [_alone(case, node, expectation) for node in nodes]
