"""Ranks the backends of a run. Two are compared only on cases that both were given, so running less gains nothing."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from opconform.reports.case_table import CaseTable
from opconform.reports.labelled import Kind, LabelledGroup
from opconform.reports.tally import Tally
from opconform.reports.wording import listed, ops_in
from opconform.results.model import ResultLine, RunLine
from opconform.sources.model.parts import SEVERAL
from opconform.text import counted

_RANKED_KINDS: tuple[Kind, ...] = ("silent", "crash", "error")
_DISQUALIFYING: tuple[Kind, ...] = ("silent", "crash")
_OF_A_SHARE = (
    "Fewer cases show fewer faults, and may miss the dtypes in which an op is supported. "
    "So compare these figures with each other, and not with those above."
)

_Given = frozenset[str]
"""The backends that were given a case. It stands for all the cases that exactly these were given."""


@dataclass(frozen=True)
class Faults:
    """One backend's findings of one kind."""

    groups: int
    ops: int
    elsewhere: int
    """More groups, which show only in cases on which it is not ranked."""

    def __str__(self) -> str:
        more = f" (+{self.elsewhere:,} in other cases)" if self.elsewhere else ""
        return (f"{counted(self.groups, 'group')}, {counted(self.ops, 'op')}" if self.groups else "0") + more


@dataclass(frozen=True)
class Standing:
    backend: str
    score: int
    """A percentage, rounded down."""
    supported: int
    """The ops of which it passed a case."""
    faults: dict[Kind, Faults]
    share: str
    """How many of the run's cases it was given, and how many of those it executed."""
    rank: int | None = None
    """None for one that passed nothing. Equals share one."""
    equals: int = 0
    """How many others have its rank. On few cases that may be most."""


@dataclass(frozen=True)
class Peers:
    """How the backends of earlier leagues do on the cases of a later one."""

    title: str
    cells: list[str]
    """As `League.cells`, each from the least to the greatest."""


@dataclass(frozen=True)
class League:
    """Backends that are ranked on the same cases."""

    title: str
    """Empty if there is no other."""
    note: str
    standings: list[Standing]
    """Best first. Their ranks are among the peers too."""
    ranked: int
    """How many backends that makes."""
    peers: Peers | None
    ops: int
    """Those that its cases have."""

    def place(self, standing: Standing) -> str:
        if not (standing.rank and self.peers):
            return str(standing.rank or "")
        return f"{_span([standing.rank, standing.rank + standing.equals])} of {self.ranked}"

    def cells(self, standing: Standing) -> list[str]:
        """The score, then one for each of the scoreboard's titles."""
        return [f"{standing.score}%", f"{standing.supported:,} of {self.ops:,}", *map(str, standing.faults.values())]


@dataclass(frozen=True)
class Scoreboard:
    leagues: list[League]
    """The one with most cases comes first. Each backend stands in one."""
    titles: dict[str, str]
    """Of the columns for `supported` and for each kind of fault."""
    method: str


class _Part(NamedTuple):
    """What one fault can spoil."""

    unit: str
    """What earns an equal share of the score: an op, a pattern, or one random graph."""
    dtype: str

    @classmethod
    def of(cls, result: ResultLine) -> "_Part":
        return cls(result.case if result.op == SEVERAL else result.op, result.dtype)


def _given(results: Sequence[ResultLine]) -> _Given:
    return frozenset(result.backend for result in results)


def _percent(part: int, whole: int) -> str:
    """It is never rounded to all or to none."""
    share = 100 * part / whole
    return f"{share:.2g}%" if 0 < share < 1 else f"{min(round(share), 99) if part < whole else 100}%"


def _span(figures: Sequence[int], unit: str = "") -> str:
    return " to ".join(f"{figure:,}{unit}" for figure in sorted({min(figures), max(figures)}))


