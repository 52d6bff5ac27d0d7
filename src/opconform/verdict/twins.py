"""Twins are cases that ask the oracle the same: they differ only in which operands are constant, or in a version that
means the same. Where a backend gives both the same bytes, one verdict holds for both."""

from collections.abc import Iterator
from functools import cache
from itertools import starmap, zip_longest

import numpy as np

from opconform.adapter import Array
from opconform.backends.observation import Observation
from opconform.graph.case import Case
from opconform.spec.expression import EXACT
from opconform.spec.library import Library
from opconform.spec.spec import Spec
from opconform.spec.tree import Comparisons, Name, Term
from opconform.verdict.model import Verdict
from opconform.worker.memory import identical

_NOT_JUDGING = ("attributes", "settings", "scenarios")


def _read_of_version(term: Term, version: int) -> Iterator[object]:
    """What an expression learns from the name `version`: how it compares with numbers, or else the version itself."""
    if isinstance(term, Comparisons | Name) and term.names == {"version"}:
        yield term.evaluate(lambda _: np.asarray(version), EXACT).tolist()
        return
    for part in term.parts:
        yield from _read_of_version(part, version)


@cache
def meaning_at(spec: Spec, version: int) -> list[object]:
    """All by which the oracle can tell this version of an op from another."""
    readings = [
        (name, label)
        for name, corner in spec.file.corners.items()
        for label, reading in corner.readings.items()
        if corner.applies_to(version) and reading.applies_to(version)
    ]
    judging = [one for keys, one in spec.expressions(families=False) if keys[0] not in _NOT_JUDGING]
    expressions = [one for one in judging if "version" in one.names]
    read = [fact for expression in expressions for fact in _read_of_version(expression.tree, version)]
    return [readings, read, repr(spec.attributes(version)), list(spec.inputs(version))]


def _question(case: Case, observation: Observation, library: Library) -> list[object] | None:
    """All that a verdict depends on but the arrays. None unless it is one op, on fed data, that plainly ran."""
    program = case.program
    if observation.status != "ran" or not case.is_one_op or not case.runs or case.nodes is not None:
        return None
    (node,) = program.nodes
    if case.opaque or case.watch or program.gradient or node.in_place or any(run.changed for run in observation.runs):
        return None
    if (spec := library[node.op]).general or next(iter(node.inputs.values())) not in case.runs[0]:
        return None
    operands = [value.name for value in program.inputs] + [constant.name for constant in program.constants]
    op = [spec, meaning_at(spec, node.version), node.types, node.inputs, node.outputs, repr(node.attributes)]
    return [*op, operands, len(case.runs), len(observation.runs), case.tested, case.partial]


def _arrays(case: Case, observation: Observation) -> Iterator[Array | None]:
    """None stands for an output that is more than its array."""
    constants = [constant.array for constant in case.program.constants]
    for inputs, run in zip(case.runs, observation.runs, strict=False):
        yield from [inputs[value.name] for value in case.program.inputs]
        yield from constants
        yield from [None if output.lod else output.array for output in run.outputs]


class LastPass:
    """Remembers the last case that passed, for its twin."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._last: tuple[Case, Observation, Verdict] | None = None

    def remember(self, case: Case, observation: Observation, verdict: Verdict) -> None:
        if verdict.outcome == "pass":
            self._last = case, observation, verdict

    def verdict_for(self, case: Case, observation: Observation) -> Verdict | None:
        """What `judge` would say, if this case is a twin of that one and got the same outputs."""
        if self._last is None:
            return None
        twin, seen, verdict = self._last
        if case.program.outputs != twin.program.outputs:
            return None
        question = _question(case, observation, self._library)
        if question is None or question != _question(twin, seen, self._library):
            return None
        pairs = zip_longest(_arrays(case, observation), _arrays(twin, seen))
        return verdict if all(starmap(identical, pairs)) else None
