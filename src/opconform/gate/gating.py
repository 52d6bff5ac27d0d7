"""The gate as a command or the pytest plugin uses it: opened before the run, and applied to its results."""

import datetime
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from opconform.engine.examiner import Examination
from opconform.engine.runner import Review
from opconform.errors import InputError
from opconform.gate.baseline import Baseline, Known, read_baseline
from opconform.gate.check import Deviation, backend_departures, check_run, deviation
from opconform.gate.entries import listed_entries
from opconform.gate.update import prepare_update, update_baseline
from opconform.results.file import Run
from opconform.results.first_rules import first_verdict
from opconform.results.model import BackendInfo, Departure, ResultLine, RunLine, ShardBaseline
from opconform.spec.library import Library


def _with_first_verdict(pinned_cases: frozenset[str], review: Review, examination: Examination) -> Examination:
    if examination.verdict.outcome == "pass" and examination.case.id in pinned_cases:
        first = first_verdict(examination.case, examination.observation, examination.library, examination.records)
        examination = replace(examination, first_verdict=first)
    return review(examination)


@dataclass(frozen=True)
class Gate:
    baseline: Baseline
    library: Library
    """The one that judges the run."""
    updating: bool = False
    today: datetime.date = field(default_factory=datetime.date.today)

    def reviewing(self, review: Review) -> Review:
        """Extends a run's review, so that a failure which only the newer rules pass is not taken for a fixed one."""
        pinned_cases = frozenset(
            case
            for backend, entries in self.baseline.pins.items()
            for cases in entries.values()
            for case, pin in cases.items()
            if pin.startswith("wrong") and self.baseline.is_of_first_rules(backend, case)
        )
        return partial(_with_first_verdict, pinned_cases, review) if pinned_cases else review

    def apply(self, run: Run) -> Run:
        """The run with its `gate` line. An updating gate first takes the run into the baseline."""
        baseline, notes = self.baseline, []
        if self.updating:
            notes = update_baseline(baseline.path, run)
            baseline = read_baseline(baseline.path, baseline.seed, updating=True)
        line = check_run(baseline, run, self.library, self.today)
        shards = self._shard_baselines(baseline, run.header) if run.header.shard else ()
        more = {"notes": (*notes, *line.notes), "shards": shards, "entries": listed_entries(baseline, run, line)}
        return replace(run, gate=line.model_copy(update=more))

    def _shard_baselines(self, baseline: Baseline, header: RunLine) -> tuple[ShardBaseline, ...]:
        updated = hashlib.sha256(bytes(baseline.path.resolve())).hexdigest()[:12] if self.updating else None
        selection = header.selection.model_copy(update={"specs": ()})  # each machine has its own path to them
        digests = {info.backend: baseline.digest(baseline.key_of(info)) for info in header.backends if info.usable}
        return tuple(
            ShardBaseline(backend=backend, selection=selection, digest=digest, updated=updated)
            for backend, digest in digests.items()
        )

    def deviation(self, backend: BackendInfo, result: ResultLine) -> Deviation | None:
        """For one result at a time. None if it is what the baseline says; an uncovered case does not `depart`."""
        return deviation(self.baseline, self.baseline.key_of(backend), result, self.library, self.today)

    def known(self, backend: BackendInfo, result: ResultLine) -> Known:
        """The entry that expects a failure which has no deviation."""
        key = self.baseline.key_of(backend)
        return self.baseline.pinned(key, result.case) or self.baseline.nondeterministic(key, result.case)[0]

    def backend_departures(self, backends: Sequence[BackendInfo]) -> list[Departure]:
        """What no result shows: each `expired` entry, selected or not, and each backend that is `not-run`."""
        return backend_departures(self.baseline, backends, self.today)


def open_gate(path: Path | None, library: Library, seed: int, *, updating: bool = False) -> Gate | None:
    """Call it before the run, so that a bad baseline costs no time."""
    if path is None:
        if updating:
            raise InputError("--update-baseline needs --baseline FILE")
        return None
    baseline = read_baseline(path, seed, updating=updating)
    if updating:
        prepare_update(path)
    return Gate(baseline, library, updating)
