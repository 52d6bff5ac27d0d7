"""Each finding's script, model and text for a tracker, as files."""

import os
from pathlib import Path

from opconform.reports.overview import Overview
from opconform.results.folder import FINDINGS


def write_reproductions(overview: Overview, out: Path) -> list[Path]:
    """Returns the files that were in the way. opconform's own were cleared before, so these are the user's."""
    kept = []
    for labelled in overview.findings:
        if reproduction := labelled.finding.detail and labelled.finding.detail.reproduction:
            folder = out / FINDINGS / labelled.name
            if os.path.lexists(folder) and not folder.is_dir():
                kept.append(folder)
                continue
            folder.mkdir(parents=True, exist_ok=True)
            for name, content in reproduction.files().items():
                path = folder / name
                if not os.path.lexists(path):
                    path.write_bytes(content)
                elif not path.is_file() or path.read_bytes() != content:
                    kept.append(path)
    return kept
