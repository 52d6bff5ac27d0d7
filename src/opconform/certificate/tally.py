"""Adds up a claim's verdicts, and says what stands between them and a certificate."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Literal

from opconform import dtypes
from opconform.certificate.claim import Claim
from opconform.certificate.refusals import Ground
from opconform.certificate.statement import Counts, OpSummary, Refusal, Summary
from opconform.graph.case import Case
from opconform.sources.catalogue.selection import Suite
from opconform.text import counted, shorten
from opconform.verdict.model import Verdict

Standing = Literal["passed", "refused", "declared", "waived", "denied"]


@dataclass(frozen=True)
class Obstacle:
    text: str
    detail: str = ""


def _evidence(verdict: Verdict) -> str:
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


class Tally:
    def __init__(self, whole: Suite, claim: Claim) -> None:
        self._claim = claim
        self._in_profile = Counter(plan.spec.op for plan in whole.plans)
        self._counts: dict[str, Counter[Standing]] = defaultdict(Counter)
        self._passed: dict[str, set[tuple[int, str]]] = defaultdict(set)
        self._on_word: dict[str, set[str]] = defaultdict(set)
        self._grounds = Counter[Ground]()
        self._waived = [0] * len(claim.waivers)
        self._denied: dict[tuple[str, str, str], list[tuple[str, str, str]]] = defaultdict(list)
        self._elements = 0

    def add(self, case: Case, verdict: Verdict, ground: Ground | None) -> Standing:
        standing: Standing
        waiver = next((place for place, each in enumerate(self._claim.waivers) if each.covers(case.id)), None)
        if verdict.outcome == "pass":
            standing = "passed"
            self._elements += verdict.elements
            self._passed[case.op].add((case.program.opset, case.dtype))
        elif ground and not (ground.declared and waiver is not None):
            standing = "declared" if ground.declared else "refused"
            self._grounds[ground] += 1
            if ground.declared:
                self._on_word[case.op].add(case.dtype)
        elif waiver is not None and verdict.outcome != "not-run":
            standing = "waived"
            self._waived[waiver] += 1
        else:
            standing = "denied"
            self._denied[case.op, verdict.outcome, _gist(verdict)].append((case.id, case.dtype, _evidence(verdict)))
        self._counts[case.op][standing] += 1
        return standing

    def obstacles(self) -> list[Obstacle]:
        """Once every case of the claim is added. There is a certificate only if there are none."""
        found = []
        for (op, outcome, _), cases in sorted(self._denied.items(), key=lambda group: -len(group[1])):
            kinds = ", ".join(_in_order({dtype for _, dtype, _ in cases}))
            example, _, evidence = cases[0]
            found.append(
                Obstacle(f"{op}: {outcome} in {counted(len(cases), 'case')} ({kinds})", f"{example}: {evidence}")
            )
        for op, declined in self._on_word.items():
            untested = declined - {dtype for _, dtype in self._passed[op]}
            untested -= {dtype for (of, *_), cases in self._denied.items() if of == op for _, dtype, _ in cases}
            if untested:
                text = f"{op}: no case passed in {', '.join(_in_order(untested))}, which the claim includes"
                found.append(Obstacle(text, "A declared refusal cannot stand for a whole dtype."))
        total = self.summary().total
        if not total.passed:
            found.append(Obstacle("No case passed, so there is nothing to certify"))
        elif (excused := total.waived + total.declared) > total.passed:
            text = f"Waivers and declared refusals excuse {counted(excused, 'case')}, and only {total.passed:,} passed"
            found.append(Obstacle(text, "They may not outnumber the passes."))
        return found

    def summary(self) -> Summary:
        ops = {}
        for op, cases in sorted(self._in_profile.items()):
            counts, passed = self._counts[op], self._passed[op]
            ops[op] = OpSummary(
                passed=counts["passed"],
                refused=counts["refused"],
                declared=counts["declared"],
                waived=counts["waived"],
                outside=cases - counts.total(),
                opsets=tuple(sorted({opset for opset, _ in passed})),
                dtypes=_in_order({dtype for _, dtype in passed}),
            )
        grounds = sorted(self._grounds.items(), key=lambda each: (not each[0].declared, each[0].reason))
        return Summary(
            total=Counts(**{name: sum(getattr(each, name) for each in ops.values()) for name in Counts.model_fields}),
            elements=self._elements,
            ops=ops,
            refusals=tuple(Refusal(reason=each.reason, declared=each.declared, cases=count) for each, count in grounds),
            waived=tuple(self._waived),
        )
