"""Forks a process that may hold a runtime of the caller's, with threads that the child will lack."""

import gc
import multiprocessing
import warnings
from collections.abc import Callable
from multiprocessing.process import BaseProcess


def _in_child(work: Callable[[], None], collects: bool) -> None:
    gc.freeze()  # what was inherited stays shared, and is never searched for cycles
    if collects:
        gc.enable()
    work()


def fork(work: Callable[[], None]) -> BaseProcess:
    """The child never calls the caller's runtime. Nor does it collect the caller's garbage, since a destructor may
    wait for a thread. So JAX's warning of a deadlock does not apply."""
    collects = gc.isenabled()
    process = multiprocessing.get_context("fork").Process(target=_in_child, args=(work, collects))
    gc.disable()
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"os\.fork\(\) was called.*JAX", RuntimeWarning)
            process.start()
    finally:
        if collects:
            gc.enable()
    return process
