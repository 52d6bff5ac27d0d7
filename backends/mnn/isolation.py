"""Gives each program a process and a folder of its own, so that what it spoils is not the next one's."""

import os
import shutil
import signal
import tempfile
import weakref
from collections.abc import Callable, Sequence
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any

from opconform.adapter import Array, Runner


def _serve(channel: Connection, build: Callable[[], Runner]) -> None:
    try:
        run = build()
        channel.send(None)
        while True:
            channel.send(run(channel.recv()))
    except Exception as error:
        channel.send(error)


def _end(child: int, folder: str) -> int:
    """The child's exit code, which the signal does not change if it has died already."""
    os.kill(child, signal.SIGKILL)
    status = os.waitpid(child, 0)[1]
    shutil.rmtree(folder)
    return os.waitstatus_to_exitcode(status)


class Isolated:
    """Builds and runs in a forked child. What that raises is raised here, and if it dies this process dies alike."""

    def __init__(self, build: Callable[[], Runner]) -> None:
        self._channel, theirs = Pipe()
        folder = tempfile.mkdtemp()
        if not (child := os.fork()):
            try:
                os.chdir(folder)
                self._channel.close()
                _serve(theirs, build)
            finally:
                os._exit(1)
        theirs.close()
        self._end = weakref.finalize(self, _end, child, folder)
        self._answer()

    def __call__(self, inputs: dict[str, Array]) -> Sequence[Array]:
        self._channel.send(inputs)
        return list(self._answer())

    def _answer(self) -> Any:
        try:
            answer = self._channel.recv()
        except (EOFError, ConnectionResetError):
            if (code := self._end() or 0) < 0:
                signal.raise_signal(-code)
            os._exit(abs(code))
        if isinstance(answer, Exception):
            try:
                raise answer
            finally:
                del answer  # or a cycle through this frame keeps the child alive
        return answer