def _peers(standings: Sequence[Standing], ops: int) -> Peers:
    named = standings[0].backend if len(standings) == 1 else f"The {len(standings)} backends with more cases"
    figures = [
        _span([own.score for own in standings], "%"),
        f"{_span([own.supported for own in standings])} of {ops:,}",
    ]
    faults = [_span([own.faults[kind].groups for own in standings]) for kind in _RANKED_KINDS]
    return Peers(f"{named}, on these", figures + faults)


class _Contest:
    """A run's cases, passes and faults, counted by who was given each case."""

    def __init__(
        self, header: RunLine, table: CaseTable, totals: Mapping[str, Tally], groups: Sequence[LabelledGroup]
    ) -> None:
        self._header, self._table, self._totals, self._groups = header, table, totals, groups
        self.cases: dict[_Given, Counter[str]] = defaultdict(Counter)
        """By unit."""
        self._passes: dict[tuple[_Given, str], Counter[_Part]] = defaultdict(Counter)
        bad_ops = {backend: self._bad_ops(backend) for backend in totals}
        for results in table:
            given, part = _given(results), _Part.of(results[0])
            self.cases[given][part.unit] += 1
            for result in (result for result in results if result.outcome == "pass"):
                # A random graph earns nothing if it has the ops at which others crash or are silently wrong.
                bad = bad_ops[result.backend] if result.op == SEVERAL else None
                self._passes[given, result.backend][part] += not (bad and any(map(set(ops_in(result)).issuperset, bad)))

    def _bad_ops(self, backend: str) -> set[frozenset[str]]:
        findings = (own for group in self._groups if group.backend == backend for own in group.findings)
        return {ops for own in findings if own.kind in _DISQUALIFYING for ops in own.finding.op_sets}

    def size(self, chosen: frozenset[_Given]) -> int:
        return sum(self.cases[given].total() for given in chosen)

    def cases_of(self, backend: str) -> frozenset[_Given]:
        return frozenset(given for given in self.cases if backend in given)

    def _faults(self, backend: str, kind: Kind, chosen: frozenset[_Given]) -> tuple[Faults, set[_Part]]:
        """With the parts whose chosen cases show them."""
        findings = [
            (place, own.finding)
            for place, group in enumerate(self._groups)
            for own in group.findings
            if group.backend == backend and own.kind == kind
        ]
        is_all = chosen == self.cases_of(backend)
        seen = {
            (place, own.op, _Part.of(result))
            for place, own in findings
            for result in own.results
            if is_all or _given(self._table.results_of(result.case)) in chosen
        }
        showing, ops = {place for place, _, _ in seen}, {op for _, op, _ in seen}
        elsewhere = {place for place, _ in findings} - showing
        return Faults(len(showing), len(ops), len(elsewhere)), {part for _, _, part in seen}

    def _share(self, backend: str) -> str:
        own, cases, total = self.size(self.cases_of(backend)), len(self._table.ids), self._totals[backend]
        shards = sorted({part.shard for part in self._header.parts if part.backend == backend and part.shard})
        named = f" (shard{'s' * (len(shards) > 1)} {listed(['{}/{}'.format(*one) for one in shards])})" * bool(shards)
        given = "Given all cases" if own == cases else f"Given {_percent(own, cases)} of the cases{named}"
        return f"{given}, executed {_percent(total.executed, sum(total.counts.values()))}"

    def league(self, chosen: frozenset[_Given], own: Sequence[str], peers: Sequence[str], *, titled: bool) -> League:
        cases = sum((self.cases[given] for given in chosen), Counter[str]())
        ops = cases.keys() & self._header.coverage.keys() or cases.keys()  # patterns count in the score, but are no ops
        standings, merits = [], {}
        for backend in (*own, *peers):
            passes = Counter[_Part]()
            for given in chosen:
                passes.update(self._passes[given, backend])
            found = {kind: self._faults(backend, kind, chosen) for kind in _RANKED_KINDS}
            spoiled = set[_Part]().union(*(found[kind][1] for kind in _DISQUALIFYING))
            earned = (count / cases[part.unit] for part, count in passes.items() if part not in spoiled)
            score = round(100 * math.fsum(earned) / len(cases), 6)
            faults = {kind: counts for kind, (counts, _) in found.items()}
            merits[backend] = (bool(passes), score, *(-counts.groups for counts in faults.values()))
            supported = len({part.unit for part in passes} & ops)
            standings.append(Standing(backend, int(score), supported, faults, self._share(backend)))
        ranks = {backend: 1 + sum(other > merit for other in merits.values()) for backend, merit in merits.items()}
        best_first = sorted(standings[: len(own)], key=lambda standing: merits[standing.backend], reverse=True)
        ranked = [
            replace(one, rank=rank, equals=[*ranks.values()].count(rank) - 1) if merits[one.backend][0] else one
            for one in best_first
            if (rank := ranks[one.backend])
        ]
        title = f"On {_which(cases.total(), len(self._table.ids))}" * titled
        others = _peers(standings[len(own) :], len(ops)) if peers else None
        return League(title, _OF_A_SHARE * bool(peers), ranked, len(merits), others, len(ops))


