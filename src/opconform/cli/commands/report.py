"""`opconform report` and `opconform diff`."""

from pathlib import Path
from typing import Annotated

import typer

from opconform.cli import options, running


def report(
    folders: Annotated[list[Path] | None, typer.Argument(metavar="DIR...", help="Each holds a results.jsonl.")] = None,
    shares: Annotated[
        list[Path] | None,
        typer.Option("--share", metavar="DIR", help="A further run, whose --shard is all that was meant to run."),
    ] = None,
    out: options.Out = options.DEFAULT_OUT,
    exit_zero: options.ExitZero = False,
) -> None:
    """Merge runs (shards, machines, backends, versions), and write all reports again."""
    from opconform.api.stored_runs import merge_runs

    running.finish(merge_runs(folders or (), out, shares or ()), exit_zero=exit_zero)


def diff(
    old: Annotated[Path, typer.Argument(metavar="OLD_DIR")],
    new: Annotated[Path, typer.Argument(metavar="NEW_DIR")],
    out: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="The folder for diff.html: NEW_DIR by default.")
    ] = None,
    exit_zero: options.ExitZero = False,
) -> None:
    """Show what broke, was fixed or changed between two runs. A regression gives status 1."""
    from opconform.api.stored_runs import compare_runs
    from opconform.reports.changes import publish_difference
    from opconform.results.status import FAILED, OK

    out = out or (new if new.is_dir() else new.parent)
    difference = compare_runs(old, new, out)
    publish_difference(difference, out)
    raise typer.Exit(OK if exit_zero and difference.status == FAILED else difference.status)


COMMANDS = {"report": report, "diff": diff}
