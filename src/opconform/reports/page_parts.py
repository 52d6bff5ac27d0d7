"""The page's data on findings, corners and errors. A case is given by its number in the page."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from opconform.reports import wording
from opconform.reports.accuracy import PAST_THE_BOUND, MeasuredError, bound_of, plain_ulps
from opconform.reports.case_table import CaseTable
from opconform.reports.checked_model import where
from opconform.reports.labelled import LabelledFinding, LabelledGroup
from opconform.reports.packing import by_axis, packed_element, pooled, steps
from opconform.reports.portability import Corner, Taken, best_example
from opconform.results.finding import Finding
from opconform.results.model import ResultLine
from opconform.results.shelf import whole

_SEARCHED_VALUES = {"nan": "nan", "inf": "inf infinity infinite", "-inf": "inf -inf infinity infinite"}


def case_numbers(cases: Iterable[str], table: CaseTable) -> list[int]:
    return steps(table.numbers(cases))


def _recorded_values(result: ResultLine) -> Iterator[str]:
    """At its wrong elements: inputs, answers and expected answers."""
    if not (mismatch := result.mismatch):
        return
    for element in mismatch.elements:
        yield from (number.text for number in (element.actual, *element.inputs.values()))
        yield from (allowed.value.text for allowed in element.expected)
    if (plot := mismatch.plot) and (wrong := plot.expected.split()):
        yield from (*wrong, *plot.at.split()[-len(wrong) :], *plot.actual.split()[-len(wrong) :])


def _search_terms(results: Sequence[ResultLine], table: CaseTable) -> dict[str, list[int]]:
    """Words that are true of only some of a finding's cases, each with those."""
    terms = defaultdict(list)
    for result in map(whole, results):
        words = {_SEARCHED_VALUES[text] for text in _SEARCHED_VALUES.keys() & set(_recorded_values(result))}
        if mismatch := result.mismatch:
            words.update(mismatch.held_to)
            words.update(name for one in mismatch.elements for allowed in one.expected for name in allowed.readings)
        for term in words:
            terms[term].append(result.case)
    return {term: case_numbers(cases, table) for term, cases in sorted(terms.items())}


def _finding(labelled: LabelledFinding, group: int, table: CaseTable) -> dict[str, Any]:
    finding, detail = labelled.finding, labelled.finding.detail
    return {
        **{name: getattr(labelled, name) for name in ("name", "kind", "extent", "executed", "known", "uncovered")},
        **{name: getattr(finding, name) for name in ("backend", "op", "cause", "sentence", "basis", "reach")},
        "group": group,
        "label": labelled.label._asdict(),
        "outcome": labelled.shown.outcome,
        "example": finding.example.case,
        "happened": wording.what_happened(labelled.shown),
        "shrunk": labelled.shown is not finding.example,
        "cases": case_numbers((result.case for result in finding.results), table),
        "terms": _search_terms(finding.results, table),
        "where": where(finding),
        "how_seen": wording.how_seen(finding),
        "evidence": detail.evidence if detail else (),
    }


def findings_data(groups: Sequence[LabelledGroup], table: CaseTable) -> dict[str, Any]:
    return {
        "groups": [{"title": group.title, "label": group.label._asdict()} for group in groups],
        "findings": [_finding(own, place, table) for place, group in enumerate(groups) for own in group.findings],
    }


def finding_details(findings: Sequence[Finding]) -> dict[str, Any]:
    """Scripts and texts have most of their lines in common, so a text is given as the count of its lines in a pool."""
    lines: list[str] = []

    def in_lines(text: str) -> int:
        lines.extend(own := text.split("\n"))
        return len(own)

    details = []
    for finding in findings:
        # The element that shows a finding best need not be among those that its example records.
        mismatch, found = finding.example.mismatch, finding.detail and finding.detail.reproduction
        element = packed_element(mismatch.elements[0]) if mismatch and mismatch.elements else None
        texts = found and [in_lines(text) for text in (found.program, found.script, found.markdown, found.pinned or "")]
        details.append((element, found and (found.elements, texts)))
    models = [own.detail and own.detail.reproduction and own.detail.reproduction.onnx for own in findings]
    return {"details": details, "lines": pooled(lines), "models": pooled(models)}


def _taken(backend: str, reading: str, taken: Taken) -> dict[str, Any]:
    example = best_example(taken)
    return {
        "backend": backend,
        "reading": reading,
        "cases": steps(taken.cases),
        "dtypes": wording.listed(sorted(taken.dtypes, key=wording.dtype_order)),
        "example": example._asdict(),
        "others": wording.listed([value for value, _ in taken.values.most_common() if value != example.answer]),
    }


def corner_data(corner: Corner) -> dict[str, Any]:
    most_seen_first = sorted(corner.taken.items(), key=lambda item: (-len(item[1].cases), item[0]))
    return {
        "op": corner.op,
        "name": corner.name,
        "cases": steps(corner.diverging),
        "taken": [_taken(*key, taken) for key, taken in most_seen_first],
    }


def error_data(error: MeasuredError) -> dict[str, Any]:
    return {
        **{name: getattr(error.result, name) for name in ("op", "dtype", "backend", "case")},
        **{name: getattr(error.accuracy, name) for name in ("bound", "worst_ulps")},
        "bound_ulps": bound_of(error.accuracy),
        "reason": error.reason and error.reason._asdict(),
        "past_bound": error.reason == PAST_THE_BOUND,
    }


def error_detail(error: MeasuredError) -> dict[str, Any]:
    failure = None
    if error.failures:
        first = error.failures[0]
        failure = {"count": len(error.failures), "case": first.case, "happened": wording.what_happened(first)}
    worst = error.accuracy.worst
    return {
        "worst": packed_element(worst),
        "plain_ulps": plain_ulps(worst),
        "curve": by_axis(error.curve),
        "failure": failure,
    }
