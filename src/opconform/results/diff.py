"""What broke, was fixed or changed between two runs."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from opconform.errors import InputError
from opconform.results.file import Run
from opconform.results.finding import finding_key
from opconform.results.first_rules import is_first_case
from opconform.results.identity import backend_identity
from opconform.results.model import BackendInfo, ResultLine
from opconform.results.signature import first_signature, same_signature, signature
from opconform.results.status import FAILED, INCOMPLETE, OK, why_incomplete
from opconform.rules import FIRST_RULES
from opconform.spec.library import Library
from opconform.text import counted

Kind = Literal[
    "broke",
    "dropped",
    "no-longer-judged",
    "fixed",
    "gained",
    "fails-differently",
    "declined",
    "declined-differently",
    "runs-unjudged",
    "answer-changed",
    "rejudged",
]
KINDS: tuple[Kind, ...] = get_args(Kind)
REGRESSIONS: tuple[Kind, ...] = ("broke", "dropped", "no-longer-judged")
_SETTLED_BY_VALUES = {"pass", "unjudged", "wrong-value"}


class Pair(NamedTuple):
    old: BackendInfo
    new: BackendInfo


@dataclass(frozen=True)
class Change:
    """Cases of one op that changed in the same way on one backend."""

    kind: Kind
    backends: Pair
    op: str
    results: list[tuple[ResultLine, ResultLine]]
    """Old and new, the smallest case first."""


@dataclass(frozen=True)
class Difference:
    old: Run
    new: Run
    pairs: list[Pair]
    compared: int
    changes: list[Change]
    notes: list[str]
    """What could not be compared."""
    incomplete: list[str]
    unmatched: int = 0
    """Failures of the new run with no result in the old one. Nothing shows that they are not regressions."""

    @property
    def status(self) -> int:
        if self.incomplete:
            return INCOMPLETE
        return FAILED if self.unmatched or any(change.kind in REGRESSIONS for change in self.changes) else OK


class _Sameness(NamedTuple):
    """What two results of one case have in common, besides its id."""

    seed: bool
    rules: bool
    spec: bool


def _pairs(old: Run, new: Run) -> list[Pair]:
    """By name and options. Among several old versions, the same version, or else the last."""
    pairs = []
    earlier = [(backend_identity(info), info) for info in old.header.backends if info.usable]
    for info in new.header.backends:
        twins = [twin for identity, twin in earlier if identity == backend_identity(info)]
        if info.usable and twins:
            likeness = [(twin.version == info.version, twin.backend == info.backend) for twin in twins]
            pairs.append(Pair(twins[max(reversed(range(len(twins))), key=likeness.__getitem__)], info))
    return pairs


def _only_the_verdict_differs(old: ResultLine, new: ResultLine) -> bool:
    """Across rules: whether the rules, and not the backend, can account for two outcomes that differ."""
    outcomes = {old.outcome, new.outcome}
    same_outputs = old.digest is not None and old.digest == new.digest
    if outcomes <= _SETTLED_BY_VALUES and (same_outputs or "unjudged" in outcomes):
        return True
    return first_signature(old) == first_signature(new)


def _is_same_failure(old: ResultLine, new: ResultLine, same: _Sameness) -> bool:
    """As the gate has it: by the signatures, and across rules also by those of rules 1."""
    if not same.seed:
        return old.outcome == new.outcome
    if not same.rules and new.outcome.startswith("wrong") and first_signature(old) == first_signature(new):
        return True
    return same_signature(signature(old), signature(new))


def _is_other_answer(old: ResultLine, new: ResultLine) -> bool:
    """Of two passes."""
    if not (old.sweep and new.sweep):
        return old.digest != new.digest
    if old.sweep.digest and new.sweep.digest:
        return old.sweep.digest != new.sweep.digest
    return (old.sweep.worst_ulps, old.sweep.worst_input) != (new.sweep.worst_ulps, new.sweep.worst_input)


def _kind(old: ResultLine, new: ResultLine, same: _Sameness) -> Kind | None:
    if not same.rules and old.outcome != new.outcome and _only_the_verdict_differs(old, new):
        return "rejudged"
    if new.failed:
        if not old.failed:
            return "broke"
        return None if _is_same_failure(old, new, same) else "fails-differently"
    if new.outcome == "unsupported":
        if old.outcome != "unsupported":
            return "declined" if old.failed else "dropped"
        return "declined-differently" if same.rules and old.allowed != new.allowed else None
    if new.outcome == "unjudged":
        return None if old.outcome == "unjudged" else "no-longer-judged" if old.outcome == "pass" else "runs-unjudged"
    if old.outcome == "pass":
        # New rules change every spec and no case's data. A user's edit of a spec may change the data.
        same_data = same.seed and (same.spec or not same.rules)
        return "answer-changed" if same_data and _is_other_answer(old, new) else None
    return "fixed" if old.failed else "gained"


def _by_case(run: Run, backend: str) -> dict[str, ResultLine]:
    return {result.case: result for result in run.results if result.backend == backend and result.outcome != "not-run"}


def _unpaired(old: Run, new: Run, pairs: list[Pair]) -> Iterator[str]:
    for side, run, paired in (("old", old, [pair.old for pair in pairs]), ("new", new, [pair.new for pair in pairs])):
        for info in run.header.backends:
            if info.usable and info not in paired:
                failing = sum(result.failed for result in _by_case(run, info.backend).values())
                failures = f", with {counted(failing, 'failure')}" if failing else ""
                yield f"{info.backend} is only in the {side} run{failures}."


def _unmatched(old: Run, new: Run, pairs: list[Pair]) -> int:
    """The cases that came with newer rules are left out, since a run of rules 1 could not have had them."""
    failures = [result for result in new.results if result.failed]
    failing = {result.case for result in failures}
    earlier = {pair.new.backend: _by_case(old, pair.old.backend).keys() & failing for pair in pairs}
    library, rules_are_newer = Library(), old.header.rules == FIRST_RULES < new.header.rules

    def is_unmatched(result: ResultLine) -> bool:
        if result.backend not in earlier:
            return True
        if result.case in earlier[result.backend]:
            return False
        return not rules_are_newer or is_first_case(result.case, result.op, library)

    return sum(map(is_unmatched, failures))


def _incomplete(old: Run, new: Run) -> list[str]:
    reasons = [f"in the {side} run, {why}" for side, run in (("old", old), ("new", new)) for why in why_incomplete(run)]
    ran = {backend_identity(info) for info in old.header.backends if info.usable}
    lost = [
        info for info in new.header.backends if not info.usable and not info.requested and backend_identity(info) in ran
    ]
    return reasons + [f"{info.backend} is no longer usable: {info.reason}" for info in lost]


def compare(old: Run, new: Run) -> Difference:
    pairs, incomplete = _pairs(old, new), _incomplete(old, new)
    notes = list(_unpaired(old, new, pairs))
    same_seed = old.header.selection.seed == new.header.selection.seed
    same_rules = old.header.rules == new.header.rules
    respecified = [op for op, info in new.header.ops.items() if old.header.ops.get(op, info).digest != info.digest]
    if not same_seed:
        notes.append("The seeds differ, so only outcomes are compared, and not answers.")
    if not same_rules:
        notes.append(
            f"The old run was judged by rules {old.header.rules} and the new one by rules {new.header.rules}. "
            "A change that the rules can account for is listed apart, and is no regression. "
            "To compare the backends alone, make both runs with one release of opconform."
        )
    elif respecified:
        notes.append(f"The specs of {', '.join(respecified)} differ: a change there may be the suite's own.")
    changes, compared = [], 0
    for pair in pairs:
        before, after = _by_case(old, pair.old.backend), _by_case(new, pair.new.backend)
        groups = defaultdict(list)
        for case in before.keys() & after.keys():
            was, now = before[case], after[case]
            compared += 1
            if kind := _kind(was, now, _Sameness(same_seed, same_rules, now.op not in respecified)):
                failure = now if now.failed else was
                groups[kind, now.op, finding_key(failure) if failure.failed else ""].append((was, now))
        for (kind, op, _), results in sorted(groups.items()):
            results.sort(key=lambda both: (not both[1].mismatch, max(both[0].elements, both[1].elements), both[0].case))
            changes.append(Change(kind, pair, op, results))
        for side, own, other in (("old", before, after), ("new", after, before)):
            if alone := [own[case] for case in own.keys() - other.keys()]:
                failing = sum(result.failed for result in alone)
                notes.append(
                    f"{pair.new.backend}: {counted(len(alone), 'case')} only in the {side} run, {failing:,} failing."
                )
    if not compared and not incomplete:
        lacking = "case" if pairs else "backend (they are paired by name and options)"
        raise InputError(f"the two runs have no {lacking} in common, so there is nothing to compare")
    changes.sort(key=lambda change: (KINDS.index(change.kind), -len(change.results)))
    return Difference(old, new, pairs, compared, changes, notes, incomplete, _unmatched(old, new, pairs))
