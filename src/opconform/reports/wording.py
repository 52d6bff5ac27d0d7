"""The phrases that all reports share, as plain text."""

import re
from collections.abc import Iterable, Mapping

from opconform import dtypes
from opconform.results.finding import Finding
from opconform.results.messages import gist, is_read_back
from opconform.results.model import BackendInfo, ListedEntry, ResultLine, RunLine
from opconform.rules import FIRST_RULES, NEWEST_RULES
from opconform.sources.catalogue.selection import Selection
from opconform.text import counted, printable
from opconform.text import listed as listed
from opconform.verdict.model import Accuracy, Element, Mismatch

_SELECTIONS_LISTED = 3
_ELEMENTS_IN_A_LINE = 4
_WHOLE_UP_TO = 230  # characters of an error
_NODE = re.compile(r" = ([\w.]+)-\d+\(")

TOLERANCE_POLICY = "ONNX sets no tolerances: the accuracy bounds are this suite's policy."
UNCOVERED = "not covered by the baseline"
NOT_ATTEMPTED = (
    "Of the unsupported cases, those that were not attempted never reached the runtime, because its adapter cannot "
    "express them. They say nothing of the runtime."
)
UNJUDGED = (
    "An unjudged case ran, but none of its elements could be held to a value or a range, "
    "as where the answer is undefined. It is neither a pass nor a failure."
)


def one_line(text: str, limit: int = 240) -> str:
    """Cut in the middle, because a runtime's message often ends with its point."""
    text = " ".join(printable(text).split())
    return text if len(text) <= limit else f"{text[: limit // 3]} ... {text[-(limit * 2 // 3 - 5) :]}"


def dtype_order(name: str) -> tuple[int, str]:
    return (dtypes.ALL.index(name) if name in dtypes.ALL else len(dtypes.ALL), name)


def release(info: BackendInfo) -> str:
    return " ".join(filter(None, [info.runtime, info.version, info.device and f"on {info.device}"]))


def selection_words(chosen: Selection, profile: str | None, shard: tuple[int, int] | None, most: int = 4) -> str:
    """What was asked for, as in `core@1, float16, shard 1/4`. `most` limits each list."""
    globs = listed(chosen.cases, most) if len(chosen.cases) <= most // 2 else counted(len(chosen.cases), "case filter")
    parts = [profile, listed(chosen.ops, most), listed(chosen.dtypes, most), globs]
    parts = parts if any(parts) else ["the default profile"]
    parts += [f"opset {chosen.opset}" if chosen.opset else ""]
    parts += [f"seed {chosen.seed}" if chosen.seed else "", shard and "shard {}/{}".format(*shard)]
    return ", ".join(filter(None, parts))


def selection(header: RunLine) -> str:
    """What a run was asked for. Where the parts of a merged run differ, what each backend was asked for."""
    shard = ", shard {}/{}".format(*header.shard) if header.shard else ""
    if fuzz := header.fuzz:
        ops, opset = f" with {listed(fuzz.ops)}" * bool(fuzz.ops), f", opset {fuzz.opset}" * bool(fuzz.opset)
        return f"random graphs{ops}{opset}, seed {fuzz.seed}{shard}"
    if header.model:
        return one_line(header.model.name) + shard
    asked: dict[str, dict[str, None]] = {}
    for part in header.parts:
        words = selection_words(part.selection, part.profile or part.selection.profile, None)
        asked.setdefault(part.backend, {})[words] = None
    sharing = listed(list(dict.fromkeys(part.backend for part in header.parts if part.is_share)))
    shares = f"; a share of that on {sharing}" * bool(sharing)
    if len({part.selection for part in header.parts}) < 2:
        return selection_words(header.selection, header.profile, header.shard) + shares
    backends: dict[str, list[str]] = {}
    for backend, own in asked.items():
        backends.setdefault(" plus ".join(own), []).append(backend)
    if (count := len({words for own in asked.values() for words in own})) > _SELECTIONS_LISTED:
        return counted(count, "selection") + shares
    if len(backends) == 1:
        return next(iter(backends)) + shares
    return "; ".join(f"{words} on {listed(names)}" for words, names in backends.items()) + shares


def rules(header: RunLine) -> str:
    """What a reader should know of the rules by which the run was judged."""
    if header.rules == FIRST_RULES:
        return "a case could pass with nothing judged, and sums had wider bounds than they have now"
    return "the newest" if header.rules == NEWEST_RULES else "not those of the opconform that wrote this report"


