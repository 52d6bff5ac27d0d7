"""What follows a run's last result: the diagnosis, the gate, the reports and the exit status."""

from opconform.diagnosis.placement import diagnosed
from opconform.engine.run import RunOptions
from opconform.gate.gating import Gate
from opconform.reports.publish import publish
from opconform.results.file import write_run
from opconform.results.folder import HeldFolder
from opconform.results.status import FAILED, OK, exit_status
from opconform.sources.catalogue.selection import Suite


def conclude(
    suite: Suite, options: RunOptions | None, folder: HeldFolder, *, exit_zero: bool, gate: Gate | None = None
) -> int:
    """`options` is None where the backend is not at hand."""
    run = diagnosed(folder.read_run(), suite, options)
    if gate:
        run = gate.apply(run)
    if run.findings or run.gate:
        write_run(run, folder.path)
    publish(run, folder.path)
    status = exit_status(run)
    return OK if exit_zero and status == FAILED else status
