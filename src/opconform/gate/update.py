"""Brings a baseline up to date with a run. What the run did not judge, and what people wrote, is kept."""

import io
from collections import defaultdict
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from opconform.errors import InputError
from opconform.gate.baseline import Baseline, Pins, pins_path, pins_text
from opconform.gate.signature import signature
from opconform.results.causes import NOT_DETERMINISTIC
from opconform.results.file import Run
from opconform.results.finding import findings
from opconform.results.identity import backend_key
from opconform.results.model import ResultLine
from opconform.text import printable, shorten

_NEW_FILE = """\
# The failures and refusals that this gate knows. `opconform run --baseline FILE --update-baseline` rewrites it,
# and keeps comments, `reason`, `upstream`, `expires` (YYYY-MM-DD) and `nondeterministic`.
format: 1
seed: {seed}
backends:
"""

Fresh = dict[str, dict[str, dict[str, Any]]]
"""By backend and entry: the fields with which an entry would be written anew."""


def _entry_names(run: Run) -> dict[tuple[str, str], tuple[str, dict[str, Any]]]:
    """For each failure and refusal, by backend and case, its entry's name and fields."""
    named: dict[tuple[str, str], tuple[str, dict[str, Any]]] = {}
    for finding in findings(run):
        summary = shorten(printable(" ".join(finding.sentence.split())), 300)
        fields: dict[str, Any] = {"summary": summary, "outcome": None, "cases": 0}
        fields |= dict.fromkeys(("reason", "upstream", "expires"))
        if finding.cause == NOT_DETERMINISTIC:
            fields["nondeterministic"] = True
        named |= {(each.backend, each.case): (f"{finding.op}/{finding.key}", fields) for each in finding.results}
    for result in run.results:
        if result.outcome == "unsupported":
            name = f"{result.op}/{'allowed-refusals' if result.allowed else 'unsupported'}"
            named[result.backend, result.case] = name, {"outcome": None, "cases": 0}
    return named


def _stays(baseline: Baseline, backend: str, result: ResultLine) -> bool:
    """A case keeps its entry while it does the same, even if this run names its cause otherwise."""
    known = baseline.pinned(backend, result.case)
    if result.outcome == "not-run" or (known and known.signature == signature(result)):
        return True
    return any(
        (result.outcome == "pass" and (known is None or known.name == each.name))
        or result.outcome in each.entry.outcome
        for each in baseline.nondeterministic(backend, result.case)
    )


def _repinned(baseline: Baseline, run: Run) -> tuple[Pins, Fresh]:
    usable = {info.backend: backend_key(info) for info in run.header.backends if info.usable}
    if len(set(usable.values())) < len(usable):
        raise InputError(
            "two backends of this run share an entry, as versions of one do. Update with one.", baseline.path
        )
    pins: Pins = defaultdict(dict, {key: {} for key in usable.values()})
    for key, entries in baseline.entries.items():
        pins[key] = {name: dict(baseline.pins.get(key, {}).get(name, {})) for name in entries}
    fresh: Fresh = defaultdict(dict)
    named, emptied = _entry_names(run), set()
    for result in run.results:
        key = usable[result.backend]
        if _stays(baseline, key, result):
            continue
        if known := baseline.pinned(key, result.case):
            del pins[key][known.name][result.case]
            emptied.add((key, known.name))
        if result.outcome != "pass":
            name, fields = named[result.backend, result.case]
            pins[key].setdefault(name, {})[result.case] = signature(result)
            fresh[key][name] = fields
    for key, name in emptied:
        if not pins[key][name]:
            del pins[key][name]
    return pins, fresh


def _last_line(node: Node) -> int:
    if isinstance(node, MappingNode) and not node.flow_style:
        return max(_last_line(part) for part in node.value[-1])
    if isinstance(node, SequenceNode) and not node.flow_style:
        return _last_line(node.value[-1])
    # An empty value lies where the next thing starts, and a block of text ends at the start of a line.
    return -1 if node.start_mark.index == node.end_mark.index else int(node.end_mark.line - (node.end_mark.column == 0))


def _without_dropped_entries(baseline: Baseline, pins: Pins) -> str:
    """Cut from the text, because ruamel would take the comments above the next entry with them."""
    if baseline.document is None:
        return _NEW_FILE.format(seed=baseline.seed)
    dropped: set[int] = set()
    section = next((value for key, value in baseline.document.root.value if key.value == "backends"), None)
    for backend, entries in section.value if isinstance(section, MappingNode) else []:
        for name, entry in entries.value if isinstance(entries, MappingNode) and not entries.flow_style else []:
            if name.value.strip() not in pins[backend.value.strip()]:
                dropped.update(range(name.start_mark.line, _last_line(entry) + 1))
    lines = baseline.path.read_text(encoding="utf-8-sig").split("\n")
    return "\n".join(line for n, line in enumerate(lines) if n not in dropped or line.lstrip().startswith("#"))


def _child(parent: CommentedMap, name: str, fields: dict[str, Any] | None = None) -> CommentedMap:
    key = next((key for key in parent if str(key).strip() == name), name)
    if not parent.get(key):
        parent[key] = CommentedMap(fields or {})
    child: CommentedMap = parent[key]
    return child


def _rewritten(baseline: Baseline, pins: Pins, fresh: Fresh) -> str:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    root = yaml.load(_without_dropped_entries(baseline, pins))
    for key, entries in pins.items():
        written = _child(_child(root, "backends"), key)
        for name in [name for name in written if str(name).strip() not in entries]:
            del written[name]
        for name, cases in sorted(entries.items()):
            entry = _child(written, name, fresh[key].get(name))
            outcomes = sorted({pinned.split()[0] for pinned in cases.values()})
            if outcomes and (not entry.get("nondeterministic") or entry["outcome"] is None):
                entry["outcome"] = outcomes[0] if len(outcomes) == 1 else outcomes
            entry["cases"] = len(cases)
    text = io.StringIO()
    yaml.dump(root, text)
    return text.getvalue()


def _replace(path: Path, text: str) -> None:
    path = path.resolve()
    draft = path.with_name(f".{path.name}.part")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def update_baseline(baseline: Baseline, run: Run) -> None:
    pins, fresh = _repinned(baseline, run)
    text = _rewritten(baseline, pins, fresh)
    _replace(pins_path(baseline.path), pins_text(pins))
    _replace(baseline.path, text)
