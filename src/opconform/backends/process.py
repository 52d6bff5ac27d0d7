"""A worker process, and the channel to it."""

import contextlib
import fcntl
import os
import re
import select
import signal
import socket
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from typing import Any, Literal

from opconform import strings
from opconform.errors import InputError
from opconform.local_paths import without_local_folders
from opconform.worker import wire
from opconform.worker.blame import OWN_FAULT, OWN_FAULT_STATUS, explained, lack_of

_BOOT = Path(wire.__file__).with_name("boot.py")
_POLL_SECONDS = 0.1
_OUTPUT_BYTES = 64 * 2**20
_LAST_WORDS_BYTES = 2_000
# A panic that aborts prints its stack whatever RUST_BACKTRACE says, and that would push out its message.
_RUST_FRAMES = re.compile(rb"stack backtrace:\n(?: +(?:\d+:|at ).*\n)+")
_MESSAGE_BYTES = 2**32
_READ_AT_ONCE = 2**16
_BUFFERED_BYTES = 2**21  # or the two processes take turns dozens of times for one large tensor

# Set before any runtime is imported, whichever adapter imports it.
_NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "DO_NOT_TRACK": "1"}

# There is a worker for each core, so idle threads must not spin. Two still make a kernel split its work, and a
# number that followed --jobs could change its results. The user's own settings win.
_THREADS = {"OMP_NUM_THREADS": "2", "OMP_WAIT_POLICY": "PASSIVE", "KMP_BLOCKTIME": "0", "OPENBLAS_NUM_THREADS": "1"}


class NotUsable(Exception):
    """The backend cannot run here. The message says why, and what to do."""


class WorkerLost(Exception):
    """The worker gives no more answers. `status` is the outcome of the case at hand."""

    def __init__(self, status: Literal["crash", "timeout", "not-run"], message: str, *, killed: bool = False) -> None:
        super().__init__(without_local_folders(message))
        self.status = status
        self.headline = message.partition("\n")[0]
        self.from_outside = killed or status == "not-run"
        """The cause may lie outside the backend and the case, so another attempt may go well."""


class Cancelled(Exception):
    """The run is being stopped, so whatever the worker does now says nothing about the backend."""


