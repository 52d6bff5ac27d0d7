"""Runs cases on backends, and takes the results through diagnosis and the gate to a report."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from opconform.api.arguments import (
    Dtypes,
    Names,
    StrPath,
    as_tuple,
    optional_path,
    optional_text,
    parsed_shard,
    seconds,
    selection_of,
    whole_number,
)
from opconform.api.report import Report, report_on
from opconform.collector import building_to_last
from opconform.diagnosis.fitting import with_hypotheses
from opconform.diagnosis.placement import diagnosed, reruns_backends
from opconform.engine.background import meanwhile
from opconform.engine.run import Interrupted, RunOptions, run_in_memory, run_to_folder
from opconform.engine.runner import Review
from opconform.floating_point import standard_floating_point
from opconform.gate.gating import Gate, open_gate
from opconform.limits import DEFAULT_DIAGNOSIS_SECONDS, DEFAULT_TIMEOUT
from opconform.lint.preflight import checked_library, load_suite
from opconform.results.file import FILE_NAME, Run, write_run
from opconform.results.folder import HeldFolder, hold_folder
from opconform.results.joining import join_sweeps
from opconform.results.listener import SILENT, Listener
from opconform.results.model import ResultLine
from opconform.sources.catalogue.selection import Suite
from opconform.sources.model.cases import ModelCases
from opconform.sources.source import Source
from opconform.sources.sweep.plan import SweepRequest, plan_sweep
from opconform.text import counted


class InterruptedRun(KeyboardInterrupt):
    """Ctrl-C ended a run, and its folder has the reports of what was finished."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = report


def run(
    backends: Names | None = None,
    *,
    profile: str | None = None,
    ops: Names | None = None,
    dtypes: Dtypes | None = None,
    cases: Names | None = None,
    specs: Names | None = None,
    seed: int = 0,
    opset: int | None = None,
    out: StrPath | None = None,
    baseline: StrPath | None = None,
    update_baseline: bool = False,
    jobs: int | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    python: StrPath | None = None,
    shard: tuple[int, int] | str | None = None,
    scheduler: str | None = None,
    resume: bool = False,
    diagnosis_time: float = DEFAULT_DIAGNOSIS_SECONDS,
    listener: Listener = SILENT,
) -> Report:
    """Runs the selected cases on the backends, judges them, and finds the causes of failures.

    Each argument means what the option of `opconform run` with that name does. With no backend, every usable one
    runs. It prints nothing, and writes the results and reports only if `out` names a folder.
    Raises `InputError` where the command would end with status 2.
    """
    with working_in(out) as folder:
        options = run_options(backends, jobs, timeout, python, shard, scheduler, resume, diagnosis_time)
        with building_to_last():
            suite = load_suite(selection_of(profile, ops, dtypes, cases, specs, seed, opset))
        gate = open_gate(optional_path(baseline), suite.library, suite.selection.seed, updating=update_baseline)
        return run_suite(suite, options, folder, gate, listener)


def sweep(
    op: str,
    dtype: str,
    backends: Names | None = None,
    *,
    given: Names | None = None,
    setting: str | None = None,
    opset: int | None = None,
    form: str = "constant",
    specs: Names | None = None,
    out: StrPath | None = None,
    baseline: StrPath | None = None,
    update_baseline: bool = False,
    jobs: int | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    python: str | None = None,
    shard: tuple[int, int] | str | None = None,
    scheduler: str | None = None,
    resume: bool = False,
    diagnosis_time: float = DEFAULT_DIAGNOSIS_SECONDS,
    listener: Listener = SILENT,
) -> Report:
    """As `run`, for one op on every value of a dtype. `given` holds what `--set` does."""
    with working_in(out) as folder:
        options = run_options(backends, jobs, timeout, python, shard, scheduler, resume, diagnosis_time)
        paths = as_tuple(specs)
        request = SweepRequest(
            op=op, dtype=dtype, opset=opset, setting=setting, given=as_tuple(given), form=form.lower(), specs=paths
        )
        parts = plan_sweep(request, checked_library([Path(path) for path in paths]))
        gate = open_gate(optional_path(baseline), parts.library, parts.selection.seed, updating=update_baseline)
        return run_suite(parts, options, folder, gate, listener)


