"""`opconform fuzz`."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from opconform.cli import running
from opconform.limits import DEFAULT_GRAPHS

if TYPE_CHECKING:
    from opconform.api.report import Report

_Graphs = Annotated[
    int | None, Option("--graphs", metavar="N", help=f"How many graphs: {DEFAULT_GRAPHS:,} by default.")
]
_Minutes = Annotated[float | None, Option("--minutes", metavar="M", help="Make graphs for this long instead.")]
_Seed = Annotated[int, Option("--seed", metavar="N", help="Another seed gives other graphs.")]
_Ops = Annotated[list[str] | None, Option("--op", metavar="OP", help="Each graph holds one of these ops. May repeat.")]
_Opset = Annotated[int | None, Option("--opset", metavar="N", help="Every graph has this opset.")]


def fuzz(
    graphs: _Graphs = None,
    minutes: _Minutes = None,
    seed: _Seed = 0,
    op: _Ops = None,
    opset: _Opset = None,
    **shared: Any,
) -> "Report":
    """Run random graphs of a few nodes, to find the bugs that optimisers make."""
    from opconform.api import fuzzing

    return fuzzing.fuzz(graphs=graphs, minutes=minutes, seed=seed, ops=op, opset=opset, **shared)


COMMANDS = {"fuzz": running.command(fuzz, unit="graph")}
