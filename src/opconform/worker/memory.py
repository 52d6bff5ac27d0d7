"""Cheap handling of large tensors."""

from __future__ import annotations

import ctypes

import numpy as np

from opconform.adapter import Array

_libc = ctypes.CDLL(None)
_libc.memcmp.argtypes = (ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_SMALL_BYTES = 2**14


def keep_freed_memory() -> None:
    """glibc hands large blocks back at once, so that each new tensor faults in all its pages again."""
    if mallopt := getattr(_libc, "mallopt", None):
        mallopt(_M_MMAP_THRESHOLD, 32 * 2**20)
        mallopt(_M_TRIM_THRESHOLD, 128 * 2**20)


def same_bytes(first: Array, second: Array) -> bool:
    if first.dtype == object:
        return all(isinstance(a, str) and a == b for a, b in zip(first.flat, second.flat, strict=True))
    if first.nbytes <= _SMALL_BYTES or first.nbytes != second.nbytes:
        return first.tobytes() == second.tobytes()
    first, second = np.ascontiguousarray(first), np.ascontiguousarray(second)
    return not _libc.memcmp(first.ctypes.data, second.ctypes.data, first.nbytes)


def identical(first: Array | None, second: Array | None) -> bool:
    """In dtype, shape and bytes. None stands for an array that is not at hand, and is like no other."""
    if first is None or second is None:
        return False
    return first.shape == second.shape and first.dtype == second.dtype and same_bytes(first, second)
