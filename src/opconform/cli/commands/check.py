"""`opconform check`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from opconform.cli import options, running
from opconform.errors import InputError

if TYPE_CHECKING:
    from opconform.api.report import Report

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
    inputs: _Inputs = None,
    dim: _Dims = None,
    as_dtype: _As = None,
    seed: options.Seed = 0,
    **shared: Any,
) -> "Report":
    """Check that backends compute a model rightly, and find the nodes that they get wrong."""
    from opconform.api import checking as api
    from opconform.results.folder import withdraw_summaries
    from opconform.worker.memory import keep_freed_memory

    keep_freed_memory()  # the trace is made in this process
    try:
        sizes = _sizes(dim or [])
    except InputError:
        withdraw_summaries(shared["out"])
        raise
    return api.check(model, inputs=inputs, dims=sizes, as_dtype=as_dtype, seed=seed, **shared)


COMMANDS = {"check": running.command(check)}
