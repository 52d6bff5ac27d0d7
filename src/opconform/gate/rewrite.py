"""Writes new pins into a baseline's YAML, and keeps its comments and its layout."""

import io
import re

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from opconform.gate.baseline import Baseline
from opconform.gate.pins import Pins, PinsFile, pins_digest
from opconform.gate.repin import Fields, Repinning
from opconform.results.signature import outcome_of

_NEW_FILE = """\
# The failures and refusals that this gate knows. `opconform run --baseline FILE --update-baseline` rewrites it,
# and keeps comments, `reason`, `upstream`, `expires` (YYYY-MM-DD) and `nondeterministic`.
format: 1
seed: {seed}
backends:
"""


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
    section = None
    for key, value in baseline.document.root.value:
        if key.value == "backends":
            section = value
        elif key.value == "migrating" and not getattr(
            baseline.document.root, "flow_style", None
        ):  # written anew while it lasts
            dropped.update(range(key.start_mark.line, _last_line(value) + 1))
    for backend, entries in section.value if isinstance(section, MappingNode) else []:
        for name, entry in entries.value if isinstance(entries, MappingNode) and not entries.flow_style else []:
            if name.value.strip() not in pins[backend.value.strip()]:
                dropped.update(range(name.start_mark.line, _last_line(entry) + 1))
    lines = re.split("\r\n|\r|\n", baseline.document.text)
    return "\n".join(line for n, line in enumerate(lines) if n not in dropped or line.lstrip().startswith("#"))


def _child(parent: CommentedMap, name: str, fields: Fields | None = None) -> CommentedMap:
    key = next((key for key in parent if str(key).strip() == name), name)
    if not parent.get(key):
        parent[key] = CommentedMap(fields or {})
    child: CommentedMap = parent[key]
    return child


def _put(mapping: CommentedMap, key: str, value: object, *, after: str) -> None:
    """Sets a key in its usual place, or removes it if `value` is None."""
    if value is None:
        mapping.pop(key, None)
    elif key in mapping or after not in mapping:
        mapping[key] = value
    else:
        mapping.insert(list(mapping).index(after) + 1, key, value)


def _describe_pins(entry: CommentedMap, cases: dict[str, str]) -> None:
    outcomes = sorted(set(map(outcome_of, cases.values())))
    if outcomes and (not entry.get("nondeterministic") or entry["outcome"] is None):
        entry["outcome"] = outcomes[0] if len(outcomes) == 1 else outcomes
    _put(entry, "cases", len(cases), after="outcome")
    # It stays on an entry with no case, because a removed key would take its comments with it.
    _put(entry, "pins", pins_digest(cases), after="cases")


def rewritten(baseline: Baseline, repinning: Repinning, pins_file: PinsFile) -> str:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    root = yaml.load(_without_dropped_entries(baseline, repinning.pins))
    _put(root, "rules", pins_file.rules, after="format")
    _put(root, "migrating", {key: len(cases) for key, cases in pins_file.migrated.items()} or None, after="rules")
    for key, entries in repinning.pins.items():
        written = _child(_child(root, "backends"), key)
        for name in [name for name in written if str(name).strip() not in entries]:
            del written[name]
        for name, cases in sorted(entries.items()):
            _describe_pins(_child(written, name, repinning.new_entries.get((key, name))), cases)
    text = io.StringIO()
    yaml.dump(root, text)
    return text.getvalue()
