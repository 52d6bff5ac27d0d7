"""`junit.xml`, in the subset that GitHub's reporters, GitLab and Jenkins all read."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import escape
from operator import attrgetter
from typing import Literal, NamedTuple

from opconform.reports import wording
from opconform.reports.overview import Overview
from opconform.reports.wording import one_line
from opconform.results.model import Departure, ResultLine, RunLine
from opconform.results.shelf import whole
from opconform.text import printable, shorten

_DETAIL = 2_000  # GitLab refuses a file over 30 MB


_Tag = Literal["failure", "error", "skipped"]


class _Mark(NamedTuple):
    """What a test case that did not pass holds."""

    type: str
    message: str
    detail: str = ""


class _Test(NamedTuple):
    name: str
    seconds: float
    tag: _Tag | None
    mark: _Mark | None


@lru_cache(maxsize=1024)
def _xml(text: str) -> str:
    return escape(printable(text))


def _departure(departure: Departure, detail: str = "") -> _Mark:
    return _Mark(departure.kind, one_line(departure.message), f"{departure.advice}\n{detail}".strip())


def _evidence(result: ResultLine, header: RunLine) -> str:
    lines = [f"cause: {result.cause}" if result.cause else "", shorten(result.message, _DETAIL // 2)]
    lines.append(wording.swept(result))
    if mismatch := result.mismatch:
        lines.append(wording.wrong_count(result, mismatch, header))
        for element in mismatch.elements:
            run = f" on run {element.run + 1}" if element.run else ""
            lines.append(f"at {list(element.index)}{run}, {wording.wrong_element(mismatch, element, indexed=False)}")
    return shorten("\n".join(filter(None, [*lines, result.program, result.mapping, result.stdout])), _DETAIL)


def _tag(result: ResultLine, overview: Overview) -> _Tag | None:
    """It needs none of the evidence, so the file can begin with its counts and still be written as it is made."""
    if result.outcome == "not-run":
        return "error"
    if overview.departed and (result.backend, result.case) in overview.departed:
        return "failure"
    if result.outcome == "pass":
        return None
    if not result.failed or overview.is_known(result) or overview.is_uncovered(result):
        return "skipped"
    return "failure" if result.outcome.startswith("wrong-") else "error"


def _mark(result: ResultLine, overview: Overview) -> _Mark:
    """Of a result that has a tag."""
    if result.outcome == "not-run":
        return _Mark("not-run", wording.what_happened(result))
    if departure := overview.departed.get((result.backend, result.case)):
        before = overview.baseline.did_before(result)
        return _departure(departure, (before and f"before: {before}\n") + _evidence(result, overview.header))
    if result.outcome == "unjudged":
        return _Mark("unjudged", wording.what_happened(result), wording.UNJUDGED)
    if result.outcome == "unsupported":
        who = {"adapter": "Not attempted by the adapter.", "runtime": "Refused by the runtime.", None: ""}
        return _Mark("unsupported", wording.what_happened(result), who[result.declined_by])
    if overview.is_known(result):
        notes = "\n".join(overview.baseline.notes_on([result]))
        return _Mark("known-failure", f"known failure: {wording.what_happened(result)}", notes)
    if overview.is_uncovered(result):
        message = f"a failure that the baseline does not cover: {wording.what_happened(result)}"
        return _Mark("uncovered-failure", message, _evidence(result, overview.header))
    return _Mark(result.outcome, wording.what_happened(result), _evidence(result, overview.header))


def _suite(
    name: str, tests: Iterable[_Test], counts: Counter[_Tag | None], seconds: float, properties: dict[str, str]
) -> Iterator[str]:
    name = _xml(name)
    yield (
        f'<testsuite name="{name}" tests="{counts.total()}" failures="{counts["failure"]}" errors="{counts["error"]}"'
        f' skipped="{counts["skipped"]}" time="{seconds:.3f}">\n'
    )
    if properties:
        listed = "".join(f'<property name="{key}" value="{_xml(value)}"/>' for key, value in properties.items())
        yield f"<properties>{listed}</properties>\n"
    for case, taken, tag, mark in tests:
        opening = f'<testcase classname="{name}" name="{escape(printable(case))}" time="{taken:.3f}"'
        if mark:
            inner = f'<{tag} type="{_xml(mark.type)}" message="{_xml(mark.message)}">{_xml(mark.detail)}'
            yield f"{opening}>{inner}</{tag}></testcase>\n"
        else:
            yield f"{opening}/>\n"
    yield "</testsuite>\n"


def _test(result: ResultLine, overview: Overview) -> _Test:
    tag = _tag(result, overview)
    return _Test(result.case, result.seconds, tag, _mark(whole(result), overview) if tag else None)


def _tests_of_the_run(overview: Overview) -> list[_Test]:
    """Trouble that no case shows must turn the file red too."""
    marks: list[tuple[_Tag, _Mark]] = [
        ("error", _Mark("incomplete", one_line(reason, _DETAIL))) for reason in overview.incomplete
    ]
    for departure in overview.departures:
        if not any(overview.cases.result(departure.backend, case) for case in departure.cases):
            marks.append(("failure", _departure(departure)))
    return [_Test(f"{mark.type} {number}", 0, tag, mark) for number, (tag, mark) in enumerate(marks, 1)]


def junit_xml(overview: Overview) -> Iterator[str]:
    """A suite for each backend and op. Jenkins takes what precedes the last dot of its name as a package."""
    suites: dict[tuple[str, str], list[ResultLine]] = defaultdict(list)
    for result in overview.run.results:
        suites[result.backend, result.op].append(result)
    counts = {key: Counter(_tag(result, overview) for result in results) for key, results in suites.items()}
    general = _tests_of_the_run(overview)
    of_the_run = Counter(test.tag for test in general)
    total = sum(counts.values(), of_the_run)
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield (
        f'<testsuites name="opconform" tests="{total.total()}"'
        f' failures="{total["failure"]}" errors="{total["error"]}">\n'
    )
    if general:
        yield from _suite("opconform.run", general, of_the_run, 0, {})
    backends = {info.backend: info for info in overview.header.backends}
    for (backend, op), results in sorted(suites.items()):
        facts = {name: getattr(backends[backend], name) for name in ("runtime", "version", "device")}
        results.sort(key=attrgetter("case"))
        tests, seconds = (_test(result, overview) for result in results), sum(result.seconds for result in results)
        yield from _suite(f"{backend}.{op}", tests, counts[backend, op], seconds, facts)
    yield "</testsuites>\n"
