"""A whole run, from a selection to `results.jsonl`."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from opconform.backends.registry import known_backends
from opconform.engine.backlog import weight
from opconform.engine.lane import Pool
from opconform.engine.local import LocalPool
from opconform.engine.resume import earlier_results
from opconform.engine.schedule import Scheduler
from opconform.engine.startup import choose_backends, run_header
from opconform.errors import InputError
from opconform.limits import DEFAULT_TIMEOUT
from opconform.results.file import FILE_NAME, ResultsWriter
from opconform.results.model import ResultLine, RunLine
from opconform.sources.catalogue.selection import Suite
from opconform.text import counted

OUTPUT_FILES = (FILE_NAME, "report.html", "junit.xml", "summary.md")


@dataclass(frozen=True)
class RunOptions:
    backends: Sequence[str] = ()
    """As given to `-b`. None means every usable one."""
    jobs: int | None = None
    timeout: float = DEFAULT_TIMEOUT
    python: str | None = None
    shard: tuple[int, int] | None = None
    """I and N, with I counting from 1."""
    scheduler: str | None = None
    """The address of a Dask scheduler."""
    resume: bool = False


def prepare_folder(out: Path) -> None:
    """Makes sure that the folder takes files, before any time is spent."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"cannot write to this folder: {cause}", out) from None


def shard_places(suite: Suite, shard: tuple[int, int] | None) -> list[int]:
    """The indices of a shard's plans. They are dealt in order of size, so that shards take equally long."""
    index, count = shard or (1, 1)
    plans = suite.plans
    if count > len(plans):
        raise InputError(f"--shard {index}/{count}: {counted(len(plans), 'case')} cannot fill {count:,} shards")
    return sorted(sorted(range(len(plans)), key=lambda place: weight(plans[place]))[index - 1 :: count])


@contextmanager
def _pool(suite: Suite, options: RunOptions) -> Iterator[tuple[Pool, list[str]]]:
    """With the labels of the backends to run."""
    if options.scheduler is not None:
        from opconform.engine.cluster import ClusterPool

        # A backend need not exist on this machine, so its name is resolved where it runs.
        labels = list(dict.fromkeys(label.strip() for label in options.backends)) or list(known_backends())
        with ClusterPool(options.scheduler, suite, options.python, options.timeout) as cluster:
            yield cluster, labels
        return
    backends = choose_backends(options.backends, options.python)
    with LocalPool(suite, backends, options.timeout, options.jobs) as pool:
        yield pool, [backend.label for backend in backends]


def _begin_file(out: Path, header: RunLine, kept: list[ResultLine]) -> ResultsWriter:
    """The old file is replaced in one step, so that a kill cannot lose what is resumed."""
    with tempfile.TemporaryDirectory(dir=out, prefix=".draft-") as draft:
        writer = ResultsWriter(Path(draft), header)
        for result in kept:
            writer.write(result)
        for name in OUTPUT_FILES[1:]:
            (out / name).unlink(missing_ok=True)  # an earlier run's reports must not outlive a kill
        (Path(draft) / FILE_NAME).replace(out / FILE_NAME)
    return writer


def run_to_folder(
    suite: Suite,
    options: RunOptions,
    out: Path,
    on_start: Callable[[RunLine], None] = lambda _: None,
    on_result: Callable[[ResultLine], None] = lambda _: None,
    on_notice: Callable[[str], None] = lambda _: None,
    on_resume: Callable[[list[ResultLine]], None] = lambda _: None,
) -> None:
    """Once `on_start` is called the folder holds this run, and stays readable whatever happens."""
    places = {suite.plans[place].id: place for place in shard_places(suite, options.shard)}
    with _pool(suite, options) as (pool, labels):
        prepare_folder(out)
        scheduler = Scheduler(pool, suite.plans, labels, on_notice)
        backends = [each.model_copy(update={"requested": bool(options.backends)}) for each in scheduler.start()]
        header = run_header(suite, backends).model_copy(update={"cases": len(places), "shard": options.shard})
        kept = earlier_results(out, header, places) if options.resume else []
        done = {(result.backend, result.case) for result in kept}
        left = {label: [place for case, place in places.items() if (label, case) not in done] for label in labels}
        with _begin_file(out, header, kept) as writer:
            on_start(header)
            on_resume(kept)
            for result in scheduler.results(left):
                writer.write(result)
                on_result(result)
            writer.finish()
