"""Imports an adapter and gives it its options."""

from __future__ import annotations

import importlib
import importlib.machinery
import importlib.util
import inspect
import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from opconform.adapter import Adapter, BadOption, Unusable

_PACKAGE = "opconform_backend"
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def _import_file(path: Path) -> ModuleType:
    """Its folder becomes a package, so relative imports work and no file shadows a library."""
    package = importlib.machinery.ModuleSpec(_PACKAGE, None, is_package=True)
    package.submodule_search_locations = [str(path.parent)]
    sys.modules[_PACKAGE] = importlib.util.module_from_spec(package)
    spec = importlib.util.spec_from_file_location(f"{_PACKAGE}.{path.stem.replace('.', '_')}", path)
    assert spec and spec.loader
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def adapter_class(location: str, attribute: str | None) -> type[Adapter]:
    """The class in a file or module: the one named, or else the only one."""
    module = _import_file(Path(location)) if location.endswith(".py") else importlib.import_module(location)
    found: list[Any] = [
        item
        for name, item in vars(module).items()
        if inspect.isclass(item)
        and Adapter in item.__mro__  # Python 3.10 calls an alias such as Array a class, and issubclass refuses it
        and (name == attribute if attribute else not inspect.isabstract(item))
    ]
    found = [item for item in found if item.__module__ == module.__name__] or found
    if len(found) != 1:
        wanted = f"a subclass of Adapter named {attribute}" if attribute else "exactly one subclass of Adapter"
        raise Unusable(f"{location} must define {wanted}, with environment() and compile()")
    adapter: type[Adapter] = found[0]
    return adapter


def typed_options(defaults: Mapping[str, Any], given: Mapping[str, str]) -> dict[str, Any]:
    options = dict(defaults)
    for name, text in given.items():
        if name not in defaults:
            raise BadOption(f"unknown option '{name}'. Its options: {', '.join(defaults) or 'none'}.")
        kind = type(defaults[name])
        try:
            options[name] = _TRUTH[text.lower()] if kind is bool else kind(text)
        except (KeyError, TypeError, ValueError):
            wanted = {bool: "true or false", int: "a whole number"}.get(kind, f"a {kind.__name__}")
            raise BadOption(f"the option '{name}' takes {wanted}, not '{text}'") from None
    return options
