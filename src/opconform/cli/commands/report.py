"""`opconform report` and `opconform diff`."""

from pathlib import Path
from typing import Annotated

import typer

from opconform.cli import options


def report(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Each holds a results.jsonl.")],
    out: options.Out = options.DEFAULT_OUT,
    exit_zero: options.ExitZero = False,
) -> None:
    """Merge runs (shards, machines, backends, versions), and write all reports again."""
    from opconform.reports.publish import publish
    from opconform.results.file import read_run, write_run
    from opconform.results.folder import clear_reports, hold_folder
    from opconform.results.joining import join_sweeps
    from opconform.results.merge import merge
    from opconform.results.status import FAILED, OK, exit_status

    with hold_folder(out):
        run = join_sweeps(merge({folder: read_run(folder) for folder in folders}))
        clear_reports(out)
        write_run(run, out)
        publish(run, out)
    status = exit_status(run)
    raise typer.Exit(OK if exit_zero and status == FAILED else status)


def diff(
    old: Annotated[Path, typer.Argument(metavar="OLD_DIR")],
    new: Annotated[Path, typer.Argument(metavar="NEW_DIR")],
    out: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="The folder for diff.html: NEW_DIR by default.")
    ] = None,
    exit_zero: options.ExitZero = False,
) -> None:
    """Show what broke, was fixed or changed between two runs. A regression gives status 1."""
    from opconform.files import prepare_folder
    from opconform.reports.changes import publish_difference
    from opconform.results.diff import compare
    from opconform.results.file import read_run
    from opconform.results.folder import DIFF, refuse_foreign
    from opconform.results.status import FAILED, OK

    difference = compare(read_run(old), read_run(new))
    out = out or (new if new.is_dir() else new.parent)
    prepare_folder(out)
    refuse_foreign(out, DIFF)
    publish_difference(difference, out)
    raise typer.Exit(OK if exit_zero and difference.status == FAILED else difference.status)


COMMANDS = {"report": report, "diff": diff}
