"""Ranks the backends of a run on the cases that each of them was given. What one did not run earns it nothing."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from opconform.reports.labelled import Kind, LabelledGroup
from opconform.reports.wording import ops_in
from opconform.results.file import Run
from opconform.results.model import ResultLine, RunLine
from opconform.sources.model.parts import SEVERAL
from opconform.text import counted

_RANKED_KINDS: tuple[Kind, ...] = ("silent", "crash", "error")
_DISQUALIFYING: tuple[Kind, ...] = ("silent", "crash")


@dataclass(frozen=True)
class Faults:
    """One backend's findings of one kind."""

    groups: int
    ops: int
    elsewhere: int
    """More groups, which show only in cases that not every backend was given."""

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
    rank: int | None = None
    """None for one that passed nothing. Equals share one."""


@dataclass(frozen=True)
class Scoreboard:
    standings: list[Standing]
    """Best first."""
    ops: int
    titles: dict[str, str]
    """Of the columns for `supported` and for each kind of fault."""
    method: str

    def cells(self, standing: Standing) -> list[str]:
        """The score, then one for each of the titles."""
        return [f"{standing.score}%", f"{standing.supported:,} of {self.ops:,}", *map(str, standing.faults.values())]


def _unit(result: ResultLine) -> str:
    """What earns a share of the score: an op or a pattern, or one random graph."""
    return result.case if result.op == SEVERAL else result.op


def _faults(
    backend: str, kind: Kind, groups: Sequence[LabelledGroup], shared: Container[str]
) -> tuple[Faults, set[str]]:
    """With the units whose shared cases show them."""
    findings = [
        (place, own.finding)
        for place, group in enumerate(groups)
        for own in group.findings
        if group.backend == backend and own.kind == kind
    ]
    seen = [(place, own.op, result) for place, own in findings for result in own.results if result.case in shared]
    showing, ops = {place for place, _, _ in seen}, {op for _, op, _ in seen}
    elsewhere = {place for place, _ in findings} - showing
    return Faults(len(showing), len(ops), len(elsewhere)), {_unit(result) for _, _, result in seen}


def _graphs_with_a_bad_op(run: Run, backend: str, groups: Sequence[LabelledGroup]) -> set[str]:
    """A random graph earns nothing if it has the ops at which others crash or are silently wrong."""
    findings = (own for group in groups if group.backend == backend for own in group.findings)
    bad = {frozenset(own.finding.op.split("+")) for own in findings if own.kind in _DISQUALIFYING}
    graphs = (result for result in run.results if result.op == SEVERAL and result.backend == backend)
    return {graph.case for graph in graphs if any(map(set(ops_in(graph)).issuperset, bad))}


def _method(header: RunLine, shared: int, cases: int) -> str:
    which = f"all {counted(cases, 'case')}"
    if shared < cases:
        which = f"the {counted(shared, 'case')} of {cases:,} for which each has a result"
    share, unit = "an op's cases that pass, averaged over the ops", "an op"
    if header.fuzz:
        share, unit = "the graphs that pass", "a graph with an op"
    score = (
        f"The score is the share of {share}. What a backend declined or did not run earns nothing, nor does {unit} "
        "in which it crashes or is silently wrong on ordinary inputs."
    )
    return f"Backends are compared on {which}. {score} Faults are counted in groups that share a root cause."


def scoreboard(run: Run, backends: Sequence[str], groups: Sequence[LabelledGroup]) -> Scoreboard | None:
    """None unless several backends have cases in common."""
    given = Counter(result.case for result in run.results)
    shared = {case for case, count in given.items() if count == len(backends)}
    if len(backends) < 2 or not shared or run.header.model:
        return None
    cases, passes = Counter[str](), defaultdict[str, Counter[str]](Counter)
    for result in run.results:
        if result.case in shared:
            cases[_unit(result)] += result.backend == backends[0]
            if result.outcome == "pass":
                passes[result.backend][_unit(result)] += 1
    of_onnx = cases.keys() & run.header.coverage.keys()  # patterns count in the score, but are no ops
    standings, merits = [], {}
    for backend in backends:
        found = {kind: _faults(backend, kind, groups, shared) for kind in _RANKED_KINDS}
        spoiled = {unit for kind in _DISQUALIFYING for unit in found[kind][1]}
        spoiled |= _graphs_with_a_bad_op(run, backend, groups)
        shares = {unit: passes[backend][unit] / count / len(cases) for unit, count in cases.items()}
        score = round(sum(share for unit, share in shares.items() if unit not in spoiled), 9)
        faults = {kind: own for kind, (own, _) in found.items()}
        merits[backend] = (score, round(sum(shares.values()), 9), *(-own.groups for own in faults.values()))
        supported = sum(bool(passes[backend][unit]) for unit in of_onnx or cases)
        standings.append(Standing(backend, int(round(100 * score, 6)), supported, faults))
    standings.sort(key=lambda standing: merits[standing.backend], reverse=True)
    ranks = {backend: 1 + sum(other > merit for other in merits.values()) for backend, merit in merits.items()}
    ranked = [replace(own, rank=ranks[own.backend] if passes[own.backend] else None) for own in standings]
    supported_title = "Ops supported" if of_onnx else "Graphs passed" if run.header.fuzz else "Supported"
    titles = {"supported": supported_title, "silent": "Silently wrong", "crash": "Crashes", "error": "Errors"}
    return Scoreboard(ranked, len(of_onnx or cases), titles, _method(run.header, len(shared), len(given)))
