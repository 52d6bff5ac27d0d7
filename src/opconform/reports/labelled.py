"""Findings and their groups, with the names, the words and the order that all reports give them."""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from opconform.reports import wording
from opconform.results.file import Run
from opconform.results.finding import Finding, findings, folder_name
from opconform.results.groups import in_groups
from opconform.results.labels import BASES
from opconform.results.model import ResultLine, RunLine
from opconform.text import counted, listed

Kind = Literal["silent", "crash", "error", "corner"]
"""A finding's harm, with the loud ones told apart."""


class Phrase(NamedTuple):
    words: str
    meaning: str
    """A sentence for a reader who does not know the words."""


KINDS: dict[Kind, Phrase] = {
    "silent": Phrase(
        "Silent wrong answers on ordinary inputs", "Finite inputs of everyday size get a wrong answer, and no error."
    ),
    "crash": Phrase("Crashes and hangs", "A valid model kills the process, or never finishes."),
    "error": Phrase("Errors on valid models", "A valid model does not load or does not run, on ordinary inputs."),
    "corner": Phrase(
        "Only on unusual inputs",
        "It was seen only on inputs such as NaN, infinities, tiny or huge numbers and empty tensors.",
    ),
}
"""In the order of harm."""
_RANKS = {kind: rank for rank, kind in enumerate(KINDS)}

_VIOLATES = Phrase("violates ONNX", "ONNX's own text requires another answer.")
_IMPRECISE = Phrase("exceeds the suite's bounds", "ONNX sets no tolerances, so this rests on a bound of this suite.")
_AGAINST_POLICY = Phrase("breaks the suite's rule", "ONNX does not settle this, so it rests on a rule of this suite.")
_NOT_ONNX = Phrase("differs from ONNX", "This backend never claimed to be ONNX, so this need not be a bug.")
_NOT_IN_ONNX = Phrase("differs from the spec", "ONNX does not define this, so it rests on the suite's spec alone.")
_SIMULATED = Phrase("needs float32", "No backend is at fault: the narrower dtype cannot hold this model's values.")


@dataclass(frozen=True)
class LabelledFinding:
    finding: Finding
    name: str
    """Unique in the run, and safe as a folder's name and in a URL."""
    label: Phrase
    """Whose rule was broken."""
    executed: int
    """The cases of its ops that the backend passed, failed or left unjudged."""
    known: bool
    """Whether the baseline expects all of its failures."""
    uncovered: bool
    """Whether the baseline says nothing of some of its failures, and expects the rest. It then fails no gate."""

    @property
    def kind(self) -> Kind:
        if (harm := self.finding.harm) != "loud":
            return harm
        return "crash" if self.finding.example.outcome in ("crash", "timeout") else "error"

    @property
    def shown(self) -> ResultLine:
        """Its example. For graphs that is the shrunk one, whose values are those of the ops at fault."""
        example, detail = self.finding.example, self.finding.detail
        if (shrunk := detail and detail.reproduction) and shrunk.verdict:
            return example.model_copy(update={**vars(shrunk.verdict), "program": shrunk.program})
        return example

    @property
    def extent(self) -> str:
        """How many cases fail, and in which dtypes."""
        cases = counted(self.executed, f"{wording.how_seen(self.finding)} case")
        return f"{len(self.finding.results):,} of {cases}, in {wording.dtypes_of(self.finding.results)}"


@dataclass(frozen=True)
class LabelledGroup:
    """One backend's findings that share a root cause."""

    title: str
    findings: Sequence[LabelledFinding]
    """Those that the baseline knows come last."""

    @property
    def lead(self) -> LabelledFinding:
        """The worst, which stands for them all."""
        return self.findings[0]

    @property
    def backend(self) -> str:
        return self.lead.finding.backend

    @property
    def label(self) -> Phrase:
        return min(self.findings, key=lambda labelled: BASES.index(labelled.finding.basis)).label

    @property
    def known(self) -> bool:
        return self.lead.known

    @property
    def uncovered(self) -> bool:
        return not self.known and all(labelled.known or labelled.uncovered for labelled in self.findings)

    @property
    def extent(self) -> str:
        if len(self.findings) == 1:
            return self.lead.extent
        results = [result for labelled in self.findings for result in labelled.finding.results]
        ops = listed(list(dict.fromkeys(labelled.finding.op for labelled in self.findings)), 6)
        return f"{counted(len(self.findings), 'finding')} in {ops}: {counted(len(results), 'case')}"


def _was_held_to_a_bound(result: ResultLine) -> bool:
    """No error is measured for an op that is made of others, or for a chain, but its answers are ranges."""
    elements = result.mismatch.elements if result.mismatch else ()
    ranged = [any(allowed.low for allowed in element.expected) for element in elements]
    return bool(result.accuracy or (ranged and all(ranged)))


def _is_outside_onnx(header: RunLine, result: ResultLine) -> bool:
    info = header.ops.get(result.op)
    is_own_op = info and not result.is_graph and header.coverage and result.op not in header.coverage
    return bool(result.extension or is_own_op or (info and info.exported_as))


def _label(header: RunLine, finding: Finding) -> Phrase:
    info = next(info for info in header.backends if info.backend == finding.backend)
    if info.simulates:
        return _SIMULATED
    if finding.basis == "difference":
        outside = info.reads_onnx or all(_is_outside_onnx(header, result) for result in finding.results)
        return _NOT_IN_ONNX if outside else _NOT_ONNX
    if finding.basis == "policy":
        return _IMPRECISE if any(map(_was_held_to_a_bound, finding.results)) else _AGAINST_POLICY
    return _VIOLATES


def _labelled_findings(
    run: Run, executed: Callable[[str, str], int], known: Container[object], uncovered: Container[object]
) -> Iterator[LabelledFinding]:
    uses = Counter[str]()
    for finding in findings(run):
        name = folder_name(finding.backend, finding.op, finding.key)
        uses[name] += 1
        unknown = [key for result in finding.results if (key := (result.backend, result.case)) not in known]
        yield LabelledFinding(
            finding,
            name if uses[name] == 1 else f"{name}_{uses[name]}",
            _label(run.header, finding),
            # A finding that was traced from graphs has other ops than its cases.
            sum(executed(finding.backend, op) for op in {result.op for result in finding.results}),
            not unknown,
            bool(unknown) and all(key in uncovered for key in unknown),
        )


def _place(labelled: LabelledFinding) -> tuple[bool, int]:
    return labelled.known, _RANKS[labelled.kind]


def labelled_groups(
    run: Run, executed: Callable[[str, str], int], known: Container[object], uncovered: Container[object]
) -> list[LabelledGroup]:
    """In the order of harm, but those that the baseline knows come last.

    `executed` counts by backend and op. `known` and `uncovered` hold pairs of a backend and a case.
    """
    by_id = {id(labelled.finding): labelled for labelled in _labelled_findings(run, executed, known, uncovered)}
    made = [
        LabelledGroup(group.title, sorted((by_id[id(finding)] for finding in group.findings), key=_place))
        for group in in_groups(labelled.finding for labelled in by_id.values())
    ]
    return sorted(made, key=lambda group: _place(group.lead))


def findings_in_groups(groups: Sequence[LabelledGroup]) -> str:
    """As in `9 findings in 2 groups`."""
    count = sum(len(group.findings) for group in groups)
    return counted(count, "finding") + (f" in {counted(len(groups), 'group')}" if len(groups) < count else "")
