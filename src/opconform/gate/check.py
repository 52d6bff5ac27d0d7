"""Holds results against a baseline."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from opconform.gate.baseline import Baseline, Known
from opconform.results.file import Run
from opconform.results.finding import finding_key, for_each_finding
from opconform.results.first_rules import is_first_case
from opconform.results.messages import symptom
from opconform.results.model import BackendInfo, Departure, GateLine, ResultLine
from opconform.results.signature import (
    first_signature,
    outcome_of,
    same_signature,
    signature,
    varies_only_by_serial_numbers,
)
from opconform.sources.fuzz.ids import is_graph_id
from opconform.spec.library import Library
from opconform.text import counted
from opconform.verdict.model import FAILURES
from opconform.worker.processor import INSTRUCTION_SET

Kind = Literal[
    "new-failure",
    "changed-failure",
    "newly-unsupported",
    "newly-unjudged",
    "not-run",
    "unexpected-pass",
    "expired",
    "uncovered",
]

ADVICE: dict[Kind, str] = {
    "new-failure": "Fix the backend, or accept the failure with --update-baseline and give the entry a reason.",
    "changed-failure": "This may be a new bug behind the known one. Look, then use --update-baseline.",
    "newly-unsupported": "Find out why the backend now declines, or accept that with --update-baseline.",
    "newly-unjudged": "Find out why nothing could be judged, or accept that with --update-baseline.",
    "not-run": "Make the backend run. A baseline never excuses what did not run.",
    "unexpected-pass": "If it is fixed, use --update-baseline. If it comes and goes, set 'nondeterministic: true'.",
    "expired": "Fix the backend, or move the entry's 'expires' date.",
    "uncovered": "To cover them, run the same command with --update-baseline.",
}


@dataclass(frozen=True)
class Deviation:
    """How one result differs from what the baseline says. Results with equal deviations are reported together."""

    kind: Kind
    detail: str

    @property
    def departs(self) -> bool:
        """False for a case of which the baseline says nothing."""
        return self.kind != "uncovered"


_NEW_CASE = Deviation("uncovered", "new since rules 1")
_NOW_REJECTED = Deviation("uncovered", "passed by rules 1 and failing now")
_NOW_ACCEPTED = Deviation("uncovered", "failed by rules 1 and passing now")
_NOW_ATTEMPTED = Deviation("uncovered", "not attempted by the adapter then")
_NOW_UNJUDGED = Deviation("uncovered", "now unjudged")


def _departure(kind: Kind, backend: str, message: str, cases: Iterable[str] = ()) -> Departure:
    return Departure(kind=kind, backend=backend, message=message, advice=ADVICE[kind], cases=tuple(sorted(cases)))


def _expired(known: Known) -> Deviation:
    return Deviation("expired", f"the entry '{known.name}' expired on {known.entry.expires}")


def is_as_pinned(entry_name: str, pin: str, result: ResultLine, *, by_first_rules: bool) -> bool:
    """Whether the case did what the pin says, judged by the rules under which the pin was made."""
    if not by_first_rules:
        return same_signature(pin, signature(result))
    if pin.removesuffix(" allowed") == first_signature(result):
        return True
    # Such a pin cannot be met again, but the entry's name ends with a digest of the message without its numbers.
    return outcome_of(pin) == "error" and varies_only_by_serial_numbers(result) and entry_name.endswith(symptom(result))


def _unexpected(baseline: Baseline, backend: str, result: ResultLine, known: Known | None) -> Deviation | None:
    if result.outcome == "pass":
        if known is None:
            return None
        return Deviation("unexpected-pass", f"now passing, though the entry '{known.name}' lists them")
    pinned_outcome = outcome_of(known.signature or "") if known else "pass"
    before = f"the entry '{known.name}' has {pinned_outcome}" if known else "the baseline expects a pass"
    if backend not in baseline.entries:
        before += f", as it has no entries for '{backend}'"
    if result.outcome == "unjudged":
        return Deviation("newly-unjudged", f"now unjudged, where {before}")
    if result.outcome == "unsupported":
        if pinned_outcome == "unsupported":
            before = f"the entry '{known and known.name}' has a refusal that is{' not' * result.allowed} allowed"
        return Deviation("newly-unsupported", f"now unsupported, where {before}")
    if pinned_outcome in FAILURES:
        return Deviation("changed-failure", f"now failing differently ({result.outcome}), where {before}")
    return Deviation("new-failure", f"newly failing ({result.outcome}, {finding_key(result)}), where {before}")


def _of_random_graph(baseline: Baseline, backend: str, result: ResultLine, today: datetime.date) -> Deviation | None:
    """Each seed has other graphs, so what is known is a finding. A refusal of a new graph is no news."""
    pinned = baseline.pinned(backend, result.case)
    if not result.failed:
        is_mended = result.outcome == "pass" and pinned and not pinned.entry.nondeterministic
        return _unexpected(baseline, backend, result, pinned) if is_mended else None
    is_as_before = pinned and same_signature(pinned.signature or "", signature(result))
    for own in for_each_finding(result):
        if known := baseline.of_finding(backend, own) or (pinned if is_as_before else None):
            if known.entry.has_expired(today):
                return _expired(known)
        elif own.traced_to is None:
            return Deviation("new-failure", f"failing ({own.outcome}) and not traced, so possibly of a new bug")
        else:
            return Deviation("new-failure", f"failing by the finding '{own.traced_to}', which the baseline lacks")
    return None


def deviation(
    baseline: Baseline, backend: str, result: ResultLine, library: Library, today: datetime.date
) -> Deviation | None:
    """None if the result is what the baseline says. `backend` is `baseline.key_of` the result's backend."""
    if result.outcome == "not-run":
        return Deviation("not-run", f"did not run: {result.message}")
    if is_graph_id(result.case):
        return _of_random_graph(baseline, backend, result, today)
    known = baseline.pinned(backend, result.case)
    outcome: str = result.outcome
    if by_first_rules := baseline.is_of_first_rules(backend, result.case):
        outcome = result.first_verdict.outcome if result.first_verdict else outcome
        if not (known or is_first_case(result.case, result.op, library)):
            return _NEW_CASE
        if known and outcome == outcome_of(known.signature or "") == "unsupported" != result.outcome:
            return _NOW_ATTEMPTED
        if result.outcome == "unjudged":
            return _NOW_UNJUDGED
        if result.failed and outcome == "pass" and not known:
            return _NOW_REJECTED
    if varying := baseline.lets_vary(backend, result.case, outcome):
        return _expired(varying) if varying.entry.has_expired(today) else None
    if known and is_as_pinned(known.name, known.signature or "", result, by_first_rules=by_first_rules):
        if result.outcome == "pass":
            return _NOW_ACCEPTED
        return _expired(known) if known.entry.has_expired(today) else None
    return _unexpected(baseline, backend, result, known)


