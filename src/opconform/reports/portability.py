"""Divergences: cases that several backends pass with different answers, and what each backend does at each corner."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from opconform.reports import wording
from opconform.results.model import ResultLine
from opconform.verdict.model import ReadingUsed
from opconform.verdict.values import FLUSHED, ZERO_SIGN

WITHIN_BOUNDS, UNNAMED = "within-bounds", "open-value"
"""What stands for the corner where no reading sets the answers apart."""
_NOT_FLIPPED, _NOT_FLUSHED = "as-specified", "kept"
MEANINGS = {
    WITHIN_BOUNDS: "The op is approximate, and each answer is within its bound.",
    UNNAMED: "A range of answers is allowed, as for rounding in a graph, or the answer is left open.",
    "/".join(ZERO_SIGN): "A zero has the other sign than in the spec. That is not judged.",
    f"{ZERO_SIGN.corner}/{_NOT_FLIPPED}": "Each zero has the spec's sign, in a case where another backend's does not.",
    "/".join(FLUSHED): "An approximate op gives 0 for a subnormal result.",
    f"{FLUSHED.corner}/{_NOT_FLUSHED}": "No result is flushed to 0, in a case where another backend's is.",
}
"""Of the corners and readings that no spec describes."""


class Sighting(NamedTuple):
    """One backend at one corner in one case."""

    result: ResultLine
    used: ReadingUsed | None
    """An element that shows it. None where none is known."""
    contrast: str = ""
    """If the backend's value at that element is not known: what another backend gives there."""


@dataclass
class Taken:
    """One reading that one backend takes, summed up over the cases."""

    cases: MutableSequence[int] = field(default_factory=lambda: array("I"))
    dtypes: set[str] = field(default_factory=set)
    values: Counter[str] = field(default_factory=Counter)
    """What it gives, where that is known."""
    best: tuple[tuple[object, ...], Sighting] | None = None
    """The one to show, after its merit."""

    def add(self, number: int, sighting: Sighting, merit: tuple[object, ...]) -> None:
        self.cases.append(number)
        self.dtypes.add(sighting.result.dtype)
        if sighting.used and not sighting.contrast:
            self.values[sighting.used.actual] += 1
        if self.best is None or merit > self.best[0]:
            self.best = merit, sighting


@dataclass
class Corner:
    op: str
    name: str
    diverging: MutableSequence[int] = field(default_factory=lambda: array("I"))
    """The numbers of the cases."""
    taken: dict[tuple[str, str], Taken] = field(default_factory=lambda: defaultdict(Taken))
    """By backend and reading. The reading is empty where the corner has none."""


class Example(NamedTuple):
    case: str
    inputs: str
    answer: str
    """Empty where the results do not tell it."""
    remark: str = ""


def _answers(result: ResultLine, corner: str) -> set[tuple[str, str]]:
    return {(used.reading, used.actual) for used in result.readings if used.corner == corner}


def _dividing_corners(passes: Sequence[ResultLine], reached: set[str]) -> set[str]:
    """The corners that set apart the outputs of one case's passing results. There is none if all are the same."""
    if len({result.digest for result in passes if result.digest}) < 2:
        return set()
    first, *others = passes
    named = {name for name in reached if any(_answers(other, name) != _answers(first, name) for other in others)}
    return named or {WITHIN_BOUNDS if any(result.accuracy for result in passes) else UNNAMED}


def count_diverging(found: Iterable[Corner]) -> int:
    """How many cases were passed with different outputs."""
    return len({number for corner in found for number in corner.diverging})


def _readings_of_the_spec(result: ResultLine) -> set[tuple[str, str]]:
    return {(used.corner, used.reading) for used in result.readings} - {ZERO_SIGN, FLUSHED}


