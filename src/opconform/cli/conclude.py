"""What follows a run's last result: the diagnosis, the gate, the reports and the exit status.

Call `open_gate` before the run, so that a bad baseline costs no time, and give its result to `conclude`.
"""

import datetime
from dataclasses import dataclass, replace
from pathlib import Path

from opconform.diagnosis.placement import diagnosed
from opconform.engine.run import RunOptions, prepare_folder
from opconform.errors import InputError
from opconform.gate.baseline import Baseline, read_baseline
from opconform.gate.check import check_run
from opconform.gate.update import update_baseline
from opconform.reports.publish import publish
from opconform.results.file import read_run, write_run
from opconform.results.status import FAILED, OK, exit_status
from opconform.sources.catalogue.selection import Suite


@dataclass(frozen=True)
class Gate:
    baseline: Baseline
    updating: bool


def open_gate(path: Path | None, updating: bool, seed: int) -> Gate | None:
    if path is None:
        if updating:
            raise InputError("--update-baseline needs --baseline FILE")
        return None
    if updating:
        prepare_folder(path.parent)
    return Gate(read_baseline(path, seed, updating=updating), updating)


def conclude(suite: Suite, options: RunOptions | None, out: Path, *, exit_zero: bool, gate: Gate | None = None) -> int:
    """`options` is None where the backend is not at hand."""
    run = diagnosed(read_run(out), suite, options)
    if gate:
        baseline = gate.baseline
        if gate.updating:
            update_baseline(baseline, run)
            baseline = read_baseline(baseline.path, baseline.seed)
        run = replace(run, gate=check_run(baseline, run, datetime.date.today()))
    if run.findings or run.gate:
        write_run(run, out)
    publish(run, out)
    status = exit_status(run)
    return OK if exit_zero and status == FAILED else status
