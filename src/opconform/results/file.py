"""Writes `results.jsonl` as the run goes, and reads it back."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import chain, repeat
from pathlib import Path

from pydantic import ValidationError

from opconform.collector import building_to_last
from opconform.errors import InputError
from opconform.files import replacing
from opconform.results.lines import Line, parsed
from opconform.results.model import EndLine, FindingLine, GateLine, ResultLine, RunLine
from opconform.results.shelf import Shelf, line_of, shelf_for
from opconform.results.summing import Summed
from opconform.verdict.model import Outcome
from opconform.yamlfile import Place

FILE_NAME = "results.jsonl"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class ResultsWriter:
    """Each line is on disk when its call returns. A file that `finish` never reached is an incomplete run."""

    def __init__(self, folder: Path, header: RunLine) -> None:
        self._file = (folder / FILE_NAME).open("w", encoding="utf-8", buffering=1)
        self._count = 0
        self._file.write(json.dumps(header.model_dump()) + "\n")

    def __enter__(self) -> "ResultsWriter":
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def write(self, result: ResultLine) -> None:
        self._file.write(line_of(result))
        self._count += 1

    def finish(self) -> None:
        self._file.write(json.dumps(EndLine(finished=now(), results=self._count).model_dump()) + "\n")


@dataclass(frozen=True)
class Run:
    header: RunLine
    results: list[ResultLine]
    end: EndLine | None
    findings: list[FindingLine] = field(default_factory=list)
    gate: GateLine | None = None
    summed: Summed | None = None
    """Further results, which are only counted."""

    def outcomes(self) -> Counter[tuple[str, str, Outcome]]:
        """How many results each backend, op and outcome has."""
        counts = Counter((result.backend, result.op, result.outcome) for result in self.results)
        return counts + self.summed.counts if self.summed else counts


def read_lines(path: Path) -> Iterator[tuple[Line, str]]:
    """Each with its text."""
    with path.open(encoding="utf-8-sig") as file:
        for number, text in enumerate(file, 1):
            try:
                yield parsed(text), text if text.endswith("\n") else text + "\n"
            except (ValueError, RecursionError) as error:
                # A kill can cut the last line short.
                if text.strip() and (text.endswith("\n") or number == 1):
                    raise InputError(_why_unreadable(error), Place(path, number)) from None


def read_run(folder: Path, *, summing: bool = False, scratch: Path | None = None) -> Run:
    """`folder` may also be the file itself. The results of a large run are shelved, in the folder `scratch`.

    `summing` only counts the most of a long run of random graphs.
    """
    return read_runs([folder], summing=summing, scratch=scratch)[0]


def read_runs(folders: Sequence[Path], *, summing: bool = False, scratch: Path | None = None) -> list[Run]:
    """As `read_run`, for runs that are held together, and so may be large together."""
    paths = [folder / FILE_NAME if folder.is_dir() else folder for folder in folders]
    shelf = shelf_for(paths, scratch)
    runs = [_checked(path, *_read(path, shelf, summing=summing)) for path in paths]
    if shelf:
        shelf.forget_values()
    return runs


def _read(path: Path, shelf: Shelf | None, *, summing: bool) -> tuple[list[Line], Summed | None]:
    lines: list[Line] = []
    summed = None
    try:
        with building_to_last():  # results hold no cycles, and searching them would take longer than reading them
            for line, text in read_lines(path):
                if line.type != "result":
                    lines.append(line)
                    if summing and line.type == "run" and line.fuzz:
                        summed = Summed(path.parent, line.shard[1] if line.shard else 1)
                elif not (summed and summed.takes(line, text)):
                    lines.append(shelf.put(line, text) if shelf else line)
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', 'not UTF-8 text')}", path) from None
    return lines, summed


def _checked(path: Path, lines: list[Line], summed: Summed | None) -> Run:
    if not lines or not isinstance(lines[0], RunLine):
        raise InputError("not a results file: its first line must be of type 'run'", Place(path, 1))
    end = lines[-1] if isinstance(lines[-1], EndLine) else None
    results = [line for line in lines if line.type == "result"]
    others = [line for line in lines if line.type != "result"]
    findings = [line for line in others if line.type == "finding"]
    gate = next((line for line in others if line.type == "gate"), None)
    if len(lines) != 1 + len(results) + len(findings) + bool(gate) + bool(end):
        raise InputError("it holds more than one run. Give each run's folder separately.", path)
    if end and end.results != (count := len(results) + (summed.counts.total() if summed else 0)):
        raise InputError(f"its last line counts {end.results} results, but it has {count}", path)
    cases = defaultdict(list)
    for result in results:
        cases[result.backend].append(result.case)
    if strangers := cases.keys() - {info.backend for info in lines[0].backends}:
        raise InputError(f"it has results of '{min(strangers)}', a backend that its first line does not name", path)
    for backend, own in cases.items():
        if len(set(own)) < len(own):
            raise InputError(f"it has two results for {Counter(own).most_common(1)[0][0]} on {backend}", path)
    return Run(lines[0], results, end, findings, gate, summed if summed and summed.counts else None)


def _why_unreadable(error: Exception) -> str:
    if not isinstance(error, ValidationError):
        return f"not JSON: {getattr(error, 'msg', error)}"
    problem = error.errors()[0]
    if problem["loc"][-1:] == ("format",):
        return f"format {problem['input']} is not known to this release of opconform. Upgrade it."
    return f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"


def _result_lines(results: list[ResultLine], earlier: Iterable[tuple[ResultLine, str]]) -> Iterator[str]:
    for result, (same, line) in zip(results, chain(earlier, repeat((None, ""))), strict=False):
        yield line if result is same else line_of(result)


def write_run(run: Run, folder: Path, earlier: Iterable[tuple[ResultLine, str]] = ()) -> None:
    """Replaces the folder's file in one step, so that a kill leaves the old one or the new.

    `earlier` has results with their lines. A result that is still in its place keeps its line, which is much faster.
    """
    with replacing(folder / FILE_NAME) as draft, draft.open("w", encoding="utf-8") as file:
        file.write(json.dumps(run.header.model_dump()) + "\n")
        file.writelines(_result_lines(run.results, earlier))
        if run.summed:
            run.summed.copy_to(file)
        file.writelines(json.dumps(line.model_dump()) + "\n" for line in (*run.findings, run.gate, run.end) if line)
