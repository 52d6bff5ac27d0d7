"""`report.html`: the data that its scripts show. `web/scripts/types.d.ts` describes it for them.

An index of all outcomes is unpacked when the page opens, and the rest as it is visited.
"""

import base64
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from markupsafe import Markup

from opconform.reports import wording
from opconform.reports.accuracy import MeasuredError, measured_errors
from opconform.reports.baseline_notes import pinned_words
from opconform.reports.evidence import CASES_A_CHUNK, CaseResults, evidence_chunks
from opconform.reports.labelled import KINDS
from opconform.reports.overview import Overview
from opconform.reports.page import render
from opconform.reports.page_parts import (
    Numbers,
    case_numbers,
    corner_data,
    error_data,
    error_detail,
    finding_detail,
    findings_data,
)
from opconform.reports.portability import MEANINGS, corners
from opconform.reports.rerun import rerun_commands, show_command
from opconform.reports.terminal import summary_lines
from opconform.results.file import strict_json
from opconform.results.messages import HOLDS_USER_DATA
from opconform.results.model import Part, ResultLine
from opconform.rules import NEWEST_RULES

_FULL_UP_TO = 40_000  # results. A larger run keeps plots only for the cases that the report features.
_FEATURED = 3  # cases of each finding
_STATES = (
    *("none", "pass", "unjudged", "unsupported", "refused", "allowed", "not-attempted", "not-run", "known"),
    *("wrong-value", "wrong-dtype", "wrong-shape", "wrong-effect", "error", "crash", "timeout"),
)
_LETTERS = {state: chr(ord("a") + place) for place, state in enumerate(_STATES)}
_BACKEND_FIELDS = {"backend", "runtime", "version", "device", "details", "settings", "reads_onnx"}
_HEADER_FIELDS = {"suite_version", "rules", "started", "selection", "environment", "ops", "coverage"}


def _packed(text: str) -> Markup:
    return Markup(base64.b64encode(zlib.compress(text.encode(), 7)).decode())


def _by_case(overview: Overview) -> dict[str, CaseResults]:
    columns = {info.backend: place for place, info in enumerate(overview.header.backends)}
    by_case: dict[str, CaseResults] = {}
    for result in overview.run.results:
        by_case.setdefault(result.case, [None] * len(columns))[columns[result.backend]] = result
    return {case: by_case[case] for case in sorted(by_case)}


def _state_letter(result: ResultLine | None, overview: Overview) -> str:
    if result is None:
        return _LETTERS["none"]
    if result.declined_by == "adapter":
        return _LETTERS["not-attempted"]
    if result.outcome == "unsupported" and (result.allowed or result.declined_by):
        return _LETTERS["allowed" if result.allowed else "refused"]
    return _LETTERS["known" if overview.known and overview.is_known(result) else result.outcome]


def _backends(overview: Overview, by_case: dict[str, CaseResults]) -> Iterator[dict[str, Any]]:
    for column, info in enumerate(overview.header.backends):
        if info.usable:
            tone, verdict = overview.verdict(info)
            yield info.model_dump(include=_BACKEND_FIELDS) | {
                "column": column,
                "about": wording.release(info),
                "states": "".join([_state_letter(results[column], overview) for results in by_case.values()]),
                "tone": tone,
                "verdict": verdict,
                "total": vars(overview.totals[info.backend]),
                "rerun": vars(rerun_commands(overview.header, info, by_case)),
            }


def _part(part: Part) -> dict[str, Any]:
    selection = wording.selection_words(part.selection, part.selection.profile, part.shard, most=100)
    return part.model_dump(include={"backend", "finished", "environment"}) | {"selection": selection}


def _baseline(overview: Overview, numbers: Numbers) -> dict[str, Any]:
    departures = [
        departure.model_dump()
        | dict(zip(("before", "now"), overview.baseline.before_and_now(departure), strict=True))
        | {"cases": case_numbers(departure.cases, numbers)}
        for departure in overview.departures
    ]
    entries = [
        entry.model_dump(include={"backend", "name", "reason", "upstream", "expires"})
        | {"did": pinned_words(entry, outcome), "cases": case_numbers(cases, numbers)}
        for entry in overview.baseline.entries
        for outcome, cases in entry.cases.items()
    ]
    return {"departures": departures, "entries": entries}


