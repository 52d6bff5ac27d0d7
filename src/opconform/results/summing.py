"""Keeps a long run of random graphs out of memory: past its first graphs, results that need no telling are counted."""

import shutil
import tempfile
import weakref
from collections import Counter
from pathlib import Path
from typing import TextIO

from opconform.results.model import ResultLine
from opconform.sources.fuzz.ids import index_in
from opconform.verdict.model import Outcome

LISTED_GRAPHS = 5_000
_UNEVENTFUL = ("pass", "unjudged", "unsupported")


class Summed:
    """Their lines wait in a file with no name, so that `results.jsonl` can be written again with all of them."""

    def __init__(self, folder: Path, shards: int) -> None:
        self.counts = Counter[tuple[str, str, Outcome]]()
        """By backend, op and outcome."""
        self.declines = Counter[tuple[str, str, str]]()
        """By backend, op and who declined."""
        self._first = LISTED_GRAPHS * shards
        # A line that waited in a buffer would be written by a forked child, and again by this process.
        self._lines = tempfile.TemporaryFile("w+", buffering=1, encoding="utf-8", dir=folder)  # noqa: SIM115 - closed below
        weakref.finalize(self, self._lines.close)

    def takes(self, result: ResultLine, line: str) -> bool:
        if result.outcome not in _UNEVENTFUL or result.retried or index_in(result.case) < self._first:
            return False
        self.counts[result.backend, result.op, result.outcome] += 1
        if result.declined_by:
            self.declines[result.backend, result.op, result.declined_by] += 1
        self._lines.write(line)
        return True

    def copy_to(self, file: TextIO) -> None:
        self._lines.seek(0)
        shutil.copyfileobj(self._lines, file)
