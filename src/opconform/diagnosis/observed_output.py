"""A wrong output as flat columns, on which hypotheses of causes are tried."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from opconform import dtypes
from opconform.adapter import STRING, Array, Constant, dtype_name
from opconform.backends.observation import ObservedRun
from opconform.diagnosis.variations import broadcasts_to, data_names, suspects, tensors
from opconform.diagnosis.wrongness import wrongness
from opconform.graph.case import Case
from opconform.oracle.answer import Answer
from opconform.oracle.answers import Expectation, expect
from opconform.spec import numbers
from opconform.spec.library import Library
from opconform.verdict.judge import compare
from opconform.verdict.judged import judged_mask
from opconform.verdict.values import Comparison

_SAMPLE = 1_024
_LARGEST_WHOLE_CASE = 2**15
_LARGEST_ALONG_SLICES = 2**18  # the oracle is far quicker with these than with a product

Check = Callable[[Answer, Array], Array]
"""Which elements of an actual output an answer accounts for."""


@dataclass(frozen=True)
class ObservedOutput:
    """Each array has one entry for each element, or for each sampled element of a large output."""

    case: Case
    """It gives these elements."""
    as_vectors: bool
    """The graph is elementwise, so `case` has one run, whose inputs are columns too."""
    whole_tensor: bool
    """Each element is within its bound, and those called wrong are only too far off together."""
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
    """The numbers behind each element, widened: the tested node's by the spec's names, or else the graph's inputs.

    Empty where an element comes from many, as in a reduction or a product.
    """
    comparisons: Sequence[Comparison]
    """Those from which the columns were taken."""

    @cached_property
    def dtype(self) -> str:
        return dtype_name(self.actual)

    @cached_property
    def values(self) -> Array:
        """`actual`, widened."""
        return numbers.widen(self.actual)

    @property
    def constants(self) -> list[str]:
        """As the backend got them. In `case`, some have become inputs."""
        return [constant.name for constant in self.comparisons[0].case.program.constants]

    @cached_property
    def sources(self) -> list[Array]:
        """The numbers behind each element, as floats. Where there are many, their extremes, and NaN if one is."""
        if self.operands:
            return [numbers.as_float(column) for column in (*self.operands.values(), *self.upstream)]
        return list(np.concatenate([_extremes_behind(one, self.library) for one in self.comparisons], axis=1))

    def any_operand(self, test: Callable[[Array], Array]) -> Array:
        return np.asarray(np.logical_or.reduce([test(column) for column in self.sources]))

    def column(self, array_of: Callable[[Comparison], Array]) -> Array:
        """Of an array in the shape of each comparison's output."""
        parts = []
        for one in self.comparisons:
            own = (self.run >= one.batch.runs.start) & (self.run < one.batch.runs.stop)
            flat = (self.run[own] - one.batch.runs.start) * self.size[own] + self.index[own]
            parts.append(np.broadcast_to(array_of(one), one.actual.shape).flat[flat])
        return np.concatenate(parts)

    @cached_property
    def judged(self) -> Array:
        """Where not every value would pass."""
        return self.wrong | self.column(lambda one: judged_mask([own.answers[self.output] for own in one.alternatives]))

    @property
    def operand_dtypes(self) -> list[str]:
        """Of those `operands` that are inputs of the tested node."""
        node, answers = self.case.tested_node, self.comparisons[0].alternatives[0].answers
        return [answers[name].dtype for name in node.inputs.values()] if node and self.operands else []

    @property
    def result_dtype(self) -> str:
        """The tested node's, which in a chain need not be the output's."""
        node, answers = self.case.tested_node, self.comparisons[0].alternatives[0].answers
        made = [answers[name].dtype for name in node.outputs.values() if name in answers] if node else []
        return made[0] if len(made) == 1 else self.dtype

    def along_slices(self, function: Callable[..., Array], *columns: Array) -> Array | None:
        """What a function makes of the op's data and of these columns, each with a row for each slice.

        None unless the graph is one op that works along slices, and the function gives results of its shape.
        """
        parts, start = [], 0
        for one in self.comparisons:
            answers, slices = one.alternatives[0].answers, one.batch.slices
            if not (slices and slices.length) or self.operands or len(self.case.program.nodes) > 1:
                return None
            own = [column[start : start + one.actual.size].reshape(one.actual.shape) for column in columns]
            rows = [slices.gather(array) if slices.keepdims is None else array.reshape(-1, 1) for array in own]
            made = function(slices.gather(answers[data_names(one.case, self.library)[0]].value), *rows)
            if made.size != one.actual.size:
                return None
            parts.append(slices.restore(made).ravel())
            start += made.size
        return np.concatenate(parts)

    @cached_property
    def slightly_off(self) -> Array:
        """The wrong elements that were held to a range of floats, and lie near it."""
        answers = [one.alternatives[0].answers[self.output] for one in self.comparisons]
        if self.dtype not in dtypes.FLOATS or all(answer.low is None for answer in answers):
            return np.zeros_like(self.wrong)
        expected = numbers.widen(self.expected)
        near = wrongness(self.expected, self.actual) == "slight"
        if not self.operands and self.comparisons[0].batch.slices is None:
            # Where products cancel, the error is that of the results around it.
            usual = np.median(np.abs(expected[np.isfinite(expected)])) if np.isfinite(expected).any() else 0
            near |= wrongness(np.full_like(expected, usual), usual + self.values - expected) == "slight"
        return np.asarray(self.wrong & (near | self.whole_tensor))

    @cached_property
    def upstream(self) -> list[Array]:
        """In a chain, what the first op was given. A special value there may have come through."""
        node = self.case.tested_node
        if node is None or not self.as_vectors or self.case.program.gradient:
            return []
        others = [array for name, array in self.case.runs[0].items() if name not in node.inputs.values()]
        return [np.broadcast_to(numbers.widen(array), self.wrong.shape) for array in others]

    @cached_property
    def under_another_reading(self) -> Array:
        """The wrong elements that some reading allows, though not the one that the rest of the case follows."""
        allowed = np.zeros_like(self.wrong)
        corners = [corner for node in suspects(self.case) for corner in self.library[node.op].file.corners.values()]
        if not self.whole_tensor and any(corner.consistent for corner in corners):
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


