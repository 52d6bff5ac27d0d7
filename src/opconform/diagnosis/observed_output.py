"""A wrong output as flat columns, on which hypotheses of causes are tried."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from opconform.adapter import Array, Constant, dtype_name
from opconform.backends.observation import ObservedRun
from opconform.diagnosis.variations import is_elementwise
from opconform.graph.case import Case
from opconform.oracle.answer import Answer
from opconform.oracle.answers import Expectation, expect
from opconform.spec import numbers
from opconform.spec.library import Library
from opconform.verdict.judge import compare
from opconform.verdict.values import Comparison

_SAMPLE = 1_024
_LARGEST_WHOLE_CASE = 2**15

Check = Callable[[Answer, Array], Array]
"""Which elements of an actual output an answer accounts for."""


@dataclass(frozen=True)
class ObservedOutput:
    """Each array has one entry for each element, or for each sampled element of a large output."""

    case: Case
    """It gives these elements. For an elementwise op it has one run, of vectors."""
    library: Library
    output: str
    actual: Array
    expected: Array
    """Under the first reading."""
    wrong: Array
    run: Array
    index: Array
    """In the run's flattened output."""
    size: Array
    """Of the run's output."""
    operands: Mapping[str, Array]
    """The numbers that the tested node was given, widened, by the spec's names. Empty for a reduction."""

    @cached_property
    def dtype(self) -> str:
        return dtype_name(self.actual)

    @cached_property
    def values(self) -> Array:
        """`actual`, widened."""
        return numbers.widen(self.actual)

    def any_operand(self, test: Callable[[Array], Array]) -> Array:
        if not self.operands:
            found = any(test(numbers.widen(array)).any() for run in self.case.runs for array in run.values())
            return np.full(self.wrong.shape, found)
        return np.asarray(
            np.logical_or.reduce([test(operand) for operand in (*self.operands.values(), *self.upstream)])
        )

    @cached_property
    def upstream(self) -> list[Array]:
        """In a chain, what the first op was given. A special value there may have come through."""
        own = self.case.node.inputs.values()
        others = [
            array for name, array in self.case.runs[0].items() if name not in own and not self.case.program.gradient
        ]
        return [np.broadcast_to(numbers.widen(array), self.wrong.shape) for array in others]

    @cached_property
    def under_another_reading(self) -> Array:
        """The wrong elements that some reading allows, though not the one that the rest of the case follows."""
        allowed = np.zeros_like(self.wrong)
        if any(corner.consistent for corner in self.library[self.case.node.op].file.corners.values()):
            for place, answer in self.answers_of(self.case):
                allowed[place] |= answer.admits(self.actual[place])
        return np.asarray(allowed & self.wrong)

    def answers_of(self, case: Case) -> list[tuple[slice, Answer]]:
        """What the oracle allows for a changed case, each with the elements that it is about."""
        try:
            batches = expect(case, self.library).batches
        except Exception:  # the changed case means nothing under the spec, so it explains nothing
            return []
        answers, start = [], 0
        for batch in batches:
            flat = [alternative.answers[self.output].map(np.ravel) for alternative in batch.alternatives]
            answers += [(slice(start, start + answer.value.size), answer) for answer in flat]
            start += flat[0].value.size
        return answers if start == self.actual.size else []


def _spread(positions: Array, count: int) -> Array:
    return positions if len(positions) <= count else positions[np.linspace(0, len(positions) - 1, count).astype(int)]


def _sampled(wrong: Array) -> Array:
    """Both ends, which hold the listed values, and wrong and other elements from all over."""
    if wrong.size <= 4 * _SAMPLE:
        return np.arange(wrong.size)
    ends = [np.arange(_SAMPLE // 2), np.arange(wrong.size - _SAMPLE // 2, wrong.size)]
    across = np.linspace(0, wrong.size - 1, _SAMPLE).astype(int)
    return np.unique(np.concatenate([*ends, across, _spread(np.flatnonzero(wrong), _SAMPLE)]))


def _columns(comparison: Comparison, names: Sequence[str], *, sample: bool) -> dict[str, Array]:
    shape, answers = comparison.actual.shape, comparison.alternatives[0].answers
    taken = _sampled(comparison.wrong.ravel()) if sample else np.arange(comparison.wrong.size)
    size = comparison.wrong.size // shape[0]

    def column(array: Array) -> Array:
        return np.asarray((array if array.shape == shape else np.broadcast_to(array, shape)).flat[taken])

    return {
        **{name: column(answers[name].value) for name in names},
        ".actual": column(comparison.actual),
        ".expected": column(answers[comparison.output].value),
        ".wrong": column(comparison.wrong),
        ".run": comparison.batch.runs.start + taken // size,
        ".index": taken % size,
        ".size": np.full(len(taken), size),
    }


def _as_vectors(case: Case, columns: Mapping[str, Array]) -> Case:
    """The case on the columns' elements. What is the same in all of them stays a scalar."""
    program = case.program
    scalars = tuple(
        Constant(constant.name, constant.array.reshape(()))
        for constant in program.constants
        if constant.array.size == 1
    )
    names = [*case.runs[0], *(constant.name for constant in program.constants if constant.array.size != 1)]
    inputs = {name: columns[name] for name in names}
    for name in names[1:]:
        if (bits := inputs[name].view(f"u{inputs[name].itemsize}")).min() == bits.max():
            inputs[name] = inputs[name][0, ...]
    return replace(case, program=replace(program, constants=scalars), runs=(inputs,))


def observed_output(
    case: Case, expectation: Expectation, runs: list[ObservedRun], library: Library
) -> ObservedOutput | None:
    """For the first wrong output, or else the first. None for a reduction too large to evaluate many times."""
    comparisons = [comparison for comparison in compare(case, expectation, runs) if comparison.actual.size]
    output = max(comparisons, key=lambda comparison: bool(comparison.wrong.any())).output
    node, elementwise = case.node, is_elementwise(case, library)
    if not elementwise and case.size > _LARGEST_WHOLE_CASE:
        return None
    names = [*case.runs[0], *(constant.name for constant in case.program.constants), *node.inputs.values()]
    parts = [
        _columns(comparison, names if elementwise else (), sample=elementwise)
        for comparison in comparisons
        if comparison.output == output
    ]
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    facts = {name.removeprefix("."): column for name, column in columns.items() if name.startswith(".")}
    if not elementwise:
        return ObservedOutput(replace(case, runs=case.runs[: len(runs)]), library, output, operands={}, **facts)
    operands = {name: numbers.widen(columns[value]) for name, value in node.inputs.items()}
    attributes = library[node.op].attribute_operands(node.version, node.types, node.attributes)
    operands |= {
        name: np.full(len(facts["wrong"]), value) for name, value in attributes.items() if type(value) is float
    }
    return ObservedOutput(_as_vectors(case, columns), library, output, operands=operands, **facts)