def backend_departures(baseline: Baseline, backends: Sequence[BackendInfo], today: datetime.date) -> list[Departure]:
    """Those that no result shows: entries that have expired, whatever is selected, and backends that dropped out."""
    found = []
    usable = {baseline.key_of(info): info.backend for info in backends if info.usable}
    for key, label in usable.items():
        for name, entry in baseline.entries.get(key, {}).items():
            if entry.has_expired(today):
                found.append(_departure("expired", label, _expired(Known(name, entry, None)).detail))
    if not any(info.requested for info in backends):
        # With no -b, a backend that broke would otherwise just drop out of the run.
        reasons = {info.name: f": {info.reason}" for info in backends}
        for key in baseline.entries.keys() - usable.keys():
            found.append(
                _departure("not-run", key, f"the baseline has this backend, and it did not run{reasons.get(key, '')}")
            )
    return found


def _uncovered_notes(uncovered: Mapping[str, list[tuple[ResultLine, Deviation]]]) -> Iterator[str]:
    for backend, cases in sorted(uncovered.items()):
        reasons = Counter(found.detail for _, found in cases)
        why = ", ".join(f"{count:,} {reason}" for reason, count in sorted(reasons.items()))
        failing = sum(result.failed for result, _ in cases)
        yield (
            f"{backend}: {counted(len(cases), 'case')} uncovered by this baseline of rules 1 and not gated, "
            f"{failing:,} failing ({why}). {ADVICE['uncovered']}"
        )


def _missing_section_notes(baseline: Baseline, backends: Sequence[BackendInfo]) -> Iterator[str]:
    sections = ", ".join(f"'{key}'" for key in baseline.entries)
    for info in backends:
        if sections and info.usable and baseline.key_of(info) not in baseline.entries:
            yield f"{info.backend}: the baseline has no section for this backend, only for {sections}."


def _other_processor_notes(baseline: Baseline, backends: Sequence[BackendInfo]) -> Iterator[str]:
    for info in backends:
        then, now = baseline.instruction_sets.get(baseline.key_of(info)), info.details.get(INSTRUCTION_SET)
        if then and now and then != now:
            yield (
                f"{info.backend}: the baseline was made on another instruction set ({then}; here it is {now}). "
                "A runtime may choose other kernels, so a departure need not come from a change of yours."
            )


def check_run(baseline: Baseline, run: Run, library: Library, today: datetime.date) -> GateLine:
    """`library` is the one that judged the run."""
    keys = {info.backend: baseline.key_of(info) for info in run.header.backends}
    groups, known, uncovered = defaultdict(list), defaultdict(list), defaultdict(list)
    for result in run.results:
        found = deviation(baseline, keys[result.backend], result, library, today)
        if found is None:
            if result.failed:
                known[result.backend].append(result.case)
        elif not found.departs:
            uncovered[result.backend].append((result, found))
        elif found.kind != "expired":  # an expired entry is reported once, whatever its cases do
            groups[result.backend, result.op, found].append(result.case)
    departures = backend_departures(baseline, run.header.backends, today) + [
        _departure(found.kind, backend, f"{counted(len(cases), f'{op} case')} {found.detail}", cases)
        for (backend, op, found), cases in groups.items()
    ]
    order: list[str] = list(ADVICE)
    departures.sort(key=lambda departure: (order.index(departure.kind), departure.backend, departure.message))
    return GateLine(
        baseline=str(baseline.path),
        departures=tuple(departures),
        known={backend: tuple(sorted(cases)) for backend, cases in known.items()},
        uncovered={backend: tuple(sorted(result.case for result, _ in cases)) for backend, cases in uncovered.items()},
        notes=(
            *_missing_section_notes(baseline, run.header.backends),
            *_other_processor_notes(baseline, run.header.backends),
            *_uncovered_notes(uncovered),
        ),
    )
