"""`opconform export` and `opconform judge`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from opconform.cli import options, running
from opconform.text import counted, printable


def export(
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="A new or empty folder for the cases.")],
    profile: options.Profile = None,
    op: options.Ops = None,
    dtype: options.Dtypes = None,
    case: options.Cases = None,
    opset: options.Opset = None,
    specs: options.Specs = None,
    seed: options.Seed = 0,
    claim: Annotated[Path | None, typer.Option("--claim", metavar="FILE", help="Only cases inside this claim.")] = None,
    extension: Annotated[
        list[str] | None, typer.Option("--extension", metavar="NAME", help="Also this extension's cases. May repeat.")
    ] = None,
) -> None:
    """Write cases in ONNX's test-data layout, for a device that cannot run Python."""
    from opconform.api.certification import export_cases
    from opconform.api.inspection import select_cases

    wrote = export_cases(select_cases(profile, op, dtype, case, specs, seed, opset), out, claim, extension or ())
    probes = f", and {counted(wrote.probes, 'probe')} of the other ops in chains," if wrote.probes else ""
    print(printable(f"Wrote {counted(wrote.cases, 'case')}{probes} to {out}."))
    if wrote.outside_onnx:
        print(f"Left out {counted(wrote.outside_onnx, 'case')} outside ONNX, which a device may refuse.")
    print("Run each folder's model.onnx on each test_data_set_N, and write actual_K.pb beside the inputs.")
    print("Where that fails, write the message to unsupported.txt or error.txt beside the model.")
    print(printable(f"Then describe the device in {wrote.device_file}, and run `opconform judge`."))


def judge(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="An export, with the device's outputs in it.")],
    out: options.Out = options.DEFAULT_OUT,
    jobs: options.Jobs = None,
    exit_zero: options.ExitZero = False,
    baseline: options.Baseline = None,
    update_baseline: options.UpdateBaseline = False,
) -> None:
    """Judge the outputs that a device wrote for exported cases, and write the reports."""
    from opconform.api.stored_runs import judge_export

    judging = partial(judge_export, folder, out, jobs, baseline, update_baseline)
    running.finish(running.with_progress(judging, resumes=False), exit_zero=exit_zero)


COMMANDS = {"export": export, "judge": judge}
