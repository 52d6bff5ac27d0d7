"""`opconform check`."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from opconform.cli import options, running
from opconform.errors import InputError
from opconform.limits import DEFAULT_DIAGNOSIS_SECONDS, DEFAULT_TIMEOUT

_Model = Annotated[Path, Argument(metavar="MODEL.onnx", help="The model to check.")]
_Inputs = Annotated[
    list[Path] | None,
    Option(
        "--inputs", metavar="PATH", help="An .npz file or a test_data_set folder. May repeat. Else they are made up."
    ),
]
_Dims = Annotated[list[str] | None, Option("--dim", metavar="NAME=N", help="A free dimension's size. May repeat.")]
_As = Annotated[str | None, Option("--as", metavar="DTYPE", help="Ask whether it can run in float16 or bfloat16.")]


def _sizes(pairs: list[str]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for pair in pairs:
        found = re.fullmatch(r"(.+)=\s*([0-9]{1,18})\s*", pair)
        if not found or found[1].strip() in sizes:
            raise InputError(f"--dim {pair}: write each dimension once, as NAME=N with a whole number")
        sizes[found[1].strip()] = int(found[2])
    return sizes


def check(
    model: _Model,
    backend: options.Backends = None,
    inputs: _Inputs = None,
    dim: _Dims = None,
    as_dtype: _As = None,
    specs: options.Specs = None,
    seed: options.Seed = 0,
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
    """Check that backends compute a model rightly, and find the nodes that they get wrong."""
    from opconform.api import checking as api
    from opconform.results.folder import withdraw_summaries

    try:
        sizes = _sizes(dim or [])
    except InputError:
        withdraw_summaries(out)
        raise
    report = running.with_progress(
        lambda listener: api.check(
            model,
            backend,
            inputs=inputs,
            dims=sizes,
            as_dtype=as_dtype,
            specs=specs,
            seed=seed,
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


COMMANDS = {"check": check}
