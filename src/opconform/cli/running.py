"""What `run` and `sweep` share: their options for splitting and resuming, and the run itself."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from opconform.errors import InputError

if TYPE_CHECKING:
    from opconform.engine.run import RunOptions
    from opconform.sources.catalogue.selection import Suite

Shard = Annotated[str | None, Option("--shard", metavar="I/N", help="Only the Ith of N equal shares, from 1.")]
Scheduler = Annotated[str | None, Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")]
Resume = Annotated[bool, Option("--resume", help="Keep what an interrupted run left under --out, and do the rest.")]


def parse_shard(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*/\s*([0-9]{1,9})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise InputError(f"--shard {text}: write I/N with I from 1 to N, as in 1/4")
    return int(match[1]), int(match[2])


def run_with_progress(suite: "Suite", options: "RunOptions", out: Path, unit: str = "case") -> None:
    """An interruption ends the run and not the command, so that what was finished is reported."""
    from opconform.cli.progress import RunProgress
    from opconform.diagnosis.fitting import with_hypotheses
    from opconform.engine.run import run_to_folder

    with RunProgress(unit) as progress:
        try:
            run_to_folder(
                suite, options, out, progress.start, progress.advance, progress.say, progress.resume, with_hypotheses
            )
            return
        except KeyboardInterrupt:
            if progress.header is None:
                raise
    print("Stopped. The same command with --resume does the rest.", file=sys.stderr)
