"""Groups: the findings of one backend that share a root cause."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from opconform.results.file import Run
from opconform.results.finding import Finding, findings, in_short, worst_first
from opconform.results.labels import BASES, Harm
from opconform.results.model import Basis, Reach, ResultLine
from opconform.text import listed

_OPS_NAMED = 4


@dataclass(frozen=True)
class Group:
    """One bug."""

    backend: str
    key: str
    """The `group` of its findings. It is unique for the backend, and not safe as a path."""
    findings: list[Finding]
    """The worst comes first, and is the one to show."""

    @property
    def ops(self) -> list[str]:
        return sorted({finding.op for finding in self.findings})

    @property
    def results(self) -> list[ResultLine]:
        return [result for finding in self.findings for result in finding.results]

    @property
    def basis(self) -> Basis:
        return min((finding.basis for finding in self.findings), key=BASES.index)

    @property
    def reach(self) -> Reach:
        return "ordinary" if any(finding.reach == "ordinary" for finding in self.findings) else "corner"

    @property
    def harm(self) -> Harm:
        return self.findings[0].harm

    @property
    def title(self) -> str:
        """A sentence in plain words, which names the ops and not the backend."""
        first, ops = self.findings[0], self.ops
        if len(self.findings) == 1:
            return first.sentence
        if first.example.is_graph:  # its sentence describes the graph, and does not begin with `op`
            others = [op for op in ops if op != first.op]
            return (
                f"{first.sentence} The same fault shows in {listed(others, _OPS_NAMED)}." if others else first.sentence
            )
        subject = first.op if len(ops) == 1 else f"Each of {listed(ops, _OPS_NAMED)}{' ops' * (len(ops) > _OPS_NAMED)}"
        if first.example.outcome == "error" or len({one.sentence.removeprefix(one.op) for one in self.findings}) == 1:
            return subject + first.sentence.removeprefix(first.op)
        by_size = sorted(self.findings, key=lambda finding: -len(finding.results))
        return f"{subject} {', or '.join(dict.fromkeys(map(in_short, by_size)))}."


def in_groups(found: Iterable[Finding]) -> list[Group]:
    """In the order of harm, and of size where that is equal."""
    members = defaultdict(list)
    for finding in sorted(found, key=worst_first):
        members[finding.backend, finding.group].append(finding)
    made = [Group(backend, key, own) for (backend, key), own in members.items()]
    return sorted(made, key=lambda group: (*worst_first(group.findings[0])[:-1], -len(group.results)))


def groups(run: Run) -> list[Group]:
    return in_groups(findings(run))
