"""`report.html`: the data that its scripts show.

An index of all outcomes is unpacked when the page opens, and the evidence in chunks, as cases are visited.
"""

import base64
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

from markupsafe import Markup
from pydantic_core import PydanticSerializationError

from opconform.reports import wording
from opconform.reports.accuracy import Measured, measured
from opconform.reports.overview import Overview, Presented
from opconform.reports.page import render
from opconform.reports.portability import Corner, corners
from opconform.reports.terminal import summary_lines
from opconform.results.file import strict_json
from opconform.results.folder import FINDINGS
from opconform.results.model import ResultLine

Row = list[ResultLine | None]
"""One case's results, in the order of the backends."""

_CHUNK = 512
_FULL_UP_TO = 40_000  # results. A larger run keeps all evidence only for the cases that the report features.
_FEATURED = 3  # cases of each finding
_STATES = (
    *("none", "pass", "unsupported", "allowed", "not-run", "known"),
    *("wrong-value", "wrong-dtype", "wrong-shape", "wrong-effect", "error", "crash", "timeout"),
)
_LETTERS = {state: chr(ord("a") + place) for place, state in enumerate(_STATES)}
_IN_INDEX: dict[str, Any] = dict.fromkeys(("type", "backend", "case", "op", "dtype", "seconds"), True)
_BULKY: dict[str, Any] = _IN_INDEX | {
    "digest": True,
    "accuracy": {"worst", "curve"},
    "mismatch": {"plot": True, "digest": True, "elements": {1, 2}},
}


def _packed(text: str) -> Markup:
    return Markup(base64.b64encode(zlib.compress(text.encode(), 4)).decode())


def _rows(overview: Overview) -> dict[str, Row]:
    columns = {info.backend: place for place, info in enumerate(overview.header.backends)}
    rows: dict[str, Row] = {}
    for result in overview.run.results:
        rows.setdefault(result.case, [None] * len(columns))[columns[result.backend]] = result
    return {case: rows[case] for case in sorted(rows)}


def _letter(result: ResultLine | None, overview: Overview) -> str:
    if result is None:
        return _LETTERS["none"]
    if result.outcome == "unsupported" and result.allowed:
        return _LETTERS["allowed"]
    return _LETTERS["known" if overview.known and overview.is_known(result) else result.outcome]


def _evidence(result: ResultLine | None, left_out: dict[str, Any]) -> str:
    if result is None:
        return "null"
    try:
        return result.model_dump_json(exclude=left_out, exclude_defaults=True)
    except PydanticSerializationError:  # a lone surrogate in a backend's text
        return strict_json(result.model_dump(exclude=left_out, exclude_defaults=True))


def _chunks(rows: dict[str, Row], featured: set[str] | None) -> Iterator[Markup]:
    cases = list(rows)
    for start in range(0, len(cases), _CHUNK):
        texts = []
        for case in cases[start : start + _CHUNK]:
            left_out = _IN_INDEX if featured is None or case in featured else _BULKY
            texts.append(f"[{','.join([_evidence(each, left_out) for each in rows[case]])}]")
        yield _packed(f"[{','.join(texts)}]")


def _backends(overview: Overview, rows: Sequence[Row]) -> Iterator[dict[str, Any]]:
    for place, info in enumerate(overview.header.backends):
        fields = info.model_dump() | {"states": "".join([_letter(row[place], overview) for row in rows])}
        if info.usable:
            tone, verdict = overview.verdict(info)
            total = vars(overview.totals[info.backend])
            fields |= {"tone": tone, "verdict": verdict, "total": total, "about": wording.release(info)}
        yield fields


