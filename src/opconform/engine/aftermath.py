"""Diagnoses a finished run where its backends are: on this machine, or on the cluster."""

from collections.abc import Sequence
from dataclasses import replace

from opconform.backends.registry import Backend
from opconform.diagnosis.explain import explain
from opconform.engine.run import RunOptions
from opconform.engine.startup import choose_backends
from opconform.errors import InputError
from opconform.results.file import Run
from opconform.results.model import BackendInfo
from opconform.sources.catalogue.selection import Suite
from opconform.sources.sweep.plan import Sweep, failing_cases


def explained(run: Run, suite: Suite, backends: Sequence[Backend], timeout: float) -> Run:
    return explain(run, failing_cases(suite, run.results) if isinstance(suite, Sweep) else suite, backends, timeout)


def _failures_of(run: Run, info: BackendInfo) -> Run:
    failures = [each for each in run.results if each.failed and each.backend == info.backend]
    return Run(run.header.model_copy(update={"backends": [info]}), failures, run.end)


def _on_the_cluster(run: Run, suite: Suite, options: RunOptions) -> Run:
    from opconform.engine.cluster import ClusterPool

    assert options.scheduler is not None
    parts = [part for info in run.header.backends if (part := _failures_of(run, info)).results]
    with ClusterPool(options.scheduler, suite, options.python, options.timeout) as cluster:
        parts = [cluster.explain(part) or explained(part, suite, (), options.timeout) for part in parts]
    settled = {(each.backend, each.case): each for part in parts for each in part.results}
    results = [settled.get((each.backend, each.case), each) for each in run.results]
    return replace(run, results=results, findings=[line for part in parts for line in part.findings])


def diagnosed(run: Run, suite: Suite, options: RunOptions | None) -> Run:
    """Without `options`, or after an interruption, no backend is run again, and causes come from models alone."""
    failing = list(dict.fromkeys(each.backend for each in run.results if each.failed))
    if not failing:
        return run
    if options is None or run.end is None:
        return explained(run, suite, (), 0.0)
    if options.scheduler is None:
        return explained(run, suite, choose_backends(failing, options.python), options.timeout)
    try:
        return _on_the_cluster(run, suite, options)
    except (InputError, KeyboardInterrupt):  # the run itself is whole, so it still gets its reports
        return explained(run, suite, (), 0.0)
