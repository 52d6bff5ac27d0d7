"""Holds every value that a model computes. Those of a large input would not fit in memory."""

import os
import tempfile
import weakref
from collections.abc import Iterator, Mapping
from typing import IO, Any, NamedTuple

import numpy as np

from opconform.adapter import Array

_IN_MEMORY_BYTES = 2**27
_SMALL_BYTES = 2**14


class _Spilled(NamedTuple):
    offset: int
    dtype: np.dtype[Any]
    shape: tuple[int, ...]


class ValueStore(Mapping[str, Array]):
    """Past a budget, arrays go to a temporary file with no name, which forked processes can read too."""

    def __init__(self, arrays: Mapping[str, Array] | None = None) -> None:
        self._held: dict[str, Array | _Spilled] = dict(arrays or {})
        self._bytes = 0
        self._file: IO[bytes] | None = None

    def add(self, name: str, array: Array) -> None:
        array = np.asarray(array, order="C")
        self._bytes += array.nbytes
        if self._bytes <= _IN_MEMORY_BYTES or array.nbytes <= _SMALL_BYTES:
            self._held[name] = array
            return
        if self._file is None:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        self._held[name] = _Spilled(self._file.tell(), array.dtype, array.shape)
        self._file.write(array.reshape(-1).view(np.uint8).data)
        self._file.flush()

    def shape(self, name: str) -> tuple[int, ...]:
        return self._held[name].shape

    def dtype(self, name: str) -> np.dtype[Any]:
        return self._held[name].dtype

    def __getitem__(self, name: str) -> Array:
        if not isinstance(held := self._held[name], _Spilled):
            return held
        assert self._file
        array = np.empty(held.shape, held.dtype)
        unread = array.reshape(-1).view(np.uint8).data
        while unread:
            unread = unread[os.preadv(self._file.fileno(), [unread], held.offset + array.nbytes - len(unread)) :]
        return array

    def __contains__(self, name: object) -> bool:
        return name in self._held

    def __iter__(self) -> Iterator[str]:
        return iter(self._held)

    def __len__(self) -> int:
        return len(self._held)

    def __reduce__(self) -> tuple[Any, ...]:
        return ValueStore, (dict(self),)