def _finding(presented: Presented, overview: Overview, numbers: dict[str, int]) -> dict[str, Any]:
    finding, detail = presented.finding, presented.finding.detail
    return {
        **{name: getattr(presented, name) for name in ("name", "label", "reach", "known")},
        **{name: getattr(finding, name) for name in ("backend", "op", "cause", "sentence")},
        "outcome": finding.example.outcome,
        "example": finding.example.case,
        "happened": wording.what_happened(finding.example),
        "cases": sorted(numbers[each.case] for each in finding.results),
        "executed": overview.tally(finding.backend, finding.op).executed,
        "how_seen": wording.how_seen(finding),
        "evidence": detail.evidence if detail else (),
        "reproduction": detail.reproduction.model_dump() if detail and detail.reproduction else None,
        "folder": f"{FINDINGS}/{presented.name}",
    }


def _corner(corner: Corner, numbers: dict[str, int]) -> dict[str, Any]:
    answers = {
        each.backend: {
            "readings": [used.model_dump() for used in each.readings if used.corner == corner.name],
            "ulps": each.accuracy and each.accuracy.worst_ulps,
            "digest": each.digest,
        }
        for each in corner.example
    }
    cases = [numbers[case] for case in corner.diverging]
    return {"op": corner.op, "name": corner.name, "cases": cases, "example": corner.example[0].case, "answers": answers}


def _accuracy(each: Measured) -> dict[str, Any]:
    fields = {name: getattr(each.result, name) for name in ("op", "dtype", "backend", "case")}
    return fields | {"bound": each.accuracy.bound, "worst_ulps": each.accuracy.worst_ulps, "failed": each.failed}


def report_html(overview: Overview) -> str:
    rows, errors = _rows(overview), measured(overview.run.results)
    numbers = {case: number for number, case in enumerate(rows)}
    reached = corners(rows.values())
    featured = None
    if len(overview.run.results) > _FULL_UP_TO:
        featured = {each.example[0].case for each in reached} | {each.result.case for each in errors}
        for each in overview.findings:
            featured.update(result.case for result in (each.finding.example, *each.finding.results[:_FEATURED]))
    any_result = [next(filter(None, row)) for row in rows.values()]
    dtypes = sorted({each.dtype for each in any_result}, key=wording.dtype_order)
    op_numbers, dtype_numbers = ({name: n for n, name in enumerate(names)} for names in (overview.ops, dtypes))
    tone, headline = overview.headline
    index = {
        "header": overview.header.model_dump(exclude={"backends"}),
        "finished": overview.run.end and overview.run.end.finished,
        "selection": wording.selection(overview.header),
        "tone": tone,
        "headline": headline,
        "incomplete": overview.incomplete,
        "notes": overview.notes,
        "tolerancePolicy": wording.TOLERANCE_POLICY,
        "gate": overview.gate and {"baseline": overview.gate.baseline},
        "departures": [
            each.model_dump() | {"cases": sorted(numbers[case] for case in each.cases if case in numbers)}
            for each in overview.departures
        ],
        "stateNames": _STATES,
        "backends": list(_backends(overview, list(rows.values()))),
        "ops": overview.ops,
        "dtypes": dtypes,
        "cases": list(rows),
        "caseOps": [op_numbers[each.op] for each in any_result],
        "caseDtypes": [dtype_numbers[each.dtype] for each in any_result],
        "findings": [_finding(each, overview, numbers) for each in overview.findings],
        "corners": [_corner(each, numbers) for each in reached],
        "accuracy": list(map(_accuracy, errors)),
        "sweeps": list(map(vars, overview.sweeps)),
        "chunk": _CHUNK,
        "abridged": featured is not None,
    }
    summary = "\n".join(line.plain for line in summary_lines(overview, 120))
    plots = [{"worst": each.accuracy.worst.model_dump(exclude_defaults=True), "curve": each.curve} for each in errors]
    blocks = {"index": _packed(strict_json(index)), "errors": _packed(strict_json(plots))}
    blocks |= {f"chunk-{number}": chunk for number, chunk in enumerate(_chunks(rows, featured))}
    return render("report.html", headline=headline, summary=summary, blocks=blocks)
