"""Runs graphs on the backend, and says whether two of them show the same fault."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import onnx

from opconform import dtypes
from opconform.adapter import STRING, Array, dtype_name
from opconform.diagnosis.graphs.graph import Graph
from opconform.diagnosis.reruns import Reruns
from opconform.diagnosis.shrinking import is_less_certain
from opconform.diagnosis.variations import InvalidVariation
from opconform.diagnosis.wrongness import GRAVEST_FIRST, Wrongness, wrongness
from opconform.engine.examiner import Examination
from opconform.graph.case import Case
from opconform.graph.digest import case_digest
from opconform.graph.onnx_model import has_onnx_form, to_onnx
from opconform.results.messages import symptom
from opconform.spec import numbers
from opconform.spec.parameter_shapes import has_misshapen_parameter
from opconform.verdict.judge import compare, judge, output_digest
from opconform.verdict.model import Verdict

OPTIMIZER = "optimize"
LARGE_GRAPH = 16  # nodes
# An error of this many steps is one that no reader takes for rounding, or for a tie.
_PLAIN_ULPS, _PLAIN_INTEGER_STEPS = 256, 2


def symptom_in(case: Case, verdict: Verdict) -> str:
    """Without capitalised names. A message may name a node next to the fault, or one of several fused kernels."""
    ops = "|".join(re.escape(node.op) for node in case.program.nodes)
    message = re.sub(rf"\b(?:{ops}|[A-Z]+[a-z]\w*)\b", "", verdict.message)
    return symptom(verdict.model_copy(update={"message": message}))


class _Elements(NamedTuple):
    """Those of one output, flat."""

    expected: Array
    actual: Array
    wrong: Array


def _elements(examination: Examination) -> Iterator[_Elements]:
    if examination.verdict.mismatch and examination.expectation:
        for own in compare(examination.case, examination.expectation, examination.observation.runs):
            expected = np.broadcast_to(own.alternatives[0].answers[own.output].value, own.actual.shape)
            yield _Elements(expected.ravel(), own.actual.ravel(), own.wrong.ravel())


def kinds_in(examination: Examination) -> list[Wrongness]:
    """Those of its wrong elements, in all outputs, gravest first."""
    found = set()
    for own in _elements(examination):
        if own.wrong.any():
            found.update(wrongness(own.expected, own.actual, among_others=True)[own.wrong].tolist())
    return [kind for kind in GRAVEST_FIRST if kind in found]


def _steps_off(own: _Elements) -> float:
    """Of its furthest wrong element, up to the square of the number that is plain to see."""
    dtype = dtype_name(own.actual)
    if dtype == STRING or not own.wrong.any():
        return 0
    right, given = (numbers.as_float(numbers.widen(array[own.wrong])) for array in (own.expected, own.actual))
    with np.errstate(all="ignore"):
        steps = np.abs(given - right) / (numbers.ulp(right, dtype) if dtype in dtypes.FLOATS else 1)
    return float(np.fmin(steps, (_PLAIN_ULPS if dtype in dtypes.FLOATS else _PLAIN_INTEGER_STEPS) ** 2).max())


def _are_close(first: Array, second: Array) -> Array:
    first, second = (numbers.as_float(numbers.widen(array)) for array in (first, second))
    return np.asarray(numbers.same(first, second) | (wrongness(first, second) == "slight"))


def is_wrong_otherwise(first: Examination, second: Examination) -> bool:
    """For one graph in two dtypes: where the right answers agree, none of the first's wrong ones is repeated."""
    compared = repeated = False
    for one, other in zip(_elements(first), _elements(second), strict=False):
        if one.actual.shape == other.actual.shape:
            telling = one.wrong & _are_close(one.expected, other.expected)
            compared |= bool(telling.any())
            repeated |= bool((telling & _are_close(one.actual, other.actual)).any())
    return compared and not repeated


def _is_valid(graph: Graph) -> bool:
    if any(has_misshapen_parameter(graph.library[node.op], node, graph.values[0]) for node in graph.nodes):
        return False
    if not has_onnx_form(graph.program, graph.library):
        return True
    try:
        onnx.checker.check_model(to_onnx(graph.program, graph.library), full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError):
        return False
    return True


