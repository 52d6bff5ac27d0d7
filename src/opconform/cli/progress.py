"""Progress on stderr: a bar for each backend on a terminal, and plain lines anywhere else."""

import os
import time
from collections import Counter
from collections.abc import Iterable
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeRemainingColumn

from opconform.results.listener import Listener
from opconform.results.model import ResultLine, RunLine
from opconform.text import counted, printable

_LINE_EVERY_SECONDS = 10
_BARS_EVERY_SECONDS = 0.1


def _clock(seconds: float) -> timedelta:
    return timedelta(seconds=round(seconds))


class RunProgress(Listener):
    def __init__(self, unit: str = "case") -> None:
        self._unit = unit
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        self._plain = not self._console.is_interactive or "CI" in os.environ
        self._bars = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TextColumn("{task.fields[done]}"),
            TextColumn("{task.fields[failed]:,} failed"),
            TimeRemainingColumn(),
            console=self._console,
            transient=True,
            auto_refresh=False,  # runners are forked from this process, so it must have no other thread
        )
        self._tasks: dict[str, TaskID] = {}
        self._done, self._failed, self._resumed = Counter[str](), Counter[str](), Counter[str]()
        self._started = self._last_shown = time.monotonic()
        self._seconds: float | None = None
        """The length of a run that has no number of cases."""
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
        self._seconds = 60 * header.fuzz.minutes if header.fuzz and header.fuzz.minutes else None
        total = self._seconds or header.cases
        self._tasks = {name: self._bars.add_task(printable(name), total=total, done="", failed=0) for name in names}
        if not self._plain:
            self._bars.start()
        elif names:
            length = f"{self._unit}s for {_clock(total)}" if self._seconds else counted(header.cases, self._unit)
            self.say(f"Running {length} on {', '.join(names)}")

    def resume(self, kept: Iterable[ResultLine]) -> None:
        for result in kept:
            self._resumed[result.backend] += 1
            self._failed[result.backend] += result.failed
        self._done += self._resumed
        for name, count in self._resumed.items():
            self._bars.reset(
                self._tasks[name], completed=0 if self._seconds else count, done="", failed=self._failed[name]
            )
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
        spent, of = now - self._started, "" if self._seconds else f" of {self.header.cases:,}"
        if self._plain:
            rest = self._seconds - spent if self._seconds else left * spent / (self._done[name] - self._resumed[name])
            estimate = f", about {_clock(max(rest, 0))} left" if left else ""
            self.say(f"{name}: {self._done[name]:,}{of} done, {self._failed[name]:,} failed{estimate}")
        else:
            for label, task in self._tasks.items():
                completed, done = spent if self._seconds else self._done[label], f"{self._done[label]:,}{of}"
                self._bars.update(task, completed=completed, done=done, failed=self._failed[label])
            self._bars.refresh()
