"""Work for a core that would be idle. A thread would only take turns with its caller."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def _exit_with_the_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _do(work: Callable[[], object]) -> None:
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
        threading.Thread(target=_exit_with_the_parent, daemon=True).start()
        work()
    finally:
        os._exit(0)


@contextmanager
def meanwhile(work: Callable[[], object]) -> Iterator[None]:
    """Does the work in a forked process, and waits for it on leaving. Its result and any error of its are lost."""
    process = multiprocessing.get_context("fork").Process(target=_do, args=(work,))
    process.start()
    try:
        yield
    finally:
        try:
            process.join()
        finally:
            process.kill()
