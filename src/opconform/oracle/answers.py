"""The allowed answers of a whole case: its runs, taken through the interpreter in batches."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

import numpy as np

from opconform.adapter import Array, Node, Program
from opconform.graph.case import Case, Inputs
from opconform.oracle.answer import Alternative, Answer
from opconform.oracle.frame import Application
from opconform.oracle.interpreter import Interpreter, checks_shapes
from opconform.oracle.meaning import reaches_a_refusal
from opconform.oracle.slices import Slices
from opconform.spec.library import Library, with_called_specs
from opconform.spec.parameter_shapes import misshapen_parameter
from opconform.spec.spec import Spec
from opconform.value_class import cached_property, value_class


@value_class
class Batch:
    """Consecutive runs with equal shapes. The first axis of each array is the run."""

    runs: range
    alternatives: list[Alternative]
    """Their answers are by the program's value names, and include its inputs and constants."""
    slices: Slices | None = None
    """For a reduction alone, how its input is cut, the run axis included."""
    elementwise: bool = False
    """All values have one rank, and each element comes from those at its own position."""

    def first(self, count: int) -> "Batch":
        """Only the first runs, for a case that ended early."""
        if count == len(self.runs):
            return self
        shorter = [_mapped(alternative, slice(count)) for alternative in self.alternatives]
        slices = self.slices and replace(self.slices, shape=(count, *self.slices.shape[1:]))
        return replace(self, runs=self.runs[:count], alternatives=shorter, slices=slices)


@value_class
class Expectation:
    batches: list[Batch]

    @property
    def may_refuse(self) -> bool:
        return any(alternative.may_refuse for batch in self.batches for alternative in batch.alternatives)

    @cached_property
    def _open_answers(self) -> list[Answer]:
        """Those that have invariants or any size. Few ops give one."""
        alternatives = [alternative for batch in self.batches for alternative in batch.alternatives]
        return [one for each in alternatives for one in each.answers.values() if one.invariants or one.any_size]

    @property
    def is_random(self) -> bool:
        return any(answer.is_random for answer in self._open_answers)

    @property
    def has_invariants(self) -> bool:
        return any(answer.invariants for answer in self._open_answers)

    @property
    def has_open_sizes(self) -> bool:
        return any(answer.any_size for answer in self._open_answers)

    def first(self, count: int) -> "Expectation":
        """Only the first runs, for a case that ended early."""
        if not self.batches or count >= self.batches[-1].runs.stop:
            return self
        begun = [batch for batch in self.batches if batch.runs.start < count]
        return Expectation([batch.first(min(count - batch.runs.start, len(batch.runs))) for batch in begun])


def _mapped(alternative: Alternative, index: slice | None) -> Alternative:
    def indexed(array: Array) -> Array:
        return np.asarray(array)[index]

    answers = {name: answer.map(indexed) for name, answer in alternative.answers.items()}
    return Alternative(alternative.choices, answers, alternative.may_refuse, alternative.consistent)


def _stacked(runs: list[Inputs], rank: int) -> dict[str, Array]:
    stacks = {}
    for name, array in runs[0].items():
        stack = np.array([inputs[name] for inputs in runs]) if len(runs) > 1 else np.ascontiguousarray(array)
        stacks[name] = stack.reshape(len(runs), *(1,) * (rank - array.ndim), *array.shape)
    return stacks


def _common_rank(program: Program, inputs: Inputs, library: Library) -> int | None:
    """For an elementwise graph whose outputs all have the greatest rank and change from run to run, that rank."""
    if not all(library[node.op].elementwise for node in program.nodes):
        return None
    ranks = {constant.name: constant.array.ndim for constant in program.constants}
    ranks |= {name: array.ndim for name, array in inputs.items()}
    greatest, fed = max(ranks.values()), set(inputs)
    for node in program.nodes:
        ranks |= dict.fromkeys(node.outputs.values(), max(ranks[name] for name in node.inputs.values()))
        fed |= set() if fed.isdisjoint(node.inputs.values()) else set(node.outputs.values())
    outputs = program.outputs[:-1] if program.gradient else program.outputs
    return greatest if all(ranks[value.name] == greatest and value.name in fed for value in outputs) else None


