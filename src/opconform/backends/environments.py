"""The cache of environments, one for each pinned release. A folder there is whole, or it is not there."""

import fcntl
import hashlib
import os
import platform
import re
import shutil
import sys
import threading
from pathlib import Path
from typing import IO, Any

from opconform.backends.driver import NotUsable
from opconform.backends.installer import Installer
from opconform.backends.process import Cancelled
from opconform.backends.release import Recipe
from opconform.text import printable

CACHE_VARIABLE = "OPCONFORM_CACHE_DIR"
_POLL_SECONDS = 0.1


def _say(text: str) -> None:
    sys.stderr.write(f"{printable(text)}\n")


def _cache() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "opconform"
    return Path(os.environ.get(CACHE_VARIABLE) or usual).expanduser().absolute() / "environments"


def _folder_name(recipe: Recipe, python: str | None) -> str:
    # A home folder may be shared between machines, and between the Pythons of one.
    interpreter = os.path.realpath(shutil.which(python) or python) if python else sys.implementation.cache_tag
    digest = hashlib.sha256(repr((recipe, interpreter, sys.platform, platform.machine())).encode()).hexdigest()
    return f"{re.sub(r'[^A-Za-z0-9._-]+', '-', recipe.requirements[0])}-{digest[:10]}"


def _wait_for(lock: IO[Any], wanted: str, stop: threading.Event) -> None:
    told = False
    while not stop.is_set():
        try:
            return fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if not told:
                _say(f"Waiting for another install of {wanted}")
            told = True
            stop.wait(_POLL_SECONDS)
    raise Cancelled


def _build(folder: Path, recipe: Recipe, python: str | None, installer: Installer) -> None:
    unfinished = folder.with_name(f"{folder.name}.unfinished")
    # Left by an install that was killed, or by a Python that has since been removed.
    for stale in (unfinished, folder):
        shutil.rmtree(stale, ignore_errors=True)
    _say(f"Installing {recipe.requirements[0]} into {folder}")
    try:
        installer.build(unfinished, recipe, python)
        unfinished.rename(folder)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)


def interpreter_for(recipe: Recipe, python: str | None, stop: threading.Event) -> str:
    """That of the recipe's environment, which is built if need be: from `python`, or else from one that fits."""
    folder = _cache() / _folder_name(recipe, python)
    interpreter = folder / "bin" / "python"
    try:
        if not interpreter.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with folder.with_name(f"{folder.name}.lock").open("w") as lock:
                _wait_for(lock, recipe.requirements[0], stop)
                if not interpreter.exists():
                    _build(folder, recipe, python, Installer(lock, stop))
    except OSError as error:
        raise NotUsable(
            f"cannot keep environments in {folder.parent}: {error.strerror}. Name another folder in {CACHE_VARIABLE}."
        ) from None
    return str(interpreter)
