"""What broke, was fixed or changed between two runs."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from opconform.errors import InputError
from opconform.results.file import Run
from opconform.results.finding import finding_key
from opconform.results.identity import backend_key
from opconform.results.model import BackendInfo, ResultLine
from opconform.results.status import FAILED, INCOMPLETE, OK, why_incomplete
from opconform.text import counted

Kind = Literal["broke", "dropped", "fixed", "gained", "fails-differently", "declined", "answer-changed"]
KINDS: tuple[Kind, ...] = get_args(Kind)
REGRESSIONS: tuple[Kind, ...] = ("broke", "dropped")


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

    @property
    def status(self) -> int:
        if self.incomplete:
            return INCOMPLETE
        return FAILED if any(change.kind in REGRESSIONS for change in self.changes) else OK


def _pairs(old: Run, new: Run) -> list[Pair]:
    """By name and options. Among several old versions, the same version, or else the last."""
    pairs = []
    for info in new.header.backends:
        twins = [each for each in old.header.backends if each.usable and backend_key(each) == backend_key(info)]
        if info.usable and twins:
            likeness = [(each.version == info.version, each.backend == info.backend) for each in twins]
            pairs.append(Pair(twins[max(reversed(range(len(twins))), key=likeness.__getitem__)], info))
    return pairs


def _answer(result: ResultLine) -> object:
    """Of a wrong output, only the wrong elements count."""
    return result.sweep, (result.mismatch and result.mismatch.digest) or result.digest


def _kind(old: ResultLine, new: ResultLine, same_data: bool) -> Kind | None:
    other_answer = same_data and _answer(old) != _answer(new)
    if new.failed:
        if not old.failed:
            return "broke"
        return "fails-differently" if old.outcome != new.outcome or other_answer else None
    if new.outcome == "unsupported":
        return "declined" if old.failed else "dropped" if old.outcome == "pass" else None
    if old.outcome == "pass":
        return "answer-changed" if other_answer else None
    return "fixed" if old.failed else "gained"


def _by_case(run: Run, backend: str) -> dict[str, ResultLine]:
    return {each.case: each for each in run.results if each.backend == backend and each.outcome != "not-run"}


def _unpaired(old: Run, new: Run, pairs: list[Pair]) -> list[str]:
    sides = (("old", old, [pair.old for pair in pairs]), ("new", new, [pair.new for pair in pairs]))
    return [
        f"{info.backend} is only in the {side} run."
        for side, run, paired in sides
        for info in run.header.backends
        if info.usable and info not in paired
    ]


def _incomplete(old: Run, new: Run) -> list[str]:
    reasons = [f"in the {side} run, {why}" for side, run in (("old", old), ("new", new)) for why in why_incomplete(run)]
    ran = {backend_key(info) for info in old.header.backends if info.usable}
    lost = [info for info in new.header.backends if not info.usable and not info.requested and backend_key(info) in ran]
    return reasons + [f"{info.backend} is no longer usable: {info.reason}" for info in lost]


def compare(old: Run, new: Run) -> Difference:
    pairs, incomplete = _pairs(old, new), _incomplete(old, new)
    notes = _unpaired(old, new, pairs)
    same_seed = old.header.selection.seed == new.header.selection.seed
    respecified = [op for op, info in new.header.ops.items() if old.header.ops.get(op, info).digest != info.digest]
    if not same_seed:
        notes.append("The seeds differ, so only outcomes are compared, and not answers.")
    if respecified:
        notes.append(f"The specs of {', '.join(respecified)} differ: a change there may be the suite's own.")
    changes, compared = [], 0
    for pair in pairs:
        before, after = _by_case(old, pair.old.backend), _by_case(new, pair.new.backend)
        groups = defaultdict(list)
        for case in before.keys() & after.keys():
            was, now = before[case], after[case]
            compared += 1
            if kind := _kind(was, now, same_seed and now.op not in respecified):
                failure = now if now.failed else was
                groups[kind, now.op, finding_key(failure) if failure.failed else ""].append((was, now))
        for (kind, op, _), results in sorted(groups.items()):
            results.sort(key=lambda both: (not both[1].mismatch, max(both[0].elements, both[1].elements), both[0].case))
            changes.append(Change(kind, pair, op, results))
        for side, own, other in (("old", before, after), ("new", after, before)):
            if alone := [own[case] for case in own.keys() - other.keys()]:
                failing = sum(each.failed for each in alone)
                notes.append(
                    f"{pair.new.backend}: {counted(len(alone), 'case')} only in the {side} run, {failing:,} failing."
                )
    if not compared and not incomplete:
        lacking = "case" if pairs else "backend (they are paired by name and options)"
        raise InputError(f"the two runs have no {lacking} in common, so there is nothing to compare")
    changes.sort(key=lambda change: (KINDS.index(change.kind), -len(change.results)))
    return Difference(old, new, pairs, compared, changes, notes, incomplete)
