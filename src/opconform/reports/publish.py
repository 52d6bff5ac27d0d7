"""Writes a run's reports, and prints its summary."""

from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.text import Text

from opconform.reports.html import report_html
from opconform.reports.junit import junit_xml
from opconform.reports.markdown import summary_markdown
from opconform.reports.overview import Overview
from opconform.reports.reproductions import write_reproductions
from opconform.reports.terminal import print_lines, summary_lines, usable_width
from opconform.results.file import Run
from opconform.results.model import GateLine


def write_reports(overview: Overview, out: Path) -> Path:
    """Returns the path of the main report."""
    with (out / "junit.xml").open("w", encoding="utf-8") as file:
        file.writelines(junit_xml(overview))
    (out / "summary.md").write_text(summary_markdown(overview), encoding="utf-8")
    write_reproductions(overview, out)
    (out / "report.html").write_text(report_html(overview), encoding="utf-8")
    return out / "report.html"


def publish(run: Run, out: Path, gate: GateLine | None = None) -> None:
    """`gate` takes the place of the run's own."""
    overview, console = Overview(replace(run, gate=gate or run.gate)), Console()
    report = write_reports(overview, out)
    print_lines([*summary_lines(overview, usable_width(console)), Text(str(report))], console)
