"""`opconform fuzz`: runs random graphs on backends."""

import math
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from opconform.api.arguments import Names, StrPath, as_tuple, optional_path, seconds, whole_number
from opconform.api.report import Report
from opconform.api.running import Diagnosis, InterruptedRun, conclude, run_options, working_in
from opconform.diagnosis.placement import diagnosed
from opconform.engine.run import Interrupted, RunOptions
from opconform.engine.stream import stream_to_folder
from opconform.errors import InputError
from opconform.gate.gating import open_gate
from opconform.limits import DEFAULT_DIAGNOSIS_SECONDS, DEFAULT_GRAPHS, DEFAULT_TIMEOUT, MOST_GRAPHS
from opconform.lint.preflight import checked_library
from opconform.results.file import Run
from opconform.results.listener import SILENT, Listener
from opconform.sources.catalogue.narrowing import check_opset
from opconform.sources.fuzz.generator import Generator
from opconform.sources.fuzz.graphs import RandomGraphs
from opconform.sources.fuzz.ids import edition
from opconform.sources.fuzz.request import FuzzRequest
from opconform.spec.library import Library

_OLDEST_OPSET = 7
_SEED_LIMIT = 10**39


def fuzz(
    backends: Names | None = None,
    *,
    out: StrPath,
    graphs: int | None = None,
    minutes: float | None = None,
    seed: int = 0,
    ops: Names | None = None,
    opset: int | None = None,
    specs: Names | None = None,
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
    """As `run`, on random graphs. Of a long run, the report's `results` leave out most that did not fail."""
    with working_in(out) as folder:
        assert folder
        options = run_options(backends, jobs, timeout, python, shard, scheduler, resume, diagnosis_time)
        paths = as_tuple(specs)
        library = checked_library([Path(path) for path in paths])
        source = RandomGraphs(_request(library, graphs, minutes, seed, as_tuple(ops), opset), library, paths)
        gate = open_gate(optional_path(baseline), library, 0, updating=update_baseline)
        diagnosis = _GraphDiagnosis(source, options)
        try:
            stream_to_folder(source, options, folder.path, listener, diagnosis.review)
        except Interrupted:
            raise InterruptedRun(conclude(diagnosis, folder, gate, listener)) from None
        return conclude(diagnosis, folder, gate, listener)


def _request(
    library: Library, graphs: int | None, minutes: float | None, seed: int, ops: tuple[str, ...], opset: int | None
) -> FuzzRequest:
    if graphs is not None and minutes is not None:
        raise InputError("give --graphs or --minutes, not both")
    if minutes is None:
        graphs = DEFAULT_GRAPHS if graphs is None else whole_number("graphs", graphs)
        if not 1 <= graphs <= MOST_GRAPHS:
            raise InputError(f"--graphs {graphs}: give a number from 1 to {MOST_GRAPHS:,}")
    elif not 0 < seconds("minutes", minutes) < math.inf:
        raise InputError(f"--minutes {minutes:g}: give a positive number")
    if abs(whole_number("seed", seed)) >= _SEED_LIMIT:
        raise InputError("--seed: give a number of fewer than 40 digits")
    check_opset(opset)
    if opset is not None and opset < _OLDEST_OPSET:
        raise InputError(f"--opset {opset}: random graphs begin at opset {_OLDEST_OPSET}")
    named = tuple(sorted({library[op].op for op in ops}))
    generator = Generator(library)
    for op in named:
        generator.check_that_it_makes(op, opset)
    return FuzzRequest(edition=edition(library), seed=seed, ops=named, opset=opset, graphs=graphs, minutes=minutes)


class _GraphDiagnosis(Diagnosis):
    def __init__(self, graphs: RandomGraphs, options: RunOptions) -> None:
        super().__init__(graphs, options)
        self._graphs, self._started = graphs, time.monotonic()

    def settled(self, run: Run) -> Run:
        """A long search finds more failures, so by default it gets more time to shrink them."""
        options = self.options
        if options.diagnosis_time == DEFAULT_DIAGNOSIS_SECONDS:
            options = replace(
                options, diagnosis_time=max(options.diagnosis_time, (time.monotonic() - self._started) / 2)
            )
        failing = self._graphs.only(result.case for result in run.results if result.failed)
        return diagnosed(_with_its_count(run), failing, options)


def _with_its_count(run: Run) -> Run:
    """How many graphs fit into some minutes is known only now."""
    if run.header.cases:
        return run
    counts = Counter[str]()
    for (backend, _, _), count in run.outcomes().items():
        counts[backend] += count
    return replace(run, header=run.header.model_copy(update={"cases": max(counts.values(), default=0)}))
