"""Writes a run's reports, and prints its summary."""

import shlex
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from rich.console import Console
from rich.text import Text

from opconform.files import replacing
from opconform.reports.html import report_html
from opconform.reports.junit import junit_xml
from opconform.reports.markdown import summary_markdown
from opconform.reports.overview import Overview
from opconform.reports.reproductions import write_reproductions
from opconform.reports.terminal import print_lines, summary_lines, usable_width
from opconform.results.file import Run
from opconform.results.folder import FINDINGS

REPORT = "report.html"


def write_reports(overview: Overview, out: Path) -> list[Path]:
    """Prints nothing. Returns the user's files that stand where a finding's file would go, and were kept."""
    kept = write_reproductions(overview, out)
    texts = {
        REPORT: report_html(overview),
        "junit.xml": junit_xml(overview),
        "summary.md": [summary_markdown(overview)],
    }
    for name, pieces in texts.items():
        with replacing(out / name) as draft, draft.open("w", encoding="utf-8") as file:
            file.writelines(pieces)
    return kept


def _how_to_pin(overview: Overview, out: Path) -> list[Text]:
    files = (out / FINDINGS / labelled.name / "pinned.yaml" for labelled in overview.findings if not labelled.known)
    pinned = (shlex.quote(str(file)) for file in files if file.is_file())
    commands = [f"opconform run --case 'pinned-*' --specs {file}" for file in islice(pinned, 1)]
    return [Text(f"To keep a finding as a test: {command}", "dim") for command in commands]


def print_summary(overview: Overview, out: Path, kept: Sequence[Path] = ()) -> None:
    """`kept` is what `write_reports` returned."""
    console = Console()
    notices = [Text(f"Kept {path}, which is not as opconform wrote it. The report has the new one.") for path in kept]
    lines = [*notices, *summary_lines(overview, usable_width(console))]
    lines[-1:-1] = _how_to_pin(overview, out)
    lines.insert(-1 if overview.model else len(lines), Text(str(out / REPORT)))  # `check` ends with its answer
    print_lines(lines, console)


def publish(run: Run, out: Path) -> None:
    overview = Overview(run)
    print_summary(overview, out, write_reports(overview, out))
