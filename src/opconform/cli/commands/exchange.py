"""`opconform export` and `opconform judge`."""

from pathlib import Path
from typing import Annotated

import typer

from opconform.cli import options
from opconform.text import counted, printable


def export(
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="A new or empty folder for the cases.")],
    profile: options.Profile = None,
    op: options.Ops = None,
    dtype: options.Dtypes = None,
    case: options.Cases = None,
    specs: options.Specs = None,
    seed: options.Seed = 0,
    claim: Annotated[Path | None, typer.Option("--claim", metavar="FILE", help="Only cases inside this claim.")] = None,
    extension: Annotated[
        list[str] | None, typer.Option("--extension", metavar="NAME", help="Also this extension's cases. May repeat.")
    ] = None,
) -> None:
    """Write cases in ONNX's test-data layout, for a device that cannot run Python."""
    from opconform.certificate.claim import read_claim
    from opconform.exchange.export import export_suite

    suite = read_claim(claim).cases_of(options.suite_from(profile, op, dtype, case, specs, seed))
    manifest = export_suite(suite, out, [name.strip().lower() for name in extension or ()])
    written = sum(each is not None for each in manifest.cases.values())
    probes = f", and {counted(len(manifest.probes), 'probe')} of the other ops in chains," if manifest.probes else ""
    print(printable(f"Wrote {counted(written, 'case')}{probes} to {out}."))
    if left_out := len(manifest.cases) - written:
        print(f"Left out {counted(left_out, 'case')} outside ONNX, which a device may refuse.")
    print("Run each folder's model.onnx on each test_data_set_N, and write actual_K.pb beside the inputs.")
    print("Where that fails, write the message to unsupported.txt or error.txt beside the model.")
    print(printable(f"Then describe the device in {out / 'device.yaml'}, and run `opconform judge`."))


def judge(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="An export, with the device's outputs in it.")],
    out: options.Out = options.DEFAULT_OUT,
    exit_zero: options.ExitZero = False,
    baseline: options.Baseline = None,
    update_baseline: options.UpdateBaseline = False,
) -> None:
    """Judge the outputs that a device wrote for exported cases, and write the reports."""
    from opconform.cli.conclude import conclude
    from opconform.cli.progress import RunProgress
    from opconform.engine.examiner import result_line
    from opconform.engine.startup import run_header
    from opconform.exchange.examine import examine_in_order
    from opconform.exchange.returned import ReturnedFolder
    from opconform.gate.gating import open_gate
    from opconform.results.file import FILE_NAME, ResultsWriter
    from opconform.results.folder import clear_reports, hold_folder

    with hold_folder(out) as held:
        returned = ReturnedFolder(folder)
        suite = returned.exported_suite()
        gate = open_gate(baseline, suite.library, suite.selection.seed, updating=update_baseline)
        clear_reports(out)
        (out / FILE_NAME).unlink(missing_ok=True)
        header = run_header(suite, [returned.info])
        with RunProgress() as progress, ResultsWriter(out, header) as writer:
            progress.start(header)
            for examination in examine_in_order(suite, returned):
                writer.write(result := result_line(returned.info.backend, examination))
                progress.advance(result)
            writer.finish()
        raise typer.Exit(conclude(suite, None, held, exit_zero=exit_zero, gate=gate))


COMMANDS = {"export": export, "judge": judge}
