"""The difference between two runs, on a terminal and as `diff.html`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from opconform.files import replacing
from opconform.reports import wording
from opconform.reports.page import render
from opconform.reports.tally import Tone
from opconform.reports.terminal import STYLES, print_lines
from opconform.reports.wording import one_line
from opconform.results.diff import KINDS, REGRESSIONS, Difference, Kind, Pair
from opconform.results.finding import findings
from opconform.results.model import ResultLine
from opconform.text import counted

_ON_TERMINAL = 5  # of each kind
_TITLES: dict[Kind, tuple[str, Tone]] = {
    "broke": ("Broke", "fail"),
    "dropped": ("No longer supported", "fail"),
    "no-longer-judged": ("Passed, and is now unjudged", "fail"),
    "fixed": ("Fixed", "pass"),
    "gained": ("Newly supported", "pass"),
    "fails-differently": ("Fails differently", "known"),
    "declined": ("Failed, and is now unsupported", "known"),
    "declined-differently": ("Still unsupported, but whether that is allowed has changed", "known"),
    "runs-unjudged": ("Now runs, and is unjudged", "known"),
    "answer-changed": ("Passes with another answer", "known"),
    "rejudged": ("Judged otherwise by the other rules", "known"),
}


class _ChangedCase(NamedTuple):
    id: str
    old: str
    new: str


@dataclass(frozen=True)
class _Entry:
    title: str
    sentence: str
    """Of the finding that came or went."""
    old_sentence: str
    """Of the finding that it was before, if that was another."""
    results: list[tuple[ResultLine, ResultLine]]

    @property
    def cases(self) -> Iterator[_ChangedCase]:
        return (_ChangedCase(was.case, _state(was, got), _state(got, was)) for was, got in self.results)

    @cached_property
    def first(self) -> _ChangedCase:
        return next(self.cases)


def _versions(pair: Pair) -> str:
    old, new = pair.old.version, pair.new.version
    label = pair.new.backend.replace(f"=={new}", "")
    return f"{label} {new}" if old == new else f"{label} {old} to {new}"


def _failure(result: ResultLine, other: ResultLine) -> str:
    """Two failures that begin alike are told apart by a later element, their counts, or at worst their digests."""
    words = wording.what_happened(result)
    if words != wording.what_happened(other):
        return words
    if (own := result.mismatch) and (others := other.mismatch):
        seen = {(element.run, element.index, element.actual) for element in others.elements}
        for element in own.elements:
            if (element.run, element.index, element.actual) not in seen:
                return one_line(wording.wrong_element(own, element, indexed=True), 400)
        if own.count != others.count:
            return f"{words}; {counted(own.count, 'wrong element')} in all"
    if result.digest != other.digest:
        return f"{words}; the change is in elements that were not recorded (output digest {result.digest})"
    return one_line(f"{result.outcome}: {result.message}", 4_000) if result.message != other.message else words


def _state(result: ResultLine, other: ResultLine) -> str:
    """What sets a result apart from its counterpart in the other run."""
    if result.sweep and result.outcome in ("pass", "wrong-value"):
        return one_line(f"{result.outcome}: {wording.swept(result)}", 400)
    if result.outcome != "pass":
        return _failure(result, other)
    if other.outcome != "pass":
        return "pass"
    others = [(used.corner, used.reading, used.inputs, used.actual) for used in other.readings]
    for used in result.readings:
        if (used.corner, used.reading, used.inputs, used.actual) not in others:
            given = wording.assignments(used.inputs, used.omitted)
            return one_line(f"pass: {given} gives {used.actual} ({used.corner}/{used.reading})")
    if (leeway := result.leeway) and other.leeway and leeway != other.leeway:
        return one_line(
            f"pass: {wording.assignments(leeway.inputs, leeway.omitted) or leeway.place} gives {leeway.actual}"
        )
    error = f", worst error {wording.worst_error(result.accuracy)}" if result.accuracy else ""
    return f"pass{error}{f' (output digest {result.digest})' if result.digest else ''}"


def _entries(difference: Difference) -> dict[Kind, list[_Entry]]:
    found = [*findings(difference.old), *findings(difference.new)]
    sentences = {id(result): finding.sentence for finding in found for result in finding.results}
    entries: dict[Kind, list[_Entry]] = {}
    for change in difference.changes:
        old, new = change.results[0]
        affected = wording.dtypes_of(result for result, _ in change.results)
        title = f"{_versions(change.backends)}: {counted(len(change.results), f'{change.op} case')}, in {affected}"
        before, now = (one_line(sentences.get(id(result), ""), 400) for result in (old, new))
        entry = _Entry(one_line(title), now or before, before if now and now != before else "", change.results)
        entries.setdefault(change.kind, []).append(entry)
    return entries


def _headline(difference: Difference) -> tuple[Tone, str]:
    counts = Counter[Kind]()
    for change in difference.changes:
        counts[change.kind] += len(change.results)
    regressions, fixed = sum(counts[kind] for kind in REGRESSIONS), counts["fixed"]
    rest = f"{fixed:,} fixed, {counts.total() - regressions - fixed:,} otherwise changed"
    words = f"{counted(regressions, 'regression')}, {rest}" if counts else "No change"
    words += f" in {counted(difference.compared, 'result')} compared"
    if difference.unmatched:
        words += f", and {counted(difference.unmatched, 'failure')} with nothing to compare with"
    if difference.incomplete:
        return "not-run", f"Incomplete: {words}"
    return "fail" if regressions or difference.unmatched else "pass", words


def _lines(difference: Difference, entries: dict[Kind, list[_Entry]]) -> Iterator[Text]:
    for kind, group in entries.items():
        title, tone = _TITLES[kind]
        yield Text(title, f"bold {STYLES[tone]}")
        for entry in group[:_ON_TERMINAL]:
            yield Text(f"  {entry.title}{'. ' if entry.sentence else ''}{entry.sentence}")
            yield from [Text(f"      It was: {entry.old_sentence}")] if entry.old_sentence else []
            yield Text(f"      such as {one_line(entry.first.id)}", "dim")
            yield Text(f"      old: {entry.first.old}\n      new: {entry.first.new}")
        if len(group) > _ON_TERMINAL:
            yield Text(f"  and {len(group) - _ON_TERMINAL:,} more on the page")
        yield Text()
    yield Text(f"Compared {one_line(', '.join(map(_versions, difference.pairs)) or 'nothing', 600)}.", "dim")
    yield from (Text(f"Note: {one_line(note)}", "dim") for note in difference.notes)
    yield from (Text(f"Incomplete: {one_line(reason, 1000)}", "yellow") for reason in difference.incomplete)
    tone, headline = _headline(difference)
    yield Text(headline, f"bold {STYLES[tone]}")


def publish_difference(difference: Difference, out: Path) -> None:
    entries, page = _entries(difference), out / "diff.html"
    tone, headline = _headline(difference)
    sections = [(*_TITLES[kind], entries[kind]) for kind in KINDS if kind in entries]
    html = render("diff.html", difference=difference, sections=sections, tone=tone, headline=headline, wording=wording)
    with replacing(page) as draft, draft.open("w", encoding="utf-8") as file:
        file.writelines(html)
    print_lines([*_lines(difference, entries), Text(str(page))], Console())
