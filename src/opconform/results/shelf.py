"""Keeps the results of a large run on disk. In memory, each has a stand-in of about 120 bytes in place of 4,000."""

import os
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, cast

from opconform.errors import InputError
from opconform.results.lines import parsed, result_json
from opconform.results.model import ResultLine

HELD_WHOLE_UP_TO = 24_000_000
"""Bytes of `results.jsonl`. Whole results are faster, and take about ten times as much memory."""
_HELD_WHOLE_RESULTS = 30_000
_BUFFER_BYTES = 2**20
_LENGTH_BITS = 32
_OWN = ("case", "op", "dtype", "seconds")
_OF_FEW_VALUES = ("type", "backend", "outcome", "allowed", "declined_by", "cause", "fault", "is_graph", "failed")
_few_values = attrgetter(*_OF_FEW_VALUES)


class _Common(NamedTuple):
    """What many stand-ins share."""

    shelf: "Shelf"
    fields: dict[str, Any]
    """Those that have few values, and the defaults of those that their lines leave out."""


class _StandIn:
    """Acts as a `ResultLine`. What it does not hold is read from the shelf when it is asked for."""

    __slots__ = (*_OWN, "_common", "_place")
    _common: _Common
    _place: int
    """The offset and the length of its line, in one number because each takes 32 bytes."""

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """For `isinstance`."""
        return ResultLine

    def line(self) -> bytes:
        return self._common.shelf.line_at(self._place)

    def whole(self) -> ResultLine:
        return _read_back(self._common.shelf, self._place)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> ResultLine:
        copy = self.whole().model_copy(update=update, deep=deep)
        return self._common.shelf.of_this_process().put(copy, result_json(copy) + "\n")

    def __getattr__(self, name: str) -> Any:
        return getattr(self.whole(), name)

    def __eq__(self, other: object) -> bool:
        return self.whole() == (other.whole() if isinstance(other, _StandIn) else other)

    def __hash__(self) -> int:
        return hash(self.whole())

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        return iter(self.whole())

    def __str__(self) -> str:
        return str(self.whole())

    def __repr__(self) -> str:
        return repr(self.whole())

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.line(),)


def _field(name: str) -> property:
    def value(stand_in: _StandIn) -> Any:
        shelf, fields = stand_in._common
        return fields[name] if name in fields else getattr(_read_back(shelf, stand_in._place), name)

    return property(value)


for _name in {*ResultLine.model_fields, *_OF_FEW_VALUES} - {*_OWN}:
    setattr(_StandIn, _name, _field(_name))  # several times as fast as `__getattr__`


class Shelf:
    """A file with no name, so it outlives the files that were read and needs no tidying up."""

    def __init__(self, folder: Path | None = None) -> None:
        """By default it is in the temporary folder, which may be in memory itself."""
        self._file = tempfile.TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115 - it lives as long as this
        weakref.finalize(self, self._file.close)
        self._owner, self._written, self._unwritten = os.getpid(), 0, bytearray()
        self._commons: dict[object, _Common] = {}
        self._values: dict[object, Any] = {}

    def of_this_process(self) -> "Shelf":
        """A forked process reads its parent's shelf, and must not write to it."""
        return self if self._owner == os.getpid() else _spare_shelf(os.getpid())

    def put(self, result: ResultLine, text: str) -> ResultLine:
        """Returns a stand-in for the result. `text` is its line."""
        line, stand_in, shared = text.encode(), _StandIn(), self._values.setdefault
        for name in _OWN:
            value = getattr(result, name)
            setattr(stand_in, name, shared(value, value))
        stand_in._common = self._common(result)
        stand_in._place = (self._written + len(self._unwritten)) << _LENGTH_BITS | len(line)
        self._unwritten += line
        while len(self._unwritten) > _BUFFER_BYTES:
            self._write()
        return cast(ResultLine, stand_in)

    def forget_values(self) -> None:
        """Once most results are in. The table by which they share equal ids is as large as those."""
        self._values = {}

    def _write(self) -> None:
        try:
            count = os.pwrite(self._file.fileno(), self._unwritten, self._written)
        except OSError as error:
            raise InputError(f"cannot keep a working copy of the results on disk: {error.strerror}") from None
        self._written += count
        del self._unwritten[:count]

    def _common(self, result: ResultLine) -> _Common:
        fields = vars(result)
        values, given = _few_values(result), frozenset(n for n in result.model_fields_set if fields[n] is not None)
        if (common := self._commons.get((values, given))) is None:
            known = {name: value for name, value in fields.items() if name not in given}
            known |= zip(_OF_FEW_VALUES, values, strict=True)
            common = self._commons[values, given] = _Common(self, known)
        return common

    def line_at(self, place: int) -> bytes:
        offset, length = divmod(place, 1 << _LENGTH_BITS)
        on_disk = os.pread(self._file.fileno(), length, offset) if offset < self._written else b""
        start = max(offset - self._written, 0)
        return on_disk + self._unwritten[start : start + length - len(on_disk)]


@lru_cache(maxsize=512)
def _read_back(shelf: Shelf, place: int) -> ResultLine:
    return cast(ResultLine, parsed(shelf.line_at(place)))


@cache
def _spare_shelf(_process: int) -> Shelf:
    return Shelf()


def _unpickled(line: bytes) -> ResultLine:
    return _spare_shelf(os.getpid()).put(cast(ResultLine, parsed(line)), line.decode())


def shelf_for(files: Iterable[Path], folder: Path | None) -> Shelf | None:
    """One in `folder` for the results of these files. None if they are few enough to be held whole."""
    return Shelf(folder) if sum(file.stat().st_size for file in files if file.is_file()) > HELD_WHOLE_UP_TO else None


def held_or_shelved(results: Iterable[ResultLine]) -> list[ResultLine]:
    """For a run with no folder. Those past the first are shelved as they come."""
    rest = iter(results)
    held = list(islice(rest, _HELD_WHOLE_RESULTS))
    if len(held) == _HELD_WHOLE_RESULTS:
        shelf = Shelf()
        held.extend(shelf.put(result, line_of(result)) for result in rest)
        shelf.forget_values()
    return held


def whole(result: ResultLine) -> ResultLine:
    """For a caller that reads most of its fields, and does not keep it."""
    held: object = result
    return held.whole() if type(held) is _StandIn else result


def has(result: ResultLine, field: str) -> bool:
    """Whether a field that is None by default has a value. It reads nothing."""
    held: object = result
    return bool(held._common.fields.get(field, True) if type(held) is _StandIn else getattr(result, field))


def line_of(result: ResultLine) -> str:
    held: object = result
    return held.line().decode() if type(held) is _StandIn else result_json(result) + "\n"
