"""Format 1 of a baseline: a YAML file for people, held against the generated file of pins beside it."""

import datetime
import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from opconform.errors import InputError
from opconform.gate.locking import locked
from opconform.gate.pins import Pins, PinsFile, pins_digest, read_pins, stored_pins_path
from opconform.results.identity import backend_identity, backend_key, key_identity
from opconform.results.model import BackendInfo, ResultLine
from opconform.results.signature import outcome_of
from opconform.rules import FIRST_RULES, NEWEST_RULES
from opconform.sources.fuzz.ids import is_graph_id
from opconform.text import counted
from opconform.verdict.model import Outcome
from opconform.yamlfile import Document, Section, read_yaml

MOST_BYTES = 1024 * 1024

Name = Annotated[str, StringConstraints(strip_whitespace=True)]
Note = Annotated[str | None, Field(coerce_numbers_to_str=True)]


def _outcomes(written: Any) -> Any:
    listed = written if isinstance(written, list) else [written]
    return [outcome.strip().lower() if isinstance(outcome, str) else outcome for outcome in listed]


def _date(written: Any) -> Any:
    if written is None or type(written) is datetime.date:
        return written
    try:
        return datetime.date.fromisoformat(str(written).strip()) if str(written).strip() else None
    except ValueError:
        raise ValueError(f"write the date as YYYY-MM-DD, not '{written}'") from None


def _known_rules(rules: int) -> int:
    if not FIRST_RULES <= rules <= NEWEST_RULES:
        raise ValueError(f"this release of opconform has rules {FIRST_RULES} to {NEWEST_RULES}, and not {rules}")
    return rules


class Entry(Section):
    """One finding, or one op's refusals or unjudged cases."""

    summary: Note = None
    outcome: Annotated[list[Outcome], BeforeValidator(_outcomes)]
    cases: int | None = None
    pins: Note = None
    """The digest of its pins. Rules 1 wrote none."""
    reason: Note = None
    upstream: Note = None
    expires: Annotated[datetime.date | None, BeforeValidator(_date)] = None
    """The last day on which the entry holds."""
    nondeterministic: bool | list[Name] = False
    """Its cases may pass, or have this outcome in any way. Globs extend that to more cases."""

    @property
    def has_notes(self) -> bool:
        """Whether it holds anything that a run could not write again."""
        return bool(self.reason or self.upstream or self.expires or self.nondeterministic)

    def has_expired(self, today: datetime.date) -> bool:
        return self.expires is not None and self.expires < today


class BaselineFile(Section):
    format: Literal[1]
    rules: Annotated[int, AfterValidator(_known_rules)] = FIRST_RULES
    seed: int = 0
    migrating: dict[Name, int] = {}
    """The backends that still have pins of rules 1, each with the number of its cases that were updated since."""
    backends: dict[Name, dict[Name, Entry] | None] | None = None


@dataclass(frozen=True, slots=True)
class Known:
    name: str
    entry: Entry
    signature: str | None
    """None where only a nondeterministic entry's glob covers the case, or only its finding does."""


@dataclass(frozen=True)
class Baseline:
    """Its methods take a backend by the key that `key_of` gives."""

    path: Path
    seed: int
    rules: int = NEWEST_RULES
    entries: dict[str, dict[str, Entry]] = field(default_factory=dict)
    pins: Pins = field(default_factory=dict)
    """Those of its entries, and no others: deleting an entry by hand forgets its cases."""
    former: Pins = field(default_factory=dict)
    migrated: Mapping[str, frozenset[str]] = field(default_factory=dict)
    document: Document | None = None
    distrusted: tuple[str, ...] = ()
    """When read for an update: what the two files disagree on. Those pins are left out."""
    instruction_sets: Mapping[str, str] = field(default_factory=dict)

    def key_of(self, info: BackendInfo) -> str:
        """The backend's name here, which may spell an adapter's path otherwise than the run does."""
        if (key := backend_key(info)) in self.entries:
            return key
        identity = backend_identity(info)
        for folder in (Path(), self.path.parent):
            for written in self.entries:
                if key_identity(written, folder) == identity:
                    return written
        return key

    def digest(self, backend: str) -> str:
        """Of all that decides whether this backend's results depart."""
        entries = {
            name: entry.model_dump(mode="json", include={"outcome", "expires", "nondeterministic"})
            for name, entry in self.entries.get(backend, {}).items()
        }
        migrated = sorted(self.migrated[backend]) if backend in self.migrated else None
        deciding = [self.rules, entries, self.pins.get(backend, {}), migrated]
        return hashlib.sha256(json.dumps(deciding, sort_keys=True).encode()).hexdigest()[:12]

    def is_of_first_rules(self, backend: str, case: str) -> bool:
        """Whether what it says of this case, by a pin or by having none, was found under rules 1."""
        return self.rules == FIRST_RULES or (backend in self.migrated and case not in self.migrated[backend])

    @cached_property
    def _entry_names(self) -> dict[str, dict[str, str]]:
        """By backend and case. It makes no object for a pin, since there may be a million."""
        return {
            backend: {case: name for name, cases in entries.items() for case in cases}
            for backend, entries in self.pins.items()
        }

    def pinned(self, backend: str, case: str) -> Known | None:
        name = self._entry_names.get(backend, {}).get(case)
        return None if name is None else Known(name, self.entries[backend][name], self.pins[backend][name][case])

    def of_finding(self, backend: str, result: ResultLine) -> Known | None:
        """For a random graph, the entry of the finding to which it was traced, whichever graphs that entry pins."""
        entry = self.entries.get(backend, {}).get(result.traced_to or "") if is_graph_id(result.case) else None
        return Known(str(result.traced_to), entry, None) if entry else None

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

    def lets_vary(self, backend: str, case: str, outcome: str) -> Known | None:
        """The nondeterministic entry that allows this outcome of the case, if there is one."""
        pinned = self.pinned(backend, case)
        for varying in self.nondeterministic(backend, case):
            may_pass = pinned is None or pinned.name == varying.name
            if may_pass if outcome == "pass" else outcome in varying.entry.outcome:
                return varying
        return None


