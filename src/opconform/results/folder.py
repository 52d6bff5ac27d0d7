"""The folder under `--out`: one command at a time writes there, and it replaces only what opconform wrote.

A report is known by how it opens, and a finding's file by being equal to what `results.jsonl` records. So a folder
needs no list of its own files, and stays reusable after it was copied, zipped or written by an earlier release.
"""

import fcntl
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from opconform.errors import InputError
from opconform.files import is_still_at, prepare_folder
from opconform.results.file import FILE_NAME, Run, read_run
from opconform.results.finding import folder_name
from opconform.results.model import FindingLine

FINDINGS = "findings"
DIFF = "diff.html"
BISECTION = "bisection.txt"
_CI_FILES = ("summary.md", "junit.xml")
"""CI services read these without asking which run wrote them."""
_REPORTS = (*_CI_FILES, "report.html")
_CERTIFICATE_FILES = ("certificate.html", "badge.svg")
_OPENING_BYTES = 2**20
_OPENINGS = {
    FILE_NAME: rb'(?=.*"suite_version").*"type": ?"run"',
    "summary.md": rb"# .*\s+opconform \d\S*, ",
    "junit.xml": rb'<\?xml .*\s*<testsuites name="opconform"',
    "report.html": rb"(?s)<!doctype html>.{0,1000}<title>opconform: ",
    DIFF: rb"(?s)<!doctype html>.{0,1000}<title>opconform diff: ",
    BISECTION: rb"Bisection of .* tried, ",
    "certificate.html": rb"(?s)<!doctype html>.{0,1000}<title>[^<]*@\d+ certificate</title>",
    "badge.svg": rb"(?s)<svg .*>opconform [\w-]+@\d+<",
}

_locks: set[int] = set()


def _leave_locks_to_the_parent() -> None:
    """Or a child that outlives a killed run would keep the folder from `--resume`."""
    while _locks:
        os.close(_locks.pop())


os.register_at_fork(after_in_child=_leave_locks_to_the_parent)


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES)
    # A kill can leave an empty file, and nothing is lost with one.
    return not opening or bool(re.match(_OPENINGS[path.name], opening.removeprefix(b"\xef\xbb\xbf")))


def _remove_ours(folder: Path, *names: str) -> None:
    for name in names:
        if _is_ours(folder / name):
            (folder / name).unlink()


def refuse_foreign(folder: Path, *names: str) -> None:
    """Raises `InputError` if writing these files would replace one that opconform did not write."""
    for path in (folder / name for name in names):
        if os.path.lexists(path) and not _is_ours(path):
            raise InputError(
                "opconform did not write this file, and will not replace it. Move it, or use another folder.", path
            )


def _recorded_findings(folder: Path) -> Iterator[FindingLine]:
    with (folder / FILE_NAME).open("rb") as file:
        for line in file:
            if line.startswith(b'{"type": "finding"'):
                with suppress(ValueError):
                    yield FindingLine.model_validate(json.loads(line))


def _remove_findings(folder: Path) -> None:
    """What the user has added, edited or copied stays."""
    root = folder / FINDINGS
    if not (root.is_dir() and _is_ours(folder / FILE_NAME)):
        return
    for finding in _recorded_findings(folder):
        name = folder_name(finding.backend, finding.op, finding.key)
        with suppress(InputError):  # a model that is not base64 was never written
            files = finding.reproduction.files() if finding.reproduction else {}
            for own in (root / name, *root.glob(f"{name}_[0-9]*")):
                written = [own / file for file in files if (own / file).is_file()]
                for path in (path for path in written if path.read_bytes() == files[path.name]):
                    path.unlink()
                    with suppress(OSError):
                        own.rmdir()
                        root.rmdir()


def clear_reports(folder: Path) -> None:
    """Removes all that was made from the folder's `results.jsonl`. Call it just before that file is replaced."""
    _remove_ours(folder, *_REPORTS, *_CERTIFICATE_FILES, BISECTION)
    _remove_findings(folder)


@dataclass(frozen=True)
class HeldFolder:
    path: Path
    _lock: int

    def read_run(self) -> Run:
        """The run that this command wrote, and never another's."""
        if not is_still_at(self._lock, self.path):
            raise InputError("the folder was moved or deleted while the run was writing to it", self.path)
        return read_run(self.path, summing=True, scratch=self.path)


@contextmanager
def _locked(folder: Path) -> Iterator[int]:
    lock = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    _locks.add(lock)
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError("another run is writing to this folder. Give each run its own --out.", folder) from None
        yield lock
    finally:
        _locks.discard(lock)
        os.close(lock)


@contextmanager
def hold_folder(folder: Path, *, certifying: bool = False) -> Iterator[HeldFolder]:
    """Keeps the folder for one command. Enter it before any other check, so that bad input leaves no old summary."""
    is_new = not folder.exists()
    prepare_folder(folder)
    with _locked(folder) as lock:
        try:
            _remove_ours(folder, *_CI_FILES)
            refuse_foreign(folder, FILE_NAME, *_REPORTS, *(_CERTIFICATE_FILES if certifying else ()))
            if os.path.lexists(folder / FINDINGS) and not (folder / FINDINGS).is_dir():
                raise InputError("this name is needed for a folder. Move it, or use another folder.", folder / FINDINGS)
            yield HeldFolder(folder, lock)
        except (InputError, OSError) as error:
            if is_still_at(lock, folder) and not isinstance(error, BrokenPipeError):
                _remove_ours(folder, *_CI_FILES)
                if is_new and not any(folder.iterdir()):
                    folder.rmdir()
            raise


def withdraw_summaries(folder: Path) -> None:
    """For a command that was refused before it could hold its folder."""
    with suppress(InputError, OSError), _locked(folder):
        _remove_ours(folder, *_CI_FILES)
