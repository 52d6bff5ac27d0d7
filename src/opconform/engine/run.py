"""A whole run, from a selection to `results.jsonl`."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from opconform.backends.observer import Observer
from opconform.backends.registry import known_backends
from opconform.engine.local import local_scheduler
from opconform.engine.resume import earlier_results
from opconform.engine.runner import AnyBackend, Review, Workload
from opconform.engine.schedule import Notice, Scheduler
from opconform.engine.startup import choose_backends, run_header
from opconform.errors import InputError
from opconform.files import prepare_folder
from opconform.limits import DEFAULT_DIAGNOSIS_SECONDS, DEFAULT_TIMEOUT
from opconform.results.file import FILE_NAME, ResultsWriter
from opconform.results.folder import clear_reports
from opconform.results.model import ResultLine, RunLine
from opconform.sources.catalogue.selection import Suite
from opconform.sources.source import Entry
from opconform.text import counted


@dataclass(frozen=True)
class RunOptions:
    backends: Sequence[str | Observer] = ()
    """Each as given to `-b`, or stored outputs. With none, every usable backend runs."""
    jobs: int | None = None
    timeout: float = DEFAULT_TIMEOUT
    python: str | None = None
    shard: tuple[int, int] | None = None
    """I and N, with I counting from 1."""
    scheduler: str | None = None
    """The address of a Dask scheduler."""
    resume: bool = False
    diagnosis_time: float = DEFAULT_DIAGNOSIS_SECONDS
    """Seconds for the reruns that follow the run, on each backend."""


def shard_of(entries: Sequence[Entry], shard: tuple[int, int] | None) -> list[Entry]:
    """A shard's entries. They are dealt in order of size, so that shards take equally long."""
    index, count = shard or (1, 1)
    if count > len(entries):
        raise InputError(f"--shard {index}/{count}: {counted(len(entries), 'case')} cannot fill {count:,} shards")
    by_size = sorted(range(len(entries)), key=lambda place: entries[place].elements)
    return [entries[place] for place in sorted(by_size[index - 1 :: count])]


@contextmanager
def _scheduler(workload: Workload[None], options: RunOptions, notice: Notice) -> Iterator[Scheduler[None]]:
    labels = [backend for backend in options.backends if isinstance(backend, str)]
    if options.scheduler is not None:
        from opconform.engine.cluster import ClusterPool

        # A backend need not exist on this machine, so its name is resolved where it runs.
        labels = list(dict.fromkeys(label.strip() for label in labels)) or list(known_backends())
        with ClusterPool(options.scheduler, workload, options.python) as cluster:
            yield Scheduler(cluster, labels, notice)
        return
    backends: list[AnyBackend] = [backend for backend in options.backends if not isinstance(backend, str)]
    if labels or not backends:
        backends += choose_backends(labels, options.python)
    with local_scheduler(workload, backends, options.jobs, notice) as scheduler:
        yield scheduler


def _begin_file(out: Path, header: RunLine, kept: list[ResultLine]) -> ResultsWriter:
    """The old file is replaced in one step, so that a kill cannot lose what is resumed."""
    with tempfile.TemporaryDirectory(dir=out, prefix=".draft-") as draft:
        writer = ResultsWriter(Path(draft), header)
        for result in kept:
            writer.write(result)
        clear_reports(out)  # an earlier run's reports must not outlive a kill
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
    review: Review | None = None,
) -> None:
    """Once `on_start` is called the folder holds this run, and stays readable whatever happens."""
    entries = {entry.id: entry for entry in shard_of(suite.entries(), options.shard)}
    workload = Workload[None](suite, options.timeout, review, requested=bool(options.backends))
    with _scheduler(workload, options, on_notice) as scheduler:
        prepare_folder(out)
        backends = [info.model_copy(update={"requested": workload.requested}) for info in scheduler.start()]
        header = run_header(suite, backends).model_copy(update={"cases": len(entries), "shard": options.shard})
        kept = earlier_results(out, header, entries) if options.resume else []
        done = {(result.backend, result.case) for result in kept}
        left = {
            info.backend: [entries[case] for case in entries if (info.backend, case) not in done] for info in backends
        }
        with _begin_file(out, header, kept) as writer:
            on_start(header)
            on_resume(kept)
            for judged in scheduler.results(left):
                writer.write(judged.result)
                on_result(judged.result)
            writer.finish()
