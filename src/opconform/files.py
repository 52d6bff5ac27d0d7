"""Writing files so that a kill, or a second writer, cannot leave half of one."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from opconform.errors import InputError


def prepare_folder(folder: Path) -> None:
    """Makes the folder, and makes sure that it takes files, before any time is spent."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"cannot write to this folder: {cause}", folder) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write. If the block succeeds, the draft takes the place of `path` in one step."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def is_still_at(descriptor: int, path: Path) -> bool:
    """Whether an open file or folder is the one that `path` now names. A lock on any other guards nothing."""
    return path.exists() and os.path.samestat(os.fstat(descriptor), path.stat())
