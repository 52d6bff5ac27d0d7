"""The commands that run no case: `backends`, `list`, `show` and `lint`."""

import sys
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from opconform.cli import options
from opconform.errors import InputError
from opconform.text import counted, printable


def backends(backend: options.Backends = None, python: options.Python = None) -> None:
    """List each backend: usable here or not, why not, and how to get it."""
    from opconform.api.inspection import describe_backends

    infos = describe_backends(backend, python)
    width = max(len(info.backend) for info in infos)
    for info in infos:
        settings = ", ".join(
            f"{name}={str(value).lower() if isinstance(value, bool) else value}"
            for name, value in info.settings.items()
        )
        detail = f"{info.runtime} {info.version} on {info.device}" + (f"\noptions: {settings}" if settings else "")
        first, _, rest = printable(detail if info.usable else info.reason).partition("\n")
        print(f"{printable(info.backend):{width}}  {'usable' if info.usable else 'not usable':10}  {first}")
        if rest:
            print(textwrap.indent(rest, " " * (width + 14)))
    if backend and not all(info.usable for info in infos):
        raise typer.Exit(3)


def list_cases(
    profile: options.Profile = None,
    op: options.Ops = None,
    dtype: options.Dtypes = None,
    case: options.Cases = None,
    opset: options.Opset = None,
    specs: options.Specs = None,
    seed: options.Seed = 0,
) -> None:
    """Print the ids of the selected cases, one a line."""
    from opconform.api.inspection import select_cases

    print("\n".join(plan.id for plan in select_cases(profile, op, dtype, case, specs, seed, opset).plans))


def show(
    case: Annotated[str, typer.Argument(help="A case's id.", metavar="CASE")],
    specs: options.Specs = None,
    seed: options.Seed = 0,
    rows: Annotated[int, typer.Option(metavar="N", min=1, help="How many different elements to list.")] = 60,
) -> None:
    """Show a case: its program, its inputs and the allowed answers."""
    from opconform.api.inspection import select_cases
    from opconform.api.show import describe_case

    suite = select_cases(cases=case, specs=specs, seed=seed)
    if len(suite.plans) > 1:
        raise InputError(f"'{case}' matches {len(suite.plans):,} cases, such as {suite.plans[0].id}. Name one.")
    print(printable("\n".join(describe_case(suite, suite.plans[0], rows))))


def lint(
    paths: Annotated[list[Path], typer.Argument(help="Spec files, or folders of them.", metavar="PATH...")],
) -> None:
    """Check specs: structure, expressions, examples, and signatures against ONNX's."""
    from opconform.api.inspection import lint_specs

    report = lint_specs(paths)
    for kind, faults in (("warning", report.warnings), ("error", report.errors)):
        for fault in faults:
            print(f"{kind}: {printable(str(fault))}", file=sys.stderr)
    if report.errors:
        raise typer.Exit(2)
    print(f"{counted(len(report.files), 'spec')} checked, no errors")


COMMANDS = {"backends": backends, "list": list_cases, "show": show, "lint": lint}
