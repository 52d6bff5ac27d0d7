"""The allowed answers of a whole program, propagated node by node."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import groupby
from typing import Any

import numpy as np

from opconform.adapter import Array, Node
from opconform.graph.case import Case, Inputs
from opconform.oracle.meaning import Alternative, Answer, reaches_a_refusal, reduction_slices
from opconform.oracle.memory import evaluate_runs
from opconform.oracle.slices import Slices
from opconform.spec.library import Library


@dataclass(frozen=True)
class Batch:
    """Consecutive runs with equal shapes, evaluated at once. The first axis of each array is the run."""

    runs: range
    alternatives: list[Alternative]
    """Their answers are by the program's value names, and include its inputs and constants."""
    slices: Slices | None = None
    """For a reduction, how its input is cut, the run axis included."""

    def first(self, count: int) -> "Batch":
        """Only the first runs, for a case that ended early."""
        if count == len(self.runs):
            return self

        def cut(answer: Answer) -> Answer:
            return answer.map(lambda array: array[:count])

        shorter = [
            replace(each, answers={name: cut(answer) for name, answer in each.answers.items()})
            for each in self.alternatives
        ]
        return Batch(self.runs[:count], shorter, self.slices)


@dataclass(frozen=True)
class Expectation:
    batches: list[Batch]

    @property
    def may_refuse(self) -> bool:
        return any(each.may_refuse for batch in self.batches for each in batch.alternatives)


def _stacked(runs: list[Inputs], rank: int) -> dict[str, Array]:
    return {
        name: np.array([inputs[name] for inputs in runs]).reshape(len(runs), *(1,) * (rank - array.ndim), *array.shape)
        for name, array in runs[0].items()
    }


def _inherit(answer: Answer, sources: list[Answer]) -> Answer:
    """What is computed from an undefined or inexact element is not held to any value."""
    masks = [source.undefined for source in (answer, *sources) if source.undefined is not None]
    masks += [source.low != source.high for source in sources if source.low is not None]
    masks += [source.flushable for source in sources if source.flushable is not None]
    if not masks:
        return answer
    return replace(answer, undefined=np.broadcast_to(reduce(np.logical_or, masks), answer.value.shape))


def _through(case: Case, node: Node, state: Alternative, library: Library) -> Iterator[Alternative]:
    spec = library[node.op]
    names, results = dict(node.inputs), dict(node.outputs)
    gradient = spec.file.gradient if case.program.gradient else None
    if gradient:
        names[gradient.upstream], results[gradient.result] = gradient.upstream, gradient.result
    sources = {operand: state.answers[name] for operand, name in names.items()}
    given = {**node.attributes, **{name: source.value for name, source in sources.items()}}
    for own in evaluate_runs(spec, node.version, node.types, given, gradient=gradient is not None):
        answers = {results[name]: _inherit(answer, list(sources.values())) for name, answer in own.answers.items()}
        yield Alternative(
            state.choices + own.choices if node is case.node else state.choices,
            {**state.answers, **answers},
            state.may_refuse or own.may_refuse,
            own.consistent if node is case.node else state.consistent,
        )


def _alternatives(case: Case, values: Mapping[str, Array], library: Library) -> list[Alternative]:
    states = [Alternative((), {name: Answer(array) for name, array in values.items()})]
    for node in case.program.nodes:
        states = [after for state in states for after in _through(case, node, state, library)]
    return states


def _batches(case: Case, library: Library) -> Iterator[tuple[range, dict[str, Array]]]:
    """The inputs and constants of each stretch of runs with equal shapes."""
    constants = {each.name: each.array for each in case.program.constants}
    # Operands that broadcast need one rank behind the run axis. A reduction's input must keep its own.
    ranks = [array.ndim for array in (*constants.values(), *case.runs[0].values())]
    rank = max(ranks) if library[case.node.op].elementwise else 0
    # Constants get the run axis too, so that every answer has it.
    constants, start = _stacked([constants], rank), 0
    for _, group in groupby(case.runs, key=lambda inputs: [array.shape for array in inputs.values()]):
        runs = list(group)
        yield range(start, start + len(runs)), constants | _stacked(runs, rank)
        start += len(runs)


def _operands(node: Node, values: Mapping[str, Array]) -> dict[str, Any]:
    return {**node.attributes, **{operand: values[name] for operand, name in node.inputs.items()}}


def expect(case: Case, library: Library) -> Expectation:
    spec, node, batches = library[case.node.op], case.node, []
    for runs, values in _batches(case, library):
        slices = None
        if not spec.elementwise:
            slices = reduction_slices(spec, node.version, node.types, _operands(node, values), stacked=True)
        batches.append(Batch(runs, _alternatives(case, values, library), slices))
    return Expectation(batches)


def may_refuse_alone(case: Case, library: Library) -> bool:
    """`Expectation.may_refuse` for one node with no gradient, at a fraction of the cost."""
    spec, node = library[case.node.op], case.node
    return any(corner.may_refuse for corner in spec.file.corners.values()) and any(
        reaches_a_refusal(spec, node.version, node.types, _operands(node, values))
        for _, values in _batches(case, library)
    )
