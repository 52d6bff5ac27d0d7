"""The summary on a terminal: about one screen, however large the run."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rich.console import Console
from rich.text import Text

from opconform.reports import wording
from opconform.reports.checked_model import where
from opconform.reports.labelled import KINDS, Kind, LabelledGroup
from opconform.reports.overview import Overview
from opconform.reports.tally import Tally, Tone
from opconform.reports.wording import one_line
from opconform.results.finding import worst_first
from opconform.results.model import ResultLine
from opconform.text import counted, printable

_GROUPS = 8
_DEPARTURES = 10
_SWEEPS = 12
_OP_ROWS = 8
_SHORT_KINDS: dict[Kind, str] = {
    "silent": "silently wrong",
    "crash": "crashing or hanging",
    "error": "raising errors",
    "corner": "on unusual inputs",
}
STYLES: dict[Tone, str] = {
    "pass": "green",
    "unjudged": "dim",
    "fail": "red",
    "known": "yellow",
    "unsupported": "dim",
    "not-run": "yellow",
}

Cell = tuple[str, str]
"""Text and style."""


def _departures(overview: Overview) -> Iterator[Text]:
    if not (overview.gate and overview.departures):
        return
    yield Text(f"Departures from {one_line(overview.gate.baseline)}", "bold")
    shown = overview.departures[:_DEPARTURES]
    for departure, following in zip(shown, [*shown[1:], None], strict=True):
        what = one_line(f": {departure.backend or 'run'}: {departure.message}")
        yield Text.assemble("  ", (one_line(departure.kind), "red"), what)
        if departure.cases:
            yield Text(f"      case {one_line(departure.cases[0])}", "dim")
        for title, words in zip(("before", "now"), overview.baseline.before_and_now(departure), strict=True):
            yield from [Text(f"      {title}: {words}")] if words else []
        if departure.advice and not (following and following.advice == departure.advice):
            yield Text(f"      {one_line(departure.advice)}")
    if hidden := len(overview.departures) - len(shown):
        yield Text(f"  and {hidden:,} more in the report")
    yield Text()


def _worst_of_each_backend(groups: Sequence[LabelledGroup]) -> list[LabelledGroup]:
    """The worst of all, but with each backend's own worst, so that a very bad one does not crowd out the others."""
    own_worst = {group.backend: place for place, group in reversed(list(enumerate(groups)))}.values()
    chosen = sorted(range(len(groups)), key=lambda place: place not in own_worst)[:_GROUPS]
    return [groups[place] for place in sorted(chosen)]


def _has_inputs(result: ResultLine) -> bool:
    """Whether `what_happened` begins with the values of inputs."""
    mismatch = result.mismatch
    return bool(mismatch and not mismatch.whole_tensor and mismatch.elements and mismatch.elements[0].inputs)


def _group(number: int, group: LabelledGroup) -> Iterator[Text]:
    finding, shown = group.lead.finding, group.lead.shown
    label = (f"{group.label.words} ({wording.UNCOVERED})", "yellow") if group.uncovered else (group.label.words, "red")
    yield Text.assemble(f"{number:>3}. ", (one_line(group.backend), "bold"), " ", label, f": {one_line(group.title)}")
    if nodes := where(*(labelled.finding for labelled in group.findings)):
        yield Text(f"     {nodes}")
    subject = f"{one_line(finding.op)} " if group.findings[1:] else ""
    joint = "with " if _has_inputs(shown) else "gives " if subject and not shown.mismatch else ""
    yield Text(f"     {subject}{joint}{wording.what_happened(shown)}")
    yield Text(f"     {one_line(f'{group.extent}; such as {finding.example.case}')}", "dim")


def _findings(overview: Overview) -> Iterator[Text]:
    fresh = [group for group in overview.groups if not group.known]
    shown = _worst_of_each_backend(fresh)
    if fresh:
        yield Text("Findings, worst first", "bold")
    for kind, numbered in groupby(enumerate(shown, 1), lambda item: item[1].lead.kind):
        yield Text(f"  {KINDS[kind].words}", "underline")
        for number, group in numbered:
            yield from _group(number, group)
    if hidden := Counter(group.lead.kind for group in fresh) - Counter(group.lead.kind for group in shown):
        kinds = ", ".join(f"{count:,} {_SHORT_KINDS[kind]}" for kind, count in hidden.items())
        yield Text(f"     and {hidden.total():,} more in the report: {kinds}")
    if known := sum(labelled.known for labelled in overview.findings):
        yield Text(f"{counted(known, 'finding')} known to the baseline: see the report.", "yellow")
    if overview.findings:
        yield Text()


