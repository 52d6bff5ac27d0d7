"""Works out what a baseline pins after a run. What the run did not judge, and what people wrote, is kept."""

import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

from opconform.gate.baseline import Baseline
from opconform.gate.check import is_as_pinned
from opconform.gate.pins import Pins, PinsFile
from opconform.results.causes import NOT_DETERMINISTIC
from opconform.results.file import Run
from opconform.results.finding import Finding, findings, for_each_finding
from opconform.results.model import ResultLine
from opconform.results.signature import has_named_digests, outcome_of, signature
from opconform.rules import FIRST_RULES, NEWEST_RULES
from opconform.sources.fuzz.ids import index_in, is_graph_id
from opconform.text import printable, shorten
from opconform.verdict.model import FAILURES
from opconform.worker.processor import INSTRUCTION_SET

Fields = dict[str, Any]
"""Those of an entry, in the order in which they are written."""


_COUNTS: Fields = dict.fromkeys(("outcome", "cases", "pins"))


def _entry_for(finding: Finding) -> tuple[str, Fields]:
    summary = shorten(printable(" ".join(finding.sentence.split())), 300)
    fields: Fields = {"summary": summary, **_COUNTS, **dict.fromkeys(("reason", "upstream", "expires"))}
    if finding.cause == NOT_DETERMINISTIC:
        fields["nondeterministic"] = True
    return f"{finding.op}/{finding.key}", fields


def _entries_of_failures(found: Sequence[Finding]) -> dict[str, dict[str, tuple[str, Fields]]]:
    """By backend and case: the name and the fields of a new entry."""
    named: dict[str, dict[str, tuple[str, Fields]]] = defaultdict(dict)
    for finding in found:
        named[finding.backend] |= dict.fromkeys((result.case for result in finding.results), _entry_for(finding))
    return named


class Repinning:
    """A baseline's pins, as they are with the results of some backends taken in."""

    def __init__(self, baseline: Baseline, run: Run, keys: Mapping[str, str]) -> None:
        """`keys` has the baseline's key for each backend whose results count."""
        found = findings(run)
        self._baseline, self._named = baseline, _entries_of_failures(found)
        self.pins: Pins = defaultdict(dict, deepcopy(baseline.pins))
        """Has every entry that the baseline keeps, even with no case."""
        self.new_entries: dict[tuple[str, str], Fields] = {}
        self._former: Pins = defaultdict(dict, deepcopy(baseline.former))
        self._changed: set[tuple[str, str]] = set()
        migrating = baseline.entries if baseline.rules == FIRST_RULES else baseline.migrated
        self._migrated = {key: set(baseline.migrated.get(key, ())) for key in migrating}
        for key, entries in baseline.entries.items():
            self.pins[key] = {name: self.pins[key].get(name, {}) for name in entries}
        for result in run.results:
            if result.backend in keys:
                take_in = self._unpin_if_changed if is_graph_id(result.case) else self._take_in
                take_in(keys[result.backend], result)
        for finding in (finding for finding in found if finding.backend in keys):
            self._pin_a_random_graph(keys[finding.backend], finding)
        self._instruction_sets = {**baseline.instruction_sets} | {
            keys[info.backend]: info.details[INSTRUCTION_SET]
            for info in run.header.backends
            if info.backend in keys and INSTRUCTION_SET in info.details
        }
        for key in keys.values():
            self._drop_what_is_done(key)

    def _take_in(self, key: str, result: ResultLine) -> None:
        baseline, case = self._baseline, result.case
        known, by_first_rules = baseline.pinned(key, case), baseline.is_of_first_rules(key, case)
        if key in self._migrated:
            self._migrated[key].add(case)
        if result.outcome == "pass":
            self._forget_former(key, case)
        if baseline.lets_vary(key, case, result.outcome):
            return
        if known:
            # A case keeps its entry while it does the same, even if this run names its cause otherwise.
            pin = known.signature or ""
            # Newer rules can make a failure of a refusal, and that belongs with its finding.
            is_of_its_kind = outcome_of(pin) in FAILURES if result.failed else outcome_of(pin) == result.outcome
            if is_of_its_kind and is_as_pinned(known.name, pin, result, by_first_rules=by_first_rules):
                self.pins[key][known.name][case] = signature(result) if by_first_rules else pin
                return
            del self.pins[key][known.name][case]
            self._changed.add((key, known.name))
            if result.outcome != "pass" and known.entry.has_notes:
                self._former[key].setdefault(known.name, {})[case] = pin
        if result.outcome != "pass":
            name = self._returns_to(key, result) or self._new_entry(key, result)
            self.pins[key].setdefault(name, {})[case] = sys.intern(signature(result))  # most are alike
            self._former[key].get(name, {}).pop(case, None)

    def _unpin_if_changed(self, key: str, graph: ResultLine) -> None:
        if known := self._baseline.pinned(key, graph.case):
            is_mended = graph.outcome == "pass" and not known.entry.nondeterministic
            if is_mended or (graph.traced_to and all(own.traced_to != known.name for own in for_each_finding(graph))):
                del self.pins[key][known.name][graph.case]
                self._changed |= {(key, known.name)} if is_mended else set()

    def _pin_a_random_graph(self, key: str, finding: Finding) -> None:
        """A finding is known by its name, so one pin is enough. What was not traced is never accepted."""
        name, fields = _entry_for(finding)
        graphs = [result for result in finding.results if result.traced_to and is_graph_id(result.case)]
        if graphs and not self.pins[key].get(name):
            first = min(graphs, key=lambda graph: index_in(graph.case))
            self.pins[key][name], self.new_entries[key, name] = {first.case: signature(first)}, fields

    def _forget_former(self, key: str, case: str) -> None:
        for name, cases in self._former[key].items():
            if cases.pop(case, None):
                self._changed.add((key, name))

    def _returns_to(self, key: str, result: ResultLine) -> str | None:
        """The entry that had the case when it last failed in this way."""
        for name, cases in self._former[key].items():
            pin = cases.get(result.case)
            if pin and is_as_pinned(name, pin, result, by_first_rules=not has_named_digests(pin)):
                return name
        return None

    def _new_entry(self, key: str, result: ResultLine) -> str:
        if result.failed and not result.blamed:
            name, fields = self._named[result.backend][result.case]
        else:
            name, fields = f"{result.op}/{'allowed-refusals' if result.allowed else result.outcome}", _COUNTS
        self.new_entries[key, name] = fields
        return name

    def _drop_what_is_done(self, key: str) -> None:
        """An entry with notes goes only when its last case passes. A migration ends with the last pin of rules 1."""
        pins = self.pins[key]
        for name, entry in self._baseline.entries.get(key, {}).items():
            if not pins[name] and not (entry.has_notes and self._is_awaited(key, name)):
                del pins[name]
        if all(case in self._migrated.get(key, ()) for cases in pins.values() for case in cases):
            self._migrated.pop(key, None)

    def _is_awaited(self, key: str, name: str) -> bool:
        return bool(self._former[key].get(name)) or (key, name) not in self._changed

    def file(self) -> PinsFile:
        def filled(pins: Pins) -> Pins:
            return {
                key: {name: cases for name, cases in entries.items() if cases and name in self.pins[key]}
                for key, entries in pins.items()
            }

        return PinsFile(
            format=1,
            rules=NEWEST_RULES,
            backends=filled(self.pins),
            former={key: entries for key, entries in filled(self._former).items() if entries},
            migrated={key: sorted(cases) for key, cases in self._migrated.items()},
            instruction_sets=self._instruction_sets,
        )
