"""Makes reports of what was stored earlier: the results of runs, or the outputs that a device wrote for an export."""

import os
from collections.abc import Sequence
from pathlib import Path

from opconform.api.report import Report, report_on
from opconform.api.running import run_suite, working_in
from opconform.engine.run import RunOptions
from opconform.errors import InputError
from opconform.exchange.returned import open_export
from opconform.files import prepare_folder
from opconform.gate.gating import open_gate
from opconform.results.diff import Difference, compare
from opconform.results.file import Run, read_runs, write_run
from opconform.results.folder import DIFF, clear_reports, hold_folder, refuse_foreign
from opconform.results.joining import join_sweeps
from opconform.results.listener import SILENT, Listener
from opconform.results.merge import as_a_share, merge


def _runs(folders: Sequence[Path], out: Path) -> dict[Path, Run]:
    return dict(zip(folders, read_runs(folders, scratch=out), strict=True))


def merge_runs(folders: Sequence[Path], out: Path, shares: Sequence[Path] = ()) -> Report:
    """Joins shards, machines, backends or versions into one run, and writes all its reports.

    `shares` are further runs, whose shards are all that was meant to run.
    """
    if not (folders or shares):
        raise InputError("name the folder of at least one run")
    with hold_folder(out):
        runs = _runs(list(dict.fromkeys([*folders, *shares])), out)
        run = join_sweeps(merge(runs | {folder: as_a_share(runs[folder]) for folder in shares}))
        del runs  # what the merge replaced
        clear_reports(out)
        write_run(run, out)
        return report_on(run, out)


def compare_runs(old: Path, new: Path, out: Path) -> Difference:
    """What broke, was fixed or changed. `out` is made ready for the page that shows it."""
    difference = compare(*read_runs([old, new], scratch=out if out.is_dir() and os.access(out, os.W_OK) else None))
    prepare_folder(out)
    refuse_foreign(out, DIFF)
    return difference


def judge_export(
    export: Path,
    out: Path | None = None,
    jobs: int | None = None,
    baseline: Path | None = None,
    update_baseline: bool = False,
    listener: Listener = SILENT,
) -> Report:
    """As `run`, with the files in an export's folder for a backend."""
    with working_in(out) as folder:
        returned = open_export(export)
        suite = returned.suite
        gate = open_gate(baseline, suite.library, suite.selection.seed, updating=update_baseline)
        if len(suite.plans) < returned.selected:
            listener.say(
                f"A claim narrows this export to {len(suite.plans):,} of {returned.selected:,} selected cases."
            )
        return run_suite(suite, RunOptions([returned.backend], jobs, export=str(export)), folder, gate, listener)
