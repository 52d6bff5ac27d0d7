"""Templates: the parts that a family of specs shares. A spec names them under `extends`."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from opconform import limits
from opconform.errors import suggest
from opconform.resources import shipped_specs
from opconform.rules import FIRST_RULES, NEWEST_RULES
from opconform.yamlfile import Document, read_yaml


def _merged(base: dict[Any, Any], own: dict[Any, Any], keys: tuple[Any, ...] = ()) -> dict[Any, Any]:
    """Mappings merge, null removes a key, lists under `values` add up, and anything else replaces."""
    merged = dict(base)
    for key, value in own.items():
        earlier = base.get(key)
        if value is None and key in base:
            del merged[key]
        elif isinstance(value, dict) and isinstance(earlier, dict):
            merged[key] = _merged(earlier, value, (*keys, key))
        elif keys == ("values",) and isinstance(value, list) and isinstance(earlier, list):
            merged[key] = [*earlier, *value]
        else:
            merged[key] = value
    return merged


@cache
def _template(path: Path) -> tuple[Document, tuple[Path, ...]]:
    return extended(read_yaml(path), path.parent)


def template_folder(document: Document) -> Path:
    """A spec of format 1 extends the templates that were shipped with that format, and a kept spec those beside it."""
    if document.path.parent in map(shipped_specs, range(FIRST_RULES, NEWEST_RULES)):
        return document.path.parent / "templates"
    return shipped_specs(FIRST_RULES if str(document.data.get("format")) == "1" else NEWEST_RULES) / "templates"


def extended(document: Document, folder: Path) -> tuple[Document, tuple[Path, ...]]:
    """The document on top of its templates, and all the files that went into it."""
    written = document.data.get("extends", [])
    names = [written] if isinstance(written, str) else written
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise document.error("extends: should be a template's name, or a list of them", "extends")
    if len(names) > limits.TEMPLATES:
        raise document.error(f"extends: more than the limit of {limits.TEMPLATES} templates", "extends")
    known = _names(folder) if names else {}
    data: dict[Any, Any] = {}
    files: tuple[Path, ...] = (document.path,)
    for name in names:
        if name.strip().lower() not in known:
            raise document.error(f"unknown template '{name}'. {suggest(name, known)}", "extends")
        template, sources = _template(known[name.strip().lower()])
        data, files = _merged(data, template.data), (*files, *sources)
    return replace(document, data=_merged(data, document.data)), files


@cache
def _names(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in folder.glob("*.yaml")}
