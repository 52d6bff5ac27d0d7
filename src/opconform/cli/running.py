"""What the commands that run cases share: their options for splitting and resuming, and how they end."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer
from typer import Option

if TYPE_CHECKING:
    from opconform.api.report import Report
    from opconform.results.listener import Listener

Shard = Annotated[str | None, Option("--shard", metavar="I/N", help="Only the Ith of N equal shares, from 1.")]
Scheduler = Annotated[str | None, Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")]
Resume = Annotated[bool, Option("--resume", help="Keep what an interrupted run left under --out, and do the rest.")]
DiagnosisTime = Annotated[
    float,
    Option("--diagnosis-time", metavar="SECONDS", help="The limit for running each backend's failures again."),
]


def with_progress(run: Callable[["Listener"], "Report"], unit: str = "case", *, resumes: bool = True) -> "Report":
    """An interruption ends the run and not the command, so that what was finished is reported."""
    from opconform.api.running import InterruptedRun
    from opconform.cli.progress import RunProgress

    try:
        with RunProgress(unit) as progress:
            return run(progress)
    except InterruptedRun as interruption:
        print("Stopped. The same command with --resume does the rest." if resumes else "Stopped.", file=sys.stderr)
        return interruption.report


def finish(report: "Report", *, exit_zero: bool) -> NoReturn:
    """Prints the summary, and exits with the run's status."""
    from opconform.reports.publish import print_summary
    from opconform.results.status import FAILED, OK

    assert report.out
    print_summary(report.overview, report.out, report.kept_files)
    raise typer.Exit(OK if exit_zero and report.status == FAILED else report.status)
