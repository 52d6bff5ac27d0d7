"""Ranks the backends of a run on the cases that each of them was given. What one did not run earns it nothing."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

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


class _Part(NamedTuple):
    """What one fault can spoil."""

    unit: str
    """What earns an equal share of the score: an op, a pattern, or one random graph."""
    dtype: str

    @classmethod
    def of(cls, result: ResultLine) -> "_Part":
        return cls(result.case if result.op == SEVERAL else result.op, result.dtype)


def _faults(
    backend: str, kind: Kind, groups: Sequence[LabelledGroup], shared: Container[str]
) -> tuple[Faults, set[_Part]]:
    """With the parts whose shared cases show them."""
    findings = [
        (place, own.finding)
        for place, group in enumerate(groups)
        for own in group.findings
        if group.backend == backend and own.kind == kind
    ]
    seen = [(place, own.op, result) for place, own in findings for result in own.results if result.case in shared]
    showing, ops = {place for place, _, _ in seen}, {op for _, op, _ in seen}
    elsewhere = {place for place, _ in findings} - showing
    return Faults(len(showing), len(ops), len(elsewhere)), {_Part.of(result) for _, _, result in seen}


def _graphs_with_a_bad_op(run: Run, backend: str, groups: Sequence[LabelledGroup]) -> set[_Part]:
    """A random graph earns nothing if it has the ops at which others crash or are silently wrong."""
    findings = (own for group in groups if group.backend == backend for own in group.findings)
    bad = {ops for own in findings if own.kind in _DISQUALIFYING for ops in own.finding.op_sets}
    graphs = (result for result in run.results if result.op == SEVERAL and result.backend == backend)
    return {_Part.of(graph) for graph in graphs if any(map(set(ops_in(graph)).issuperset, bad))}


def _method(header: RunLine, shared: int, cases: int) -> str:
    which = f"all {counted(cases, 'case')}"
    if shared < cases:
        which = f"the {counted(shared, 'case')} of {cases:,} for which each has a result"
    share, unit = "an op's cases that pass, averaged over the ops", "an op in a dtype"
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
    cases, passes = Counter[str](), defaultdict[str, Counter[_Part]](Counter)
    for result in run.results:
        if result.case in shared:
            part = _Part.of(result)
            cases[part.unit] += result.backend == backends[0]
            if result.outcome == "pass":
                passes[result.backend][part] += 1
    of_onnx = cases.keys() & run.header.coverage.keys()  # patterns count in the score, but are no ops
    standings, merits = [], {}
    for backend in backends:
        found = {kind: _faults(backend, kind, groups, shared) for kind in _RANKED_KINDS}
        spoiled = _graphs_with_a_bad_op(run, backend, groups).union(*(found[kind][1] for kind in _DISQUALIFYING))
        earned = (count / cases[part.unit] for part, count in passes[backend].items() if part not in spoiled)
        score = round(100 * math.fsum(earned) / len(cases), 6)
        faults = {kind: own for kind, (own, _) in found.items()}
        merits[backend] = (bool(passes[backend]), score, *(-own.groups for own in faults.values()))
        supported = {part.unit for part in passes[backend]} & (of_onnx or cases.keys())
        standings.append(Standing(backend, int(score), len(supported), faults))
    standings.sort(key=lambda standing: merits[standing.backend], reverse=True)
    ranks = {backend: 1 + sum(other > merit for other in merits.values()) for backend, merit in merits.items()}
    ranked = [replace(own, rank=ranks[own.backend] if passes[own.backend] else None) for own in standings]
    supported_title = "Ops supported" if of_onnx else "Graphs passed" if run.header.fuzz else "Supported"
    titles = {"supported": supported_title, "silent": "Silently wrong", "crash": "Crashes", "error": "Errors"}
    return Scoreboard(ranked, len(of_onnx or cases), titles, _method(run.header, len(shared), len(given)))
