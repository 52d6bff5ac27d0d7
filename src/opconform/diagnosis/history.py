"""Asks whether a failure comes back when its case is run again, and if not, what it depends on."""

from collections.abc import Callable, Sequence

from opconform.diagnosis import conditions
from opconform.diagnosis.conditions import Condition, manner
from opconform.diagnosis.reruns import NoMoreReruns, Reruns
from opconform.engine.examiner import Examination
from opconform.graph.case import Case
from opconform.verdict.model import Verdict

_REPEATS = 4


def repeat(
    case: Case, seen: Verdict | None, earlier: Callable[[], Sequence[Case]], reruns: Reruns
) -> tuple[Examination | None, Condition | None]:
    """A failure of the case that a script could show, and the condition if it does not always fail as `seen`.

    `earlier` gives cases that may have run before this one.
    """
    examinations = [reruns.examine(case)]

    def again() -> tuple[str, str]:
        examinations.append(reruns.examine(case))
        return manner(examinations[-1].verdict)

    def failure() -> Examination | None:
        return next((examination for examination in examinations if examination.verdict.failed), None)

    first = examinations[0].verdict
    if first.outcome in ("not-run", "unsupported"):
        raise NoMoreReruns(f"it was {first.outcome} the second time")
    before = manner(seen or first)
    if manner(first) == before and (first.outcome == "crash" or again() == before):
        return failure(), None
    reruns.forget()
    if {again() for _ in range(_REPEATS)} == {("pass", "")}:
        reruns.forget()
        for other in earlier():
            reruns.examine(other)
        if all(again()[0] == before[0] for _ in range(_REPEATS)):
            reruns.forget()
            return None, conditions.after_other_programs()
    return failure(), conditions.not_deterministic()