def _implied(result: ResultLine, corner: str, passes: Sequence[ResultLine]) -> Iterator[Sighting]:
    """A flipped zero or a flushed result is recorded, and its absence tells what this backend gave at that element."""
    recorded = [(other, used) for other in passes for used in other.readings if used.corner == corner]
    for other, used in recorded:
        is_alike = _readings_of_the_spec(other) == _readings_of_the_spec(result)
        if corner == FLUSHED.corner and is_alike:
            yield Sighting(result, used.model_copy(update={"actual": "not 0"}))
        elif is_alike and not (result.accuracy or result.leeway):
            zero = used.actual[1:] if used.actual.startswith("-") else f"-{used.actual}"
            yield Sighting(result, used.model_copy(update={"actual": zero}))
        else:
            contrast = f"where {other.backend} gives {used.actual}"
            yield Sighting(result, used.model_copy(update={"actual": "as the spec allows"}), contrast)


def _sightings(result: ResultLine, corner: str, passes: Sequence[ResultLine]) -> Iterator[tuple[str, Sighting]]:
    if recorded := [used for used in result.readings if used.corner == corner]:
        yield from ((used.reading, Sighting(result, used)) for used in recorded)
    elif corner in (ZERO_SIGN.corner, FLUSHED.corner):
        reading = _NOT_FLIPPED if corner == ZERO_SIGN.corner else _NOT_FLUSHED
        yield reading, max(_implied(result, corner, passes), key=lambda sighting: not sighting.contrast)
    elif corner in (WITHIN_BOUNDS, UNNAMED):
        yield "", Sighting(result, None)


def _is_of_a_graph(result: ResultLine) -> bool:
    return len(wording.ops_in(result)) > 1


def _merit(corner: str, sighting: Sighting) -> tuple[float, bool]:
    result = sighting.result
    error = result.accuracy.worst_ulps if corner == WITHIN_BOUNDS and result.accuracy else 0
    return error, not sighting.contrast if sighting.used else bool(result.accuracy or result.leeway)


def corners(cases: Iterable[Sequence[ResultLine]]) -> list[Corner]:
    """`cases` has each case's results. Corners that were reached without a divergence come last."""
    found: dict[tuple[str, str], Corner] = {}
    for number, results in enumerate(cases):
        passes = [result for result in results if result.outcome == "pass"]
        reached = {used.corner for result in passes for used in result.readings}
        dividing = _dividing_corners(passes, reached) if passes[1:] else set()
        is_one_op = bool(reached or dividing) and not _is_of_a_graph(passes[0])
        for name in reached | dividing:
            op = passes[0].op
            corner = found.get((op, name)) or found.setdefault((op, name), Corner(op, name))
            corner.diverging.extend([number] * (name in dividing))
            # The same for all backends, so that they show the same case where they can.
            as_an_example = is_one_op, name in dividing, len(passes), -passes[0].elements, number
            for result in passes:
                for reading, sighting in _sightings(result, name, passes):
                    merit = *_merit(name, sighting), as_an_example
                    corner.taken[result.backend, reading].add(number, sighting, merit)
    general = [WITHIN_BOUNDS, UNNAMED, ZERO_SIGN.corner, FLUSHED.corner]
    return sorted(found.values(), key=lambda one: (not one.diverging, one.name in general, one.op, one.name))


def _as_example(sighting: Sighting) -> Example:
    result, used, contrast = sighting
    if used:
        return Example(result.case, wording.assignments(used.inputs, used.omitted), used.actual, contrast)
    if accuracy := result.accuracy:
        worst = accuracy.worst
        remark = f"its worst error: {wording.worst_error(accuracy)}"
        return Example(result.case, wording.inputs_of(worst), worst.actual.text, remark)
    if leeway := result.leeway:
        inputs = wording.assignments(leeway.inputs, leeway.omitted) or leeway.place
        is_nominal = leeway.actual == leeway.nominal
        remark = "every element is the oracle's own value" if is_nominal else f"the oracle has {leeway.nominal}"
        return Example(result.case, inputs, leeway.actual, remark)
    return Example(result.case, "", "")


def best_example(taken: Taken) -> Example:
    assert taken.best
    _, best = taken.best
    example = _as_example(best)
    remarks = [example.remark, "in a graph of several ops" * _is_of_a_graph(best.result)]
    return example._replace(remark="; ".join(filter(None, remarks)))
