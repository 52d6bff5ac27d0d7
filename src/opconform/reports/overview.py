"""What a run amounts to. Each report presents this in its own form."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from opconform.reports import wording
from opconform.reports.portability import count_diverging
from opconform.results.file import Run
from opconform.results.finding import Finding, findings, folder_name
from opconform.results.joining import joined
from opconform.results.messages import BREAKS_A_CHAIN
from opconform.results.model import BackendInfo, Departure, ResultLine
from opconform.results.status import why_incomplete
from opconform.sources.sweep.parts import PART
from opconform.text import counted
from opconform.verdict.model import FAILURES

Tone = Literal["pass", "fail", "known", "unsupported", "not-run"]


@dataclass
class Tally:
    passed: int = 0
    failed: int = 0
    unsupported: int = 0
    not_run: int = 0
    known: int = 0
    """Those among the failed that the baseline expects."""

    @property
    def executed(self) -> int:
        return self.passed + self.failed

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(**{name: count + getattr(other, name) for name, count in vars(self).items()})

    @property
    def tone(self) -> Tone:
        if self.failed > self.known:
            return "fail"
        if self.not_run:
            return "not-run"
        return "known" if self.failed else "pass" if self.passed else "unsupported"

    def __str__(self) -> str:
        """Its most important fact, for a table's cell."""
        if self.tone == "fail":
            return f"{self.failed:,} of {self.executed:,} fail"
        if self.tone == "known":
            return f"{self.failed:,} of {self.executed:,} known"
        if self.not_run:
            return f"{self.not_run:,} not run"
        return f"{self.passed:,} pass" if self.passed else "unsupported" if self.unsupported else "-"


@dataclass(frozen=True)
class Presented:
    """A finding, in words."""

    finding: Finding
    name: str
    """Unique in the run, and safe as a folder's name and in a URL."""
    label: str
    reach: str
    known: bool


@dataclass(frozen=True)
class Sweep:
    backend: str
    title: str
    case: str
    """Of an unfinished sweep, one of its parts."""
    failed: bool
    words: str


def _sweeps(run: Run) -> Iterator[Sweep]:
    groups = defaultdict(list)
    for result in sorted((each for each in run.results if each.sweep), key=lambda each: each.case):
        part = PART.fullmatch(result.case)
        groups[(part["whole"], part["count"]) if part else (result.case, ""), result.backend].append(result)
    for ((case, parts), backend), results in sorted(groups.items()):
        whole = joined(results, case)
        title = f"{case} (only {len(results)} of {parts} parts)" if parts else case
        yield Sweep(backend, title, max(results, key=lambda each: each.failed).case, whole.failed, str(whole.sweep))


