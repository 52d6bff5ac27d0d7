"""Puts a finding into words: its sentence, the evidence for its cause, and its reproduction."""

from collections.abc import Sequence

from opconform.diagnosis.attribution import Attribution
from opconform.diagnosis.conditions import Condition, beside_a_failing_op, or_with_dynamic_shapes, other_ops
from opconform.diagnosis.evidence import hypothesis_evidence
from opconform.diagnosis.reproduction import reproduce
from opconform.diagnosis.reruns import NoMoreReruns, Reruns
from opconform.diagnosis.shrinking import Shrinker
from opconform.errors import InputError
from opconform.results.finding import finding_key, sentence
from opconform.results.messages import is_a_wrong_draw, is_read_back
from opconform.results.model import BackendInfo, FindingLine, OpInfo, Reproduction, ResultLine
from opconform.results.root_cause import OF_A_SHAPE
from opconform.text import counted

_OWN_FAULT = "through a fault in opconform, not in the backend"


def _line(
    results: Sequence[ResultLine], said: str, evidence: Sequence[str], reproduction: Reproduction | None = None
) -> FindingLine:
    first = results[0]
    return FindingLine(
        backend=first.backend,
        op=first.op,
        key=finding_key(first),
        sentence=said,
        evidence=tuple(evidence),
        reproduction=reproduction,
    )


def undiagnosed(results: Sequence[ResultLine], error: Exception) -> FindingLine:
    """For a finding whose diagnosis raised. Its verdicts stand, and so does a cause that was already settled."""
    fault = f"{type(error).__name__}: {error}"
    said = sentence([result.model_copy(update={"diagnosis_fault": fault}) for result in results])
    return _line(results, said, [f"Diagnosis failed {_OWN_FAULT}: {fault}"])


def _unexplained(results: Sequence[ResultLine], *, rerun: bool) -> str:
    if is_read_back(results[0]):
        return "It was read back from the compiled program, so there is no output to try a hypothesis on."
    if is_a_wrong_draw(results[0]):
        return "Its outputs are random, so neither a hypothesis nor a rerun can be compared with them."
    tried = ["no hypothesis reproduces the outputs"] if results[0].outcome.startswith("wrong") else []
    tried += ["no rerun with one thing changed passed" if rerun else "it was not run again"]
    return f"{', and '.join(tried).capitalize()}."


def _words_among_others(condition: Condition, attribution: Attribution) -> str:
    """Neither is the only one where the op fails both at a high rank and with dynamic shapes."""
    causes = {established.condition.cause for established in attribution.established.values()}
    is_one_of_two = condition.cause in OF_A_SHAPE and causes.issuperset(OF_A_SHAPE)
    return condition.words.removeprefix("only ") if is_one_of_two else condition.words


def _holding_for_all(results: Sequence[ResultLine], condition: Condition, attribution: Attribution) -> Condition | None:
    wider = [or_with_dynamic_shapes(condition)] if condition.cause == "only-above-rank" else []
    return next((one for one in (condition, *wider) if attribution.holds_for_all(results, one)), None)


def _another_ops_fault(results: Sequence[ResultLine], shrinker: Shrinker, attribution: Attribution) -> Condition | None:
    """A hypothesis fits the output of a whole chain, and so may tell what another op of it does."""
    case = shrinker.smallest.case if shrinker.smallest else None
    if case is None or case.tested is None or shrinker.conditions or not results[0].mismatch:
        return None
    ops = other_ops(case)
    return _holding_for_all(results, beside_a_failing_op(ops), attribution) if ops else None


def written_up(
    results: Sequence[ResultLine], attribution: Attribution, reruns: Reruns, backend: BackendInfo, op: OpInfo | None
) -> FindingLine:
    example = results[0]
    established = attribution.established.get(finding_key(example))
    shrinker = established.shrinker if established else None
    if shrinker is None and example.case in attribution.entries:
        shrinker = attribution.shrinker(example)
    evidence, general = [], []
    if faults := [result.diagnosis_fault for result in results if result.diagnosis_fault]:
        evidence.append(f"On {counted(len(faults), 'case')}, diagnosis failed {_OWN_FAULT}: {faults[0]}")
    if example.cause:
        evidence += hypothesis_evidence(results, example.cause, attribution.standings)
    elif not faults and not (shrinker and shrinker.conditions):
        evidence.append(_unexplained(results, rerun=bool(shrinker and shrinker.smallest)))
    if shrinker is None:
        return _line(results, sentence(results), evidence)
    for condition in shrinker.conditions:
        if established and condition is established.condition:
            others = f" The same change cleared it in {counted(established.controls, 'other case')} tried."
            evidence.append(condition.evidence + (others if established.controls else ""))
            general.append(_words_among_others(condition, attribution))
        elif holding := _holding_for_all(results, condition, attribution):
            evidence.append(holding.evidence)
            general.append(holding.words)
        else:
            evidence.append(f"{condition.evidence} That was seen on the reproduction, and not on every case.")
    said = sentence(results, general if example.cause else ())
    if example.cause and (beside := _another_ops_fault(results, shrinker, attribution)):
        said, evidence = f"{example.op} gives wrong values, {beside.words}.", [beside.evidence]
    if shrinker.cut_short:
        evidence.append(f"Reruns were cut short: {shrinker.cut_short}.")
    try:
        return _line(results, said, evidence, reproduce(shrinker, example, said, evidence, reruns, backend, op))
    except NoMoreReruns:
        return _line(results, said, evidence)
    except InputError as error:  # a vendor's template
        return _line(results, said, [*evidence, f"There is no script: {error}"])
