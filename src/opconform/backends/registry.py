"""Finds the backend that a `-b` argument names. No adapter is ever imported into this process."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib.metadata import entry_points
from pathlib import Path
from typing import Literal

from packaging.version import InvalidVersion, Version
from pydantic import Field

from opconform.backends.release import Releases
from opconform.errors import InputError, suggest
from opconform.resources import bundled
from opconform.spec.model import Slug
from opconform.yamlfile import Section, read_yaml

ENTRY_POINT_GROUP = "opconform.backends"
MANIFEST = "backend.yaml"


class Listing(Section):
    summary: str = ""
    adapter: str = "adapter.py"
    """A file in the folder, then `:CLASS` if it has several adapters."""
    install: str = ""
    """How to get what the backend needs."""
    releases: Releases | None = None


class Manifest(Section):
    """A folder's `backend.yaml`."""

    format: Literal[1]
    backends: dict[Slug, Listing] = Field(min_length=1)


@dataclass(frozen=True)
class Backend:
    label: str
    """As the user gave it."""
    name: str
    location: str
    """A Python file, or a module's name."""
    attribute: str | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    release: str | None = None
    """The version after `==`."""
    summary: str = ""
    install: str = ""
    releases: Releases | None = None
    python: str = sys.executable
    """The workers' interpreter. For a release, that is its environment's, once it has started."""
    base_python: str | None = None
    """For a release, the interpreter that the user wants its environment made from."""


def _in_folder(folder: Path) -> dict[str, Backend]:
    backends = {}
    for name, listing in read_yaml(folder / MANIFEST).parse(Manifest).backends.items():
        file, _, attribute = listing.adapter.partition(":")
        location = str(folder.resolve() / file)
        backends[name] = Backend(
            name,
            name,
            location,
            attribute or None,
            summary=listing.summary,
            install=listing.install,
            releases=listing.releases,
        )
    return backends


def known_backends() -> dict[str, Backend]:
    """The shipped backends, and those of installed packages."""
    backends: dict[str, Backend] = {}
    for manifest in sorted(bundled("backends").glob(f"*/{MANIFEST}")):
        backends |= _in_folder(manifest.parent)
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        summary = f"From the package {entry.dist.name}." if entry.dist else ""
        backends.setdefault(entry.name, Backend(entry.name, entry.name, entry.module, entry.attr, summary=summary))
    return backends


def _at_path(target: str) -> Backend | None:
    """`FILE.py[:CLASS]`, or `FOLDER[:NAME]`."""
    written, _, choice = target.partition(":")
    path = Path(written).expanduser()
    if (path / MANIFEST).is_file():
        listed = _in_folder(path)
        if choice in listed or (not choice and len(listed) == 1):
            return listed[choice or next(iter(listed))]
        raise InputError(f"say which backend, as {written}:NAME. {suggest(choice, listed)}", path / MANIFEST)
    file = path / "adapter.py" if path.is_dir() else path
    if file.suffix == ".py" and file.is_file():
        return Backend(target, target, str(file.resolve()), choice or None)
    if file.suffix == ".py" and ("/" in written or file == path):
        raise InputError("there is no such adapter file", file)
    return None


def _find(target: str) -> Backend:
    if target.lower().startswith("onnx:"):
        if not (module := target[len("onnx:") :].strip()):
            raise InputError("name a module after 'onnx:', as in onnx:onnxruntime.backend")
        bridge = bundled("backends") / "onnx_bridge" / "adapter.py"
        return Backend(target, target, str(bridge), options={"module": module})
    known = {name.lower(): backend for name, backend in known_backends().items()}
    if backend := known.get(target.lower().replace("_", "-")) or known.get(target.lower()) or _at_path(target):
        return backend
    raise InputError(f"unknown backend '{target}'. {suggest(target, known)} `opconform backends` lists them.")


def _checked_release(backend: Backend, label: str, release: str) -> str:
    if backend.releases is None:
        raise InputError(
            f"backend '{label}': it has no {MANIFEST} that declares `releases`. Install that release yourself, "
            "and name its interpreter with --python."
        )
    try:
        return str(Version(release))
    except InvalidVersion:
        raise InputError(f"backend '{label}': '{release}' is not one exact version, such as 1.21.1") from None


def resolve(label: str) -> Backend:
    """`NAME[==VERSION][,OPTION=VALUE]...`"""
    head, *pairs = (part.strip() for part in label.split(","))
    target, pinned, release = (part.strip() for part in head.partition("=="))
    if not pinned and (loose := re.fullmatch(r"([\w-]+)\s*(?:[<>~!]?=|[<>@])\s*(\d\S*)", head)):
        raise InputError(f"backend '{label}': name one exact release, as in {loose[1]}=={loose[2]}")
    if pinned and not release:
        raise InputError(f"backend '{label}': give a version after '=='")
    backend = _find(target)
    release = release and _checked_release(backend, label, release)
    options = dict(backend.options)
    for pair in pairs:
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not equals or not key or key.lower() in options:
            raise InputError(f"backend '{label}': write each option once, as NAME=VALUE, not '{pair}'")
        options[key.lower()] = value
    return replace(backend, label=label.strip(), options=options, release=release or None)
