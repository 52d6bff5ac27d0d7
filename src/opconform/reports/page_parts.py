"""The page's data on findings, corners and errors. A case is given by its number in the page."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from opconform.reports import wording
from opconform.reports.accuracy import PAST_THE_BOUND, MeasuredError, bound_of, plain_ulps
from opconform.reports.checked_model import where
from opconform.reports.labelled import LabelledFinding, LabelledGroup
from opconform.reports.portability import Corner, Sighting, best_example
from opconform.results.finding import Finding
from opconform.results.model import ResultLine

Numbers = Mapping[str, int]
_SEARCHED_VALUES = {"nan": "nan", "inf": "inf infinity infinite", "-inf": "inf -inf infinity infinite"}


def case_numbers(cases: Iterable[str], numbers: Numbers) -> list[int]:
    return sorted(numbers[case] for case in cases if case in numbers)


def _recorded_values(result: ResultLine) -> Iterator[str]:
    """At its wrong elements: inputs, answers and expected answers."""
    if not (mismatch := result.mismatch):
        return
    for element in mismatch.elements:
        yield from (number.text for number in (element.actual, *element.inputs.values()))
        yield from (allowed.value.text for allowed in element.expected)
    if (plot := mismatch.plot) and (wrong := plot.expected.split()):
        yield from (*wrong, *plot.at.split()[-len(wrong) :], *plot.actual.split()[-len(wrong) :])


def _search_terms(results: Sequence[ResultLine], numbers: Numbers) -> dict[str, list[int]]:
    """Words that are true of only some of a finding's cases, each with those."""
    terms = defaultdict(list)
    for result in results:
        words = {_SEARCHED_VALUES[text] for text in _SEARCHED_VALUES.keys() & set(_recorded_values(result))}
        if mismatch := result.mismatch:
            words.update(mismatch.held_to)
            words.update(name for one in mismatch.elements for allowed in one.expected for name in allowed.readings)
        for term in words:
            terms[term].append(numbers[result.case])
    return dict(sorted(terms.items()))


def _finding(labelled: LabelledFinding, group: int, numbers: Numbers) -> dict[str, Any]:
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
        "cases": case_numbers((result.case for result in finding.results), numbers),
        "terms": _search_terms(finding.results, numbers),
        "where": where(finding),
        "how_seen": wording.how_seen(finding),
        "evidence": detail.evidence if detail else (),
    }


def findings_data(groups: Sequence[LabelledGroup], numbers: Numbers) -> dict[str, Any]:
    return {
        "groups": [{"title": group.title, "label": group.label._asdict()} for group in groups],
        "findings": [_finding(own, place, numbers) for place, group in enumerate(groups) for own in group.findings],
    }


def finding_detail(finding: Finding) -> dict[str, Any]:
    """The element that shows a finding best need not be among those that its example records."""
    mismatch, reproduction = finding.example.mismatch, finding.detail and finding.detail.reproduction
    return {
        "element": mismatch.elements[0].model_dump(exclude_defaults=True) if mismatch and mismatch.elements else None,
        "reproduction": reproduction and reproduction.model_dump(exclude={"verdict"}),
    }


def _taken(corner: Corner, reading: str, sightings: Sequence[Sighting], numbers: Numbers) -> dict[str, Any]:
    example = best_example(corner, sightings)
    values = Counter(sighting.used.actual for sighting in sightings if sighting.used and not sighting.contrast)
    return {
        "backend": sightings[0].result.backend,
        "reading": reading,
        "cases": case_numbers((sighting.result.case for sighting in sightings), numbers),
        "dtypes": wording.dtypes_of([sighting.result for sighting in sightings]),
        "example": example._asdict(),
        "others": wording.listed([value for value, _ in values.most_common() if value != example.answer]),
    }


def corner_data(corner: Corner, numbers: Numbers) -> dict[str, Any]:
    most_seen_first = sorted(corner.sightings.items(), key=lambda item: (-len(item[1]), item[0]))
    return {
        "op": corner.op,
        "name": corner.name,
        "cases": case_numbers(corner.diverging, numbers),
        "taken": [_taken(corner, reading, sightings, numbers) for (_, reading), sightings in most_seen_first],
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
        "worst": worst.model_dump(exclude_defaults=True),
        "plain_ulps": plain_ulps(worst),
        "curve": error.curve,
        "failure": failure,
    }
