"""Findings: failures that share a backend, an op and a cause."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from opconform.results.file import Run
from opconform.results.model import FindingLine, ResultLine

_WORST_FIRST = ("wrong-value", "wrong-dtype", "wrong-shape", "wrong-effect", "crash", "timeout", "error")


@dataclass(frozen=True)
class Finding:
    backend: str
    op: str
    key: str
    """The cause, or for unexplained failures what they have in common. The same in every run."""
    cause: str | None
    sentence: str
    results: list[ResultLine]
    example: ResultLine
    detail: FindingLine | None
    """Evidence and reproduction, where there was time for them."""


def finding_key(result: ResultLine) -> str:
    return result.cause or f"unexplained-{result.outcome}"


def _grouped(results: Iterable[ResultLine]) -> dict[tuple[str, str, str], list[ResultLine]]:
    groups = defaultdict(list)
    for result in sorted((each for each in results if each.failed), key=lambda each: each.case):
        groups[result.backend, result.op, finding_key(result)].append(result)
    return groups


def findings(run: Run) -> list[Finding]:
    """Worst first: a silent wrong answer ranks above a loud failure."""
    details = {(line.backend, line.op, line.key): line for line in run.findings}
    found = []
    for (backend, op, key), results in _grouped(run.results).items():
        detail, example = details.get((backend, op, key)), min(results, key=lambda each: each.elements)
        sentence = detail.sentence if detail else f"{op} fails with {example.outcome}, for an unexplained reason."
        found.append(Finding(backend, op, key, example.cause, sentence, results, example, detail))
    return sorted(found, key=lambda each: (_WORST_FIRST.index(each.example.outcome), -len(each.results)))
