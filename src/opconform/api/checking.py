"""Checks a user's model: as a whole, node by node, and in the runs of neighbours that optimisers fuse."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from numpy.typing import ArrayLike
from onnx import ModelProto

from opconform import dtypes
from opconform.adapter import Array
from opconform.api.arguments import Names, StrPath, as_tuple, optional_path, optional_text, selection_of, whole_number
from opconform.api.report import Report, report_on
from opconform.api.running import Diagnosis, InterruptedRun, run_options, run_suite, working_in
from opconform.diagnosis.blame import blamed
from opconform.diagnosis.half_precision import HALVES, converted_findings, converted_results, simulated_backend
from opconform.diagnosis.reruns import NoMoreReruns, Reruns, RerunSettings
from opconform.diagnosis.whole_model import ModelReview
from opconform.engine.run import RunOptions
from opconform.engine.startup import choose_backends, run_header
from opconform.errors import InputError
from opconform.gate.gating import Gate, open_gate
from opconform.graph.case import Case, Inputs
from opconform.limits import DEFAULT_DIAGNOSIS_SECONDS, DEFAULT_TIMEOUT
from opconform.lint.preflight import checked_library
from opconform.results.file import Run, now, write_run
from opconform.results.folder import HeldFolder, clear_reports
from opconform.results.listener import SILENT, Listener
from opconform.results.model import EndLine
from opconform.sources.model.cases import ModelCases, made_up_note, trace_of_made_up_inputs
from opconform.sources.model.given_inputs import check_dimensions, checked_inputs, read_inputs
from opconform.sources.model.loading import Model, load_model
from opconform.sources.model.trace import Borrow, trace_of
from opconform.spec.library import Library
from opconform.worker.memory import keep_freed_memory as keep_freed_memory  # for the command, which owns its process

InputSet = StrPath | Mapping[str, ArrayLike]


def check(
    model: StrPath | ModelProto,
    backends: Names | None = None,
    *,
    inputs: InputSet | Iterable[InputSet] | None = None,
    dims: Mapping[str, int] | None = None,
    as_dtype: str | None = None,
    specs: Names | None = None,
    seed: int = 0,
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
    """Finds out whether the backends compute this model rightly, and if one does not, which nodes it gets wrong.

    Each set of `inputs` is an array for each name, or a path as for `--inputs`. Without any, they are made up, and
    `dims` gives free dimensions their sizes. `as_dtype` asks whether the model can run in float16 or bfloat16, and
    then only the backends that are named run. The other arguments are those of `run`.
    """
    with working_in(out) as folder:
        options = run_options(backends, jobs, timeout, python, shard, scheduler, resume, diagnosis_time)
        half, selection = _half(as_dtype), selection_of(specs=specs, seed=seed)
        if options.scheduler is None:
            choose_backends(as_tuple(backends))  # a wrong name should cost no time
        library = checked_library([Path(path) for path in selection.specs])
        gate = open_gate(optional_path(baseline), library, selection.seed, updating=update_baseline)
        if not isinstance(model, str | os.PathLike | ModelProto):
            raise InputError(f"the model must be a path or an onnx.ModelProto, not {type(model).__name__}")
        loaded, sets, sizes = (
            load_model(model if isinstance(model, ModelProto) else Path(model)),
            _sets(inputs),
            _sizes(dims),
        )
        given = [arrays for one in sets for arrays in _arrays(one, loaded)]
        check_dimensions(sizes, loaded, given)
        with _borrowing(options, library) as borrow:
            traces = [trace_of(loaded, arrays, library, borrow) for arrays in given]
            traces = traces or [trace_of_made_up_inputs(loaded, sizes, selection.seed, library, borrow)]
        notes = (made_up_note(traces[0].inputs),) if traces[0].inputs and not given else ()
        source = ModelCases(library, selection, traces, _arguments(loaded, sets, sizes), notes)
        if half and not options.backends:
            return _conversion_alone(source, half, folder, gate)
        report = run_suite(source, options, folder, gate, listener, _Blame(source, options, half, saves=bool(folder)))
        if report.overview.run.end is None:
            raise InterruptedRun(report)
        return report


def _half(spelling: str | None) -> str | None:
    if (text := optional_text("as_dtype", spelling)) is None:
        return None
    if (dtype := dtypes.SPELLINGS.get(text.strip().lower())) not in HALVES:
        raise InputError(f"--as {text}: give {' or '.join(HALVES)}")
    return dtype


def _sets(inputs: InputSet | Iterable[InputSet] | None) -> list[InputSet]:
    is_one = isinstance(inputs, str | os.PathLike | Mapping) or not isinstance(inputs, Iterable)
    sets: list[InputSet] = [] if inputs is None else [inputs] if is_one else list(inputs)  # type: ignore[arg-type,list-item]
    if not all(isinstance(one, str | os.PathLike | Mapping) for one in sets):
        raise InputError("give each set of inputs as a dictionary of arrays by name, or as a path")
    return sets


def _sizes(dims: Mapping[str, int] | None) -> dict[str, int]:
    if not isinstance(dims, Mapping | None):
        raise InputError("give dims as a dictionary of sizes by name")
    return {str(name): whole_number(f"the size of {name}", size) for name, size in (dims or {}).items()}


def _arrays(given: InputSet, model: Model) -> list[Inputs]:
    return [checked_inputs(given, model)] if isinstance(given, Mapping) else read_inputs(Path(given), model)


def _arguments(model: Model, sets: Sequence[InputSet], sizes: Mapping[str, int]) -> tuple[str, ...]:
    if model.file is None or any(isinstance(one, Mapping) for one in sets):
        return ()
    words = [word for one in sets for word in ("--inputs", str(one))]
    return (model.name, *words, *(word for name, size in sizes.items() for word in ("--dim", f"{name}={size}")))


@contextmanager
def _borrowing(options: RunOptions, library: Library) -> Iterator[Borrow]:
    """A backend starts only when a node has no spec, and those before it could not run that node."""
    with ExitStack() as workers:
        lenders: list[Reruns] = []

        def borrow(case: Case) -> list[Array] | None:
            if not lenders and options.scheduler is None:
                settings = RerunSettings(options.timeout, math.inf)
                backends = choose_backends([str(label) for label in options.backends], options.python)
                lenders.extend(workers.enter_context(closing(Reruns(b, (), library, settings))) for b in backends)
            for lender in lenders:
                lender.begin_step()
                with suppress(NoMoreReruns):
                    for run in lender.examine(case).observation.runs:
                        arrays = [output.array for output in run.outputs if output.array is not None]
                        if len(arrays) == len(run.outputs):
                            lenders.sort(key=lambda other: other is not lender)
                            return arrays
            return None

        yield borrow


def _with_conversion(run: Run, source: ModelCases, dtype: str) -> Run:
    own = [result for parts in source.parts for result in converted_results(parts, dtype)]
    header = run.header.model_copy(update={"backends": [*run.header.backends, simulated_backend(dtype)]})
    results, findings = [*run.results, *own], [*run.findings, *converted_findings(own, dtype)]
    return Run(header, results, run.end and EndLine(finished=now(), results=len(results)), findings)


def _conversion_alone(source: ModelCases, dtype: str, folder: HeldFolder | None, gate: Gate | None) -> Report:
    run = _with_conversion(Run(run_header(source, []), [], EndLine(finished=now(), results=0)), source, dtype)
    run = gate.apply(run) if gate else run
    if folder:
        clear_reports(folder.path)
        write_run(run, folder.path)
    return report_on(run, folder.path if folder else None)


class _Blame(Diagnosis):
    source: ModelCases

    def __init__(self, source: ModelCases, options: RunOptions, half: str | None, *, saves: bool) -> None:
        super().__init__(source, options)
        self.review, self._half, self._saves = ModelReview(source), half, saves

    def announcement(self, run: Run) -> str:
        is_wrong = run.end and any(result.failed or result.suspected for result in run.results)
        return "Narrowing down what is wrong. Ctrl-C cuts this short, and loses no result." if is_wrong else ""

    def settled(self, run: Run) -> Run:
        try:
            run = blamed(run, self.source, self.options)
            return _with_conversion(run, self.source, self._half) if self._half and run.end else run
        except KeyboardInterrupt:
            if not self._saves:
                raise
            return replace(run, end=None)
