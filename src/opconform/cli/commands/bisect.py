"""`opconform bisect`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from opconform.cli import options
from opconform.errors import InputError
from opconform.limits import DEFAULT_TIMEOUT
from opconform.text import printable

_Backend = Annotated[
    str, Option("--backend", "-b", metavar="BACKEND", help="Add ==VERSION to name a release that has the fault.")
]
_Model = Annotated[Path | None, Option("--model", metavar="MODEL.onnx", help="Follow this model, in place of cases.")]
_From = Annotated[str | None, Option("--from", metavar="VERSION", help="The oldest release to try.")]
_To = Annotated[str | None, Option("--to", metavar="VERSION", help="The newest release to try.")]
_Every = Annotated[bool, Option("--every", help="Try every release, so that no short-lived fault is missed.")]


def bisect(
    backend: _Backend,
    profile: options.Profile = None,
    op: options.Ops = None,
    dtype: options.Dtypes = None,
    case: options.Cases = None,
    opset: options.Opset = None,
    model: _Model = None,
    inputs: options.Inputs = None,
    dim: options.Dims = None,
    oldest: _From = None,
    newest: _To = None,
    every: _Every = False,
    specs: options.Specs = None,
    seed: options.Seed = 0,
    out: options.Out = options.DEFAULT_OUT,
    jobs: options.Jobs = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    python: options.Python = None,
    exit_zero: options.ExitZero = False,
) -> None:
    """Find the release of a runtime that brought a fault, and the one that mended it. It installs those it tries."""
    from opconform.api import bisecting as api
    from opconform.api.arguments import selection_of
    from opconform.cli.progress import RunProgress
    from opconform.results.status import FAILED, OK

    def prepare() -> api.Attempt:
        chooses_cases = bool(profile or op or dtype or case or opset is not None)
        if model is None:
            if not (chooses_cases or specs) or inputs or dim:
                raise InputError("say what to follow: cases, as with --case, or a --model and its --inputs")
            return api.running_cases(selection_of(profile, op, dtype, case, specs, seed, opset), jobs, timeout, python)
        if chooses_cases:
            raise InputError("give either --model or a selection of cases, and not both")
        given = {"inputs": inputs, "dims": options.sizes_of(dim or []), "specs": specs, "seed": seed}
        return api.checking_model(model, **given, jobs=jobs, timeout=timeout, python=python)

    with RunProgress() as progress:
        found = api.bisect(backend, prepare, out, oldest=oldest, newest=newest, every=every, listener=progress)
    print(found.text)
    if found.page:
        print(f"\nReport: {printable(str(found.page))}")
    raise typer.Exit(OK if exit_zero and found.status == FAILED else found.status)


COMMANDS = {"bisect": bisect}
