"""Divergences: cases that several backends pass with different answers, and what each backend does at each corner."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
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
class Corner:
    op: str
    name: str
    diverging: list[str] = field(default_factory=list)
    """The ids of the cases."""
    sightings: dict[tuple[str, str], list[Sighting]] = field(default_factory=lambda: defaultdict(list))
    """By backend and reading. The reading is empty where the corner has none."""
    merits: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """Of each case as an example. The same for all backends, so that they show the same case where they can."""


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


def count_diverging(results: Iterable[ResultLine]) -> int:
    """How many cases were passed with different outputs."""
    first: dict[str, str | None] = {}
    passes = (result for result in results if result.outcome == "pass" and result.digest)
    return len({result.case for result in passes if first.setdefault(result.case, result.digest) != result.digest})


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


def corners(cases: Iterable[Sequence[ResultLine | None]]) -> list[Corner]:
    """`cases` has each case's results. Corners that were reached without a divergence come last."""
    found: dict[tuple[str, str], Corner] = {}
    for results in cases:
        passes = [result for result in results if result and result.outcome == "pass"]
        reached = {used.corner for result in passes for used in result.readings}
        dividing = _dividing_corners(passes, reached)
        is_one_op = bool(reached or dividing) and not _is_of_a_graph(passes[0])
        for name in reached | dividing:
            op, case = passes[0].op, passes[0].case
            corner = found.get((op, name)) or found.setdefault((op, name), Corner(op, name))
            corner.diverging += [case] * (name in dividing)
            corner.merits[case] = (is_one_op, name in dividing, len(passes), -passes[0].elements)
            for result in passes:
                for reading, sighting in _sightings(result, name, passes):
                    corner.sightings[result.backend, reading].append(sighting)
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


def best_example(corner: Corner, sightings: Sequence[Sighting]) -> Example:
    def merit(sighting: Sighting) -> tuple[object, ...]:
        result = sighting.result
        error = result.accuracy.worst_ulps if corner.name == WITHIN_BOUNDS and result.accuracy else 0
        has_value = not sighting.contrast if sighting.used else bool(result.accuracy or result.leeway)
        return error, has_value, corner.merits[result.case], result.case

    best = max(sightings, key=merit)
    example = _as_example(best)
    remarks = [example.remark, "in a graph of several ops" * _is_of_a_graph(best.result)]
    return example._replace(remark="; ".join(filter(None, remarks)))
