"""`opconform sweep`."""

from typing import Annotated

from typer import Option

from opconform.cli import options, running
from opconform.limits import DEFAULT_DIAGNOSIS_SECONDS, DEFAULT_TIMEOUT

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
    diagnosis_time: running.DiagnosisTime = DEFAULT_DIAGNOSIS_SECONDS,
) -> None:
    """Run one op on every value of a dtype, and report the failing ranges and the worst error."""
    from opconform.api import running as api

    report = running.with_progress(
        lambda listener: api.sweep(
            op,
            dtype,
            backend,
            given=given,
            setting=setting,
            opset=opset,
            form=form,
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
        ),
        unit="part",
    )
    running.finish(report, exit_zero=exit_zero)


COMMANDS = {"sweep": sweep}
