"""Shields the oracle from the floating-point state of the program that calls it."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

_libm = ctypes.CDLL(None)
_ENVIRONMENT_BYTES = 256  # more than any platform's fenv_t
# C's FE_DFL_ENV is a macro: the address of a constant on macOS, and -1 elsewhere.
_DEFAULT = ctypes.addressof(ctypes.c_char.in_dll(_libm, "_FE_DFL_ENV")) if sys.platform == "darwin" else -1


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def standard_floating_point() -> Iterator[None]:
    """Inside, this thread keeps subnormal numbers and rounds to nearest, and numpy neither warns nor raises.

    Threads and processes that start inside inherit that. The caller's own state comes back on leaving.
    """
    saved = ctypes.create_string_buffer(_ENVIRONMENT_BYTES)
    _libm.fegetenv(saved)
    _libm.fesetenv(ctypes.c_void_p(_DEFAULT))
    try:
        import numpy as np  # only now, since it works out the limits of its dtypes as it loads

        # The threads of BLAS keep the state in which they were started, so products stay on this one.
        with np.errstate(all="ignore"), _thread_pools().limit(limits=1, user_api="blas"):
            yield
    finally:
        _libm.fesetenv(saved)