class WorkerProcess:
    def __init__(self, python: str, stop: threading.Event) -> None:
        self._stop = stop
        self._requests = self._replies = 0
        self._landing, self._inbox = memoryview(bytearray(_READ_AT_ONCE)), bytearray()
        try:
            with contextlib.ExitStack() as resources:
                self._launch(python, resources)
                self._resources = resources.pop_all()
        except OSError as error:
            if lack := lack_of(error):
                raise NotUsable(f"no worker can be started, because {lack}") from None
            raise NotUsable(f"no worker can be started: {error}") from None
        self._channel.setblocking(False)
        self._poller = select.poll()

    def _launch(self, python: str, resources: contextlib.ExitStack) -> None:
        hold = resources.enter_context
        self._stdout, self._stderr = hold(tempfile.TemporaryFile("a+b")), hold(tempfile.TemporaryFile("a+b"))  # noqa: SIM115
        for file in (self._stdout, self._stderr):
            fcntl.fcntl(file, fcntl.F_SETFL, os.O_APPEND)  # tempfile does not pass the mode's "a" on
        self._channel, far_end = map(hold, socket.socketpair())
        for end in (self._channel, far_end):
            end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFERED_BYTES)
        lifeline, held_end = os.pipe()
        resources.callback(os.close, held_end)
        try:
            self._process = subprocess.Popen(
                [python, str(_BOOT), str(far_end.fileno()), str(lifeline)],
                stdin=subprocess.DEVNULL,
                stdout=self._stdout,
                stderr=self._stderr,
                pass_fds=(far_end.fileno(), lifeline),
                start_new_session=True,  # Ctrl-C is the engine's to handle, and the group can be killed whole
                env={**_THREADS, **os.environ, **_NO_TELEMETRY, "PYTHONIOENCODING": "utf-8:backslashreplace"},
            )
        except OSError as error:
            if lack_of(error) or error.filename is None:  # the interpreter is not at fault
                raise
            raise InputError(f"cannot start this interpreter: {error.strerror}", python) from None
        finally:
            far_end.close()
            os.close(lifeline)

    def send(self, request: dict[str, Any], timeout: float) -> None:
        """From here on, only the replies to this request are taken."""
        self._requests, self._replies = self._requests + 1, 0
        deadline = time.monotonic() + timeout
        try:
            pieces = wire.pieces({**request, "id": self._requests}, strings.plain)
        except MemoryError as error:
            raise WorkerLost("not-run", f"opconform cannot send the case: {explained(error)}") from None
        for piece in pieces:
            remaining = memoryview(piece)
            while remaining:
                try:
                    remaining = remaining[self._channel.send(remaining) :]
                except BlockingIOError:
                    self._wait(select.POLLOUT, deadline, timeout)
                except OSError:
                    raise self._died() from None

    def receive(self, timeout: float) -> dict[str, Any]:
        """The next reply to the last request. No other message is ever returned."""
        reply: dict[str, Any] = self._message(timeout)
        if not isinstance(reply, dict) or reply.pop("id", None) != [self._requests, self._replies]:
            raise WorkerLost("not-run", "a reply came out of turn, so it may be that of another case")
        self._replies += 1
        return reply

    def _message(self, timeout: float) -> Any:
        deadline = time.monotonic() + timeout

        def read(size: int) -> bytearray:
            if size > _MESSAGE_BYTES:
                raise ValueError("an absurd length")
            while len(self._inbox) < size <= len(self._landing):
                self._inbox += self._landing[: self._receive_into(self._landing, deadline, timeout)]
            data = self._inbox[:size]
            del self._inbox[:size]
            if len(data) == size:
                return data
            large = bytearray(size)  # it skips the inbox, and so a copy
            large[: len(data)] = data
            remaining = memoryview(large)[len(data) :]
            while remaining:
                remaining = remaining[self._receive_into(remaining, deadline, timeout) :]
            return large

        try:
            return wire.receive(read, strings.stored)
        except MemoryError as error:
            raise WorkerLost("not-run", f"opconform cannot take the outputs: {explained(error)}") from None
        except (ValueError, TypeError):
            raise WorkerLost("crash", "the backend wrote over the worker's channel") from None

    def _receive_into(self, buffer: memoryview, deadline: float, timeout: float) -> int:
        """Waits for some bytes, and says how many came."""
        while True:
            try:
                received = self._channel.recv_into(buffer)
            except BlockingIOError:
                self._wait(select.POLLIN, deadline, timeout)
                continue
            except OSError:
                received = 0
            if received == 0:
                raise self._died()
            return received

    @property
    def has_reply(self) -> bool:
        """Whether the next one is here already."""
        return wire.starts_with_a_message(self._inbox)

    def close(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._resources.close()

    def doze(self, seconds: float) -> None:
        """Unless a message is waiting, lets some gather. Waking for each would double what both processes cost,
        since each finds the caches filled by the other."""
        self._poller.register(self._channel, select.POLLIN)
        if not (self._inbox or self._poller.poll(0)):
            time.sleep(seconds)

    def _wait(self, event: int, deadline: float, timeout: float) -> None:
        self._poller.register(self._channel, event)
        while not self._stop.is_set():
            # A child of the backend may keep the channel open, so its closing is not the only sign.
            exited = self._process.poll() is not None
            if self._poller.poll(0 if exited else 1000 * _POLL_SECONDS):
                return
            if exited:
                raise self._died()
            if time.monotonic() > deadline:
                raise WorkerLost("timeout", f"no answer within {timeout:g} s")
            for file in (self._stdout, self._stderr):
                if os.fstat(file.fileno()).st_size > _OUTPUT_BYTES:
                    os.ftruncate(file.fileno(), 0)
        raise Cancelled

    def _died(self) -> WorkerLost:
        code = None
        try:
            code = self._process.wait(timeout=5)
            names = {known.value: known.name for known in signal.Signals}
            how = f"died of {names.get(-code, f'signal {-code}')}" if code < 0 else f"exited with status {code}"
        except subprocess.TimeoutExpired:
            how = "closed its channel"
        start = max(0, os.fstat(self._stderr.fileno()).st_size - _READ_AT_ONCE)
        written = _RUST_FRAMES.sub(b"", os.pread(self._stderr.fileno(), _READ_AT_ONCE, start))
        last_words = written[-_LAST_WORDS_BYTES:].decode(errors="backslashreplace")
        if code == OWN_FAULT_STATUS and OWN_FAULT in last_words:
            return WorkerLost("not-run", last_words[last_words.rindex(OWN_FAULT) :])
        # SIGKILL is how the kernel frees memory, and it may pick any process.
        return WorkerLost("crash", f"the worker {how}\n{last_words}".strip(), killed=code == -signal.SIGKILL)