def _constants(program: Program) -> dict[str, Array]:
    return {constant.name: constant.array for constant in program.constants}


def _stacks(case: Case, rank: int, lists: list[str]) -> Iterator[tuple[range, dict[str, Array]]]:
    """The inputs and constants of each stretch of runs with equal shapes and equal `lists`, with the run axis."""
    constants, start = _stacked([_constants(case.program)], rank), 0

    def kind(inputs: Inputs) -> list[object]:
        return [(array.shape, array.tolist()) if name in lists else array.shape for name, array in inputs.items()]

    for _, group in groupby(case.runs, key=kind):
        runs = list(group)
        yield range(start, start + len(runs)), constants | _stacked(runs, rank)
        start += len(runs)


def _parameters_fit(case: Case, library: Library) -> bool:
    """In a graph of elementwise ops, or a node alone. An elementwise result is a scalar only if its operands are."""
    if not (case.runs and checks_shapes(case, library)):
        return True
    values = {**_constants(case.program), **case.runs[0]}
    for node in case.program.nodes:
        if misshapen_parameter(library[node.op], node, values):
            return False
        if library[node.op].elementwise:
            highest = max((values[name] for name in node.inputs.values()), key=np.ndim)
            values |= dict.fromkeys(node.outputs.values(), highest)
    return True


def _stacking(case: Case, library: Library) -> tuple[int | None, Iterator[tuple[range, dict[str, Array]]] | None]:
    """The rank of an elementwise graph, and the stacks of runs for a graph whose runs can be evaluated at once."""
    if (rank := _common_rank(case.program, case.runs[0], library)) is not None:
        return (rank, _stacks(case, rank, [])) if _parameters_fit(case, library) else (None, None)
    if len(case.program.nodes) == 1 and (spec := library[case.program.nodes[0].op]).file.reduction:
        inputs = case.program.nodes[0].inputs
        if next(iter(inputs.values())) in case.runs[0] and _parameters_fit(case, library):
            return None, _stacks(case, 0, [inputs[name] for name in spec.list_inputs & inputs.keys()])
    return None, None


def _application(node: Node, values: Mapping[str, Array], library: Library, stacked: bool) -> Application:
    given = {**node.attributes, **{operand: values[name] for operand, name in node.inputs.items()}}
    given |= library[node.op].counting_outputs(node.outputs)
    return Application(library[node.op], node.version, node.types, given, stacked)


def expect(case: Case, library: Library) -> Expectation:
    """Every answer that the specs allow for the case, under the library's rules."""
    rank, stacks = _stacking(case, library)
    interpreter, batches = Interpreter(case, library, stacked=stacks is not None), []
    if stacks is None:
        for run, inputs in enumerate(case.runs):
            alternatives = interpreter.alternatives({**_constants(case.program), **inputs})
            batches.append(Batch(range(run, run + 1), [_mapped(alternative, None) for alternative in alternatives]))
    for runs, values in stacks or ():
        slices = _application(case.program.nodes[0], values, library, True).slices() if rank is None else None
        batches.append(Batch(runs, interpreter.alternatives(values), slices, elementwise=rank is not None))
    return Expectation(batches)


@lru_cache(maxsize=64)
def _has_a_refusal(spec: Spec) -> bool:
    """Whether it, or a spec that it calls, has a corner in which a backend may refuse."""
    specs = with_called_specs(spec) if spec.inherits_accuracy else [spec]
    return any(corner.may_refuse for one in specs for corner in one.file.corners.values())


def may_refuse_alone(case: Case, library: Library) -> bool:
    """`Expectation.may_refuse` for one node with no gradient, at a fraction of the cost."""
    (node,) = case.program.nodes
    spec = library[node.op]
    if not spec.file.meaning or not _parameters_fit(case, library):
        return expect(case, library).may_refuse
    if not _has_a_refusal(spec):
        return False
    if spec.inherits_accuracy:
        return expect(case, library).may_refuse
    _, stacks = _stacking(case, library)
    given = (values for _, values in stacks) if stacks else ({**_constants(case.program), **run} for run in case.runs)
    return any(reaches_a_refusal(_application(node, values, library, stacks is not None)) for values in given)
