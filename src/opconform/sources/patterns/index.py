"""The cases of each shipped pattern, as `plan_graphs` chose them. Listing them then needs no graph to be evaluated."""

import json
from pathlib import Path

from opconform.sources.patterns.common import common_path
from opconform.sources.patterns.planning import Chosen, Graph, plan_graphs
from opconform.spec.library import Library, files_digest
from opconform.spec.pattern import Combination

_FORMAT = 1


def index_path(pattern_path: Path) -> Path:
    return pattern_path.parent / "index" / f"{pattern_path.stem}.jsonl"


def _heading(pattern_path: Path, rules: int) -> str:
    return json.dumps({"format": _FORMAT, "digest": files_digest([pattern_path, common_path(rules)])})


def _line(graph: Graph) -> str:
    written = graph.combination
    changes = [
        case.change if (case.opset, case.dtype) == (written.opset, written.dtype) else "/".join(map(str, case))
        for case in graph.cases
    ]
    heading = [written.variant, dict(written.options), written.dtype, written.opset]
    return json.dumps([*heading, " ".join(graph.ops), graph.elements, " ".join(changes)])


def _graph(line: str) -> Graph:
    variant, options, dtype, opset, ops, elements, changes = json.loads(line)
    parts = [(*change.split("/"), opset, dtype) for change in changes.split()]
    cases = [Chosen(part[0], int(part[1]), part[2]) for part in parts]
    return Graph(Combination(variant, tuple(options.items()), dtype, opset), tuple(ops.split()), elements, cases)


def index_text(name: str, library: Library) -> str:
    lines = map(_line, plan_graphs(library.pattern(name), library))
    return "\n".join([_heading(library.pattern_path(name), library.rules), *lines, ""])


def indexed_graphs(name: str, library: Library) -> list[Graph] | None:
    """None for a user's pattern, and for one that has changed since."""
    path = library.pattern_path(name)
    if path in library.user_files or not index_path(path).is_file():
        return None
    heading, *lines = index_path(path).read_text(encoding="utf-8").splitlines()
    graphs = list(map(_graph, lines)) if heading == _heading(path, library.rules) else None
    replaced = {spec.op for spec in library.user_specs}
    return graphs if graphs and all(replaced.isdisjoint(graph.ops) for graph in graphs) else None
