"""`summary.md`, for a CI job's summary page."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from opconform.reports import wording
from opconform.reports.checked_model import where
from opconform.reports.labelled import KINDS, LabelledGroup
from opconform.reports.overview import Overview
from opconform.reports.tally import Tally, Tone
from opconform.reports.wording import one_line
from opconform.text import counted

_BYTES = 1_000_000  # GitHub drops a step's summary that is over 1 MiB
_LISTED = 100
_OPEN_ROWS = 15
_NOTES = 3
_MARKS: dict[Tone, str] = {
    "pass": "✅",
    "unjudged": "⚪",
    "fail": "❌",
    "known": "⚠️",
    "unsupported": "",
    "not-run": "❓",
}
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#@!]|:(?=\S)|(?<=www)\.|^[-+=]|(?<=^\d)[.)](?= )")


def _text(text: str, limit: int = 400) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text, limit))


def _code(text: str) -> str:
    text = one_line(text, 400)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _table(titles: list[str], rows: Iterable[list[str]], left: int) -> Iterator[str]:
    """All but the first `left` columns are aligned to the right."""
    for row in (titles, ["---"] * left + ["--:"] * (len(titles) - left), *rows):
        yield f"| {' | '.join(row)} |"
    yield ""


def _more(total: int) -> list[str]:
    return ["", f"And {total - _LISTED:,} more in `report.html`.", ""] if total > _LISTED else [""]


def _departures(overview: Overview) -> Iterator[str]:
    if overview.gate and overview.departures:
        yield from (f"## Departures from {_code(overview.gate.baseline)}", "")
        for departure in overview.departures[:_LISTED]:
            example = f", such as {_code(departure.cases[0])}" if departure.cases else ""
            backend = f" on {_text(departure.backend)}" if departure.backend else ""
            what = f"{_text(departure.message)}{example}"
            yield f"- **{_text(departure.kind)}**{backend}: {what}. {_text(departure.advice)}"
            pair = zip(("Before", "Now"), overview.baseline.before_and_now(departure), strict=True)
            yield from (f"  - {title}: {_code(words)}" for title, words in pair if words)
        yield from _more(len(overview.departures))


def _group(overview: Overview, number: int, group: LabelledGroup) -> Iterator[str]:
    finding, indent = group.lead.finding, " " * len(f"{number}. ")
    found = [labelled.finding for labelled in group.findings]
    gated = " (known to the baseline)" if group.known else f" ({wording.UNCOVERED})" * group.uncovered
    yield f"{number}. **{_text(group.backend)}** {group.label.words}{gated}: {_text(group.title)}"
    if nodes := where(*found):
        yield f"{indent}- {_text(nodes, 1500)}"
    subject = f"{_text(finding.op)}: " if found[1:] else ""
    yield f"{indent}- {subject}{_code(wording.what_happened(group.lead.shown))}"
    yield f"{indent}- {_text(group.extent)}; such as {_code(finding.example.case)}"
    for note in overview.baseline.notes_on(result for own in found for result in own.results)[:_NOTES]:
        yield f"{indent}- The baseline says: {_text(note, 600)}"


def _findings(overview: Overview) -> Iterator[str]:
    def heading(numbered: tuple[int, LabelledGroup]) -> str:
        return "Known to the baseline" if numbered[1].known else KINDS[numbered[1].lead.kind].words

    if overview.groups:
        yield "## Findings"
        for title, section in groupby(enumerate(overview.groups[:_LISTED], 1), heading):
            yield from ("", f"### {title}", "")
            for number, group in section:
                yield from _group(overview, number, group)
        yield from _more(len(overview.groups))


def _ranking(overview: Overview) -> Iterator[str]:
    if not (board := overview.scoreboard):
        return
    yield from ("## Ranking", "")
    rows = [[str(own.rank or "none"), _text(own.backend), *own.cells(), own.share] for own in board.standings]
    yield from _table(["Rank", "Backend", *board.score_titles, *board.titles.values(), "Its cases"], rows, 2)
    yield from (board.method, "")


def _sweeps(overview: Overview) -> Iterator[str]:
    if overview.sweeps:
        yield from ("## Sweeps", "")
        for sweep in overview.sweeps[:_LISTED]:
            yield f"- {_code(sweep.title)} on {_text(sweep.backend)}: {_text(sweep.words, 600)}"
        yield from _more(len(overview.sweeps))


def _marked(tone: Tone, words: str) -> str:
    return f"{_MARKS[tone]} {words}".strip()


def _backends(overview: Overview) -> Iterator[str]:
    def cell(tally: Tally) -> str:
        return _marked(tally.tone, str(tally))

    if not overview.backends:
        return
    yield from ("## Backends", "")
    counts = {backend: overview.count_rows(backend) for backend in overview.totals}
    rows = [
        [_text(info.backend), _text(wording.release(info)), _marked(*overview.verdict(info))]
        + [f"{count:,}" for count in counts[info.backend].values()]
        for info in overview.backends
    ]
    yield from _table(["backend", "runtime", "verdict", *next(iter(counts.values()))], rows, 3)
    rows = [[_text(op), *(cell(overview.tally(name, op)) for name in overview.totals)] for op in overview.ops]
    table = _table(["op", *map(_text, overview.totals)], rows, 1)
    if len(rows) > _OPEN_ROWS:
        yield from (f"<details><summary>{counted(len(rows), 'op')}</summary>", "", *table, "</details>", "")
    else:
        yield from table


def _lines(overview: Overview) -> Iterator[str]:
    yield from (f"# {_marked(*overview.headline)}", "")
    yield from (_text(f"opconform {overview.header.suite_version}, {wording.selection(overview.header)}"), "")
    for tone, words in overview.model.wholes if overview.model else ():
        yield from (_marked(tone, _text(words, 1500)), "")
    for reason in overview.incomplete[:_LISTED]:
        yield from (f"> **Incomplete:** {_text(reason, 1000)}", "")
    for note in overview.gate_notes[:_LISTED]:
        yield from (f"> **Baseline:** {_text(note, 1000)}", "")
    for section in (_departures, _ranking, _findings, _sweeps, _backends):
        yield from section(overview)
    yield from (f"- {_text(note, 1500)}" for note in overview.notes)
    yield from (f"- Did not run: {_text(f'{info.backend}: {info.reason}')}" for info in overview.absent)


def summary_markdown(overview: Overview) -> str:
    text = "\n".join(_lines(overview)).rstrip().encode() + b"\n"
    if len(text) > _BYTES:
        text = text[: text.rindex(b"\n", 0, _BYTES)] + b"\n\nThe rest is in `report.html`.\n"
    return text.decode()
