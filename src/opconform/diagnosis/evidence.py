"""Says how a hypothesis came to be a finding's cause."""

from collections import Counter
from collections.abc import Mapping, Sequence

from opconform.diagnosis.challenges import Standing
from opconform.results.causes import INACCURATE, SYMPTOMS, cause_of, causes_of, comes_from_a_hypothesis, what_it_does
from opconform.results.model import ResultLine
from opconform.text import counted, listed

_LISTED = 4


def _fit(op: str, hypothesis: str, count: int) -> str:
    said, cases = f"{op} {what_it_does(hypothesis)}", counted(count, "case")
    if hypothesis == INACCURATE:
        return f"In {cases}, every wrong element is near the allowed range. That does not tell why."
    if set(causes_of(hypothesis)) <= set(SYMPTOMS):
        return f"This describes every wrong element of {cases}, and does not tell why: {said}."
    return f"This hypothesis accounts for the actual output of {cases}: {said}."


def hypothesis_evidence(
    results: Sequence[ResultLine], cause: str, standings: Mapping[tuple[str, str], Standing]
) -> list[str]:
    """`standings` has what became of each hypothesis on new inputs, by dtype."""
    is_a_hypothesis, used, rivals = comes_from_a_hypothesis(cause), Counter[str](), Counter[str]()
    for result in results:
        used.update([model for model in result.models if cause_of(model) == cause or not is_a_hypothesis][:1])
        rivals.update({model for model in result.models if cause_of(model) not in (cause, *SYMPTOMS)})
    if not is_a_hypothesis and used.total() < len(results):
        return []
    commonest = sorted(used, key=lambda model: (-used[model], model))[:_LISTED]
    lines = [_fit(results[0].op, model, used[model]) for model in commonest]
    tried = {(model.split("+")[0], result.dtype) for model in used for result in results}
    if confirmed := sorted({dtype for hypothesis, dtype in tried if standings.get((hypothesis, dtype)) == "confirmed"}):
        lines.append(f"It also foretold wrong outputs on new inputs, in {listed(confirmed)}.")
    ties = sorted(model for model, count in rivals.items() if count == len(results) and is_a_hypothesis)
    return lines + [f"These cases cannot tell that from the hypothesis that it {what_it_does(tie)}." for tie in ties]
