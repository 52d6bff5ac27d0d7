"""Writes a run's reports, and prints its summary."""

from pathlib import Path

from rich.console import Console

from opconform.reports.terminal import print_summary
from opconform.results.file import Run


def publish(run: Run, out: Path) -> None:
    print_summary(run, Console())
