"""`opconform run`."""

import typer

from opconform.cli import options, running
from opconform.limits import DEFAULT_TIMEOUT


def run(
    profile: options.Profile = None,
    op: options.Ops = None,
    dtype: options.Dtypes = None,
    case: options.Cases = None,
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
) -> None:
    """Run cases on backends, judge them, and write the reports. With no -b, every usable backend runs."""
    from opconform.cli.conclude import conclude
    from opconform.engine.run import RunOptions
    from opconform.gate.gating import open_gate
    from opconform.results.folder import hold_folder

    with hold_folder(out) as folder:
        run_options = RunOptions(backend or (), jobs, timeout, python, running.parse_shard(shard), scheduler, resume)
        suite = options.suite_from(profile, op, dtype, case, specs, seed)
        gate = open_gate(baseline, suite.library, seed, updating=update_baseline)
        running.run_with_progress(suite, run_options, out)
        raise typer.Exit(conclude(suite, run_options, folder, exit_zero=exit_zero, gate=gate))


COMMANDS = {"run": run}
