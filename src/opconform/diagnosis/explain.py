"""What follows a run: settles each failure's cause, and gives each finding its evidence and a reproduction."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TypeVar

import numpy as np

from opconform import dtypes
from opconform.backends.registry import Backend
from opconform.diagnosis.attribution import Attribution
from opconform.diagnosis.graphs.triage import Triage
from opconform.diagnosis.issue.finishing import with_issue_texts
from opconform.diagnosis.reruns import Reruns, RerunSettings
from opconform.diagnosis.writeup import undiagnosed, written_up
from opconform.engine.background import Forked
from opconform.results.file import Run
from opconform.results.finding import grouped, labelled
from opconform.results.model import BackendInfo, FindingLine, ResultLine
from opconform.sources.catalogue.selection import Suite
from opconform.sources.source import Entry, Source
from opconform.sources.sweep.plan import Sweep

T = TypeVar("T")
_ByOp = dict[str, list[ResultLine]]
_DEFAULT_SETTINGS = RerunSettings()
_FEWEST_OPS_HALVED = 6  # with fewer, starting more workers takes longer than it saves


class _Diagnosis:
    def __init__(self, run: Run, source: Source) -> None:
        self._ops, self._source = run.header.ops, source
        self._entries: dict[str, dict[str, Entry]] = defaultdict(dict)
        for entry in source.entries():
            self._entries[entry.op][entry.id] = entry
        self.interrupted = False
        self.settled: dict[tuple[str, str], ResultLine] = {}
        self.lines: list[FindingLine] = []

    def _attempt(self, step: Callable[[], T], reruns: Reruns) -> T | Exception:
        """The run itself is whole, so neither a fault here nor a first Ctrl-C may cost it its reports."""
        while True:
            if self.interrupted:
                reruns.stop("they were interrupted")
            try:
                return step()
            except Exception as error:
                return error
            except KeyboardInterrupt:
                if self.interrupted:
                    raise
                self.interrupted = True

    def _attributed(self, failures: Sequence[ResultLine], reruns: Reruns) -> Attribution:
        attribution = Attribution(failures, self._source, self._entries[failures[0].op], reruns)
        attribution.settle()
        return attribution

    def triage(self, backend: BackendInfo, failures: Sequence[ResultLine], reruns: Reruns) -> None:
        """For the graphs that have no node under test."""
        triage = Triage(failures, lambda result: self._source.case(self._entries[result.op][result.case]), reruns)
        self._attempt(triage.trace, reruns)
        self._attempt(triage.shrink, reruns)
        found = self._attempt(partial(triage.findings, backend, self._ops), reruns)
        if isinstance(found, Exception):
            self.lines += [undiagnosed(group, found) for group in grouped(failures).values()]
        else:
            self.settled |= {(result.backend, result.case): result for result in found[0]}
            self.lines += found[1]

    def diagnose(self, backend: BackendInfo, failures: _ByOp, reruns: Reruns) -> None:
        """Causes come before reproductions, so that they are the last to suffer when time runs out."""
        attributions = []
        for results in failures.values():
            attribution = self._attempt(partial(self._attributed, results, reruns), reruns)
            if isinstance(attribution, Exception):
                self.lines += [undiagnosed(group, attribution) for group in grouped(results).values()]
            else:
                attributions.append(attribution)
                self.settled |= {(result.backend, result.case): result for result in attribution.results.values()}
        for attribution in attributions:
            for group in attribution.groups():
                op = self._ops.get(group[0].op)
                line = self._attempt(partial(written_up, group, attribution, reruns, backend, op), reruns)
                self.lines.append(undiagnosed(group, line) if isinstance(line, Exception) else line)

    @contextmanager
    def diagnosing_apart(
        self, backend: BackendInfo, failures: _ByOp, reruns: Reruns, new_reruns: Callable[[], Reruns]
    ) -> Iterator[None]:
        """Meanwhile, in a process of its own. If that fails, they are diagnosed here afterwards."""
        if not failures:
            yield
            return
        first = len(self.lines)

        def work() -> tuple[dict[tuple[str, str], ResultLine], list[FindingLine]]:
            with closing(new_reruns()) as own:
                self.diagnose(backend, failures, own)
            return self.settled, self.lines[first:]

        with closing(Forked(work)) as forked:
            yield
            found = self._attempt(lambda: forked.result(interrupting=self.interrupted), reruns)
        if isinstance(found, tuple):
            self.settled |= found[0]
            self.lines += found[1]
        else:
            self.diagnose(backend, failures, reruns)
        self.lines[first:] = sorted(self.lines[first:], key=lambda line: line.op)


def _failing_cases(sweep: Sweep, results: Sequence[ResultLine]) -> Suite:
    """Under the id of each result, an ordinary small case of the inputs on which backends were seen to fail."""
    seen: dict[str, set[int]] = {result.case: set() for result in results}
    for result in results:
        for failing in result.sweep.ranges if result.sweep else ():
            seen[result.case] |= {int(failing.first.bits, 16), int(failing.last.bits, 16)}
    plans = []
    for case, patterns in seen.items():
        values = np.array(sorted(patterns) or [0], dtypes.bits_type(sweep.dtype)).view(dtypes.storage(sweep.dtype))
        plans.append(replace(sweep.plan_on(sweep.plans[0], values), id=case))
    return Suite(sweep.selection, None, sweep.library, plans)


def explain(
    run: Run,
    source: Source,
    backends: Sequence[Backend] = (),
    settings: RerunSettings = _DEFAULT_SETTINGS,
) -> Run:
    """The run with its causes settled, and a line for each finding. Only `backends` are run again."""
    at_hand = {backend.label: backend for backend in backends}
    failures: dict[str, dict[str, list[ResultLine]]] = defaultdict(lambda: defaultdict(list))
    for (backend, op, _), results in sorted(grouped(run.results).items()):
        if not results[0].is_graph:
            failures[backend][op] += results
    work = _Diagnosis(run, _failing_cases(source, run.results) if isinstance(source, Sweep) else source)
    for info in run.header.backends:
        switches = [name for name, value in info.settings.items() if value is True]
        new_reruns = partial(Reruns, at_hand.get(info.backend), switches, source.library, settings)
        by_op, has_room = failures[info.backend], info.device.lower().startswith("cpu") and not info.holds_one_worker
        # The halves have a budget each, so whether there are two must not depend on --jobs.
        is_halved = settings.may_fork and has_room and info.backend in at_hand and len(by_op) >= _FEWEST_OPS_HALVED
        apart = dict(islice(by_op.items(), 1, None, 2)) if is_halved else {}
        with closing(new_reruns()) as reruns, work.diagnosing_apart(info, apart, reruns, new_reruns):
            work.triage(info, [own for own in run.results if own.is_graph and own.backend == info.backend], reruns)
            work.diagnose(info, {op: by_op[op] for op in by_op if op not in apart}, reruns)
    results = [work.settled.get((result.backend, result.case), result) for result in run.results]
    run = labelled(replace(run, results=results, findings=work.lines))
    return with_issue_texts(run, () if work.interrupted else backends, source.library, settings)
