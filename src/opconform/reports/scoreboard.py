"""Ranks the backends of a run. Two are compared only on cases that both were given, so running less gains nothing."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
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
_OF_SHARES = (
    "Scores compare only within a column. A backend that was given a share stands below all that did at least as well "
    "on that share, and more cases would show more of its faults."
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

    def words(self, *, of_a_share: bool) -> str:
        more = f" (+{self.elsewhere:,} in other cases)" if self.elsewhere else ""
        if not self.groups:
            return ("none seen" if of_a_share else "0") + more
        return f"{'≥ ' * of_a_share}{counted(self.groups, 'group')}, {counted(self.ops, 'op')}{more}"


@dataclass(frozen=True)
class Standing:
    backend: str
    rank: int | None
    """None for one that passed nothing. Equals share one."""
    scores: list[int | None]
    """For each of the scoreboard's sets of cases, a percentage, rounded down. None if it was not given them all.

    The first that it has decides its rank, and the figures below are of those cases.
    """
    supported: int
    """The ops of which it passed a case."""
    ops: int
    faults: dict[Kind, Faults]
    share: str
    """How many of the run's cases it was given, and how many of those it executed."""

    def cells(self) -> list[str]:
        """One for each of the scoreboard's `score_titles` and `titles`."""
        scores = ["" if score is None else f"{score}%" for score in self.scores]
        faults = [own.words(of_a_share=self.scores[0] is None) for own in self.faults.values()]
        return [*scores, f"{self.supported:,} of {self.ops:,}", *faults]


@dataclass(frozen=True)
class Scoreboard:
    standings: list[Standing]
    """Best first."""
    score_titles: list[str]
    """One for each set of cases on which backends are compared. Each set lies within the one before."""
    titles: dict[str, str]
    """Of the columns for `supported` and for each kind of fault."""
    method: str


class _Showing(NamedTuple):
    """What one backend does on one set of cases."""

    score: float
    supported: int
    ops: int
    faults: dict[Kind, Faults]
    passes: bool

    @property
    def merit(self) -> tuple[float, ...]:
        return self.passes, self.score, *(-own.groups for own in self.faults.values())


_Round = dict[str, _Showing]
"""Of each backend that was given one set of cases."""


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

    def share(self, backend: str) -> str:
        own, cases, total = self.size(self.cases_of(backend)), len(self._table.ids), self._totals[backend]
        shards = sorted({part.shard for part in self._header.parts if part.backend == backend and part.shard})
        named = f" (shard{'s' * (len(shards) > 1)} {listed(['{}/{}'.format(*one) for one in shards])})" * bool(shards)
        given = "Given all cases" if own == cases else f"Given {_percent(own, cases)} of the cases{named}"
        return f"{given}, executed {_percent(total.executed, sum(total.counts.values()))}"

    def round_on(self, chosen: frozenset[_Given]) -> _Round:
        cases = sum((self.cases[given] for given in chosen), Counter[str]())
        ops = cases.keys() & self._header.coverage.keys() or cases.keys()  # patterns count in the score, but are no ops
        showings = {}
        for backend in (backend for backend in self._totals if all(backend in given for given in chosen)):
            passes = Counter[_Part]()
            for given in chosen:
                passes.update(self._passes[given, backend])
            found = {kind: self._faults(backend, kind, chosen) for kind in _RANKED_KINDS}
            spoiled = set[_Part]().union(*(found[kind][1] for kind in _DISQUALIFYING))
            earned = (count / cases[part.unit] for part, count in passes.items() if part not in spoiled)
            score = round(100 * math.fsum(earned) / len(cases), 6)
            faults = {kind: counts for kind, (counts, _) in found.items()}
            supported = len({part.unit for part in passes} & ops)
            showings[backend] = _Showing(score, supported, len(ops), faults, bool(passes))
        return showings

    def common_cases(self) -> list[frozenset[_Given]]:
        """Those of the two backends that were given most, then of the first three, and so on, without repeats."""
        most_first = sorted(map(self.cases_of, self._totals), key=self.size, reverse=True)
        return list(dict.fromkeys(list(accumulate(most_first, frozenset.intersection))[1:]))


def _tiers(rounds: Sequence[_Round]) -> list[list[str]]:
    """The backends, best first, with equals together. None stands above one that was given more and did as well."""
    tiers: list[list[str]] = []
    for showings in rounds:
        merits = {backend: showing.merit for backend, showing in showings.items()}
        best = [max(merits[backend] for backend in tier) for tier in tiers]
        new = [backend for backend in merits if not any(backend in tier for tier in tiers)]
        places = list(enumerate(tiers))
        for merit, equals in groupby(sorted(new, key=merits.__getitem__, reverse=True), merits.__getitem__):
            last_as_good = max((place for place, other in enumerate(best) if other >= merit), default=-1)
            places.append((last_as_good, list(equals)))
        tiers = [tier for _, tier in sorted(places, key=lambda place: place[0])]
    return tiers


def _standings(contest: _Contest, rounds: Sequence[_Round]) -> Iterator[Standing]:
    own = {backend: showing for showings in reversed(rounds) for backend, showing in showings.items()}
    rank = 1
    for tier in sorted(_tiers(rounds), key=lambda tier: not own[tier[0]].passes):
        for backend in tier:
            scores = [int(showings[backend].score) if backend in showings else None for showings in rounds]
            _, supported, ops, faults, passes = own[backend]
            yield Standing(backend, rank if passes else None, scores, supported, ops, faults, contest.share(backend))
        rank += len(tier)


def _which(chosen: int, cases: int) -> str:
    return f"all {counted(cases, 'case')}" if chosen == cases else f"{counted(chosen, 'case')} of {cases:,}"


def _method(header: RunLine, compared: str) -> str:
    share, unit = "an op's cases that pass, averaged over the ops", "an op in a dtype"
    if header.fuzz:
        share, unit = "the graphs that pass", "a graph with an op"
    score = (
        f"The score is the share of {share}. What a backend declined or did not run earns nothing, nor does {unit} "
        "in which it crashes or is silently wrong on ordinary inputs."
    )
    return f"{compared} {score} Faults are counted in groups that share a root cause."


def scoreboard(
    header: RunLine, table: CaseTable, totals: Mapping[str, Tally], groups: Sequence[LabelledGroup]
) -> Scoreboard | None:
    """None unless several backends have cases in common. `totals` has each usable one."""
    if len(totals) < 2 or header.model:
        return None
    contest = _Contest(header, table, totals, groups)
    if not all(common := contest.common_cases()):
        return None
    sizes, cases = list(map(contest.size, common)), len(table.ids)
    if sizes[1:]:
        compared = _OF_SHARES
        first, *others = (f"on {'all ' * (size == cases)}{counted(size, 'case')}" for size in sizes)
        score_titles = [f"Score {first}", *others]
    else:
        which = _which(sizes[0], cases)
        which = which if sizes[0] == cases else f"the {which} for which each has a result"
        compared, score_titles = f"Backends are compared on {which}.", ["Score"]
    has_ops = any(units.keys() & header.coverage.keys() for units in contest.cases.values())
    supported_title = "Ops supported" if has_ops else "Graphs passed" if header.fuzz else "Supported"
    titles = {"supported": supported_title, "silent": "Silently wrong", "crash": "Crashes", "error": "Errors"}
    standings = list(_standings(contest, list(map(contest.round_on, common))))
    return Scoreboard(standings, score_titles, titles, _method(header, compared))