def _ranking(overview: Overview) -> Iterator[Text]:
    if not (board := overview.scoreboard) or not overview.groups:
        return
    rows = [("bold", ["", *map(str.lower, (*board.score_titles, *board.titles.values()))])]
    rows += [("", [f"{own.rank or '-'}. {one_line(own.backend, 60)}", *own.cells()]) for own in board.standings]
    widths = [max(map(len, column)) for column in zip(*(cells for _, cells in rows), strict=True)]
    for style, (name, *cells) in rows:
        yield Text("  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]), style)
    yield Text()


def _sweeps(overview: Overview) -> Iterator[Text]:
    for sweep in overview.sweeps[:_SWEEPS]:
        yield Text(one_line(f"Swept {sweep.title} on {sweep.backend}: {sweep.words}", 600))
    if len(overview.sweeps) > _SWEEPS:
        yield Text(f"and {len(overview.sweeps) - _SWEEPS:,} more in the report")
    if overview.sweeps:
        yield Text()


def _op_rows(overview: Overview, most: int) -> dict[str, list[str]]:
    """Each row's title and ops. Where they do not all fit, those with most trouble keep a row of their own."""
    if len(overview.ops) <= most:
        return {op: [op] for op in overview.ops}
    trouble = Counter[str]()
    for (_, op), tally in overview.tallies.items():
        trouble[op] += tally.failed - tally.known + tally.not_run
    own = sorted(op for op, _ in (+trouble).most_common(most - 1))
    rest = [op for op in overview.ops if op not in own]
    return {op: [op] for op in own} | {counted(len(rest), "other op" if own else "op"): rest}


def _columns(overview: Overview, most_rows: int) -> list[list[Cell]]:
    """The titles of the rows, then a column for each backend."""
    rows = _op_rows(overview, most_rows)
    counts = {info.backend: overview.count_rows(info.backend) for info in overview.backends}
    titles = [(one_line(title, 40), "") for title in rows] + [(title, "bold") for title in next(iter(counts.values()))]
    columns = [[("", ""), ("", ""), *titles]]
    for info in overview.backends:
        tallies = [sum((overview.tally(info.backend, op) for op in ops), Tally()) for ops in rows.values()]
        columns.append(
            [
                (one_line(info.backend, 60), "bold"),
                (one_line(info.version, 30), "dim"),
                *((str(tally), STYLES[tally.tone]) for tally in tallies),
                *((f"{count:,}", "") for count in counts[info.backend].values()),
            ]
        )
    return columns


def _width(column: list[Cell]) -> int:
    return max(len(text) for text, _ in column) + 2


def _side_by_side(columns: list[list[Cell]], width: int) -> list[list[list[Cell]]]:
    """As many tables as it takes, each led by the first column."""
    tables = [columns[:2]]
    for column in columns[2:]:
        if sum(map(_width, [*tables[-1], column])) > width:
            tables.append(columns[:1])
        tables[-1].append(column)
    return tables


def _table(overview: Overview, width: int) -> Iterator[Text]:
    if not overview.ops:
        return
    tables = _side_by_side(_columns(overview, _OP_ROWS), width)
    for table in _side_by_side(_columns(overview, max(4, _OP_ROWS // len(tables))), width):
        widths = list(map(_width, table))
        for (title, style), *cells in zip(*table, strict=True):
            padded = [(text.rjust(room), style) for (text, style), room in zip(cells, widths[1:], strict=True)]
            yield Text.assemble((title.ljust(widths[0]), style), *padded)
        yield Text()


def _answer(overview: Overview) -> Text:
    """The last line. For a model that fails, it is the worst finding."""
    tone, headline = overview.headline
    fresh = sorted((labelled.finding for labelled in overview.findings if not labelled.known), key=worst_first)
    if overview.model and fresh and tone == "fail":
        said = f"{fresh[0].backend}: {fresh[0].sentence} {where(fresh[0])}"
        headline = f"{headline}. {'The worst is' if fresh[1:] else 'It is'} on {one_line(said, 1500)}"
    return Text(headline, f"bold {STYLES[tone]}")


def summary_lines(overview: Overview, width: int) -> Iterator[Text]:
    yield from _departures(overview)
    yield from _findings(overview)
    yield from _sweeps(overview)
    yield from _table(overview, width)
    yield from _ranking(overview)
    yield from (Text(f"Note: {one_line(note, 1500 if overview.model else 240)}", "dim") for note in overview.notes)
    if left_out := [info.backend for info in overview.absent if not info.requested]:
        yield Text(f"Did not run: {one_line(', '.join(left_out), 600)}. `opconform backends` says why.", "dim")
    yield from (Text(words, STYLES[tone]) for tone, words in (overview.model.wholes if overview.model else ()))
    yield from (Text(f"Baseline: {one_line(note, 1000)}", "yellow") for note in overview.gate_notes)
    yield from (Text(f"Incomplete: {one_line(reason, 1000)}", "yellow") for reason in overview.incomplete)
    yield _answer(overview)


def print_lines(lines: Iterable[Text], console: Console) -> None:
    """The terminal wraps long lines, so that a path or a command can be copied whole."""
    for line in lines:
        plain = printable(line.plain).encode(console.encoding, "backslashreplace").decode(console.encoding)
        console.print(line if plain == line.plain else Text(plain), soft_wrap=True)


def usable_width(console: Console) -> int:
    return console.width if console.is_terminal else 120
