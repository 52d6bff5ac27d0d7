"""What follows a run's last result: the reports and the exit status."""

from pathlib import Path

from opconform.cases.selection import Suite
from opconform.engine.run import RunOptions
from opconform.reports.publish import publish
from opconform.results.file import read_run
from opconform.results.status import FAILED, OK, exit_status


def conclude(suite: Suite, options: RunOptions, out: Path, *, exit_zero: bool) -> int:
    run = read_run(out)
    publish(run, out)
    status = exit_status(run)
    return OK if exit_zero and status == FAILED else status
