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


def _merit(passes: Sequence[ResultLine]) -> tuple[int, int]:
    return len(passes), -passes[0].elements


def count_diverging(results: Iterable[ResultLine]) -> int:
    first: dict[str, str | None] = {}
    passes = (each for each in results if each.outcome == "pass" and each.digest)
    return len({each.case for each in passes if first.setdefault(each.case, each.digest) != each.digest})


def corners(cases: Iterable[Sequence[ResultLine | None]]) -> list[Corner]:
    """`cases` has each case's results. Corners that were reached without a divergence come last."""
    found: dict[tuple[str, str], Corner] = {}
    agreeing: dict[tuple[str, str], Sequence[ResultLine]] = defaultdict(tuple)
    for results in cases:
        passes = [each for each in results if each and each.outcome == "pass"]
        reached = {used.corner for each in passes for used in each.readings}
        split: set[str] = set()
        if len({each.digest for each in passes if each.digest}) > 1:
            split = {name for name in reached if any(_answers(e, name) != _answers(passes[0], name) for e in passes)}
            split = split or {ROUNDING if passes[0].accuracy else UNNAMED}
        for name in split:
            corner = found.setdefault((passes[0].op, name), Corner(passes[0].op, name, example=passes))
            corner.diverging.append(passes[0].case)
            corner.example = max(corner.example, passes, key=_merit)
        for name in reached - split:
            if len(passes) > len(agreeing[passes[0].op, name]):
                agreeing[passes[0].op, name] = passes
    quiet = [Corner(op, name, example=passes) for (op, name), passes in agreeing.items() if (op, name) not in found]
    return sorted([*found.values(), *quiet], key=lambda c: (not c.diverging, c.name == ROUNDING, c.op, c.name))
