"""What a run amounts to. Each report presents this in its own form."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from opconform.reports import wording
from opconform.reports.baseline_notes import BaselineNotes
from opconform.reports.case_table import CaseTable
from opconform.reports.checked_model import CheckedModel
from opconform.reports.labelled import findings_in_groups, labelled_groups
from opconform.reports.portability import Corner, corners, count_diverging
from opconform.reports.scoreboard import Scoreboard, scoreboard
from opconform.reports.tally import Tally, Tone
from opconform.results.file import Run
from opconform.results.joining import joined
from opconform.results.messages import BREAKS_A_CHAIN, HOLDS_USER_DATA
from opconform.results.model import BackendInfo, Departure, ResultLine
from opconform.results.status import why_incomplete
from opconform.rules import NEWEST_RULES
from opconform.sources.sweep.parts import PART
from opconform.text import counted

_COUNTED_ONLY_IF_ANY = ("unjudged", "not run")


@dataclass(frozen=True)
class SweepSummary:
    backend: str
    title: str
    case: str
    """Of an unfinished sweep, one of its parts."""
    tone: Tone
    words: str


def _sweeps(run: Run) -> Iterator[SweepSummary]:
    groups = defaultdict(list)
    for result in sorted((result for result in run.results if result.sweep), key=lambda result: result.case):
        part = PART.fullmatch(result.case)
        groups[(part["whole"], part["count"]) if part else (result.case, ""), result.backend].append(result)
    for ((case, parts), backend), results in sorted(groups.items()):
        whole = joined(results, case)
        title = f"{case} (only {len(results)} of {parts} parts)" if parts else case
        tone = "not-run" if parts and not whole.failed else Tally.of(whole.outcome).tone
        # The counts are of the inputs that were judged, so they must not hide what became of the others.
        rest = "" if whole.outcome in ("pass", "wrong-value") else f"; otherwise {wording.what_happened(whole)}"
        example = max(results, key=lambda result: result.failed)
        yield SweepSummary(backend, title, example.case, tone, f"{wording.swept(whole)}{rest}")


class Overview:
    """A run's counts, findings, verdicts and notes."""

    def __init__(self, run: Run) -> None:
        self.run, self.header, self.gate = run, run.header, run.gate
        self.backends = [info for info in run.header.backends if info.usable]
        self.absent = [info for info in run.header.backends if not info.usable]
        self.incomplete = why_incomplete(run)
        self.departures = run.gate.departures if run.gate else ()
        self.departed: dict[tuple[str | None, str], Departure] = {
            (departure.backend, case): departure for departure in self.departures for case in departure.cases
        }
        self.known = self._excused(run.gate.known if run.gate else {})
        self.uncovered = self._excused(run.gate.uncovered if run.gate else {})
        self.gate_notes = run.gate.notes if run.gate else ()
        self.tallies = self._tallies()
        self.ops = sorted({op for _, op in self.tallies})
        self.totals = {
            info.backend: sum((self.tally(info.backend, op) for op in self.ops), Tally()) for info in self.backends
        }
        self.total = sum(self.totals.values(), Tally())
        self.groups = labelled_groups(run, lambda *key: self.tally(*key).executed, self.known, self.uncovered)
        self.findings = [labelled for group in self.groups for labelled in group.findings]
        self.baseline = BaselineNotes(run)
        self.sweeps = list(_sweeps(run))
        self.model = CheckedModel(run) if run.header.model else None

    def _excused(self, listed: Mapping[str, Sequence[str]]) -> set[tuple[str, str]]:
        """The failures among these cases of each backend that are no departures."""
        failing = {result.case for result in self.run.results if result.failed} if listed else set()
        pairs = ((backend, case) for backend, cases in listed.items() for case in cases if case in failing)
        return {pair for pair in pairs if pair not in self.departed}

    def _tallies(self) -> dict[tuple[str, str], Tally]:
        tallies: dict[tuple[str, str], Tally] = defaultdict(Tally)
        for (backend, op, outcome), count in self.run.outcomes().items():
            tallies[backend, op] += Tally.of(outcome, count)
        declines = Counter[tuple[str, str, str]](self.run.summed.declines if self.run.summed else ())
        declines.update((own.backend, own.op, own.declined_by) for own in self.run.results if own.declined_by)
        for (backend, op, decliner), count in declines.items():
            tallies[backend, op] += Tally(refused=count) if decliner == "runtime" else Tally(not_attempted=count)
        for result in (result for result in self.run.results if result.failed) if self.gate else ():
            tallies[result.backend, result.op].known += self.is_known(result)
            tallies[result.backend, result.op].uncovered += self.is_uncovered(result)
        return dict(tallies)

    @cached_property
    def cases(self) -> CaseTable:
        return CaseTable(self.run)

    @cached_property
    def corners(self) -> list[Corner]:
        return corners(self.cases)

    @cached_property
    def scoreboard(self) -> Scoreboard | None:
        return scoreboard(self.header, self.cases, self.totals, self.groups)

    def tally(self, backend: str, op: str) -> Tally:
        return self.tallies.get((backend, op)) or Tally()

    @property
    def count_titles(self) -> list[str]:
        """The keys of `Tally.counts` that are worth showing for this run."""
        return [title for title, count in self.total.counts.items() if count or title not in _COUNTED_ONLY_IF_ANY]

    def count_rows(self, backend: str) -> dict[str, int]:
        """For a table: the counts that are worth showing, with the parts of the unsupported if some were never run."""
        total, rows = self.totals[backend], {}
        for title in self.count_titles:
            rows[title] = total.counts[title]
            if title == "unsupported" and self.total.not_attempted:
                rows |= {f"({words})": count for words, count in total.declines.items()}
        return rows

    def is_known(self, result: ResultLine) -> bool:
        return result.failed and (result.backend, result.case) in self.known

    def is_uncovered(self, result: ResultLine) -> bool:
        """Whether it is a failure of which the baseline says nothing."""
        return result.failed and (result.backend, result.case) in self.uncovered

    def verdict(self, info: BackendInfo) -> tuple[Tone, str]:
        """Of one usable backend."""
        total = self.totals[info.backend]
        if departures := sum(departure.backend == info.backend for departure in self.departures):
            return "fail", f"{counted(departures, 'departure')} from the baseline"
        if total.unexcused:
            found = findings_in_groups([group for group in self.groups if group.backend == info.backend])
            return "fail", f"{'Fails' if info.reads_onnx else 'Differs'}: {found}"
        if not total.executed:
            return "not-run", "Executed no case"
        if total.executed == total.unjudged:
            return "unjudged", "No case could be judged"
        if total.not_run or not self.run.end or any(f" {info.backend} " in f" {why}" for why in self.incomplete):
            return "not-run", "Incomplete"
        if total.uncovered:
            return "known", f"{counted(total.uncovered, 'failure')} that the baseline does not cover"
        if total.failed:
            return "known", "Only known failures"
        if total.unjudged:
            return "pass", "Passes what was judged"
        return "pass", "Passes what it supports" if total.unsupported else "Passes"

    @property
    def headline(self) -> tuple[Tone, str]:
        """The verdict on the whole run, then a colon and the counts."""
        total = self.total
        excused = {"known": total.known, "uncovered": total.uncovered}
        which = ", ".join(f"{count:,} {words}" for words, count in excused.items() if count)
        remarks = {"failed": f" ({which})"} if which else {}
        counts = ", ".join(f"{total.counts[title]:,} {title}{remarks.get(title, '')}" for title in self.count_titles)
        counts = self.model.counts if self.model else counts
        if self.incomplete:
            return "not-run", f"Incomplete: {counts}"
        if self.departures:
            return "fail", f"{counted(len(self.departures), 'departure')} from the baseline: {counts}"
        if total.unexcused:
            return "fail", f"{findings_in_groups(self.groups)}: {counts}"
        if total.uncovered:
            return (
                "known",
                f"Matches the baseline, which does not cover {counted(total.uncovered, 'failure')}: {counts}",
            )
        all_well = "No fault" if self.model else "No failures"
        return "pass", f"{'Matches the baseline' if self.gate else all_well}: {counts}"

    def _stand_in_notes(self) -> Iterator[str]:
        for op, spec in self.header.ops.items():
            names = [
                info.backend for info in self.backends if info.reads_onnx and self.tally(info.backend, op).executed
            ]
            if spec.exported_as and names:
                yield (
                    f"{op} is not an ONNX op: it runs as {spec.exported_as} on {wording.listed(names)}, "
                    "where only its output is judged."
                )

    def _broken_chain_notes(self) -> Iterator[str]:
        broken = defaultdict(list)
        for result in self.run.results:
            if result.outcome == "unsupported" and result.message.partition(" ")[2].startswith(BREAKS_A_CHAIN):
                broken[result.backend].append(result.message)
        for backend, messages in sorted(broken.items()):
            yield f"{backend} could not run {counted(len(messages), 'chain')}: {wording.one_line(min(messages), 200)}"

    def _retry_notes(self) -> Iterator[str]:
        retried = defaultdict(list)
        for result in self.run.results:
            if result.retried:
                retried[result.backend].append(result.retried)
        for backend, reasons in sorted(retried.items()):
            yield f"{backend} ran {counted(len(reasons), 'case')} alone after {wording.one_line(min(reasons), 200)}"

    @cached_property
    def notes(self) -> list[str]:
        """What a reader needs in order not to misread the counts."""
        notes = list(self.model.notes) if self.model else [wording.UNJUDGED] if self.total.unjudged else []
        if self.model and any(line.reproduction for line in self.run.findings):
            notes.append(HOLDS_USER_DATA.replace("This reproduction", "Each reproduction"))
        if self.header.rules < NEWEST_RULES:
            notes.append(f"These results were judged by rules {self.header.rules}: {wording.rules(self.header)}.")
        if self.total.not_attempted:
            notes.append(wording.NOT_ATTEMPTED)
        if summed := self.run.summed:
            notes.append(f"The counts take in {summed.counts.total():,} results that did not fail and are not listed.")
        notes += self._stand_in_notes()
        if foreign := [
            info.backend for info in self.backends if self.totals[info.backend].failed and not info.reads_onnx
        ]:
            verb = "does" if len(foreign) == 1 else "do"
            notes.append(f"{wording.listed(foreign)} {verb} not read ONNX, so a failure there is a difference from it.")
        if any(result.accuracy for result in self.run.results):
            notes.append(wording.TOLERANCE_POLICY)
        notes += [*self._broken_chain_notes(), *self._retry_notes()]
        if not self.model and (diverging := count_diverging(self.corners)):
            notes.append(
                f"Backends pass {counted(diverging, 'case')} with different answers: see the report's Portability."
            )
        return notes