def _extremes(rows: Array) -> Array:
    """Of each row: the least, the greatest, the nearest to 0 that is not 0, and NaN or else 0."""
    least, greatest = np.fmin.reduce(rows, 1, initial=np.inf), np.fmax.reduce(rows, 1, initial=-np.inf)
    nearest = np.fmin.reduce(np.where(rows == 0, np.inf, np.abs(rows)), 1, initial=np.inf)
    ends = [np.where(least <= greatest, end, 0) for end in (least, greatest)]
    return np.stack([*ends, np.where(np.isinf(nearest), 0, nearest), np.where(np.isnan(rows).any(1), np.nan, 0)])


def _extremes_behind(comparison: Comparison, library: Library) -> Array:
    """For each element, those of its slice, or else of all the data of its run."""
    answers, slices = comparison.alternatives[0].answers, comparison.batch.slices
    arrays = [answers[name].value for name in data_names(comparison.case, library) if name in answers]
    arrays = [numbers.as_float(numbers.widen(array)) for array in arrays if dtype_name(array) != STRING]
    if slices and arrays:
        rows = slices.gather(arrays[0])
        width = slices.length if slices.keepdims is None else 1
        return np.stack([slices.restore(np.repeat(row[:, None], width, 1)).ravel() for row in _extremes(rows)])
    runs = len(comparison.actual)
    flat = [np.broadcast_to(array, (runs, *array.shape[1:])).reshape(runs, -1) for array in arrays if array.size]
    return np.repeat(_extremes(np.concatenate([np.zeros((runs, 0)), *flat], 1)), comparison.actual.size // runs, 1)


def _spread(positions: Array, count: int) -> Array:
    return positions if len(positions) <= count else positions[np.linspace(0, len(positions) - 1, count).astype(int)]


def _sampled(wrong: Array) -> Array:
    """Both ends, which hold the listed values, and wrong and other elements from all over."""
    if wrong.size <= 4 * _SAMPLE:
        return np.arange(wrong.size)
    ends = [np.arange(_SAMPLE // 2), np.arange(wrong.size - _SAMPLE // 2, wrong.size)]
    across = np.linspace(0, wrong.size - 1, _SAMPLE).astype(int)
    return np.unique(np.concatenate([*ends, across, _spread(np.flatnonzero(wrong), _SAMPLE)]))


def _columns(
    comparison: Comparison, names: Sequence[str], wrong: Array, *, sample: bool
) -> tuple[dict[str, Array], dict[str, Array]]:
    """The columns of the values with these names, and those that are fields of `ObservedOutput`."""
    shape, answers = comparison.actual.shape, comparison.alternatives[0].answers
    taken = _sampled(wrong.ravel()) if sample else np.arange(wrong.size)
    size = wrong.size // shape[0]

    def column(array: Array) -> Array:
        return np.asarray((array if array.shape == shape else np.broadcast_to(array, shape)).flat[taken])

    fields = {
        "actual": column(comparison.actual),
        "expected": column(answers[comparison.output].value),
        "wrong": column(wrong),
        "run": comparison.batch.runs.start + taken // size,
        "index": taken % size,
        "size": np.full(len(taken), size),
    }
    return {name: column(answers[name].value) for name in names}, fields


def _joined(parts: Sequence[Mapping[str, Array]]) -> dict[str, Array]:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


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


def _line_up(comparisons: Sequence[Comparison], names: Sequence[str]) -> bool:
    """Whether each of these values broadcasts to the output."""
    return all(
        broadcasts_to(comparison.alternatives[0].answers[name].value.shape, comparison.actual.shape)
        for comparison in comparisons
        for name in names
    )


def _operands(case: Case, columns: Mapping[str, Array], library: Library) -> dict[str, Array]:
    node = case.tested_node
    if node is None or not columns:
        return {name: numbers.widen(column) for name, column in columns.items()}
    operands = {name: numbers.widen(columns[value]) for name, value in node.inputs.items()}
    size = len(next(iter(columns.values())))
    attributes = library[node.op].attribute_operands(node.version, node.types, node.attributes)
    return operands | {name: np.full(size, value) for name, value in attributes.items() if type(value) is float}


def _size(case: Case, runs: int) -> int:
    fed = sum(array.size for run in case.runs[:runs] for array in run.values())
    return fed + sum(constant.array.size for constant in case.program.constants)


def observed_output(
    case: Case, expectation: Expectation, runs: list[ObservedRun], library: Library, *, may_sample: bool = True
) -> ObservedOutput | None:
    """For the output that the verdict is about, or else the first. None if it is too large to evaluate many times."""
    if len(case.program.nodes) == 1:
        case = replace(case, tested=0)
    comparisons = [comparison for comparison in compare(case, expectation, runs) if comparison.actual.size]
    if not comparisons:
        return None
    chosen = max(comparisons, key=lambda comparison: (bool(comparison.wrong.any()), not comparison.excess))
    comparisons = [comparison for comparison in comparisons if comparison.output == chosen.output]

    names = list(case.tested_node.inputs.values()) if case.tested_node else []
    as_vectors = all(comparison.batch.elementwise for comparison in comparisons)
    as_vectors = as_vectors and _line_up(comparisons, list(tensors(case)))
    largest = _LARGEST_ALONG_SLICES if chosen.batch.slices else _LARGEST_WHOLE_CASE
    if as_vectors:
        names = [*tensors(case), *names]
    elif _size(case, len(runs)) > largest:
        # The runs up to the first wrong one may do.
        count = chosen.batch.runs.start + int(chosen.wrong.reshape(len(chosen.wrong), -1).any(1).argmax()) + 1
        if not may_sample or _size(case, count) > largest:
            return None
        first = replace(case, runs=case.runs[:count])
        return observed_output(first, expect(first, library), runs[:count], library)
    elif not all(library[node.op].elementwise for node in case.program.nodes[case.tested :]):
        names = []
    names = names if _line_up(comparisons, names) else []

    # Beside elements that are past their bounds, those of a run that fails only as a whole count as right.
    sample = as_vectors and may_sample
    parts = [
        _columns(comparison, names, comparison.wrong & bool(chosen.excess or not comparison.excess), sample=sample)
        for comparison in comparisons
    ]
    columns, fields = map(_joined, zip(*parts, strict=True))
    giving = _as_vectors(case, columns) if as_vectors else replace(case, runs=case.runs[: len(runs)])
    operands = _operands(case, columns, library)
    whole = bool(chosen.excess)
    return ObservedOutput(
        giving, as_vectors, whole, library, chosen.output, operands=operands, comparisons=comparisons, **fields
    )
