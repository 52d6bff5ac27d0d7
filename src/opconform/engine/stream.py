"""A run of random graphs. They are made as the backends take them, and nothing is kept of one once it is on disk."""

import math
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path

from opconform.engine.resume import check_same_run
from opconform.engine.run import Interrupted, RunOptions, begin_file, started
from opconform.engine.runner import Review
from opconform.errors import InputError
from opconform.files import prepare_folder
from opconform.results.file import FILE_NAME, read_lines
from opconform.results.listener import Listener
from opconform.results.model import ResultLine, RunLine
from opconform.sources.fuzz.graphs import RandomGraphs
from opconform.sources.fuzz.ids import index_in
from opconform.sources.source import Entry
from opconform.text import counted


def _earlier_results(path: Path, header: RunLine) -> Iterator[ResultLine]:
    """Those of an unfinished run. Another run's folder is refused, and left as it is."""
    if not path.exists() or not path.stat().st_size:
        return
    first = last = next(read_lines(path))[0]
    if not isinstance(first, RunLine):
        raise InputError("not a results file: its first line must be of type 'run'", path)
    check_same_run(first, header, path)
    is_whole = True
    for last, _ in read_lines(path):
        is_whole &= last.type != "result" or last.outcome != "not-run"
    if last.type != "end" or not is_whole:
        yield from (line for line, _ in read_lines(path) if line.type == "result" and line.outcome != "not-run")


def _count(graphs: RandomGraphs, shard: tuple[int, int] | None) -> int:
    """0 where only time limits it."""
    share = graphs.share(shard)
    if shard and isinstance(share, range) and shard[1] > share.stop:
        raise InputError(
            f"--shard {shard[0]}/{shard[1]}: {counted(share.stop, 'graph')} cannot fill {shard[1]:,} shards"
        )
    return len(share) if isinstance(share, range) else 0


def stream_to_folder(graphs: RandomGraphs, options: RunOptions, out: Path, listener: Listener, review: Review) -> None:
    """As `run_to_folder`. When the time is up, the graphs that are under way are dropped."""
    prepare_folder(out)
    cases, writer = _count(graphs, options.shard), None
    done: dict[str, set[int]] = defaultdict(set)

    def noted(results: Iterable[ResultLine]) -> Iterator[ResultLine]:
        for result in results:
            done[result.backend].add(index_in(result.case))
            yield result

    def entries(label: str, deadline: float) -> Iterator[Entry]:
        left = (index for index in graphs.share(options.shard) if index not in done[label])
        return map(graphs.entry, takewhile(lambda _: time.monotonic() < deadline, left))

    try:
        with started(graphs, cases, options, listener, review) as (scheduler, header):
            path = out / FILE_NAME
            with begin_file(out, header, noted(_earlier_results(path, header)) if options.resume else ()) as writer:
                listener.start(header)
                listener.resume(line for line, _ in read_lines(path) if line.type == "result")
                deadline = time.monotonic() + 60 * (graphs.request.minutes or math.inf)
                left = {info.backend: entries(info.backend, deadline) for info in header.backends}
                for judged in scheduler.results(left):
                    writer.write(judged.result)
                    listener.advance(judged.result)
                    if time.monotonic() >= deadline:
                        break
                writer.finish()
    except KeyboardInterrupt:
        if writer:
            raise Interrupted from None
        raise
