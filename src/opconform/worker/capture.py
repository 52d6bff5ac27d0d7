"""Reads back what the backend wrote. The engine made descriptors 1 and 2 files, opened to append."""

from __future__ import annotations

import contextlib
import ctypes
import os
import sys

_KEPT_BYTES = 1 << 20
_UNLESS_CLOSED = contextlib.suppress(AttributeError, OSError, ValueError)  # a backend may have closed a stream
_libc = ctypes.CDLL(None)


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with _UNLESS_CLOSED:
            stream.flush()
    _libc.fflush(None)


class Capture:
    def __init__(self) -> None:
        self._stdout, self._stderr = os.dup(1), os.dup(2)

    def discard(self) -> None:
        _flush()
        for descriptor in (self._stdout, self._stderr):
            if os.lseek(descriptor, 0, os.SEEK_END):
                os.ftruncate(descriptor, 0)

    def take_stdout(self) -> str:
        _flush()
        written = os.pread(self._stdout, _KEPT_BYTES, 0)
        os.ftruncate(self._stdout, 0)
        return written.decode(errors="backslashreplace")
