"""Lists the releases of a package that the package index has. uv has no command for that, so pip is asked."""

import os
import platform
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from packaging.requirements import Requirement
from packaging.version import InvalidVersion, Version

from opconform.backends.installer import quoted
from opconform.backends.process import NotUsable
from opconform.backends.release import OLDEST_PYTHON

_PIPS_NAMES = {
    "UV_INDEX_URL": "PIP_INDEX_URL",
    "UV_DEFAULT_INDEX": "PIP_INDEX_URL",
    "UV_EXTRA_INDEX_URL": "PIP_EXTRA_INDEX_URL",
    "UV_INDEX": "PIP_EXTRA_INDEX_URL",
}


def _ask_pip(name: str, python: str) -> subprocess.CompletedProcess[str]:
    # uv's variables win when a release is installed. They may give an index a name, which pip does not take.
    indexes = {
        ours: re.sub(r"(?<!\S)[\w-]+=", "", os.environ[uvs]) for uvs, ours in _PIPS_NAMES.items() if uvs in os.environ
    }
    command = [sys.executable, "-m", "pip", "index", "versions", "--pre", "--no-input", "--disable-pip-version-check"]
    return subprocess.run(
        [*command, "--python-version", python, "--", name],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env={**os.environ, **indexes},
        encoding="utf-8",
        errors="backslashreplace",
    )


def _version(text: str) -> Version | None:
    try:
        return Version(Version(text).public)
    except InvalidVersion:  # old pips list names that are no versions, and uv cannot install those
        return None


def releases_of(package: str) -> list[Version]:
    """Oldest first: those with a build for this Python, or for the oldest that a worker can use."""
    name = Requirement(package).name
    pythons = (platform.python_version(), OLDEST_PYTHON)
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda python: _ask_pip(name, python), pythons))
    lists = [found for answer in answers for found in re.findall(r"(?m)^Available versions: (.*)$", answer.stdout)]
    if not lists:
        raise NotUsable(
            f"cannot list the releases of {name}. Check the network and pip's settings.\n"
            f"pip says: {quoted(answers[0].stderr)}"
        )
    return sorted({version for listed in lists for text in listed.split(",") if (version := _version(text))})
