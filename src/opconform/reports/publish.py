"""Writes a run's reports, and prints its summary."""

from pathlib import Path

from rich.console import Console

from opconform.reports.terminal import print_summary
from opconform.results.file import Run
from opconform.results.model import GateLine


def publish(run: Run, out: Path, gate: GateLine | None = None) -> None:
    print_summary(run, Console())
