"""What the commands that run cases share: their options, their progress, and how they end."""

import inspect
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer
from typer import Option

from opconform.cli import options
from opconform.collector import building_to_last
from opconform.limits import DEFAULT_DIAGNOSIS_SECONDS, DEFAULT_TIMEOUT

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


def _shared_options(
    specs: options.Specs = None,
    backends: options.Backends = None,
    out: options.Out = options.DEFAULT_OUT,
    jobs: options.Jobs = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    python: options.Python = None,
    exit_zero: options.ExitZero = False,
    baseline: options.Baseline = None,
    update_baseline: options.UpdateBaseline = False,
    shard: Shard = None,
    scheduler: Scheduler = None,
    resume: Resume = False,
    diagnosis_time: DiagnosisTime = DEFAULT_DIAGNOSIS_SECONDS,
) -> None:
    """Only its signature is used. All but `exit_zero` are named as the API's arguments are."""


def command(start: Callable[..., "Report"], unit: str = "case") -> Callable[..., None]:
    """A command with the options that `start` declares, and then those of every run.

    `start` takes the latter and a `listener` as `**shared`, and hands them on to the API.
    """

    def run(*, exit_zero: bool, **given: Any) -> None:
        finish(with_progress(lambda listener: start(**given, listener=listener), unit), exit_zero=exit_zero)

    own = [one for one in inspect.signature(start).parameters.values() if one.kind != one.VAR_KEYWORD]
    parameters = [*own, *inspect.signature(_shared_options).parameters.values()]
    run.__doc__, run.__annotations__ = start.__doc__, {one.name: one.annotation for one in parameters}
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return run


def with_progress(run: Callable[["Listener"], "Report"], unit: str = "case", *, resumes: bool = True) -> "Report":
    """An interruption ends the run and not the command, so that what was finished is reported."""
    with building_to_last():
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
