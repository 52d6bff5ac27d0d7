"""Writes `results.jsonl` as the run goes, and reads it back."""

import gc
import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import chain, repeat
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from opconform.errors import InputError
from opconform.files import replacing
from opconform.results.model import EndLine, FindingLine, GateLine, ResultLine, RunLine
from opconform.results.sharing import Sharing
from opconform.results.summing import Summed
from opconform.verdict.model import Outcome
from opconform.yamlfile import Place

FILE_NAME = "results.jsonl"
_ALWAYS = ("type", "backend", "case", "op", "dtype", "outcome", "elements", "cause")
_STRICT = json.JSONEncoder(allow_nan=False, check_circular=False)
_SMALL_RUN = 15_000  # results. Up to here, saving memory is not worth the time.

Line = RunLine | ResultLine | FindingLine | GateLine | EndLine


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def strict_json(fields: object) -> str:
    """JSON has no infinity, so an unbounded error is stored as the largest float."""
    try:
        return _STRICT.encode(fields)
    except ValueError:
        largest = {"Infinity": sys.float_info.max, "NaN": sys.float_info.max, "-Infinity": -sys.float_info.max}
        return json.dumps(json.loads(json.dumps(fields), parse_constant=largest.__getitem__))


def result_json(result: ResultLine) -> str:
    """The fixed fields, then those that say something."""
    always = (*_ALWAYS, "allowed") if result.outcome == "unsupported" else _ALWAYS
    return strict_json({name: getattr(result, name) for name in always} | result.model_dump(exclude_defaults=True))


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
        self._file.write(result_json(result) + "\n")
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
    parser: TypeAdapter[Line] = TypeAdapter(Annotated[Line, Field(discriminator="type")])
    with path.open(encoding="utf-8-sig") as file:
        for number, text in enumerate(file, 1):
            try:
                yield parser.validate_json(text), text
            except ValidationError:
                # The slower parser also takes lone surrogates, which a backend's message may hold.
                try:
                    yield parser.validate_python(json.loads(text)), text
                except (ValueError, RecursionError) as error:
                    # A kill can cut the last line short.
                    if text.strip() and (text.endswith("\n") or number == 1):
                        raise InputError(_why_unreadable(error), Place(path, number)) from None


def read_run(folder: Path, *, summing: bool = False) -> Run:
    """`folder` may also be the file itself. `summing` leaves the most of a long run of random graphs on disk."""
    path = folder / FILE_NAME if folder.is_dir() else folder
    lines: list[Line] = []
    sharing, summed = Sharing(), None
    gc.disable()  # results hold no cycles, and searching them again and again would take longer than reading them
    try:
        for line, text in read_lines(path):
            if summing and line.type == "run" and line.fuzz:
                summed = Summed(path.parent, line.shard[1] if line.shard else 1)
            if summed and line.type == "result" and summed.takes(line, text):
                continue
            if len(lines) > _SMALL_RUN and line.type == "result":
                sharing.apply(line)
            lines.append(line)
        gc.freeze()
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', 'not UTF-8 text')}", path) from None
    finally:
        gc.enable()
    if not lines or not isinstance(lines[0], RunLine):
        raise InputError("not a results file: its first line must be of type 'run'", Place(path, 1))
    end = lines[-1] if isinstance(lines[-1], EndLine) else None
    results = [line for line in lines if line.type == "result"]
    findings = [line for line in lines if line.type == "finding"]
    gate = next((line for line in lines if line.type == "gate"), None)
    if len(lines) != 1 + len(results) + len(findings) + bool(gate) + bool(end):
        raise InputError("it holds more than one run. Give each run's folder separately.", path)
    if end and end.results != (count := len(results) + (summed.counts.total() if summed else 0)):
        raise InputError(f"its last line counts {end.results} results, but it has {count}", path)
    if strangers := {result.backend for result in results} - {info.backend for info in lines[0].backends}:
        raise InputError(f"it has results of '{min(strangers)}', a backend that its first line does not name", path)
    twice = [key for key, count in Counter((result.case, result.backend) for result in results).items() if count > 1]
    if twice:
        raise InputError("it has two results for {} on {}".format(*twice[0]), path)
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
        yield line if result is same else result_json(result) + "\n"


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
