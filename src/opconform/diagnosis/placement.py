"""Diagnoses a finished run where its backends are: on this machine, or on the cluster."""

from dataclasses import replace
from functools import partial

from opconform.diagnosis.explain import explain
from opconform.diagnosis.reruns import RerunSettings
from opconform.engine.remote import PortableWorkload
from opconform.engine.run import RunOptions
from opconform.engine.runner import Workload
from opconform.engine.startup import choose_backends, identity, start_backends
from opconform.errors import InputError
from opconform.results.file import Run
from opconform.results.model import BackendInfo
from opconform.sources.source import Source

_SECONDS_AFTER_INTERRUPTION = 20.0


def _settings(run: Run, options: RunOptions) -> RerunSettings:
    if run.end is None and options.diagnosis_time > _SECONDS_AFTER_INTERRUPTION:
        timeout = min(options.timeout, _SECONDS_AFTER_INTERRUPTION)
        return RerunSettings(timeout, _SECONDS_AFTER_INTERRUPTION, allowed_by="that follow an interruption")
    return RerunSettings(options.timeout, options.diagnosis_time)


def _failures_of(run: Run, info: BackendInfo) -> Run:
    failures = [result for result in run.results if result.failed and result.backend == info.backend]
    return Run(run.header.model_copy(update={"backends": [info]}), failures, run.end)


def _on_a_dask_worker(failures: Run, options: RunOptions, workload: PortableWorkload) -> Run | None:
    """Diagnoses one backend's failures. None if this machine lacks the backend on which they were seen."""
    (info,) = failures.header.backends
    backends = choose_backends([info.backend], options.python)
    with start_backends(backends, requested=True, timeout=options.timeout) as (started,):
        if not started.driver or identity(started.info) != identity(info):
            return None
    return explain(failures, workload.here().source, backends, _settings(failures, options))


def _on_the_cluster(run: Run, source: Source, options: RunOptions) -> Run:
    from opconform.engine.cluster import ClusterPool

    assert options.scheduler is not None
    parts = [part for info in run.header.backends if (part := _failures_of(run, info)).results]
    with ClusterPool(options.scheduler, Workload(source), options.python) as cluster:
        parts = [
            cluster.first_answer(partial(_on_a_dask_worker, part, options)) or explain(part, source) for part in parts
        ]
    settled = {(result.backend, result.case): result for part in parts for result in part.results}
    results = [settled.get((result.backend, result.case), result) for result in run.results]
    return replace(run, results=results, findings=[line for part in parts for line in part.findings])


def reruns_backends(run: Run, options: RunOptions | None) -> bool:
    """Whether `diagnosed` will run cases again. It does not on stored outputs, nor after an interruption.

    Fuzzing is the exception, since Ctrl-C is a usual way to end it, and its failures say little until they are shrunk.
    """
    has_workers = options is not None and all(isinstance(backend, str) for backend in options.backends)
    return has_workers and bool(run.end or run.header.fuzz) and any(result.failed for result in run.results)


def diagnosed(run: Run, source: Source, options: RunOptions | None) -> Run:
    """The run with its causes settled and its findings written. Without reruns, causes come from hypotheses alone."""
    if not any(result.failed for result in run.results):
        return run
    if options is None or not reruns_backends(run, options):
        return explain(run, source)
    if options.scheduler is None:
        settings = replace(_settings(run, options), may_fork=True)
        usable = [info.backend for info in run.header.backends if info.usable and not info.simulates]
        return explain(run, source, choose_backends(usable, options.python), settings)
    try:
        return _on_the_cluster(run, source, options)
    except (InputError, KeyboardInterrupt):  # the run itself is whole, so it still gets its reports
        return explain(run, source)
