"""What a run amounts to, and how its files are written."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from opconform.reports.overview import Overview
from opconform.reports.publish import write_reports
from opconform.results.file import Run
from opconform.results.finding import Finding, findings
from opconform.results.model import Departure, ResultLine
from opconform.results.status import exit_status
from opconform.text import counted


@dataclass(frozen=True, repr=False)
class Report:
    """What `run` and `check` return."""

    overview: Overview
    out: Path | None = None
    """The folder that holds its files, if any were written."""
    kept_files: Sequence[Path] = ()
    """The user's files that stand where a finding's file would go, and were left alone."""

    @cached_property
    def status(self) -> int:
        """The command line's exit status: 0 if all is well, 1 for failures or departures, 3 if it is incomplete."""
        return exit_status(self.overview.run)

    @property
    def results(self) -> list[ResultLine]:
        """One for each case on each backend, with the fields of a `result` line."""
        return self.overview.run.results

    @cached_property
    def findings(self) -> list[Finding]:
        """The failures, grouped by backend, op and cause. The worst come first."""
        return findings(self.overview.run)

    @property
    def departures(self) -> list[Departure]:
        """How the run differs from its baseline."""
        return list(self.overview.departures)

    @property
    def why_incomplete(self) -> list[str]:
        """The reasons for a status of 3."""
        return self.overview.incomplete

    def __repr__(self) -> str:
        counts = f"{counted(len(self.results), 'result')}, {counted(len(self.findings), 'finding')}"
        return f"<Report: status {self.status}, {counts}>"


def report_on(run: Run, out: Path | None) -> Report:
    """With `out`, the reports are written there."""
    overview = Overview(run)
    return Report(overview, out, write_reports(overview, out) if out else ())
