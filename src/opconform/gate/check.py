"""Holds results against a baseline."""

import datetime
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from opconform.gate.baseline import Baseline, Known
from opconform.gate.signature import signature
from opconform.results.file import Run
from opconform.results.finding import finding_key
from opconform.results.identity import backend_key
from opconform.results.model import Departure, GateLine, ResultLine
from opconform.text import counted

Kind = Literal["new-failure", "changed-failure", "newly-unsupported", "not-run", "unexpected-pass", "expired"]

ADVICE: dict[Kind, str] = {
    "new-failure": "Fix the backend, or accept the failure with --update-baseline and give the entry a reason.",
    "changed-failure": "This may be a new bug behind the known one. Look, then use --update-baseline.",
    "newly-unsupported": "Find out why the backend now declines, or accept that with --update-baseline.",
    "not-run": "Make the backend run. A baseline never excuses what did not run.",
    "unexpected-pass": "If it is fixed, use --update-baseline. If it comes and goes, set 'nondeterministic: true'.",
    "expired": "Fix the backend, or move the entry's 'expires' date.",
}


@dataclass(frozen=True)
class Deviation:
    """How one result departs. Results with equal deviations are reported together."""

    kind: Kind
    detail: str


def _departure(kind: Kind, backend: str, message: str, cases: Iterable[str] = ()) -> Departure:
    return Departure(kind=kind, backend=backend, message=message, advice=ADVICE[kind], cases=tuple(sorted(cases)))


def _expired(known: Known) -> Deviation:
    return Deviation("expired", f"the entry '{known.name}' expired on {known.entry.expires}")


def deviation(baseline: Baseline, backend: str, result: ResultLine, today: datetime.date) -> Deviation | None:
    """`backend` is the baseline's name for the result's backend."""
    if result.outcome == "not-run":
        return Deviation("not-run", f"did not run: {result.message}")
    known, seen = baseline.pinned(backend, result.case), signature(result)
    for varying in baseline.nondeterministic(backend, result.case):
        passed = result.outcome == "pass" and (known is None or known.name == varying.name)
        if passed or (result.failed and result.outcome in varying.entry.outcome):
            return _expired(varying) if varying.entry.has_expired(today) else None
    if known and known.signature == seen:
        return _expired(known) if known.entry.has_expired(today) else None
    if result.outcome == "pass":
        if known is None:
            return None
        return Deviation("unexpected-pass", f"now passing, though the entry '{known.name}' lists them")
    before = (
        f"the entry '{known.name}' has {str(known.signature).split()[0]}" if known else "the baseline expects a pass"
    )
    if backend not in baseline.entries:
        before += f", as it has no entries for '{backend}'"
    if result.outcome == "unsupported":
        return Deviation("newly-unsupported", f"now unsupported, where {before}")
    if known and not str(known.signature).startswith("unsupported"):
        return Deviation("changed-failure", f"now failing differently ({result.outcome}), where {before}")
    return Deviation("new-failure", f"newly failing ({result.outcome}, {finding_key(result)}), where {before}")


def _of_whole_backends(baseline: Baseline, run: Run, today: datetime.date) -> list[Departure]:
    found = []
    usable = {backend_key(info): info.backend for info in run.header.backends if info.usable}
    for key, label in usable.items():
        for name, entry in baseline.entries.get(key, {}).items():
            if entry.has_expired(today):
                found.append(_departure("expired", label, _expired(Known(name, entry, None)).detail))
    if not any(info.requested for info in run.header.backends):
        # With no -b, a backend that broke would otherwise just drop out of the run.
        reasons = {info.name: f": {info.reason}" for info in run.header.backends}
        for key in baseline.entries.keys() - usable.keys():
            found.append(
                _departure("not-run", key, f"the baseline has this backend, and it did not run{reasons.get(key, '')}")
            )
    return found


def check_run(baseline: Baseline, run: Run, today: datetime.date) -> GateLine:
    keys = {info.backend: backend_key(info) for info in run.header.backends}
    groups, known = defaultdict(list), defaultdict(list)
    for result in run.results:
        found = deviation(baseline, keys[result.backend], result, today)
        if found is None and result.failed:
            known[result.backend].append(result.case)
        elif found and found.kind != "expired":  # an expired entry is reported once, whatever its cases do
            groups[result.backend, result.op, found].append(result.case)
    departures = _of_whole_backends(baseline, run, today) + [
        _departure(found.kind, backend, f"{counted(len(cases), f'{op} case')} {found.detail}", cases)
        for (backend, op, found), cases in groups.items()
    ]
    order: list[str] = list(ADVICE)
    departures.sort(key=lambda each: (order.index(each.kind), each.backend, each.message))
    return GateLine(
        baseline=str(baseline.path),
        departures=tuple(departures),
        known={backend: tuple(sorted(cases)) for backend, cases in known.items()},
    )
