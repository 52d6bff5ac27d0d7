"""`report.html`: the data that its scripts show. `web/scripts/types.d.ts` describes it for them.

An index of all outcomes is unpacked when the page opens, and the rest as it is visited.
"""

import base64
import zlib
from collections.abc import Container, Iterator
from dataclasses import asdict
from typing import Any

from markupsafe import Markup

from opconform.reports import wording
from opconform.reports.accuracy import measured_errors
from opconform.reports.baseline_notes import pinned_words
from opconform.reports.evidence import cases_a_chunk, evidence_chunks
from opconform.reports.labelled import KINDS
from opconform.reports.overview import Overview
from opconform.reports.packing import compact_json, packed_ids
from opconform.reports.page import render
from opconform.reports.page_parts import (
    case_numbers,
    corner_data,
    error_data,
    error_detail,
    finding_details,
    findings_data,
)
from opconform.reports.portability import MEANINGS
from opconform.reports.rerun import rerun_commands, show_command
from opconform.reports.terminal import summary_lines
from opconform.results.messages import HOLDS_USER_DATA
from opconform.results.model import Part, ResultLine
from opconform.rules import NEWEST_RULES

_FULL_UP_TO = 40_000  # results. A larger run keeps plots only for the cases that the report features.
_FEATURED = 3  # cases of each finding, beside its example
_MOST_FEATURED = 1_500  # of those in all
_STATES = (
    *("none", "pass", "unjudged", "unsupported", "refused", "allowed", "not-attempted", "not-run", "known"),
    *("wrong-value", "wrong-dtype", "wrong-shape", "wrong-effect", "error", "crash", "timeout"),
)
_LETTERS = {state: chr(ord("a") + place) for place, state in enumerate(_STATES)}
_BACKEND_FIELDS = {"backend", "runtime", "version", "device", "details", "settings", "reads_onnx"}
_HEADER_FIELDS = {"suite_version", "rules", "started", "selection", "environment", "ops", "coverage"}


def _packed(text: str) -> Markup:
    return Markup(base64.b64encode(zlib.compress(text.encode(), 7)).decode())


def _state_letter(result: ResultLine, overview: Overview) -> str:
    if result.declined_by == "adapter":
        return _LETTERS["not-attempted"]
    if result.outcome == "unsupported" and (result.allowed or result.declined_by):
        return _LETTERS["allowed" if result.allowed else "refused"]
    return _LETTERS["known" if overview.known and overview.is_known(result) else result.outcome]


def _states(overview: Overview) -> dict[str, bytearray]:
    """By backend, a letter for each case."""
    table = overview.cases
    states = {backend: bytearray(_LETTERS["none"].encode() * len(table.ids)) for backend in table.columns}
    for number, results in enumerate(table):
        for result in results:
            states[result.backend][number] = ord(_state_letter(result, overview))
    return states


def _backends(overview: Overview) -> Iterator[dict[str, Any]]:
    states = _states(overview)
    for column, info in enumerate(overview.header.backends):
        if info.usable:
            tone, verdict = overview.verdict(info)
            yield info.model_dump(include=_BACKEND_FIELDS) | {
                "column": column,
                "about": wording.release(info),
                "states": states[info.backend].decode(),
                "tone": tone,
                "verdict": verdict,
                "total": vars(overview.totals[info.backend]),
                "rerun": vars(rerun_commands(overview.header, info, overview.cases.ids)),
            }


def _part(part: Part) -> dict[str, Any]:
    selection = wording.selection_words(part.selection, part.profile or part.selection.profile, part.shard, most=100)
    selection += ", as a share" * part.is_share
    return part.model_dump(include={"backend", "finished", "environment"}) | {"selection": selection}


def _baseline(overview: Overview) -> dict[str, Any]:
    departures = [
        departure.model_dump(exclude={"cases"})
        | dict(zip(("before", "now"), overview.baseline.before_and_now(departure), strict=True))
        | {"cases": case_numbers(departure.cases, overview.cases)}
        for departure in overview.departures
    ]
    entries = [
        entry.model_dump(include={"backend", "name", "reason", "upstream", "expires"})
        | {"did": pinned_words(entry, outcome), "cases": case_numbers(cases, overview.cases)}
        for entry in overview.baseline.entries
        for outcome, cases in entry.cases.items()
    ]
    return {"departures": departures, "entries": entries}


def _featured_by_findings(overview: Overview) -> Iterator[str]:
    each = min(_FEATURED, _MOST_FEATURED // max(len(overview.findings), 1))
    for labelled in overview.findings:
        yield from (result.case for result in (labelled.finding.example, *labelled.finding.results[:each]))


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


def _about_the_cases(overview: Overview) -> dict[str, Any]:
    table = overview.cases
    first_results = [results[0] for results in table]
    dtypes = sorted({result.dtype for result in first_results}, key=wording.dtype_order)
    op_numbers, dtype_numbers = ({name: n for n, name in enumerate(names)} for names in (overview.ops, dtypes))
    return {
        "stateNames": _STATES,
        "backends": list(_backends(overview)),
        "ops": overview.ops,
        "dtypes": dtypes,
        "cases": packed_ids(table.ids),
        "caseOps": [op_numbers[result.op] for result in first_results],
        "caseDtypes": [dtype_numbers[result.dtype] for result in first_results],
    }


def page_data(overview: Overview) -> Iterator[tuple[str, str]]:
    """The blocks of JSON in the page, each with its id."""
    table, count = overview.cases, len(overview.run.results)
    reached = list(map(corner_data, overview.corners))
    featured = {*_featured_by_findings(overview), *(own["example"]["case"] for one in reached for own in one["taken"])}
    errors, details = [], []
    for error in measured_errors(overview.run.results):
        featured.update(result.case for result in (error.result, *error.failures[:1]))
        errors.append(error_data(error))
        details.append(compact_json(error_detail(error)))
    abridged, chunk = count > _FULL_UP_TO, cases_a_chunk(len(table.ids), count)
    rest = {
        "corners": reached,
        "accuracy": errors,
        "model": overview.model and overview.model.page_data(table),
        "chunk": chunk,
        "abridged": abridged,
    }
    about = (_about_the_run, _about_the_cases, _baseline)
    index = {name: value for part in about for name, value in part(overview).items()}
    yield "index", compact_json(index | findings_data(overview.groups, table) | rest)
    yield "errors", f"[{','.join(details)}]"
    del index, rest, reached, errors, details
    yield "findings", compact_json(finding_details([labelled.finding for labelled in overview.findings]))
    in_full: Container[str] = featured if abridged else set(table.ids)
    for number, text in enumerate(evidence_chunks(table, chunk, in_full)):
        yield f"chunk-{number}", text


def report_html(overview: Overview) -> Iterator[str]:
    summary = "\n".join(line.plain for line in summary_lines(overview, 120))
    blocks = ((name, _packed(text)) for name, text in page_data(overview))
    yield from render("report.html", headline=overview.headline[1], summary=summary, blocks=blocks)
