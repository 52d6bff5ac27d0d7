"""A whole run, from a suite to its results: in `results.jsonl`, or in memory."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from opconform.backends.driver import Greeting
from opconform.backends.observer import Observer
from opconform.backends.registry import known_backends
from opconform.engine.examiner import Examination
from opconform.engine.local import local_scheduler
from opconform.engine.resume import earlier_results
from opconform.engine.runner import AnyBackend, Judged, Kept, Review, Workload
from opconform.engine.schedule import Notice, Scheduler
from opconform.engine.startup import choose_backends, run_header
from opconform.errors import InputError
from opconform.files import prepare_folder
from opconform.limits import DEFAULT_DIAGNOSIS_SECONDS, DEFAULT_TIMEOUT, MOST_JOBS
from opconform.resources import bundled
from opconform.results.file import FILE_NAME, ResultsWriter, Run, now
from opconform.results.folder import clear_reports
from opconform.results.listener import SILENT, Listener
from opconform.results.model import EndLine, ResultLine, RunLine
from opconform.results.shelf import held_or_shelved
from opconform.sources.catalogue.selection import Suite
from opconform.sources.fuzz.graphs import RandomGraphs
from opconform.sources.model.cases import ModelCases, Recipe
from opconform.sources.source import Entry, Source
from opconform.sources.sweep.plan import Sweep
from opconform.text import counted

_MANY_CASES, _PARTS_OF_A_LONG_SWEEP = 1_000, 32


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
    export: str | None = None
    """The folder from which stored outputs are read, as the user gave it."""

    def __post_init__(self) -> None:
        if self.jobs is not None and not 1 <= self.jobs <= MOST_JOBS:
            raise InputError(f"--jobs {self.jobs}: give a number from 1 to {MOST_JOBS:,}")
        if not self.diagnosis_time >= 0:
            raise InputError(f"--diagnosis-time {self.diagnosis_time:g}: give a number of seconds, or 0 for no reruns")


class Collector(Protocol[Kept]):
    """Takes more of each case than its result, such as the raw outputs."""

    def keep(self, examination: Examination) -> Kept:
        """Called beside the backend."""

    def collect(self, judged: Judged[Kept], greeting: Greeting) -> None:
        """Called in the order of the cases, with what `keep` returned and what the backend said of itself."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C came after the folder was given to this run, so it holds what was finished."""


def shard_of(entries: Sequence[Entry], shard: tuple[int, int] | None) -> list[Entry]:
    """A shard's entries. They are dealt in order of size, so that shards take equally long."""
    index, count = shard or (1, 1)
    if count > len(entries):
        raise InputError(f"--shard {index}/{count}: {counted(len(entries), 'case')} cannot fill {count:,} shards")
    by_size = sorted(range(len(entries)), key=lambda place: entries[place].elements)
    return [entries[place] for place in sorted(by_size[index - 1 :: count])]


def in_running_order(entries: Sequence[Entry]) -> list[Entry]:
    """Those whose ids differ only in version and form come side by side, since they are often twins."""
    if entries and isinstance(entries[0].recipe, Recipe):
        return list(entries)  # a model's cases come in their best order
    alike: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
    for entry in entries:
        parts = entry.id.split("/")
        alike[parts[0], *parts[2:4], *parts[5:]].append(entry)
    return [entry for group in alike.values() for entry in group]


@contextmanager
def _scheduler(workload: Workload[Kept], options: RunOptions, notice: Notice) -> Iterator[Scheduler[Kept]]:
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


def _is_long_and_on_a_cpu(source: Source, cases: int, options: RunOptions) -> bool:
    """Whether it will surely want a second worker, and may have one: our own backends for the CPU set no limit."""
    if len(options.backends) != 1 or options.scheduler or not isinstance(label := options.backends[0], str):
        return False
    is_ours = any(label == f"{folder.name}-cpu" for folder in bundled("backends").iterdir())
    return is_ours and cases >= (_PARTS_OF_A_LONG_SWEEP if isinstance(source, Sweep) else _MANY_CASES)


def begin_file(out: Path, header: RunLine, kept: Iterable[ResultLine]) -> ResultsWriter:
    """The old file is replaced in one step, so that a kill cannot lose what is resumed."""
    with tempfile.TemporaryDirectory(dir=out, prefix=".draft-") as draft:
        writer = ResultsWriter(Path(draft), header)
        for result in kept:
            writer.write(result)
        clear_reports(out)  # an earlier run's reports must not outlive a kill
        (Path(draft) / FILE_NAME).replace(out / FILE_NAME)
    return writer


@contextmanager
def started(
    suite: Suite | ModelCases | RandomGraphs,
    cases: int,
    options: RunOptions,
    listener: Listener,
    review: Review | None,
    collector: Collector[Any] | None = None,
) -> Iterator[tuple[Scheduler[Any], RunLine]]:
    """With the run's first line. `cases` counts those of its shard."""
    keep = collector.keep if collector else None
    workload = Workload(suite, options.timeout, review, keep, requested=bool(options.backends))
    header = run_header(suite, [])  # this reads the specs, which the runners then inherit
    in_pairs = _is_long_and_on_a_cpu(suite, cases, options)
    with _scheduler(workload, options, listener.say) as scheduler:
        asked = {
            "requested": workload.requested,
            "timeout": None if options.timeout == DEFAULT_TIMEOUT else options.timeout,
            "python": options.python,
            "export": options.export,
        }
        backends = [info.model_copy(update=asked) for info in scheduler.start(in_pairs=in_pairs)]
        yield scheduler, header.model_copy(update={"backends": backends, "cases": cases, "shard": options.shard})


def run_in_memory(
    suite: Suite | ModelCases, options: RunOptions, listener: Listener = SILENT, review: Review | None = None
) -> Run:
    if options.resume:
        raise InputError("a run can be resumed only from a folder, so give `out` too")

    def heard(judged: Judged[Any]) -> ResultLine:
        listener.advance(judged.result)
        return judged.result

    entries = shard_of(suite.entries(), options.shard)
    with started(suite, len(entries), options, listener, review) as (scheduler, header):
        listener.start(header)
        work = {info.backend: in_running_order(entries) for info in header.backends}
        results = held_or_shelved(map(heard, scheduler.results(work)))
    return Run(header, results, EndLine(finished=now(), results=len(results)))


def run_to_folder(
    suite: Suite | ModelCases,
    options: RunOptions,
    out: Path,
    listener: Listener = SILENT,
    review: Review | None = None,
    collector: Collector[Any] | None = None,
) -> None:
    """Once the listener hears of the start the folder holds this run, and stays readable whatever happens."""
    prepare_folder(out)
    entries, writer = shard_of(suite.entries(), options.shard), None
    entries = entries if collector else in_running_order(entries)
    try:
        with started(suite, len(entries), options, listener, review, collector) as (scheduler, header):
            kept = earlier_results(out, header, {entry.id for entry in entries}) if options.resume else []
            done = {(result.backend, result.case) for result in kept}
            labels = [info.backend for info in header.backends]
            left = {label: [entry for entry in entries if (label, entry.id) not in done] for label in labels}
            with begin_file(out, header, kept) as writer:
                listener.start(header)
                listener.resume(kept)
                for judged in scheduler.results(left, in_order=collector is not None):
                    if collector:
                        collector.collect(judged, scheduler.greeting(judged.result.backend))
                    writer.write(judged.result)
                    listener.advance(judged.result)
                writer.finish()
    except KeyboardInterrupt:
        if writer:
            raise Interrupted from None
        raise