def _entry_disagreement(entry: Entry, cases: Mapping[str, str], rules: int) -> str | None:
    if not cases and entry.nondeterministic and entry.pins is None:  # written by hand, for its globs
        return None
    if entry.cases not in (None, len(cases)):
        return f"it pins {counted(len(cases), 'case')}, not {entry.cases:,}"
    if not entry.nondeterministic and (unlisted := set(map(outcome_of, cases.values())) - set(entry.outcome)):
        return f"it pins the outcome {min(unlisted)}, which the entry does not list"
    if (entry.pins or (cases and rules != FIRST_RULES)) and (entry.pins or "").strip() != pins_digest(cases):
        return "its pins are not those with which the entry was written"
    return None


def _disagreements(file: BaselineFile, stored: PinsFile) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each with the keys of the part of the YAML file that it concerns."""
    if stored.rules != file.rules:
        yield ("rules",), f"it is of rules {stored.rules}, not {file.rules}"
    for backend, count in file.migrating.items():
        if (listed := len(stored.migrated.get(backend, ()))) != count:
            yield ("migrating", backend), f"it lists {counted(listed, 'updated case')} of {backend}, not {count:,}"
    for backend, entries in (file.backends or {}).items():
        for name, entry in (entries or {}).items():
            if cause := _entry_disagreement(entry, stored.backends.get(backend, {}).get(name, {}), file.rules):
                yield ("backends", backend, name), f"for '{name}' {cause}"


def _stored_pins(path: Path, file: BaselineFile, updating: bool) -> PinsFile:
    if path.exists():
        return read_pins(path)
    if any((file.backends or {}).values()) and not updating:
        raise InputError("the baseline's file of cases is missing. Commit it too, or use --update-baseline.", path)
    return PinsFile(format=1, rules=file.rules, backends={})


def read_locked(path: Path, seed: int, *, updating: bool) -> Baseline:
    """For a caller that holds the baseline's lock."""
    if updating and path.is_file() and not path.stat().st_size:
        return Baseline(path, seed)
    document = read_yaml(path, MOST_BYTES)
    file = document.parse(BaselineFile)
    if file.seed != seed:
        cause = f"it pins the failures of seed {file.seed}, not {seed}. Use --seed {file.seed}, or another baseline."
        raise document.error(cause, "seed")
    pins_file = stored_pins_path(path, file.rules)
    stored = _stored_pins(pins_file, file, updating)
    disagreements = dict(_disagreements(file, stored))
    for keys, cause in () if updating else disagreements.items():
        advice = "Restore both files from one commit, or use --update-baseline."
        raise document.error(f"{pins_file.name} does not belong to this baseline: {cause}. {advice}", *keys)
    entries = {backend: listed or {} for backend, listed in (file.backends or {}).items()}

    def trusted(pins: Pins) -> Pins:
        return {
            backend: {
                name: cases
                for name, cases in pins.get(backend, {}).items()
                if name in listed and disagreements.keys().isdisjoint([("rules",), ("backends", backend, name)])
            }
            for backend, listed in entries.items()
        }

    migrated = {backend: frozenset(stored.migrated.get(backend, ())) for backend in file.migrating}
    pins, former, distrusted = trusted(stored.backends), trusted(stored.former), tuple(disagreements.values())
    return Baseline(
        path, seed, file.rules, entries, pins, former, migrated, document, distrusted, stored.instruction_sets
    )


def read_baseline(path: Path, seed: int, *, updating: bool = False) -> Baseline:
    """With `updating`, the file may be missing, and pins that it does not vouch for are left out."""
    try:
        with locked(path, updating=False):
            return read_locked(path, seed, updating=updating)
    except FileNotFoundError:
        if updating:
            return Baseline(path, seed)
        raise InputError("there is no such baseline. Add --update-baseline to write it.", path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