@dataclass(frozen=True)
class Failing:
    """A graph that was seen to fail."""

    graph: Graph
    examination: Examination
    reruns: Reruns

    @property
    def outcome(self) -> str:
        return self.examination.verdict.outcome

    @cached_property
    def symptom(self) -> str:
        return symptom_in(self.graph.case, self.examination.verdict)

    @cached_property
    def kinds(self) -> list[Wrongness]:
        return kinds_in(self.examination)

    @property
    def kind(self) -> Wrongness | None:
        return self.kinds[0] if self.kinds else None

    @cached_property
    def steps_off(self) -> float:
        return max(map(_steps_off, _elements(self.examination)), default=0)

    def has_faded_from(self, earlier: "Failing") -> bool:
        """Whether a large error has become one of the last digit. A smaller example may keep half of the digits."""
        return self.steps_off < min(earlier.steps_off, math.sqrt(earlier.steps_off))

    def is_shown_by(self, other: Examination) -> bool:
        if symptom_in(other.case, other.verdict) != self.symptom:
            return False
        return self.kind is None or self.kind in kinds_in(other)

    def without(self, switch: str = "", left_out: Sequence[str] = ()) -> Examination:
        """With an option or some rewrites off. The expectation is the same, so the oracle is spared."""
        known = self.examination
        case = replace(known.case, program=replace(known.case.program, rewrites_off=tuple(left_out)))
        if known.expectation is None:
            return self.reruns.examine(case, switch)
        observation = self.reruns.examine(replace(case, opaque="it is judged by its twin"), switch).observation
        verdict = judge(known.case, known.expectation, observation, known.library, known.records)
        return replace(known, observation=observation, verdict=verdict)

    @cached_property
    def cure(self) -> tuple[str, Verdict] | None:
        """The backend's option without which this failure is gone, and what the graph does then."""
        for switch in sorted(self.reruns.switches(), key=lambda name: name != OPTIMIZER):
            if not self.is_shown_by(without := self.without(switch)):
                return switch, without.verdict
        return None

    @property
    def cured_by(self) -> str | None:
        return self.cure[0] if self.cure else None


class Trials:
    """For the graphs that come from one failure. None is run twice."""

    def __init__(self, reruns: Reruns) -> None:
        self.reruns = reruns
        self._seen: dict[str, Failing | None] = {}

    def failing(self, graph: Graph) -> Failing | None:
        digest = case_digest(graph.case)
        if digest not in self._seen:
            examination = self.reruns.examine(graph.case)
            self._seen[digest] = Failing(graph, examination, self.reruns) if examination.verdict.failed else None
        return self._seen[digest]

    def tried(self, build: Callable[[], Graph]) -> Failing | None:
        """None also if there is no such graph."""
        try:
            return self.failing(build())
        except InvalidVariation:
            return None

    def alike(self, known: Failing, build: Callable[[], Graph]) -> Failing | None:
        """The other graph, if it has the same outcome, message and kind of wrong value, and the same cure."""
        try:
            graph = build()
            other = None if self._is_plainly_unlike(known, graph) else self.failing(graph)
            return other if other and is_same_fault(known, other) else None
        except InvalidVariation:
            return None

    def _is_plainly_unlike(self, known: Failing, graph: Graph) -> bool:
        """Judging a large graph takes far longer than running it, so this looks only at what the backend does."""
        is_telling = known.outcome == "error" or (known.outcome.startswith("wrong") and known.cured_by)
        if len(graph.nodes) <= LARGE_GRAPH or not is_telling:
            return False
        case = replace(graph.case, opaque="it is only run")
        seen = self.reruns.examine(case)
        if known.outcome == "error":
            return symptom_in(case, seen.verdict) != known.symptom
        without = self.reruns.examine(case, str(known.cured_by))
        return output_digest(seen.observation.runs) == output_digest(without.observation.runs)


def is_same_fault(known: Failing, other: Failing) -> bool:
    if other.symptom != known.symptom or (known.kind and known.kind not in other.kinds):
        return False
    if is_less_certain(other.examination) and not is_less_certain(known.examination):
        return False
    # The oracle does not check all that ONNX asks of a model, and a backend may do anything with an invalid one.
    if not _is_valid(other.graph) and _is_valid(known.graph):
        return False
    return other.cured_by == known.cured_by
