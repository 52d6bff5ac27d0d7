"""Adds up a claim's verdicts, and says what stands between them and a certificate."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from opconform import dtypes
from opconform.certificate.grounds import Ground, ground_of
from opconform.certificate.scope import Scope
from opconform.certificate.statement import Counts, OpSummary, Refusal, Summary
from opconform.certificate.wording import ground_sentence
from opconform.engine.examiner import Examination
from opconform.results.model import ResultLine
from opconform.text import counted, shorten
from opconform.verdict.model import Verdict

Standing = Literal["passed", "unjudged", "refused", "declared", "waived", "denied"]


@dataclass(frozen=True)
class CaseFacts:
    """What a tally needs to know of a case, beside its result."""

    opset: int
    ground: Ground | None

    @classmethod
    def of(cls, examination: Examination) -> "CaseFacts":
        return cls(examination.case.program.opset, ground_of(examination))


@dataclass(frozen=True)
class Obstacle:
    """One reason for which a certificate is denied."""

    text: str
    detail: str = ""
    claim_can_help: bool = True
    """Whether a narrower claim or a waiver could remove it."""


def _what_went_wrong(verdict: Verdict) -> str:
    if verdict.mismatch and verdict.mismatch.elements:
        element = verdict.mismatch.elements[0]
        inputs = ", ".join(f"{name} = {number.text}" for name, number in element.inputs.items())
        return f"{inputs} gave {element.actual.text}, not {' or '.join(map(str, element.expected))}"
    return shorten(verdict.message.partition("\n")[0], 200)


def _gist(verdict: Verdict) -> str:
    """What messages with one cause have in common: not their numbers or dtypes."""
    return re.sub(r"\w*\d\w*|\b(float|double|half)\b", "", verdict.message.partition("\n")[0][:200])


def _in_order(names: set[str]) -> tuple[str, ...]:
    return tuple(sorted(names, key=dtypes.ALL.index))


def _total(ops: dict[str, OpSummary]) -> Counts:
    return Counts(**{name: sum(getattr(op, name) for op in ops.values()) for name in Counts.model_fields})


class Tally:
    """Takes the result of every case of a claim, in the order of their ids."""

    def __init__(self, scope: Scope) -> None:
        self._waivers = scope.claim.waivers
        self._in_profile = Counter(plan.op for plan in scope.whole.plans)
        self._counts: dict[str, Counter[Standing]] = defaultdict(Counter)
        self._opsets_passed: dict[str, set[int]] = defaultdict(set)
        self._dtypes: dict[tuple[str, Standing], set[str]] = defaultdict(set)
        """By op and standing."""
        self._unjudged = Counter[tuple[str, str, int | None]]()
        """By op, dtype and the waiver that covers them, if any."""
        self._grounds = Counter[Ground]()
        self._waived = Counter[int]()
        self._denied: dict[tuple[str, str, str], list[ResultLine]] = defaultdict(list)
        self._elements = 0

    def add(self, result: ResultLine, facts: CaseFacts | None) -> Standing:
        """A case that was never tried has no facts."""
        standing: Standing
        ground = facts.ground if facts else None
        waiver = next((place for place, waiver in enumerate(self._waivers) if waiver.covers(result.case)), None)
        if facts and result.outcome == "pass":
            standing = "passed"
            self._elements += result.elements
            self._opsets_passed[result.op].add(facts.opset)
        elif result.outcome == "unjudged":
            standing = "unjudged"
            self._unjudged[result.op, result.dtype, waiver] += 1
        elif ground and not (ground.declared and waiver is not None):
            standing = "declared" if ground.declared else "refused"
            self._grounds[ground] += 1
        elif waiver is not None and result.outcome != "not-run":
            standing = "waived"
            self._waived[waiver] += 1
        else:
            standing = "denied"
            self._denied[result.op, result.outcome, _gist(result)].append(result)
        self._counts[result.op][standing] += 1
        self._dtypes[result.op, standing].add(result.dtype)
        return standing

    def _unjudged_without_a_pass(self) -> Iterator[tuple[str, str, int | None, int]]:
        """Op, dtype, waiver and count. These would have to stand for their whole dtype, so they need a waiver."""
        for (op, dtype, waiver), count in self._unjudged.items():
            if dtype not in self._dtypes[op, "passed"]:
                yield op, dtype, waiver, count

    def obstacles(self) -> list[Obstacle]:
        """Once every case of the claim is added. There is a certificate only if there are none."""
        found = []
        for (op, outcome, _), results in sorted(self._denied.items(), key=lambda group: -len(group[1])):
            kinds = ", ".join(_in_order({result.dtype for result in results}))
            text = f"{op}: {outcome} in {counted(len(results), 'case')} ({kinds})"
            found.append(Obstacle(text, f"{results[0].case}: {_what_went_wrong(results[0])}"))
        unwaived = [(op, dtype) for op, dtype, waiver, _ in self._unjudged_without_a_pass() if waiver is None]
        for op in sorted(self._in_profile):
            explained = self._dtypes[op, "passed"] | self._dtypes[op, "denied"]
            for stand_in, kinds_of in (
                ("A declared refusal", self._dtypes[op, "declared"]),
                ("An unjudged case", {dtype for of, dtype in unwaived if of == op}),
            ):
                if untested := kinds_of - explained:
                    text = f"{op}: no case passed in {', '.join(_in_order(untested))}, which the claim includes"
                    found.append(Obstacle(text, f"{stand_in} cannot stand for a whole dtype."))
        total = _total(self._op_summaries())
        if not total.passed:
            found.append(Obstacle("No case passed, so there is nothing to certify"))
        elif (excused := total.waived + total.declared) > total.passed:
            text = f"Waivers and declared refusals excuse {counted(excused, 'case')}, and only {total.passed:,} passed"
            found.append(Obstacle(text, "They may not outnumber the passes."))
        return found

    def _op_summaries(self) -> dict[str, OpSummary]:
        needed_waiver = Counter[str]()
        for op, _, waiver, count in self._unjudged_without_a_pass():
            needed_waiver[op] += 0 if waiver is None else count
        return {
            op: OpSummary(
                passed=self._counts[op]["passed"],
                unjudged=self._counts[op]["unjudged"] - needed_waiver[op],
                refused=self._counts[op]["refused"],
                declared=self._counts[op]["declared"],
                waived=self._counts[op]["waived"] + needed_waiver[op],
                outside=cases - self._counts[op].total(),
                opsets=tuple(sorted(self._opsets_passed[op])),
                dtypes=_in_order(self._dtypes[op, "passed"]),
            )
            for op, cases in sorted(self._in_profile.items())
        }

    def summary(self, certificate_format: int) -> Summary:
        """With the refusals in that format's words. The declared ones come first."""
        refusals = Counter[tuple[bool, str]]()
        for ground, count in self._grounds.items():
            refusals[not ground.declared, ground_sentence(ground, certificate_format)] += count
        waived = self._waived.copy()
        for _, _, waiver, count in self._unjudged_without_a_pass():
            if waiver is not None:
                waived[waiver] += count
        ops = self._op_summaries()
        return Summary(
            total=_total(ops),
            elements=self._elements,
            ops=ops,
            refusals=tuple(
                Refusal(reason=reason, declared=not by_the_specs, cases=count)
                for (by_the_specs, reason), count in sorted(refusals.items())
            ),
            waived=tuple(waived[place] for place in range(len(self._waivers))),
        )
