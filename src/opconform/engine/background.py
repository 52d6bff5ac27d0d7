"""Work for a core that would be idle. A thread would only take turns with its caller."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import Connection
from typing import Generic, TypeVar

from opconform import strings
from opconform.engine.forking import fork

Result = TypeVar("Result")
_SIGNALS = {signal.SIGINT, signal.SIGTERM, signal.SIGUSR1}


def _exit_with_the_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _do(work: Callable[[], object], channel: Connection) -> None:
    try:
        for number in (signal.SIGINT, signal.SIGTERM):  # these are the parent's to handle
            signal.signal(number, lambda *_: None)
        signal.signal(signal.SIGUSR1, signal.default_int_handler)
        threading.Thread(target=_exit_with_the_parent, daemon=True).start()
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _SIGNALS)
        channel.send((work(), strings.texts_met()))
    finally:
        os._exit(0)


class Forked(Generic[Result]):
    """Does some work in a child process, which ends when this one does."""

    def __init__(self, work: Callable[[], Result]) -> None:
        self._channel, far_end = multiprocessing.Pipe(duplex=False)
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)  # until the child has its own handlers
        try:
            self._process = fork(partial(_do, work, far_end))
        finally:
            far_end.close()
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def result(self, *, interrupting: bool = False) -> Result | None:
        """Waits for it. None if the work raised or its process was lost. `interrupting` is Ctrl-C for the work."""
        if interrupting and self._process.pid and self._process.is_alive():
            os.kill(self._process.pid, signal.SIGUSR1)
        try:
            returned: tuple[Result, list[str]] = self._channel.recv()
        except EOFError:
            return None
        strings.handles(returned[1])  # for any tensor of strings in the result
        return returned[0]

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._channel.close()


@contextmanager
def meanwhile(work: Callable[[], None]) -> Iterator[None]:
    """Does the work in a child process, and waits for it on leaving. An error there is lost."""
    forked = Forked(work)
    try:
        yield
    finally:
        try:
            forked.result()
        finally:
            forked.close()
