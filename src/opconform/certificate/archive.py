"""The bundle as a zip file. A stranger's is checked before it is read, and no path in it is ever written to."""

import hashlib
import re
import stat
import struct
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from opconform.certificate.invalid import InvalidBundle
from opconform.certificate.statement import Subject
from opconform.errors import InputError
from opconform.text import shorten

ENVELOPE = "statement.dsse.json"
RESULTS, OBSERVATIONS, MAPPING = "results.jsonl", "observations.jsonl", "mapping.json"
PAGE, BADGE = "certificate.html", "badge.svg"

ARCHIVE_BYTES = 2**30
UNPACKED_BYTES = 16 * 2**30
FILES = 4_096
_BYTES_BY_SUFFIX = {".bin": 2**31 - 1, ".jsonl": 2**28}
_OTHER_BYTES = 2**22
_LINE_BYTES = 2**24
_DIRECTORY_BYTES = 2**20
_END_RECORD = struct.Struct("<4s6xHI4xH")
_ZIP64_LOCATOR = 20
_SAFE_NAME = re.compile(r"(\w[\w.@-]*/)*(\w[\w.@-]*)?", re.ASCII)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError, struct.error, OSError)


def outputs_name(op: str) -> str:
    return f"outputs/{op}.bin"


def _mebibytes(size: int) -> str:
    return f"{round(size / 2**20):,} MiB"


def _check_outline(file: IO[bytes]) -> None:
    """Opening a zip reads its whole directory, so the size of that is checked first."""
    size = file.seek(0, 2)
    if size > ARCHIVE_BYTES:
        raise InvalidBundle(f"the file is larger than the limit of {_mebibytes(ARCHIVE_BYTES)}")
    file.seek(max(0, size - _END_RECORD.size - _ZIP64_LOCATOR))
    tail = file.read().rjust(_END_RECORD.size + _ZIP64_LOCATOR)
    signature, entries, directory, comment = _END_RECORD.unpack(tail[_ZIP64_LOCATOR:])
    if signature != b"PK\x05\x06" or comment:
        raise InvalidBundle("the file does not end as a zip does: it is truncated, has data added, or is not a zip")
    if entries > FILES or directory > _DIRECTORY_BYTES or tail.startswith(b"PK\x06\x07"):
        raise InvalidBundle(f"the zip is past the limit of {FILES:,} files, or of {_mebibytes(ARCHIVE_BYTES)}")


def _check_entries(entries: list[zipfile.ZipInfo]) -> None:
    for entry in entries:
        name = shorten(entry.orig_filename, 100)
        if not name or not _SAFE_NAME.fullmatch(entry.orig_filename) or stat.S_ISLNK(entry.external_attr >> 16):
            raise InvalidBundle(f"the zip has an unsafe path or a link: {name}")
        if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InvalidBundle(f"{name} is encrypted, or compressed with something other than deflate")
        limit = 0 if entry.is_dir() else _BYTES_BY_SUFFIX.get(Path(name).suffix, _OTHER_BYTES)
        if entry.file_size > limit:
            size = _mebibytes(entry.file_size)
            raise InvalidBundle(f"{name} unpacks to a size of {size}, past the limit of {_mebibytes(limit)}")
    if sum(entry.file_size for entry in entries) > UNPACKED_BYTES:
        raise InvalidBundle(f"the zip unpacks to a size past the limit of {_mebibytes(UNPACKED_BYTES)}")
    for name, count in Counter(entry.filename for entry in entries).items():
        if count > 1:
            raise InvalidBundle(f"the zip has {name} more than once")


class Archive:
    def __init__(self, source: zipfile.ZipFile) -> None:
        self._zip = source
        self.sizes = {entry.filename: entry.file_size for entry in source.infolist() if not entry.is_dir()}

    def open(self, name: str) -> IO[bytes]:
        if name not in self.sizes:
            raise InvalidBundle(f"{name} is missing from the bundle")
        return self._zip.open(name)

    def read(self, name: str) -> bytes:
        with self.open(name) as file:
            return file.read(self.sizes[name])  # with no size, zipfile unpacks past the declared one

    def lines(self, name: str) -> Iterator[bytes]:
        with self.open(name) as file:
            while line := file.readline(_LINE_BYTES):
                if len(line) == _LINE_BYTES:
                    raise InvalidBundle(f"{name} has a line past the limit of {_mebibytes(_LINE_BYTES)}")
                yield line

    def sha256(self, name: str) -> str:
        digest = hashlib.sha256()
        try:
            with self.open(name) as file:
                while block := file.read(2**20):
                    digest.update(block)
        except _DAMAGE as error:
            raise InvalidBundle(f"{name} is damaged: {error}") from None
        return digest.hexdigest()

    def check_files(self, subjects: Sequence[Subject]) -> None:
        """That the files beside the envelope are exactly these, by size and digest."""
        signed = {subject.name: subject for subject in subjects}
        if len(signed) < len(subjects):
            raise InvalidBundle("the statement lists a file twice")
        if missing := signed.keys() - self.sizes.keys():
            raise InvalidBundle(f"{shorten(min(missing), 100)} was signed, and is missing from the bundle")
        if added := self.sizes.keys() - signed.keys() - {ENVELOPE}:
            raise InvalidBundle(f"{min(added)} was added to the bundle: the signature does not cover it")
        for name, subject in signed.items():
            if self.sizes[name] != subject.annotations["size"] or self.sha256(name) != subject.digest["sha256"]:
                raise InvalidBundle(f"{name} was changed after it was signed: its digest does not match")


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    if not path.is_file():
        raise InputError("there is no such file", path)
    with path.open("rb") as file:
        _check_outline(file)
        try:
            source = zipfile.ZipFile(file)
        except (*_DAMAGE, ValueError) as error:
            raise InvalidBundle(f"the zip is damaged: {error}") from None
        _check_entries(source.infolist())
        yield Archive(source)


class ArchiveWriter:
    """Writes one file after another, and keeps the digest and size of each."""

    def __init__(self, target: zipfile.ZipFile) -> None:
        self._zip = target
        self._open: IO[bytes] | None = None
        self._digests: dict[str, hashlib._Hash] = {}
        self._sizes = Counter[str]()

    def append(self, name: str, data: bytes) -> None:
        if name not in self._digests:
            self.close()
            entry = zipfile.ZipInfo(name)
            entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, (stat.S_IFREG | 0o644) << 16
            self._open, self._digests[name] = self._zip.open(entry, "w"), hashlib.sha256()
        assert self._open and name == next(reversed(self._digests))
        self._open.write(data)
        self._digests[name].update(data)
        self._sizes[name] += len(data)

    def close(self) -> None:
        if self._open:
            self._open.close()

    def written(self) -> dict[str, tuple[str, int]]:
        return {name: (digest.hexdigest(), self._sizes[name]) for name, digest in self._digests.items()}