def _featured(overview: Overview, reached: Sequence[dict[str, Any]], errors: Sequence[MeasuredError]) -> set[str]:
    """The cases that some view leads to as an example."""
    cases = {taken["example"]["case"] for corner in reached for taken in corner["taken"]}
    cases.update(result.case for error in errors for result in (error.result, *error.failures[:1]))
    for labelled in overview.findings:
        cases.update(result.case for result in (labelled.finding.example, *labelled.finding.results[:_FEATURED]))
    return cases


def _about_the_run(overview: Overview) -> dict[str, Any]:
    header, (tone, headline) = overview.header, overview.headline
    return {
        "header": header.model_dump(include=_HEADER_FIELDS),
        "parts": list(map(_part, header.parts)),
        "finished": overview.run.end and overview.run.end.finished,
        "selection": wording.selection(header),
        "tone": tone,
        "headline": headline,
        "incomplete": overview.incomplete,
        "notes": overview.notes,
        "phrases": {
            "tolerancePolicy": wording.TOLERANCE_POLICY,
            "unjudged": wording.UNJUDGED,
            "userData": HOLDS_USER_DATA,
            "rules": wording.rules(header),
            "elements": wording.element_noun(header),
        },
        "kinds": {kind: phrase._asdict() for kind, phrase in KINDS.items()},
        "meanings": MEANINGS,
        "scoreboard": overview.scoreboard and asdict(overview.scoreboard),
        "earlierRules": header.rules < NEWEST_RULES,
        "baseline": overview.gate and overview.gate.baseline,
        "baselineNotes": overview.gate_notes,
        "absent": [{"backend": info.backend, "reason": info.reason} for info in overview.absent],
        "show": show_command(header),
        "sweeps": list(map(vars, overview.sweeps)),
    }


def _about_the_cases(overview: Overview, by_case: dict[str, CaseResults]) -> dict[str, Any]:
    first_results = [next(filter(None, results)) for results in by_case.values()]
    dtypes = sorted({result.dtype for result in first_results}, key=wording.dtype_order)
    op_numbers, dtype_numbers = ({name: n for n, name in enumerate(names)} for names in (overview.ops, dtypes))
    return {
        "stateNames": _STATES,
        "backends": list(_backends(overview, by_case)),
        "ops": overview.ops,
        "dtypes": dtypes,
        "cases": list(by_case),
        "caseOps": [op_numbers[result.op] for result in first_results],
        "caseDtypes": [dtype_numbers[result.dtype] for result in first_results],
    }


def page_data(overview: Overview) -> Iterator[tuple[str, str]]:
    """The blocks of JSON in the page, each with its id."""
    by_case, errors = _by_case(overview), measured_errors(overview.run.results)
    numbers = {case: number for number, case in enumerate(by_case)}
    reached = [corner_data(corner, numbers) for corner in corners(by_case.values())]
    abridged = len(overview.run.results) > _FULL_UP_TO
    index = _about_the_run(overview) | _about_the_cases(overview, by_case)
    index |= _baseline(overview, numbers) | findings_data(overview.groups, numbers)
    index |= {
        "corners": reached,
        "accuracy": list(map(error_data, errors)),
        "model": overview.model and overview.model.page_data(numbers),
        "chunk": CASES_A_CHUNK,
        "abridged": abridged,
    }
    yield "index", strict_json(index)
    yield "errors", strict_json(list(map(error_detail, errors)))
    yield "findings", strict_json([finding_detail(labelled.finding) for labelled in overview.findings])
    in_full = _featured(overview, reached, errors) if abridged else by_case
    for number, chunk in enumerate(evidence_chunks(by_case, in_full)):
        yield f"chunk-{number}", chunk


def report_html(overview: Overview) -> str:
    summary = "\n".join(line.plain for line in summary_lines(overview, 120))
    blocks = {name: _packed(text) for name, text in page_data(overview)}
    return render("report.html", headline=overview.headline[1], summary=summary, blocks=blocks)
