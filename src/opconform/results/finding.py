"""Findings: failures that share a backend, an op and a cause."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from opconform.results.causes import INACCURATE, cause_of, what_it_does
from opconform.results.file import Run
from opconform.results.labels import (
    BASES,
    HARMS,
    Harm,
    basis_of,
    breaks_the_text,
    harm_of,
    least_size_of,
    reach_of,
    sighting_of,
    span_of,
    telling_first,
)
from opconform.results.messages import gist, is_read_back, symptom
from opconform.results.model import Basis, FindingLine, Reach, ResultLine
from opconform.results.root_cause import root_causes
from opconform.text import shorten

_WORST_FIRST = ("wrong-value", "wrong-dtype", "wrong-shape", "wrong-effect", "crash", "timeout", "error")
_UNEXPLAINED = "The cause is unexplained."
_SYMPTOMS = {
    "wrong-value": "gives wrong values",
    "wrong-dtype": "gives the wrong dtype",
    "wrong-shape": "gives the wrong shape",
    "wrong-effect": "has a wrong effect",
    "crash": "kills the process",
    "timeout": "hangs",
    "error": "raises an error",
}


@dataclass(frozen=True)
class Finding:
    backend: str
    op: str
    key: str
    """The cause, and what else its failures have in common. The same in every run."""
    cause: str | None
    sentence: str
    results: list[ResultLine]
    example: ResultLine
    detail: FindingLine | None
    """Evidence and reproduction, where there was time for them."""
    group: str = ""
    """The same for one backend's findings that share a root cause, whatever their ops."""
    basis: Basis = "standard"
    reach: Reach = "ordinary"
    is_blamed: bool = False
    """In `check`: it is why the model as a whole fails."""

    @property
    def harm(self) -> Harm:
        """A graph's failure may be only the sequel of its fault, as an error is of a wrong shape."""
        shrunk = self.detail.reproduction.verdict if self.detail and self.detail.reproduction else None
        return harm_of((shrunk or self.example).outcome, self.reach)

    @property
    def op_sets(self) -> set[frozenset[str]]:
        """The ops of each of its forms. `op` may be the name of a rewrite."""
        names = [form.name.partition("/")[0] for form in self.detail.forms] if self.detail else []
        return {frozenset(name.split("+")) for name in names or [self.op]}


def worst_first(finding: Finding) -> tuple[int, ...]:
    """A key to sort by."""
    outcome = _WORST_FIRST.index(finding.example.outcome)
    is_slight = not any(map(breaks_the_text, finding.results))
    harm = HARMS.index(finding.harm)
    return not finding.is_blamed, harm, is_slight, BASES.index(finding.basis), outcome, -len(finding.results)


def finding_op(result: ResultLine) -> str:
    """For a graph, the rewrite or the ops to which it was traced, such as `FuseReluClip` or `Relu+Clip`."""
    return result.traced_to.partition("/")[0] if result.traced_to else result.op


def finding_key(result: ResultLine) -> str:
    if result.is_graph:
        return result.traced_to.partition("/")[2] if result.traced_to else f"not-traced-{result.outcome}"
    # Two errors with one cause, such as the optimiser, are two bugs to report.
    by_symptom = result.cause is None or result.outcome == "error"
    return "-".join(filter(None, [result.cause or "unexplained", symptom(result) if by_symptom else "", result.fault]))


def for_each_finding(result: ResultLine) -> list[ResultLine]:
    """The result, and for a graph with further faults, a copy that names each."""
    return [result, *(result.model_copy(update=vars(other)) for other in result.also_traced_to)]


def folder_name(backend: str, op: str, key: str) -> str:
    """A finding's name in a path or a URL. Where two findings get the same, the later ones add `_2`, `_3` and so on."""
    return "-".join(re.findall("[a-z0-9]+", f"{backend[-60:]} {op} {key}".lower()))[:150]


def grouped(results: Iterable[ResultLine]) -> dict[tuple[str, str, str], list[ResultLine]]:
    """The failures by backend, op and key."""
    groups = defaultdict(list)
    for result in sorted(
        (result for result in results if result.failed and not result.blamed), key=lambda result: result.case
    ):
        for own in for_each_finding(result):
            groups[own.backend, finding_op(own), finding_key(own)].append(own)
    return groups


def _hypothesis(results: Sequence[ResultLine]) -> str | None:
    """The one that names their cause."""
    fitting = [[model for model in result.models if cause_of(model) == results[0].cause] for result in results]
    # A model that takes fewer parameters to fit comes first, so that each case counts for its simplest.
    counts = Counter(models[0] for models in fitting if models)
    if not counts:
        return None
    main = max(sorted(counts), key=counts.__getitem__).split("+")[0]
    if cause_of(main) in ("parameter-ignored", "wrong-default"):  # each case may show it for another parameter
        names = {name for model in counts for name in model.split("+")[0].partition(":")[2].split(",")}
        main = f"{cause_of(main)}:{','.join(sorted(names))}"
    # What else is wrong in these cases has a finding of its own, unless there is only one case to share.
    return "+".join([main, *fitting[0][0].split("+")[1:]]) if len(results) == 1 else main


def _how_far_off(results: Sequence[ResultLine]) -> str | None:
    measured = [result.accuracy for result in results if result.accuracy]
    if len(measured) < len(results) or (worst := max(accuracy.worst_ulps for accuracy in measured)) >= 1e6:
        return None
    if all(accuracy.worst_ulps <= accuracy.bound_ulps for accuracy in measured):
        if any("roundoff" in accuracy.unit for accuracy in measured):
            return None  # each element has a bound of its own, and the worst need not be the wrong one
        return "is within its bound, but leaves its range or misses a special value"
    unit = max(measured, key=lambda accuracy: accuracy.worst_ulps).unit
    return f"is less accurate than its bound, by up to {worst:,.1f} {unit} from the exact result"


