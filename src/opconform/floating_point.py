"""Shields the oracle from the floating-point state of the program that calls it."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache
from typing import Any

_libm = ctypes.CDLL(None)
_ENVIRONMENT_BYTES = 256  # more than any platform's fenv_t
# C's FE_DFL_ENV is a macro: the address of a constant on macOS, and -1 elsewhere.
_DEFAULT = ctypes.addressof(ctypes.c_char.in_dll(_libm, "_FE_DFL_ENV")) if sys.platform == "darwin" else -1
_silenced = ContextVar("silenced", default=False)
_ALREADY_SILENT = nullcontext()
is_silent = _silenced.get


def silently() -> AbstractContextManager[None]:
    """Without numpy's warnings. Put it around many expressions, since entering it costs as much as a short one."""
    return _ALREADY_SILENT if is_silent() else _silence()


@contextmanager
def _silence() -> Iterator[None]:
    import numpy as np  # no sooner, since it works out the limits of its dtypes as it loads

    token = _silenced.set(True)
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        _silenced.reset(token)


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
        # The threads of BLAS keep the state in which they were started, so products stay on this one.
        with _silence(), _thread_pools().limit(limits=1, user_api="blas"):
            yield
    finally:
        _libm.fesetenv(saved)
