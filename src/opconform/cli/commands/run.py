"""`opconform run`."""

from typing import TYPE_CHECKING, Any

from opconform.cli import options, running

if TYPE_CHECKING:
    from opconform.api.report import Report


def run(
    profile: options.Profile = None,
    op: options.Ops = None,
    dtype: options.Dtypes = None,
    case: options.Cases = None,
    opset: options.Opset = None,
    seed: options.Seed = 0,
    **shared: Any,
) -> "Report":
    """Run cases on backends, judge them, and write the reports. With no -b, every usable backend runs."""
    from opconform.api import running as api

    return api.run(profile=profile, ops=op, dtypes=dtype, cases=case, opset=opset, seed=seed, **shared)


COMMANDS = {"run": running.command(run)}