def element_noun(header: RunLine) -> str:
    """What `elements` counts in this run's results."""
    return "element" if header.rules == FIRST_RULES else "judged element"


def ops_in(result: ResultLine) -> list[str]:
    """The op of each node of its program."""
    return _NODE.findall(result.program)


def dtypes_of(results: Iterable[ResultLine]) -> str:
    return listed(sorted({result.dtype for result in results}, key=dtype_order))


def worst_error(accuracy: Accuracy) -> str:
    """In the unit of its bound."""
    return f"{accuracy.worst_ulps:.3g} {accuracy.unit}"


def swept(result: ResultLine) -> str:
    """Empty unless it is a sweep."""
    return result.sweep.in_words(result.accuracy.unit if result.accuracy else "ULP") if result.sweep else ""


def assignments(inputs: Mapping[str, str], omitted: int | None, most: int = 100) -> str:
    """With a sign where the result comes from more elements than these. `omitted` is as in `Element`."""
    elements = [name for name in inputs if "[" in name]
    shown = [f"{name} = {value}" for name, value in inputs.items() if name not in elements[most:]]
    if more := len(elements[most:]) + (omitted or 0):
        shown.append(f"and {'at least ' * (omitted is None)}{counted(more, 'more element')}")
    elif elements and omitted is None:
        shown.append("and perhaps more")
    return ", ".join(shown)


def inputs_of(element: Element, most: int = _ELEMENTS_IN_A_LINE) -> str:
    """A line has room for few of a slice's elements, and a NaN or an infinity among them says most."""
    texts = {name: number.text for name, number in element.inputs.items()}
    if sum("[" in name for name in texts) > most:
        texts = dict(sorted(texts.items(), key=lambda item: item[1] not in ("nan", "inf", "-inf")))
    return assignments(texts, element.omitted, most)


def wrong_element(mismatch: Mismatch, element: Element, *, indexed: bool, most: int = 100) -> str:
    given = inputs_of(element, most)
    name = f"{mismatch.output}{list(element.index)}" if indexed and element.index else mismatch.output
    expected = " or ".join(map(str, element.expected))
    verb = "typical is" if mismatch.whole_tensor else "expected"
    return f"{given}{': ' if given else ''}{verb} {name} = {expected}, got {element.actual.text}"


def wrong_count(result: ResultLine, mismatch: Mismatch, header: RunLine) -> str:
    """The first count is of one output, and the second of all."""
    if mismatch.whole_tensor:
        wrong = f"{counted(mismatch.count, 'element')} beyond the typical error"
    else:
        wrong = counted(mismatch.count, "wrong element")
    return f"{mismatch.output} has {wrong}. The case has {counted(result.elements, element_noun(header))}."


def _names_its_inputs(result: ResultLine, element: Element) -> bool:
    """Whether the element comes from one value of each input, so that its position adds nothing."""
    return not result.program or any(f"input {name}:" in result.program for name in element.inputs)


def what_happened(result: ResultLine) -> str:
    """One concrete input with the expected and the actual value, or else the message."""
    mismatch = result.mismatch
    if mismatch and mismatch.whole_tensor:
        return one_line(f"in {mismatch.output}, {result.message}")
    if mismatch and mismatch.elements:
        first = mismatch.elements[0]
        indexed = not _names_its_inputs(result, first)
        return one_line(wrong_element(mismatch, first, indexed=indexed, most=_ELEMENTS_IN_A_LINE), 320)
    message = result.message
    if result.outcome == "crash":  # Python's dump of its stack says nothing of the runtime
        message = message.partition("\nFatal Python error")[0]
    elif result.outcome == "error" and len(message) > _WHOLE_UP_TO:
        message = gist(message)
    return one_line(f"{result.outcome}: {message}" if message else result.outcome)


def how_seen(finding: Finding) -> str:
    """A fault that is read back from a build shows with nothing executed."""
    return "judged" if any(map(is_read_back, finding.results)) else "executed"


def entry_notes(entry: ListedEntry) -> str:
    """What people wrote in a baseline of a failure."""
    until = entry.expires and f"until {entry.expires}"
    return one_line("; ".join(filter(None, [entry.reason, entry.upstream, until])), 600)
