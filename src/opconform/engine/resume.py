"""Takes up an interrupted run where it stopped."""

from collections.abc import Collection, Iterator
from pathlib import Path

from opconform.errors import InputError
from opconform.results.file import FILE_NAME, read_run
from opconform.results.model import ResultLine, RunLine


def _facts(header: RunLine) -> Iterator[tuple[str, object]]:
    """All that must be equal for two runs' results to stand in one file."""
    yield "the version of opconform", header.suite_version
    yield "the number of the rules", header.rules
    yield "the selection", header.selection
    yield "the model or its inputs", header.model and header.model.digest
    yield "the number of graphs", header.fuzz and header.fuzz.graphs
    yield "the shard", header.shard
    yield "the list of usable backends", sorted(info.backend for info in header.backends if info.usable)
    for info in sorted(header.backends, key=lambda info: info.backend):
        if info.usable:
            yield f"the version, device or options of {info.backend}", (info.version, info.device, info.settings)
            yield f"the adapter of {info.backend}", info.adapter_digest
    yield "the list of ops", sorted(header.ops)
    for op in sorted(header.ops):
        yield f"the spec of {op}", header.ops[op].digest


def check_same_run(earlier: RunLine, header: RunLine, path: Path) -> None:
    for (name, old), (_, new) in zip(_facts(earlier), _facts(header), strict=True):
        if old != new:
            raise InputError(f"cannot resume: {name} has changed. Without --resume, the run starts afresh.", path)


def earlier_results(out: Path, header: RunLine, ids: Collection[str]) -> list[ResultLine]:
    """Those in the folder that this run need not repeat. Another run's folder is refused, and left as it is."""
    path = out / FILE_NAME
    if not path.exists() or not path.stat().st_size:
        return []
    earlier = read_run(path, scratch=out)
    check_same_run(earlier.header, header, path)
    kept = [result for result in earlier.results if result.outcome != "not-run" and result.case in ids]
    # A finished run has nothing to resume. Keeping it would vouch for a build that was never tried.
    return [] if earlier.end and all(result.outcome != "not-run" for result in earlier.results) else kept
