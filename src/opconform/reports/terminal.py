"""The summary on a terminal."""

from collections import Counter

from rich.console import Console

from opconform.results.file import Run
from opconform.results.status import why_incomplete
from opconform.text import printable


def print_summary(run: Run, console: Console) -> None:
    counts = Counter((each.backend, each.op, each.outcome) for each in run.results)
    for (backend, op, outcome), count in sorted(counts.items()):
        console.print(printable(f"{backend} {op} {outcome} {count}"), markup=False)
    for reason in why_incomplete(run):
        console.print(printable(f"Incomplete: {reason}"), markup=False)
