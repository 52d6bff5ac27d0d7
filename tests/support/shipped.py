"""Loads a shipped adapter's files into the test process, where their hardware can be replaced."""

import importlib
import importlib.machinery
import importlib.util
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WHEELS = ROOT / ".venv-wheels"


def shipped(folder, module):
    name = f"shipped_{folder}"
    if name not in sys.modules:
        package = importlib.machinery.ModuleSpec(name, None, is_package=True)
        package.submodule_search_locations = [str(ROOT / "backends" / folder)]
        sys.modules[name] = importlib.util.module_from_spec(package)
    return importlib.import_module(f"{name}.{module}")


def started(cls, **options):
    return cls({**cls.defaults, **options})
