"""Fills a template from `web/`, with its styles and scripts inlined so that the page is one file."""

import base64
import hashlib
import re
from collections.abc import Iterator
from graphlib import TopologicalSorter
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from opconform.text import printable

_WEB = Path(__file__).parent / "web"
_IMPORT = re.compile(r'^import [^;]* from "\./([\w-]+\.js)";\n', re.MULTILINE)


def _styles(*names: str) -> Markup:
    return Markup("\n".join((_WEB / "styles" / name).read_text(encoding="utf-8") for name in names))


def _script() -> Markup:
    """The modules as one, each after those that it imports. So their top-level names must all differ."""
    sources = {path.name: path.read_text(encoding="utf-8") for path in sorted((_WEB / "scripts").glob("*.js"))}
    order = TopologicalSorter({name: _IMPORT.findall(source) for name, source in sources.items()}).static_order()
    return Markup("\n".join(_IMPORT.sub("", sources[name]) for name in order))


def _sha256(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _as_text(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def render(template: str, **values: object) -> Iterator[str]:
    """In pieces, so that a large page is never held whole."""
    environment = Environment(
        loader=FileSystemLoader(_WEB),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template).generate(styles=_styles, script=_script, sha256=_sha256, **values)
