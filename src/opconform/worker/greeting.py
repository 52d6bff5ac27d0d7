"""Starts an adapter, checks what it declares, and describes it to the engine."""

from __future__ import annotations

import inspect
import json
import math
import os
import platform
import re
from collections.abc import Collection, Mapping, Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np

from opconform.adapter import Adapter, BadOption, Unusable
from opconform.worker.blame import explained
from opconform.worker.loading import adapter_class, typed_options
from opconform.worker.processor import INSTRUCTION_SET, instruction_set
from opconform.worker.sources import sources_digest


def _require(holds: bool, name: str, wanted: str, value: Any) -> None:
    if not holds:
        raise Unusable(f"the adapter's {name} must be {wanted}, not {value!r:.200}")


def _are_options(options: Any) -> bool:
    try:
        json.dumps(dict(options))
    except (TypeError, ValueError):
        return False
    return isinstance(options, Mapping) and all(isinstance(name, str) for name in options)


def _are_names(names: Any) -> bool:
    return isinstance(names, Collection) and not isinstance(names, str) and all(isinstance(name, str) for name in names)


def _mapping_path(adapter: Adapter) -> str | None:
    """The mapping lies beside the class that names it."""
    mapping: Any = adapter.mapping
    if mapping is None:
        return None
    _require(isinstance(mapping, (str, os.PathLike)), "`mapping`", "a file's name or None", mapping)
    owner = next(cls for cls in type(adapter).__mro__ if "mapping" in vars(cls))
    return str(Path(inspect.getfile(type(adapter) if owner is Adapter else owner)).parent / mapping)


def _rewrites(adapter: Adapter) -> dict[str, Any]:
    names: Any = adapter.named_rewrites
    umbrellas: Any = adapter.umbrella_rewrites
    # They become part of a finding's name.
    are_words = isinstance(names, Sequence) and _are_names(names) and all(re.fullmatch(r"[\w.:-]+", n) for n in names)
    wanted = "a list of different names, made of letters, digits and any of `_.:-`"
    _require(are_words and len(set(names)) == len(names), "`named_rewrites`", wanted, names)
    are_known = isinstance(umbrellas, Mapping) and all(n in names and _are_names(ops) for n, ops in umbrellas.items())
    _require(are_known, "`umbrella_rewrites`", "a dict from some of `named_rewrites` to lists of ops", umbrellas)
    return {"named_rewrites": list(names), "umbrella_rewrites": {name: sorted(ops) for name, ops in umbrellas.items()}}


def _declarations(adapter: Adapter) -> dict[str, Any]:
    options: Any = getattr(adapter, "options", None)
    pack_size: Any = adapter.pack_size
    workers: Any = adapter.max_workers
    _require(_are_options(options), "`options`", "the mapping that super().__init__(options) stores", options)
    _require(_are_names(adapter.extensions), "`extensions`", "a list of names", adapter.extensions)
    _require(_are_names(adapter.narrow_dtypes), "`narrow_dtypes`", "a list of names", adapter.narrow_dtypes)
    _require(isinstance(adapter.takes_strings, bool), "`takes_strings`", "True or False", adapter.takes_strings)
    _require(isinstance(pack_size, Integral) and int(pack_size) >= 0, "`pack_size`", "a whole number", pack_size)
    is_count = isinstance(workers, Real) and 0 <= float(workers) < math.inf
    _require(workers is None or is_count, "`max_workers`", "a whole number or None", workers)
    return {
        "options": dict(options),
        "mapping": _mapping_path(adapter),
        "extensions": sorted(adapter.extensions),
        "pack_size": max(1, int(pack_size)),
        "max_workers": math.ceil(workers) if workers else None,
    }


def _environment(adapter: Adapter) -> dict[str, Any]:
    found = adapter.environment()
    whole = all(hasattr(found, name) for name in ("runtime", "version", "device", "details"))
    _require(whole, "environment()", "an Environment", found)
    _require(isinstance(found.details, Mapping), "`Environment.details`", "a dict", found.details)
    details = {"python": platform.python_version(), "numpy": np.__version__}
    details |= {INSTRUCTION_SET: instruction_set(), **found.details}
    return {
        "runtime": str(found.runtime),
        "version": str(found.version),
        "device": str(found.device),
        "details": {str(name): str(value) for name, value in details.items()},
    }


def start_adapter(request: dict[str, Any]) -> tuple[Adapter | None, dict[str, Any]]:
    """The adapter and its greeting, or None and the reason."""
    try:
        cls = adapter_class(request["location"], request["attribute"])
        _require(_are_options(cls.defaults), "`defaults`", "a dict of booleans, numbers and text", cls.defaults)
        adapter = cls(typed_options(cls.defaults, request["options"]))
        facts = {**_environment(adapter), **_declarations(adapter), **_rewrites(adapter)}
        return adapter, {"status": "ready", **facts, "sources_digest": sources_digest(adapter)}
    except BadOption as error:
        return None, {"status": "bad-option", "message": str(error)}
    except Unusable as error:
        return None, {"status": "unusable", "message": str(error)}
    except ModuleNotFoundError as error:
        return None, {"status": "missing", "message": f"the module '{error.name}' is not installed"}
    except Exception as error:
        return None, {"status": "unusable", "message": explained(error)}
