"""`opconform sweep`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from opconform.cli import options, running
from opconform.limits import DEFAULT_TIMEOUT

_Op = Annotated[str, Option("--op", metavar="OP", help="An op with one varying input.")]
_Dtype = Annotated[str, Option("--dtype", metavar="DTYPE", help="That input's dtype, of up to 32 bits.")]
_Given = Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="A parameter's value. May repeat.")]
_Setting = Annotated[str | None, Option("--setting", metavar="NAME", help="One of the spec's settings.")]
_Opset = Annotated[int | None, Option("--opset", metavar="N", help="Use the op of this opset, not the newest.")]
_Form = Annotated[str, Option("--form", metavar="FORM", help="Tensor parameters are `constant` or `fed`.")]


def sweep(
    op: _Op,
    dtype: _Dtype,
    given: _Given = None,
    setting: _Setting = None,
    opset: _Opset = None,
    form: _Form = "constant",
    specs: options.Specs = None,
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
    """Run one op on every value of a dtype, and report the failing ranges and the worst error."""
    from opconform.cli.conclude import conclude
    from opconform.engine.run import RunOptions
    from opconform.gate.gating import open_gate
    from opconform.lint.preflight import checked_library
    from opconform.results.file import write_run
    from opconform.results.folder import hold_folder
    from opconform.results.joining import join_sweeps
    from opconform.sources.sweep.plan import SweepRequest, plan_sweep

    with hold_folder(out) as folder:
        run_options = RunOptions(backend or (), jobs, timeout, python, running.parse_shard(shard), scheduler, resume)
        paths = tuple(map(str, specs or ()))
        request = SweepRequest(
            op=op, dtype=dtype, opset=opset, setting=setting, given=tuple(given or ()), form=form.lower(), specs=paths
        )
        parts = plan_sweep(request, checked_library([Path(path) for path in paths]))
        gate = open_gate(baseline, parts.library, parts.selection.seed, updating=update_baseline)
        running.run_with_progress(parts, run_options, out, unit="part")
        write_run(join_sweeps(folder.read_run()), out)
        raise typer.Exit(conclude(parts, run_options, folder, exit_zero=exit_zero, gate=gate))


COMMANDS = {"sweep": sweep}
