"""Which cases may be built together, and whether a failure in a pack came back alone."""

from itertools import starmap

from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.graph.case import Case
from opconform.worker.memory import identical


def may_be_packed(case: Case) -> bool:
    """Only one op on fed data, which is about a kernel. A chain, a body, a pattern, a random graph, a part of a
    user's model or a program with nothing but constants is about the optimiser, which sees a pack as one graph."""
    program = case.program
    is_from_a_spec = case.tested is not None and case.nodes is None and not case.opaque
    return is_from_a_spec and case.is_one_op and bool(program.inputs) and not program.rewrites_off


def _same_output(first: Output, second: Output) -> bool:
    return first.lod == second.lod and identical(first.array, second.array)


def _same_run(first: ObservedRun, second: ObservedRun) -> bool:
    if first.changed or second.changed or first.stdout != second.stdout or len(first.outputs) != len(second.outputs):
        return False
    return all(starmap(_same_output, zip(first.outputs, second.outputs, strict=True)))


def same_answers(first: Observation, second: Observation) -> bool:
    """Both ran to the end and gave the same bytes, so that the verdict on one holds for the other."""
    if first.status != "ran" or second.status != "ran" or len(first.runs) != len(second.runs):
        return False
    runs = zip(first.runs, second.runs, strict=True)
    return first.compile_stdout == second.compile_stdout and all(starmap(_same_run, runs))
