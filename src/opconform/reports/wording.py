"""The phrases that all reports share, as plain text."""

from collections.abc import Sequence

from opconform import dtypes
from opconform.results.finding import Finding
from opconform.results.messages import is_read_back
from opconform.results.model import BackendInfo, ResultLine, RunLine
from opconform.text import counted, printable
from opconform.verdict.model import Element

TOLERANCE_POLICY = "ONNX sets no tolerances: the accuracy bounds are this suite's policy."


def one_line(text: str, limit: int = 240) -> str:
    """Cut in the middle, because a runtime's message often ends with its point."""
    text = " ".join(printable(text).split())
    return text if len(text) <= limit else f"{text[: limit // 3]} ... {text[-(limit * 2 // 3 - 5) :]}"


def listed(items: Sequence[str], most: int = 4) -> str:
    if len(items) > most:
        return f"{', '.join(items[: most - 1])} and {len(items) - most + 1:,} more"
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def dtype_order(name: str) -> tuple[int, str]:
    return (dtypes.ALL.index(name) if name in dtypes.ALL else len(dtypes.ALL), name)


def release(info: BackendInfo) -> str:
    return " ".join(filter(None, [info.runtime, info.version, info.device and f"on {info.device}"]))


def selection(header: RunLine) -> str:
    """What was asked for, as in `core@1, float16, shard 1/4`."""
    chosen = header.selection
    parts = [header.profile, listed(chosen.ops), listed(chosen.dtypes), listed(chosen.cases, 2)]
    parts += [f"seed {chosen.seed}" if chosen.seed else "", header.shard and "shard {}/{}".format(*header.shard)]
    return ", ".join(filter(None, parts)) or "several selections"


def wrong_element(output: str, element: Element) -> str:
    given = ", ".join(f"{name} = {number.text}" for name, number in element.inputs.items())
    expected = " or ".join(map(str, element.expected))
    return f"{given}{': ' if given else ''}expected {output} = {expected}, got {element.actual.text}"


def what_happened(result: ResultLine) -> str:
    """One concrete input with the expected and the actual value, or else the message."""
    if result.mismatch and result.mismatch.elements:
        return one_line(wrong_element(result.mismatch.output, result.mismatch.elements[0]))
    return one_line(f"{result.outcome}: {result.message}" if result.message else result.outcome)


def how_seen(finding: Finding) -> str:
    """A fault that is read back from a build shows with nothing executed."""
    return "judged" if any(map(is_read_back, finding.results)) else "executed"


def reach(finding: Finding, executed: int) -> str:
    """`executed` counts the op's cases that the backend passed or failed."""
    affected = sorted({each.dtype for each in finding.results}, key=dtype_order)
    return f"{len(finding.results):,} of {counted(executed, f'{how_seen(finding)} case')}, in {listed(affected)}"


def standard(header: RunLine, op: str, results: Sequence[ResultLine]) -> str:
    """Whose rule the results broke."""
    info = header.ops.get(op)
    foreign = (info and info.exported_as) or (header.coverage and op not in header.coverage)
    return "the spec" if foreign or all(each.extension for each in results) else "ONNX"
