"""`opconform run`."""

from opconform.cli import options, running
from opconform.limits import DEFAULT_DIAGNOSIS_SECONDS, DEFAULT_TIMEOUT


def run(
    profile: options.Profile = None,
    op: options.Ops = None,
    dtype: options.Dtypes = None,
    case: options.Cases = None,
    opset: options.Opset = None,
    specs: options.Specs = None,
    seed: options.Seed = 0,
    backend: options.Backends = None,
    out: options.Out = options.DEFAULT_OUT,
    jobs: options.Jobs = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    python: options.Python = None,
    exit_zero: options.ExitZero = False,
    baseline: options.Baseline = None,
    update_baseline: options.UpdateBaseline = False,
    shard: running.Shard = None,
    scheduler: running.Scheduler = None,
    resume: running.Resume = False,
    diagnosis_time: running.DiagnosisTime = DEFAULT_DIAGNOSIS_SECONDS,
) -> None:
    """Run cases on backends, judge them, and write the reports. With no -b, every usable backend runs."""
    from opconform.api import running as api

    report = running.with_progress(
        lambda listener: api.run(
            backend,
            profile=profile,
            ops=op,
            dtypes=dtype,
            cases=case,
            opset=opset,
            seed=seed,
            specs=specs,
            out=out,
            baseline=baseline,
            update_baseline=update_baseline,
            jobs=jobs,
            timeout=timeout,
            python=python,
            shard=shard,
            scheduler=scheduler,
            resume=resume,
            diagnosis_time=diagnosis_time,
            listener=listener,
        )
    )
    running.finish(report, exit_zero=exit_zero)


COMMANDS = {"run": run}
