"""Runs uv, pointed at the package index that pip would use, and explains its failures."""

import ast
import os
import platform
import re
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO, Any

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from uv import find_uv_bin

from opconform.backends.process import Cancelled, NotUsable
from opconform.backends.release import Recipe
from opconform.errors import InputError
from opconform.text import shorten

_POLL_SECONDS = 0.1
_QUOTED_CHARACTERS = 1_200
_UV_INDEX_VARIABLES = ("UV_DEFAULT_INDEX", "UV_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL")
_URL_SECRET = re.compile(r"(?<=://)[^/\s]+@")


def _pip_settings() -> dict[str, str]:
    """Empty where there is no pip. uv's own configuration then applies."""
    command = [sys.executable, "-m", "pip", "config", "list"]
    listed = subprocess.run(command, capture_output=True, encoding="utf-8", errors="surrogateescape")
    pairs = re.findall(r"(?m)^(global|install|:env:)\.([\w-]+)=(.*)$", listed.stdout)
    by_precedence = sorted(pairs, key=lambda pair: ("global", "install", ":env:").index(pair[0]))
    return {name: ast.literal_eval(value) for _, name, value in by_precedence}


def _index_settings() -> tuple[dict[str, str], list[str]]:
    """pip's settings as uv's variables, which keep passwords off the command line, and as its arguments."""
    if any(name in os.environ for name in _UV_INDEX_VARIABLES):
        return {}, []
    pip = _pip_settings()
    variables = {
        "UV_DEFAULT_INDEX": pip.get("index-url"),
        "UV_INDEX": " ".join(pip.get("extra-index-url", "").split()),
        "UV_INDEX_STRATEGY": pip.get("extra-index-url") and "unsafe-best-match",  # as pip does
        "UV_FIND_LINKS": ",".join(pip.get("find-links", "").split()),
        "UV_INSECURE_HOST": " ".join(pip.get("trusted-host", "").split()),
        "SSL_CERT_FILE": pip.get("cert"),
    }
    no_index = pip.get("no-index", "").lower() in ("1", "true", "yes", "on")
    unset = {name: value for name, value in variables.items() if value and name not in os.environ}
    return unset, ["--no-index"] if no_index else []


def _search_path() -> str:
    """pyenv's shims fail for versions that are not selected, so uv is shown the interpreters themselves."""
    versions = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv") / "versions"
    return os.pathsep.join([*map(str, sorted(versions.glob("3.*/bin"), reverse=True)), os.environ.get("PATH", "")])


def quoted(said: str) -> str:
    """An installer's complaint in one line, without passwords."""
    return shorten(_URL_SECRET.sub("", " ".join(said.split())), _QUOTED_CHARACTERS)


class _Failed(Exception):
    """With what uv said."""


class Installer:
    def __init__(self, lock: IO[Any], stop: threading.Event) -> None:
        """uv inherits `lock`, so that it is held as long as anything writes, even if this process is killed."""
        self._lock, self._stop = lock, stop

    def build(self, folder: Path, recipe: Recipe, python: str | None) -> None:
        self._create(folder, recipe, python)
        variables, arguments = _index_settings()
        arguments += ["--python", str(folder), *([] if recipe.build else ["--no-build"])]
        arguments += ["--link-mode=copy"]  # with links, damage to an environment would reach uv's cache as well
        if recipe.without:
            excluded = folder / "excluded.txt"
            excluded.write_text("\n".join(recipe.without), encoding="utf-8")
            arguments += ["--excludes", excluded.as_uri()]
        try:
            self._uv(["pip", "install", *arguments, "--", *recipe.requirements], variables)
        except _Failed as failure:
            raise _explained(str(failure), recipe) from None

    def _create(self, folder: Path, recipe: Recipe, python: str | None) -> None:
        ours_fits = SpecifierSet(recipe.python).contains(platform.python_version(), prereleases=True)
        request = python or (sys.executable if ours_fits else recipe.python)
        variables = {} if python else {"PATH": _search_path()}
        try:
            self._uv(["venv", "--no-project", "--python", request, str(folder)], variables)
        except _Failed as failure:
            if python:
                raise InputError(f"cannot make an environment from this interpreter\n{failure}", python) from None
            raise NotUsable(
                f"{recipe.requirements[0]} needs Python {recipe.python}, and none was found or could be fetched. "
                f"Install one, or name it with --python.\n{failure}"
            ) from None

    def _uv(self, arguments: list[str], variables: dict[str, str]) -> None:
        with subprocess.Popen(
            [find_uv_bin(), "--quiet", "--color=never", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=[self._lock.fileno()],
            start_new_session=True,  # Ctrl-C is the engine's to handle
            env={**os.environ, **variables},
            encoding="utf-8",
            errors="backslashreplace",
        ) as process:
            while True:
                try:
                    said, _ = process.communicate(timeout=_POLL_SECONDS)
                    break
                except subprocess.TimeoutExpired:
                    if self._stop.is_set():
                        process.kill()
                        raise Cancelled from None
        if process.returncode:
            raise _Failed(f"uv says: {quoted(said)}")


def _explained(said: str, recipe: Recipe) -> Exception:
    wanted = recipe.requirements[0]
    name = re.escape(Requirement(wanted).name)
    if re.search(rf"there is no version of {name}\b[^ =]*==", said):
        return InputError(
            f"the package index has no {wanted}. `pip index versions {Requirement(wanted).name}` lists its releases."
        )
    if re.search(r"Failed to (fetch|download)|error sending request|network was disabled", said):
        cause = "the package index cannot be reached, and it is not in the cache. Check the network and pip's settings"
    elif re.search(r"Python (ABI|version|implementation) tag|current Python version", said):
        cause = "it has no build for this Python. Name another with --python"
    else:
        cause = "uv failed"
    return NotUsable(f"cannot install {wanted}: {cause}.\n{said}")
