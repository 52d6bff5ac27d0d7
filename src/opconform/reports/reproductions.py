"""Each finding's script, model and text for a tracker, as files."""

import base64
import binascii
from contextlib import suppress
from pathlib import Path

from opconform.errors import InputError
from opconform.reports.overview import Overview

FOLDER = "findings"
SCRIPT, MODEL, TEXT = "reproduce.py", "model.onnx", "issue.md"


def _clear(folder: Path) -> None:
    """An earlier run's files go. Whatever else the user has put there stays."""
    for old in [file for name in (SCRIPT, MODEL, TEXT) for file in folder.glob(f"*/{name}")]:
        old.unlink()
        with suppress(OSError):
            old.parent.rmdir()
    with suppress(OSError):
        folder.rmdir()


def write_reproductions(overview: Overview, out: Path) -> None:
    _clear(out / FOLDER)
    for each in overview.findings:
        if reproduction := each.finding.detail and each.finding.detail.reproduction:
            folder = out / FOLDER / each.name
            folder.mkdir(parents=True, exist_ok=True)
            for name, text in ((SCRIPT, reproduction.script), (TEXT, reproduction.markdown)):
                (folder / name).write_text(text, encoding="utf-8", errors="backslashreplace")
            if reproduction.onnx:
                try:
                    (folder / MODEL).write_bytes(base64.b64decode(reproduction.onnx))
                except binascii.Error:
                    raise InputError(f"the model of the finding {each.name} is not base64") from None