def _which(chosen: int, cases: int) -> str:
    return f"all {counted(cases, 'case')}" if chosen == cases else f"{counted(chosen, 'case')} of {cases:,}"


def _divisions(contest: _Contest, backends: Sequence[str]) -> Iterator[tuple[frozenset[_Given], list[str], list[str]]]:
    """The cases, the backends and the peers of each league.

    A backend is ranked on the largest of the backends' sets of cases that it was given and another was given too.
    """
    placed: set[str] = set()
    for chosen in sorted(filter(None, map(contest.cases_of, backends)), key=contest.size, reverse=True):
        field = [backend for backend in backends if all(backend in given for given in chosen)]
        if field[1:] and (own := [backend for backend in field if backend not in placed]):
            yield chosen, own, [backend for backend in field if backend in placed]
            placed.update(own)


def _method(header: RunLine, compared: str) -> str:
    share, unit = "an op's cases that pass, averaged over the ops", "an op in a dtype"
    if header.fuzz:
        share, unit = "the graphs that pass", "a graph with an op"
    score = (
        f"The score is the share of {share}. What a backend declined or did not run earns nothing, nor does {unit} "
        "in which it crashes or is silently wrong on ordinary inputs."
    )
    return f"Backends are compared {compared}. {score} Faults are counted in groups that share a root cause."


def scoreboard(
    header: RunLine, table: CaseTable, totals: Mapping[str, Tally], groups: Sequence[LabelledGroup]
) -> Scoreboard | None:
    """None unless several backends have cases in common. `totals` has each usable one."""
    if len(backends := list(totals)) < 2 or header.model:
        return None
    contest = _Contest(header, table, totals, groups)
    divisions = list(_divisions(contest, backends))
    if sum(len(own) for _, own, _ in divisions) < len(backends):
        if frozenset(backends) not in contest.cases:
            return None
        divisions = [(frozenset([frozenset(backends)]), backends, [])]
    leagues = [contest.league(*division, titled=len(divisions) > 1) for division in divisions]
    chosen, cases = contest.size(divisions[0][0]), len(table.ids)
    compared = f"on the {_which(chosen, cases)} for which each has a result"
    if chosen == cases:
        compared = f"on {_which(chosen, cases)}"
    if leagues[1:]:
        compared = "only on the same cases, so one that was given a share is ranked among all that were given those"
    has_ops = any(units.keys() & header.coverage.keys() for units in contest.cases.values())
    supported_title = "Ops supported" if has_ops else "Graphs passed" if header.fuzz else "Supported"
    titles = {"supported": supported_title, "silent": "Silently wrong", "crash": "Crashes", "error": "Errors"}
    return Scoreboard(leagues, titles, _method(header, compared))
