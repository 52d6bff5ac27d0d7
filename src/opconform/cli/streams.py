"""Lets a command finish when its output cannot be written: the reader has gone, as `head` does, or the disk is full."""

import io
import sys
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class _Discarding(io.FileIO):
    _has_failed = False

    def write(self, data: "ReadableBuffer", /) -> int:
        if not self._has_failed:
            try:
                return super().write(data)
            except OSError:
                self._has_failed = True  # output that resumed would have a hole in it
        return memoryview(data).nbytes


def _outliving_its_reader(stream: TextIO) -> TextIO:
    file = io.BufferedWriter(_Discarding(stream.fileno(), "w", closefd=False))
    # The escapes are for terminals that are not UTF-8.
    return io.TextIOWrapper(file, stream.encoding, errors="backslashreplace", line_buffering=True)


def outlive_closed_pipes() -> None:
    """What can no longer be written is dropped, so the files and the exit status are those of the whole command."""
    if sys.stdout is sys.__stdout__ and sys.stdout:
        sys.stdout = _outliving_its_reader(sys.stdout)
    if sys.stderr is sys.__stderr__ and sys.stderr:
        sys.stderr = _outliving_its_reader(sys.stderr)
