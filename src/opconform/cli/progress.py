"""Progress on stderr: a bar for each backend on a terminal, and plain lines anywhere else."""

import os
import time
from collections import Counter

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeRemainingColumn

from opconform.results.model import ResultLine, RunLine
from opconform.text import counted, printable

_LINE_EVERY_SECONDS = 10


class RunProgress:
    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        self._plain = not self._console.is_interactive or "CI" in os.environ
        self._bars = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TextColumn("{task.fields[failed]:,} failed"),
            TimeRemainingColumn(),
            console=self._console,
            transient=True,
        )
        self._tasks: dict[str, TaskID] = {}
        self._done, self._failed = Counter[str](), Counter[str]()
        self._last_line = time.monotonic()
        self.header: RunLine | None = None

    def __enter__(self) -> "RunProgress":
        return self

    def __exit__(self, *_: object) -> None:
        if not self._plain:
            self._bars.stop()

    def start(self, header: RunLine) -> None:
        self.header = header
        names = [backend.backend for backend in header.backends if backend.usable]
        self._tasks = {name: self._bars.add_task(printable(name), total=header.cases, failed=0) for name in names}
        if not self._plain:
            self._bars.start()
        elif names:
            self._console.print(printable(f"Running {counted(header.cases, 'case')} on {', '.join(names)}"))

    def advance(self, result: ResultLine) -> None:
        assert self.header
        name = result.backend
        self._done[name] += 1
        self._failed[name] += result.failed
        if not self._plain:
            self._bars.update(self._tasks[name], advance=1, failed=self._failed[name])
        elif self._done[name] == self.header.cases or time.monotonic() - self._last_line > _LINE_EVERY_SECONDS:
            self._last_line = time.monotonic()
            line = f"{name}: {self._done[name]:,} of {self.header.cases:,} done, {self._failed[name]:,} failed"
            self._console.print(printable(line))
