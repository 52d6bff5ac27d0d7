"""The ids of random graphs. An id holds all that decides its graph, so it never comes to mean other bytes."""

import hashlib
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import onnx

from opconform.errors import InputError
from opconform.resources import shipped_specs
from opconform.rules import NEWEST_RULES
from opconform.sources.catalogue.narrowing import check_opset
from opconform.spec.library import Library, files_digest, spec_digest
from opconform.text import shorten

PREFIX = "fuzz/"
_ID = re.compile(
    r"fuzz/(?P<edition>[0-9a-f]{8})(?:/with-(?P<ops>[\w+]{1,400}))?(?:/opset(?P<opset>\d{1,4}))?"
    r"/seed(?P<seed>-?\d{1,40})/(?P<index>\d{1,18})",
    re.ASCII | re.IGNORECASE,
)
_DECIDING_PACKAGES = ("spec", "graph", "oracle", "sources")
_DECIDING_FILES = ("*.yaml", "templates/*.yaml", "patterns/**/*.yaml")


@dataclass(frozen=True)
class GraphId:
    edition: str
    seed: int
    index: int
    ops: tuple[str, ...] = ()
    """The graph holds at least one of these."""
    opset: int | None = None

    def __str__(self) -> str:
        return f"{PREFIX}{self.edition}/{self.key}"

    @property
    def key(self) -> str:
        """It seeds the graph. The edition is left out, so that a change to one spec leaves most graphs as they were."""
        ops = [f"with-{'+'.join(self.ops)}"] if self.ops else []
        opset = [] if self.opset is None else [f"opset{self.opset}"]
        return "/".join([*ops, *opset, f"seed{self.seed}", str(self.index)])


def is_graph_id(text: str) -> bool:
    return text.strip().lower().startswith(PREFIX)


def index_in(graph_id: str) -> int:
    return int(graph_id.rpartition("/")[2])


def parsed_id(text: str, library: Library) -> GraphId:
    """Raises InputError if it is no such id, or one of another edition."""
    match = _ID.fullmatch(text.strip())
    if not match:
        form = "fuzz/EDITION/seedN/INDEX"
        raise InputError(f"'{shorten(text, 100)}' is not the whole id of a random graph, which is {form}, with no *")
    if (current := edition(library)) != match["edition"].lower():
        raise InputError(
            f"{text.strip()} was made by edition {match['edition']} of the generator, and this is {current}. "
            "Use the same releases of opconform and onnx and the same --specs, "
            "or the pinned case in its finding's folder."
        )
    ops = tuple(sorted({library[op].op for op in match["ops"].split("+")})) if match["ops"] else ()
    opset = int(match["opset"]) if match["opset"] else None
    check_opset(opset)
    return GraphId(current, int(match["seed"]), int(match["index"]), ops, opset)


@cache
def _shipped_digest() -> str:
    package, specs = Path(__file__).parents[2], shipped_specs(NEWEST_RULES)
    files = [path for name in _DECIDING_PACKAGES for path in sorted((package / name).rglob("*.py"))]
    files += [path for glob in _DECIDING_FILES for path in sorted(specs.glob(glob))]
    return hashlib.sha256(b"\0".join(b"\n".join(path.read_bytes().splitlines()) for path in files)).hexdigest()


def edition(library: Library) -> str:
    """A digest of the code, the specs and the patterns from which graphs are made, and of ONNX's release."""
    own = sorted(
        [*map(spec_digest, library.user_specs), *(files_digest([p.document.path]) for p in library.user_patterns)]
    )
    return hashlib.sha256(" ".join([_shipped_digest(), onnx.__version__, *own]).encode()).hexdigest()[:8]