def _inaccuracy(results: Sequence[ResultLine]) -> str:
    """With the range in which it was seen. The worst error of a case with a second fault may be that fault's."""
    alone = [result for result in results if INACCURATE in result.models]
    what = (alone and _how_far_off(alone)) or what_it_does(INACCURATE)
    if not (span := span_of(results)):
        return what
    if span[0] < 0 < span[1] and (least := least_size_of(results)):
        return f"{what}, for inputs of either sign from {least:.3g} to {max(-span[0], span[1]):.3g} in size"
    low, high = (f"{end:.3g}" for end in span)
    return f"{what}, at {low}" if low == high else f"{what}, for inputs from {low} to {high}"


def what_happens(results: Sequence[ResultLine]) -> str:
    """As words that follow the op's name."""
    first = results[0]
    if hypothesis := _hypothesis(results):
        return _inaccuracy(results) if first.cause == INACCURATE else what_it_does(hypothesis)
    what = _SYMPTOMS[first.outcome]
    if first.outcome == "error":
        return f'{what}, "{gist(first.message)}"'
    if is_read_back(first) and first.message:
        return f"is compiled wrongly: {gist(first.message)}"
    if first.mismatch and first.mismatch.whole_tensor:
        return "is less accurate over the whole tensor than rounding explains"
    if first.message and first.outcome != "timeout":
        return f"{what} ({shorten(first.message.splitlines()[0].removeprefix('the worker died of '), 100)})"
    return _how_far_off(results) or what


def _joined(conditions: Sequence[str]) -> str:
    """One `only` serves them all."""
    *others, last = (conditions[0], *(words.removeprefix("only ") for words in conditions[1:]))
    return f"{', '.join(others)} and {last}" if others else last


def sentence(results: Sequence[ResultLine], conditions: Sequence[str] = ()) -> str:
    """What one finding's failures have in common. Each condition is in words such as `only on a scalar`."""
    first = results[0]
    if first.is_graph and not first.traced_to:
        return f"A graph {_SYMPTOMS[first.outcome]}. These were not traced to their nodes, and may be several bugs."
    what = f"{finding_op(first)} {what_happens(results)}"
    chain = f"only in the chain {finding_op(first).replace('+', '-')}"
    if chain in conditions:  # its subject has named those ops
        conditions = [words for words in conditions if words != chain] or ["only when they run together"]
    if conditions:
        return f"{what}, {_joined(conditions)}."
    if first.cause:
        return f"{what}." if first.cause in map(cause_of, first.models) else f"{what}, {first.cause.replace('-', ' ')}."
    if all(result.diagnosis_fault for result in results):
        return f"{what}. Its diagnosis failed, through a fault in opconform."
    return f"{what}." if is_read_back(first) and first.message else f"{what}. {_UNEXPLAINED}"


def in_short(finding: Finding) -> str:
    """What follows the op in its sentence, without the figures in which the findings of one bug differ."""
    if hypothesis := _hypothesis(finding.results):
        return what_it_does(hypothesis.split("+")[0])
    return finding.sentence.removeprefix(f"{finding.op} ").removesuffix(f" {_UNEXPLAINED}").removesuffix(".")


def _leading_with_its_cause(result: ResultLine) -> ResultLine:
    """Its first wrong element may be another fault's, or be at a corner though ordinary inputs fail too."""
    sighting, mismatch = sighting_of(result), result.mismatch
    if not (sighting and sighting.element and mismatch):
        return result
    elements = (sighting.element, *(element for element in mismatch.elements if element != sighting.element))
    return result.model_copy(update={"mismatch": mismatch.model_copy(update={"elements": elements})})


def findings(run: Run) -> list[Finding]:
    """In the order of harm."""
    details = {(line.backend, line.op, line.key): line for line in run.findings}
    found, failures = [], grouped(run.results)
    bugs = root_causes(run.header, failures)
    blamed = {(result.backend, case) for result in run.results for case in result.blamed} if run.header.model else ()
    for (backend, op, key), results in failures.items():
        detail = details.get((backend, op, key))
        reproduced = detail and detail.reproduction and detail.reproduction.case
        example = min(results, key=lambda result: (result.case != reproduced, *telling_first(result), result.elements))
        example = _leading_with_its_cause(example)
        said = detail.sentence if detail else sentence(results)
        group = (detail and detail.group) or bugs[backend, op, key]
        basis = (detail and detail.basis) or basis_of(run.header, results)
        reach = (detail and detail.reach) or reach_of(results)
        finding = Finding(backend, op, key, example.cause, said, results, example, detail, group, basis, reach)
        is_blamed = blamed and any((backend, result.case) in blamed for result in results)
        found.append(replace(finding, is_blamed=True) if is_blamed else finding)
    return sorted(found, key=worst_first)


def labelled(run: Run) -> Run:
    """With `group`, `basis` and `reach` on each finding's line, worked out anew from the results."""
    labels = {
        (found.backend, found.op, found.key): {"group": found.group, "basis": found.basis, "reach": found.reach}
        for found in findings(replace(run, findings=[]))
    }
    lines = [line.model_copy(update=labels.get((line.backend, line.op, line.key))) for line in run.findings]
    return replace(run, findings=lines)
