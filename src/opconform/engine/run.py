"""A whole run, from a selection to `results.jsonl`."""

import os
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from opconform.cases.selection import Suite
from opconform.engine.schedule import run_suite
from opconform.engine.startup import choose_backends, run_header, start_backends
from opconform.errors import InputError
from opconform.limits import DEFAULT_TIMEOUT
from opconform.results.file import FILE_NAME, ResultsWriter
from opconform.results.model import ResultLine, RunLine

OUTPUT_FILES = (FILE_NAME, "report.html", "junit.xml", "summary.md")


@dataclass(frozen=True)
class RunOptions:
    backends: Sequence[str] = ()
    """As given to `-b`. None means every usable one."""
    jobs: int | None = None
    timeout: float = DEFAULT_TIMEOUT
    python: str | None = None


def prepare_folder(out: Path) -> None:
    """Makes sure that the folder takes files, before any time is spent."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"cannot write to this folder: {cause}", out) from None


def run_to_folder(
    suite: Suite,
    options: RunOptions,
    out: Path,
    on_start: Callable[[RunLine], None] = lambda _: None,
    on_result: Callable[[ResultLine], None] = lambda _: None,
) -> None:
    """Once `on_start` is called the folder holds this run, and stays readable whatever happens."""
    backends = choose_backends(options.backends, options.python)
    prepare_folder(out)
    stop = threading.Event()
    with start_backends(backends, requested=bool(options.backends), timeout=options.timeout, stop=stop) as started:
        header = run_header(suite, [each.info for each in started])
        for name in OUTPUT_FILES:
            (out / name).unlink(missing_ok=True)  # an earlier run's reports must not outlive a kill
        drivers = [each.driver for each in started if each.driver]
        jobs = options.jobs or os.cpu_count() or 1
        with ResultsWriter(out, header) as writer, closing(run_suite(suite, drivers, jobs, stop)) as results:
            on_start(header)
            for result in results:
                writer.write(result)
                on_result(result)
            writer.finish()
