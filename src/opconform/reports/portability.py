"""Divergences: cases that several backends pass with different answers, by the corner that allows it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from opconform.results.model import ResultLine

ROUNDING, UNNAMED = "rounding", "unspecified-value"
"""What stands for the corner where no reading sets the answers apart."""


@dataclass
class Corner:
    op: str
    name: str
    diverging: list[str] = field(default_factory=list)
    """The ids of the cases."""
    example: Sequence[ResultLine] = ()
    """Passing results of one case: a diverging one if there is any, with as many backends as can be."""


def _answers(result: ResultLine, corner: str) -> set[tuple[str, str]]:
    return {(used.reading, used.actual) for used in result.readings if used.corner == corner}


def _merit_as_example(passes: Sequence[ResultLine]) -> tuple[int, int]:
    """More backends are better, and then fewer elements."""
    return len(passes), -passes[0].elements


def _dividing_corners(passes: Sequence[ResultLine], reached: set[str]) -> set[str]:
    """The corners that set apart the outputs of one case's passing results. There is none if all are the same."""
    if len({result.digest for result in passes if result.digest}) < 2:
        return set()
    first, *others = passes
    named = {name for name in reached if any(_answers(other, name) != _answers(first, name) for other in others)}
    return named or {ROUNDING if any(result.accuracy for result in passes) else UNNAMED}


def count_diverging(results: Iterable[ResultLine]) -> int:
    """How many cases were passed with different outputs."""
    first: dict[str, str | None] = {}
    passes = (result for result in results if result.outcome == "pass" and result.digest)
    return len({result.case for result in passes if first.setdefault(result.case, result.digest) != result.digest})


def corners(cases: Iterable[Sequence[ResultLine | None]]) -> list[Corner]:
    """`cases` has each case's results. Corners that were reached without a divergence come last."""
    dividing: dict[tuple[str, str], Corner] = {}
    agreeing: dict[tuple[str, str], Sequence[ResultLine]] = defaultdict(tuple)
    for results in cases:
        passes = [result for result in results if result and result.outcome == "pass"]
        reached = {used.corner for result in passes for used in result.readings}
        names = _dividing_corners(passes, reached)
        for name in names:
            corner = dividing.setdefault((passes[0].op, name), Corner(passes[0].op, name, example=passes))
            corner.diverging.append(passes[0].case)
            corner.example = max(corner.example, passes, key=_merit_as_example)
        for name in reached - names:
            if len(passes) > len(agreeing[passes[0].op, name]):
                agreeing[passes[0].op, name] = passes
    others = [Corner(*key, example=passes) for key, passes in agreeing.items() if key not in dividing]
    return sorted(
        [*dividing.values(), *others],
        key=lambda corner: (not corner.diverging, corner.name == ROUNDING, corner.op, corner.name),
    )
