"""Copies into a run what the baseline says of its failures, so that reports can show the reasons and the links."""

from collections import defaultdict

from opconform.gate.baseline import Baseline
from opconform.results.file import Run
from opconform.results.model import GateLine, ListedEntry
from opconform.results.signature import outcome_of


def listed_entries(baseline: Baseline, run: Run, gate: GateLine) -> tuple[ListedEntry, ...]:
    keys = {info.backend: baseline.key_of(info) for info in run.header.backends}
    concerned = [*gate.known.items(), *((departure.backend, departure.cases) for departure in gate.departures)]
    traced = (result for result in run.results if result.traced_to)
    by_finding = {(own.backend, own.case): baseline.of_finding(keys[own.backend], own) for own in traced}
    found: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for backend, cases in concerned:
        for case in cases:
            assert backend
            pinned = baseline.pinned(keys[backend], case) or by_finding.get((backend, case))
            for known in [pinned] if pinned else baseline.nondeterministic(keys[backend], case)[:1]:
                found[backend, known.name][outcome_of(known.signature or "")].append(case)
    entries = []
    for (backend, name), by_outcome in found.items():
        entry = baseline.entries[keys[backend]][name]
        notes = {field: str(getattr(entry, field) or "") for field in ("summary", "reason", "upstream", "expires")}
        cases_by_outcome = {outcome: tuple(sorted(ids)) for outcome, ids in by_outcome.items()}
        entries.append(ListedEntry(backend=backend, name=name, cases=cases_by_outcome, **notes))
    return tuple(entries)