def run_options(
    backends: Names | None,
    jobs: int | None,
    timeout: float,
    python: StrPath | None,
    shard: tuple[int, int] | str | None,
    scheduler: str | None,
    resume: bool,
    diagnosis_time: float,
) -> RunOptions:
    return RunOptions(
        as_tuple(backends),
        None if jobs is None else whole_number("jobs", jobs),
        seconds("timeout", timeout),
        None if python is None else str(python),
        parsed_shard(shard),
        optional_text("scheduler", scheduler),
        resume,
        seconds("diagnosis_time", diagnosis_time),
    )


@contextmanager
def working_in(out: StrPath | None, *, certifying: bool = False) -> Iterator[HeldFolder | None]:
    """Goes round a whole run. It holds the folder, and keeps the run's state and the caller's apart."""
    was_frozen = gc.get_freeze_count()
    try:
        path = optional_path(out)
        holding = nullcontext() if path is None else hold_folder(path, certifying=certifying)
        with standard_floating_point(), holding as folder:
            yield folder
    finally:
        # `building_to_last` takes everything out of the collector's sight, the caller's objects too.
        if not was_frozen:
            gc.unfreeze()


class Diagnosis:
    """How the causes of a run's failures are found. A command whose cases need more has a subclass."""

    def __init__(self, source: Source, options: RunOptions) -> None:
        self.source, self.options = source, options
        self.review: Review = with_hypotheses

    def announcement(self, run: Run) -> str:
        """What the user is told if `settled` will run backends again. Otherwise it is empty."""
        if not reruns_backends(run, self.options):
            return ""
        failures = counted(sum(result.failed for result in run.results), "failure")
        return f"Looking for the causes of {failures}. Ctrl-C cuts this short, and loses no result."

    def settled(self, run: Run) -> Run:
        return diagnosed(run, self.source, self.options)


def run_suite(
    suite: Suite | ModelCases,
    options: RunOptions,
    folder: HeldFolder | None,
    gate: Gate | None,
    listener: Listener = SILENT,
    diagnosis: Diagnosis | None = None,
) -> Report:
    """Call it inside `working_in`."""
    diagnosis = diagnosis or Diagnosis(suite, options)
    review = gate.reviewing(diagnosis.review) if gate else diagnosis.review
    if folder is None:
        run = diagnosis.settled(join_sweeps(run_in_memory(suite, options, listener, review)))
        return report_on(gate.apply(run) if gate else run, None)
    try:
        run_to_folder(suite, options, folder.path, listener, review)
    except Interrupted:
        raise InterruptedRun(conclude(diagnosis, folder, gate, listener)) from None
    return conclude(diagnosis, folder, gate, listener)


def conclude(diagnosis: Diagnosis, folder: HeldFolder, gate: Gate | None, listener: Listener = SILENT) -> Report:
    """Diagnoses and gates the results in the folder, and writes the reports."""
    stored = folder.read_run()
    with (folder.path / FILE_NAME).open(encoding="utf-8") as lines:  # an open file outlives its replacement
        run = _diagnosed_after_saving(stored, diagnosis, folder, gate, listener)
        # In an unfinished run, the last line may lack its end.
        earlier = zip(stored.results, islice(lines, 1, None), strict=False) if stored.end and not stored.summed else ()
        return _save(gate.apply(run) if gate else run, stored, folder, earlier)


def _diagnosed_after_saving(
    stored: Run, diagnosis: Diagnosis, folder: HeldFolder, gate: Gate | None, listener: Listener
) -> Run:
    run = join_sweeps(stored)
    if announcement := diagnosis.announcement(run):
        listener.say(announcement)
        # Reruns can hang, and CI may kill them. So reports are written at once, while the workers start.
        with meanwhile(partial(_save_as_it_is, run, stored, folder, gate)):
            return diagnosis.settled(run)
    return diagnosis.settled(run)


def _save_as_it_is(run: Run, stored: Run, folder: HeldFolder, gate: Gate | None) -> None:
    _save(replace(gate, updating=False).apply(run) if gate else run, stored, folder)


def _save(run: Run, stored: Run, folder: HeldFolder, earlier: Iterable[tuple[ResultLine, str]] = ()) -> Report:
    if run is not stored:
        write_run(run, folder.path, earlier)
    return report_on(run, folder.path)
