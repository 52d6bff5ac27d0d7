"""Progress on stderr: a bar for each backend on a terminal, and plain lines anywhere else."""

import os
import time
from collections import Counter
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeRemainingColumn

from opconform.results.listener import Listener
from opconform.results.model import ResultLine, RunLine
from opconform.text import counted, printable

_LINE_EVERY_SECONDS = 10
_BARS_EVERY_SECONDS = 0.1


class RunProgress(Listener):
    def __init__(self, unit: str = "case") -> None:
        self._unit = unit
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
            auto_refresh=False,  # runners are forked from this process, so it must have no other thread
        )
        self._tasks: dict[str, TaskID] = {}
        self._done, self._failed, self._resumed = Counter[str](), Counter[str](), Counter[str]()
        self._started = self._last_shown = time.monotonic()
        self.header: RunLine | None = None

    def __enter__(self) -> "RunProgress":
        return self

    def __exit__(self, *_: object) -> None:
        if not self._plain:
            self._bars.stop()

    def say(self, text: str) -> None:
        self._console.print(printable(text))

    def start(self, header: RunLine) -> None:
        self.header = header
        self._started = self._last_shown = time.monotonic()
        names = [backend.backend for backend in header.backends if backend.usable]
        self._tasks = {name: self._bars.add_task(printable(name), total=header.cases, failed=0) for name in names}
        if not self._plain:
            self._bars.start()
        elif names:
            self.say(f"Running {counted(header.cases, self._unit)} on {', '.join(names)}")

    def resume(self, kept: list[ResultLine]) -> None:
        self._resumed.update(result.backend for result in kept)
        self._done += self._resumed
        self._failed.update(result.backend for result in kept if result.failed)
        for name, count in self._resumed.items():
            self._bars.reset(self._tasks[name], completed=count, failed=self._failed[name])
            self.say(f"{name}: resuming, with {counted(count, self._unit)} done")

    def advance(self, result: ResultLine) -> None:
        assert self.header
        name, now = result.backend, time.monotonic()
        self._done[name] += 1
        self._failed[name] += result.failed
        due = now - self._last_shown > (_LINE_EVERY_SECONDS if self._plain else _BARS_EVERY_SECONDS)
        left = self.header.cases - self._done[name]
        if left and not due:
            return
        self._last_shown = now
        if self._plain:
            seconds = round(left * (now - self._started) / (self._done[name] - self._resumed[name]))
            estimate = f", about {timedelta(seconds=seconds)} left" if left else ""
            self.say(
                f"{name}: {self._done[name]:,} of {self.header.cases:,} done, {self._failed[name]:,} failed{estimate}"
            )
        else:
            for label, task in self._tasks.items():
                self._bars.update(task, completed=self._done[label], failed=self._failed[label])
            self._bars.refresh()
