"""Keeps what the backend did apart from what our own code, or the machine, did."""

from __future__ import annotations

import errno
import os
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from opconform.adapter import Adapter, Miscompiled, NotAttempted, NotRun, Unsupported

Result = TypeVar("Result")

# A worker whose own code fails ends with this status and these last words. A backend could hit on one, but not both.
OWN_FAULT_STATUS = 70
OWN_FAULT = "opconform's worker failed, not the backend: "

_MESSAGE_CHARACTERS = 4_000
_OWN_FAULT_CHARACTERS = 400
_LACKS = {
    errno.EMFILE: "too many files are open: raise the limit with `ulimit -n`, or lower --jobs",
    errno.ENFILE: "the machine has too many files open",
    errno.ENOMEM: "there is not enough memory: free some, or lower --jobs",
    errno.ENOSPC: "a disk is full",
}


class BackendRaised(Exception):
    """Carries an exception out of the adapter's code. Any other exception in a worker is our own."""

    def __init__(self, error: Exception) -> None:
        self.error = error


def call_backend(function: Callable[..., Result], *arguments: Any) -> Result:
    """Every call into the adapter goes through here."""
    caller = os.getpid()
    try:
        return function(*arguments)
    except Exception as error:
        raise BackendRaised(error) from error
    finally:
        if os.getpid() != caller:
            os._exit(0)  # the adapter forked and both halves returned; only one may answer


def describe_exception(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:_MESSAGE_CHARACTERS].strip()


def lack_of(error: BaseException) -> str | None:
    """What the machine has run out of, and what to do, if that is what this exception means."""
    code = errno.ENOMEM if isinstance(error, MemoryError) else error.errno if isinstance(error, OSError) else None
    return _LACKS.get(code or 0)


def explained(error: BaseException) -> str:
    """An exception as text, with advice if the machine is the cause."""
    lack = lack_of(error)
    return f"{lack} ({describe_exception(error).rstrip(':')})" if lack else describe_exception(error)


def _is_healthy(adapter: Adapter) -> bool:
    try:
        return call_backend(lambda: bool(adapter.healthy()))
    except BackendRaised:
        return False


def failure(error: Exception, adapter: Adapter) -> dict[str, Any]:
    """The fields of the reply to a case on which the adapter raised this."""
    message = str(error)[:_MESSAGE_CHARACTERS]
    if isinstance(error, Unsupported):
        return {"status": "unsupported", "message": message, "attempted": not isinstance(error, NotAttempted)}
    if isinstance(error, NotRun):
        return {"status": "not-run", "message": message}
    if isinstance(error, Miscompiled):
        if error.aspect not in ("value", "dtype", "shape"):
            return {"status": "not-run", "message": f"the adapter gave Miscompiled the unknown aspect {error.aspect!r}"}
        return {"status": f"wrong-{error.aspect}", "message": message}
    if lack_of(error):
        # Whichever code asks last for a scarce thing is refused, which does not show who used it up.
        return {"status": "not-run", "message": explained(error), "restart": True}
    return {"status": "error", "message": describe_exception(error), "restart": not _is_healthy(adapter)}


def exit_on_own_fault(error: Exception, stderr: int) -> NoReturn:
    """It needs neither memory nor the channel, which may be in the middle of a message."""
    try:
        os.write(stderr, f"\n{OWN_FAULT}{explained(error)[:_OWN_FAULT_CHARACTERS]}".encode(errors="backslashreplace"))
    finally:
        os._exit(OWN_FAULT_STATUS)
