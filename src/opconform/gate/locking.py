"""Lets one update at a time change a baseline's two files, and keeps readers from seeing one without the other."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from opconform.files import is_still_at


@contextmanager
def locked(baseline: Path, *, updating: bool) -> Iterator[None]:
    """Waits for its turn. The lock is on the YAML file itself, which an update makes, empty, if there is none."""
    is_new = not baseline.exists()
    while True:
        lock = os.open(baseline, os.O_RDWR | os.O_CREAT if updating else os.O_RDONLY, 0o666)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX if updating else fcntl.LOCK_SH)
            if not is_still_at(lock, baseline):  # the update before this one replaced the file
                continue
            try:
                yield
            finally:
                if is_new and is_still_at(lock, baseline) and not os.fstat(lock).st_size:
                    baseline.resolve().unlink()
            return
        finally:
            os.close(lock)
