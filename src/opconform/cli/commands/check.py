"""`opconform check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from opconform.cli import options, running
from opconform.errors import InputError

if TYPE_CHECKING:
    from opconform.api.report import Report

_Model = Annotated[Path, Argument(metavar="MODEL.onnx", help="The model to check.")]
_As = Annotated[str | None, Option("--as", metavar="DTYPE", help="Ask whether it can run in float16 or bfloat16.")]


def check(
    model: _Model,
    inputs: options.Inputs = None,
    dim: options.Dims = None,
    as_dtype: _As = None,
    seed: options.Seed = 0,
    **shared: Any,
) -> "Report":
    """Check that backends compute a model rightly, and find the nodes that they get wrong."""
    from opconform.api import checking as api
    from opconform.results.folder import withdraw_summaries

    api.keep_freed_memory()  # the trace is made in this process
    try:
        sizes = options.sizes_of(dim or [])
    except InputError:
        withdraw_summaries(shared["out"])
        raise
    return api.check(model, inputs=inputs, dims=sizes, as_dtype=as_dtype, seed=seed, **shared)


COMMANDS = {"check": running.command(check)}
