"""`junit.xml`, in the subset that GitHub's reporters, GitLab and Jenkins all read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from typing import Literal, NamedTuple

from opconform.reports import wording
from opconform.reports.overview import Overview
from opconform.reports.wording import one_line
from opconform.results.model import Departure, ResultLine, RunLine
from opconform.text import printable, shorten

_DETAIL = 2_000  # GitLab refuses a file over 30 MB


class _Mark(NamedTuple):
    """What a test case that did not pass holds."""

    tag: Literal["failure", "error", "skipped"]
    type: str
    message: str
    detail: str = ""


class _Test(NamedTuple):
    name: str
    seconds: float
    mark: _Mark | None


@lru_cache(maxsize=1024)
def _xml(text: str) -> str:
    return escape(printable(text))


def _departure(departure: Departure, detail: str = "") -> _Mark:
    return _Mark("failure", departure.kind, one_line(departure.message), f"{departure.advice}\n{detail}".strip())


def _evidence(result: ResultLine, header: RunLine) -> str:
    lines = [f"cause: {result.cause}" if result.cause else "", shorten(result.message, _DETAIL // 2)]
    lines.append(wording.swept(result))
    if mismatch := result.mismatch:
        lines.append(wording.wrong_count(result, mismatch, header))
        for element in mismatch.elements:
            run = f" on run {element.run + 1}" if element.run else ""
            lines.append(f"at {list(element.index)}{run}, {wording.wrong_element(mismatch, element, indexed=False)}")
    return shorten("\n".join(filter(None, [*lines, result.program, result.mapping, result.stdout])), _DETAIL)


def _mark(result: ResultLine, overview: Overview) -> _Mark | None:
    if result.outcome == "not-run":
        return _Mark("error", "not-run", wording.what_happened(result))
    if departure := overview.departed.get((result.backend, result.case)):
        before = overview.baseline.did_before(result)
        return _departure(departure, (before and f"before: {before}\n") + _evidence(result, overview.header))
    if result.outcome == "pass":
        return None
    if result.outcome == "unjudged":
        return _Mark("skipped", "unjudged", wording.what_happened(result), wording.UNJUDGED)
    if result.outcome == "unsupported":
        who = {"adapter": "Not attempted by the adapter.", "runtime": "Refused by the runtime.", None: ""}
        return _Mark("skipped", "unsupported", wording.what_happened(result), who[result.declined_by])
    if overview.is_known(result):
        notes = "\n".join(overview.baseline.notes_on([result]))
        return _Mark("skipped", "known-failure", f"known failure: {wording.what_happened(result)}", notes)
    if overview.is_uncovered(result):
        message = f"a failure that the baseline does not cover: {wording.what_happened(result)}"
        return _Mark("skipped", "uncovered-failure", message, _evidence(result, overview.header))
    tag: Literal["failure", "error"] = "failure" if result.outcome.startswith("wrong-") else "error"
    return _Mark(tag, result.outcome, wording.what_happened(result), _evidence(result, overview.header))


def _counts(tests: Sequence[_Test]) -> Counter[str]:
    return Counter(test.mark.tag for test in tests if test.mark)


def _suite(name: str, tests: Sequence[_Test], properties: dict[str, str]) -> Iterator[str]:
    counts, name = _counts(tests), _xml(name)
    yield (
        f'<testsuite name="{name}" tests="{len(tests)}" failures="{counts["failure"]}" errors="{counts["error"]}"'
        f' skipped="{counts["skipped"]}" time="{sum(test.seconds for test in tests):.3f}">\n'
    )
    if properties:
        listed = "".join(f'<property name="{key}" value="{_xml(value)}"/>' for key, value in properties.items())
        yield f"<properties>{listed}</properties>\n"
    for case, seconds, mark in tests:
        opening = f'<testcase classname="{name}" name="{escape(printable(case))}" time="{seconds:.3f}"'
        if mark:
            inner = f'<{mark.tag} type="{_xml(mark.type)}" message="{_xml(mark.message)}">{_xml(mark.detail)}'
            yield f"{opening}>{inner}</{mark.tag}></testcase>\n"
        else:
            yield f"{opening}/>\n"
    yield "</testsuite>\n"


def _tests_of_the_run(overview: Overview) -> list[_Test]:
    """Trouble that no case shows must turn the file red too."""
    marks = [_Mark("error", "incomplete", one_line(reason, _DETAIL)) for reason in overview.incomplete]
    seen = {(result.backend, result.case) for result in overview.run.results} if overview.departures else set()
    for departure in overview.departures:
        if not any((departure.backend, case) in seen for case in departure.cases):
            marks.append(_departure(departure))
    return [_Test(f"{mark.type} {number}", 0, mark) for number, mark in enumerate(marks, 1)]


def junit_xml(overview: Overview) -> Iterator[str]:
    """A suite for each backend and op. Jenkins takes what precedes the last dot of its name as a package."""
    suites: dict[tuple[str, str], list[_Test]] = defaultdict(list)
    for result in overview.run.results:
        suites[result.backend, result.op].append(_Test(result.case, result.seconds, _mark(result, overview)))
    general = _tests_of_the_run(overview)
    counts = sum(map(_counts, suites.values()), _counts(general))
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield (
        f'<testsuites name="opconform" tests="{len(overview.run.results) + len(general)}"'
        f' failures="{counts["failure"]}" errors="{counts["error"]}">\n'
    )
    if general:
        yield from _suite("opconform.run", general, {})
    backends = {info.backend: info for info in overview.header.backends}
    for (backend, op), tests in sorted(suites.items()):
        facts = {name: getattr(backends[backend], name) for name in ("runtime", "version", "device")}
        yield from _suite(f"{backend}.{op}", sorted(tests, key=lambda test: test.name), facts)
    yield "</testsuites>\n"
