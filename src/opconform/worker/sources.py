"""A digest of the Python files that make up a loaded adapter."""

from __future__ import annotations

import hashlib
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from opconform.adapter import Adapter

_INSTALLED = {"site-packages", "dist-packages"}


def _source_file(module: ModuleType | None) -> Path | None:
    file = inspect.getattr_static(module, "__file__", None)  # a lazy module would load on any plain access
    return Path(file).absolute() if isinstance(file, str) and file.endswith(".py") else None


def _loaded_beside(entry: Path) -> Iterator[Path]:
    """Under its folder, but for opconform itself and for any Python or library that is installed there."""
    folder = entry.parent
    if folder.name in _INSTALLED:
        return
    interpreters = [Path(prefix) for prefix in (sys.prefix, sys.base_prefix) if folder in Path(prefix).parents]
    for name, module in list(sys.modules.items()):
        file = _source_file(module)
        if file is None or name.partition(".")[0] in ("opconform", "__main__") or folder not in file.parents:
            continue
        if _INSTALLED.isdisjoint(file.relative_to(folder).parts) and set(interpreters).isdisjoint(file.parents):
            yield file


def sources_digest(adapter: Adapter) -> str:
    """Of contents alone, so that it is the same wherever the files lie."""
    names = [type(adapter).__module__]
    if type(adapter).__name__ == "OnnxBridge":
        names.append(adapter.options["module"].partition(":")[0])
    entries = [file for name in names if (file := _source_file(sys.modules.get(name)))]
    files = {*entries, *(file for entry in entries for file in _loaded_beside(entry))}
    digests = sorted(hashlib.sha256(file.read_bytes()).digest() for file in files if file.is_file())
    return hashlib.sha256(b"".join(digests)).hexdigest()
