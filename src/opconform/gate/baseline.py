"""Format 1 of a baseline: a YAML file for people, and beside it a generated file that pins each case."""

import datetime
import json
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints, ValidationError

from opconform.errors import InputError
from opconform.verdict.model import Outcome
from opconform.yamlfile import Document, Section, read_text, read_yaml

_BASELINE_BYTES = 1024 * 1024
_PINS_BYTES = 256 * 1024 * 1024

Name = Annotated[str, StringConstraints(strip_whitespace=True)]
Note = Annotated[str | None, Field(coerce_numbers_to_str=True)]
Pins = dict[str, dict[str, dict[str, str]]]
"""By backend, entry and case: the signature of what the case does."""


def _outcomes(written: Any) -> Any:
    listed = written if isinstance(written, list) else [written]
    return [each.strip().lower() if isinstance(each, str) else each for each in listed]


def _date(written: Any) -> Any:
    if written is None or type(written) is datetime.date:
        return written
    try:
        return datetime.date.fromisoformat(str(written).strip()) if str(written).strip() else None
    except ValueError:
        raise ValueError(f"write the date as YYYY-MM-DD, not '{written}'") from None


class Entry(Section):
    """One finding, or one op's refusals."""

    summary: Note = None
    outcome: Annotated[list[Outcome], BeforeValidator(_outcomes)]
    cases: int = 0
    reason: Note = None
    upstream: Note = None
    expires: Annotated[datetime.date | None, BeforeValidator(_date)] = None
    """The last day on which the entry holds."""
    nondeterministic: bool | list[Name] = False
    """Its cases may pass, or have this outcome in any way. Globs extend that to more cases."""

    def has_expired(self, today: datetime.date) -> bool:
        return self.expires is not None and self.expires < today


class BaselineFile(Section):
    format: Literal[1]
    seed: int = 0
    backends: dict[Name, dict[Name, Entry] | None] | None = None


class _PinsFile(BaseModel):
    format: Literal[1]
    backends: Pins


@dataclass(frozen=True)
class Known:
    name: str
    entry: Entry
    signature: str | None
    """None where only a nondeterministic entry's glob covers the case."""


@dataclass(frozen=True)
class Baseline:
    path: Path
    seed: int
    entries: dict[str, dict[str, Entry]] = field(default_factory=dict)
    pins: Pins = field(default_factory=dict)
    document: Document | None = None

    @cached_property
    def _by_case(self) -> dict[tuple[str, str], Known]:
        # Pins count only under an entry, so deleting an entry by hand forgets its cases.
        return {
            (backend, case): Known(name, entry, signature)
            for backend, entries in self.entries.items()
            for name, entry in entries.items()
            for case, signature in self.pins.get(backend, {}).get(name, {}).items()
        }

    def pinned(self, backend: str, case: str) -> Known | None:
        return self._by_case.get((backend, case))

    def nondeterministic(self, backend: str, case: str) -> list[Known]:
        """The entries that let this case vary."""
        pinned = self.pinned(backend, case)
        return [
            Known(name, entry, None)
            for name, entry in self.entries.get(backend, {}).items()
            if entry.nondeterministic
            and (
                (pinned and pinned.name == name)
                or (entry.nondeterministic is not True and any(fnmatchcase(case, g) for g in entry.nondeterministic))
            )
        ]


def pins_path(path: Path) -> Path:
    return path.with_suffix(".cases.json")


def pins_text(pins: Pins) -> str:
    return json.dumps({"format": 1, "backends": pins}, indent=0, sort_keys=True) + "\n"


def _read_pins(path: Path) -> Pins:
    try:
        return _PinsFile.model_validate_json(read_text(path, _PINS_BYTES)).backends
    except ValidationError as error:
        problem = error.errors()[0]
        cause = f"{'.'.join(map(str, problem['loc']))} {problem['msg']}".strip()
        raise InputError(f"{cause}. Restore the file, or delete it and use --update-baseline.", path) from None


def read_baseline(path: Path, seed: int, *, updating: bool = False) -> Baseline:
    if not path.exists():
        if updating:
            return Baseline(path, seed)
        raise InputError("there is no such baseline. Add --update-baseline to write it.", path)
    document = read_yaml(path, _BASELINE_BYTES)
    file = document.parse(BaselineFile)
    if file.seed != seed:
        cause = f"it pins the failures of seed {file.seed}, not {seed}. Use --seed {file.seed}, or another baseline."
        raise document.error(cause, "seed")
    entries = {backend: listed or {} for backend, listed in (file.backends or {}).items()}
    if pins_path(path).exists():
        return Baseline(path, seed, entries, _read_pins(pins_path(path)), document)
    if any(entries.values()) and not updating:
        raise InputError(
            "the baseline's file of cases is missing. Commit it too, or use --update-baseline.", pins_path(path)
        )
    return Baseline(path, seed, entries, {}, document)
