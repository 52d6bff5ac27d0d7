"""Keeps the folders of this machine out of what backends say, and so out of results and reports."""

import os
import re
import sys
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path

CUT = "/.../"
"""It still reads as a folder, so a failure keeps the signature by which a baseline pins it."""
_PLAIN_FOLDER = r"(?:/[\w.+-]+)+"
_ANY_ENVIRONMENT = rf"{_PLAIN_FOLDER}/(?:(?:site|dist)-packages|lib/python3\.\d+)"


def local_folders() -> list[str]:
    """Longest first."""
    package_or_checkout = str(Path(__file__).parents[2])
    home = os.path.expanduser("~")  # noqa: PTH111 (pathlib raises for a user who has none)
    folders = (package_or_checkout, sys.prefix, sys.base_prefix, tempfile.gettempdir(), home, str(Path.cwd()))
    absolute = [folder for folder in map(Path, folders) if folder.is_absolute()]
    names = {str(form) for folder in absolute for form in (folder, folder.resolve()) if form.name}
    return sorted(names, key=len, reverse=True)


def _starting_with(folders: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w.+/-])(?:{'|'.join([_ANY_ENVIRONMENT, *map(re.escape, folders)])})/")


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    folders = local_folders()
    return _starting_with(folders), _starting_with(name for name in folders if re.fullmatch(_PLAIN_FOLDER, name))


def without_local_folders(text: str, *, pinned: bool = False) -> str:
    """The signature of a `pinned` text holds any folder that has a space or the like in its name, so that one stays."""
    return _patterns()[pinned].sub(CUT, text) if "/" in text else text
