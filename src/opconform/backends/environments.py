"""The cache of environments, one for each pinned release. A folder there is whole, or it is built again."""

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

from opconform.backends.installer import Installer
from opconform.backends.inventory import damage, take_inventory
from opconform.backends.process import Cancelled, NotUsable
from opconform.backends.release import Recipe
from opconform.text import printable
from opconform.worker.blame import lack_of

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


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _build(folder: Path, recipe: Recipe, python: str | None, installer: Installer) -> None:
    unfinished = folder.with_name(f"{folder.name}.unfinished")
    _remove(unfinished)  # left by an install that was killed
    damaged = f"the environment in {folder} is damaged: {damage(folder)}" if folder.exists() else ""
    _say(f"Installing {recipe.requirements[0]}{f' again, because {damaged}' if damaged else f' into {folder}'}")
    try:
        installer.build(unfinished, recipe, python)
        take_inventory(unfinished)
        _remove(folder)
        unfinished.rename(folder)
    except NotUsable as reason:
        raise NotUsable(f"{damaged}, and {reason}" if damaged else str(reason)) from None
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)


def interpreter_for(recipe: Recipe, python: str | None, stop: threading.Event) -> str:
    """That of the recipe's environment, which is built if need be: from `python`, or else from one that fits."""
    folder = _cache() / _folder_name(recipe, python)
    try:
        if damage(folder):
            folder.parent.mkdir(parents=True, exist_ok=True)
            with folder.with_name(f"{folder.name}.lock").open("wb") as lock:
                _wait_for(lock, recipe.requirements[0], stop)
                if damage(folder):
                    _build(folder, recipe, python, Installer(lock, stop))
    except OSError as error:
        if lack := lack_of(error):
            raise NotUsable(f"cannot install {recipe.requirements[0]} in {folder.parent}, because {lack}") from None
        raise NotUsable(
            f"cannot keep environments in {folder.parent}: {error.strerror}. Name another folder in {CACHE_VARIABLE}."
        ) from None
    return str(folder / "bin" / "python")