class Overview:
    def __init__(self, run: Run) -> None:
        self.run, self.header, self.gate = run, run.header, run.gate
        self.backends = [info for info in run.header.backends if info.usable]
        self.absent = [info for info in run.header.backends if not info.usable]
        self.incomplete = why_incomplete(run)
        self.departures = run.gate.departures if run.gate else ()
        self.departed: dict[tuple[str | None, str], Departure] = {
            (each.backend, case): each for each in self.departures for case in each.cases
        }
        known = run.gate.known.items() if run.gate else ()
        self.known = {(backend, case) for backend, cases in known for case in cases} - self.departed.keys()
        self.tallies = self._tallies()
        self.ops = sorted({op for _, op in self.tallies})
        self.totals = {
            info.backend: sum((self.tally(info.backend, op) for op in self.ops), Tally()) for info in self.backends
        }
        self.findings = self._presented()
        self.sweeps = list(_sweeps(run))

    def _tallies(self) -> dict[tuple[str, str], Tally]:
        tallies: dict[tuple[str, str], Tally] = defaultdict(Tally)
        counts = Counter((each.backend, each.op, each.outcome) for each in self.run.results)
        for (backend, op, outcome), count in counts.items():
            field = "failed" if outcome in FAILURES else {"pass": "passed", "not-run": "not_run"}.get(outcome, outcome)
            tallies[backend, op] += Tally(**{field: count})
        for each in self.run.results if self.known else ():
            tallies[each.backend, each.op].known += self.is_known(each)
        return dict(tallies)

    def _presented(self) -> list[Presented]:
        reads_onnx = {info.backend: info.reads_onnx for info in self.header.backends}
        presented, names = [], Counter[str]()
        for finding in findings(self.run):
            name = folder_name(finding.backend, finding.op, finding.key)
            names[name] += 1
            standard = wording.standard(self.header, finding.op, finding.results)
            bound = standard == "ONNX" and reads_onnx[finding.backend]
            # ONNX sets no tolerances, so a backend that is only imprecise has not broken its rules.
            measured = bound and all(each.accuracy for each in finding.results)
            presented.append(
                Presented(
                    finding,
                    name if names[name] == 1 else f"{name}_{names[name]}",
                    "outside the suite's bounds"
                    if measured
                    else "violates ONNX"
                    if bound
                    else f"differs from {standard}",
                    wording.reach(finding, self.tally(finding.backend, finding.op).executed),
                    bool(self.known) and all(map(self.is_known, finding.results)),
                )
            )
        return sorted(presented, key=lambda each: each.known)

    def tally(self, backend: str, op: str) -> Tally:
        return self.tallies.get((backend, op)) or Tally()

    def is_known(self, result: ResultLine) -> bool:
        return result.failed and (result.backend, result.case) in self.known

    def verdict(self, info: BackendInfo) -> tuple[Tone, str]:
        """Of one usable backend."""
        total = self.totals[info.backend]
        if departures := sum(each.backend == info.backend for each in self.departures):
            return "fail", f"{counted(departures, 'departure')} from the baseline"
        if total.tone == "fail":
            found = counted(sum(each.finding.backend == info.backend for each in self.findings), "finding")
            return "fail", f"{'Fails' if info.reads_onnx else 'Differs'}: {found}"
        if not total.executed:
            return "not-run", "Executed no case"
        if total.not_run or not self.run.end or any(f" {info.backend} " in f" {why}" for why in self.incomplete):
            return "not-run", "Incomplete"
        if total.failed:
            return "known", "Only known failures"
        return "pass", "Passes what it supports" if total.unsupported else "Passes"

    @property
    def headline(self) -> tuple[Tone, str]:
        total = sum(self.totals.values(), Tally())
        counts = f"{total.passed:,} passed, {total.failed:,} failed"
        counts += f" ({total.known:,} known)" if total.known else ""
        counts += f", {total.unsupported:,} unsupported" + (f", {total.not_run:,} not run" if total.not_run else "")
        if self.incomplete:
            return "not-run", f"Incomplete: {counts}"
        if self.departures:
            return "fail", f"{counted(len(self.departures), 'departure')} from the baseline: {counts}"
        if total.tone == "fail":
            return "fail", f"{counted(len(self.findings), 'finding')}: {counts}"
        return "pass", f"{'Matches the baseline' if self.gate else 'No failures'}: {counts}"

    @property
    def notes(self) -> list[str]:
        """What a reader needs in order not to misread the counts."""
        notes = []
        for op, spec in self.header.ops.items():
            standing_in = [
                each.backend for each in self.backends if each.reads_onnx and self.tally(each.backend, op).executed
            ]
            if spec.exported_as and standing_in:
                notes.append(
                    f"{op} is not an ONNX op: it runs as {spec.exported_as} on {wording.listed(standing_in)}, "
                    "where only its output is judged."
                )
        if foreign := [
            each.backend for each in self.backends if not each.reads_onnx and self.totals[each.backend].failed
        ]:
            verb = "does" if len(foreign) == 1 else "do"
            notes.append(f"{wording.listed(foreign)} {verb} not read ONNX, so a failure there is a difference from it.")
        if any(each.accuracy for each in self.run.results):
            notes.append(wording.TOLERANCE_POLICY)
        broken = defaultdict(list)
        for result in self.run.results:
            if result.outcome == "unsupported" and result.message.partition(" ")[2].startswith(BREAKS_A_CHAIN):
                broken[result.backend].append(result.message)
        for backend, said in sorted(broken.items()):
            notes.append(f"{backend} could not run {counted(len(said), 'chain')}: {wording.one_line(min(said), 200)}")
        retried = defaultdict(list)
        for result in self.run.results:
            if result.retried:
                retried[result.backend].append(result.retried)
        for backend, said in sorted(retried.items()):
            notes.append(f"{backend} ran {counted(len(said), 'case')} alone after {wording.one_line(min(said), 200)}")
        if diverging := count_diverging(self.run.results):
            notes.append(
                f"Backends pass {counted(diverging, 'case')} with different answers: see the report's Portability."
            )
        return notes
