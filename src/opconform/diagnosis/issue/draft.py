"""An issue's text. Most of it is known with the smallest failure, and the rest once the whole run is diagnosed."""

import platform
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import onnx

from opconform import __version__
from opconform.adapter import Program
from opconform.diagnosis.issue import framework
from opconform.diagnosis.issue.clauses import clause_for
from opconform.diagnosis.issue.markup import block, in_everyday_words, link, text
from opconform.diagnosis.issue.observed import inputs_of, what_came
from opconform.engine.examiner import Examination
from opconform.graph.case import Case
from opconform.graph.describe import describe_program
from opconform.results.messages import HOLDS_USER_DATA
from opconform.results.model import BackendInfo, OpInfo

_LARGEST_SCRIPT = 60_000  # trackers take about this much
_MOST_CLAUSES = 4
_ABOUT_OUR_SEARCH = re.compile(r"No (hypothesis|rerun)|.*hypothesis (on|nor)|Reruns were|.*[Dd]iagnosis|It was not run")
_OUR_OWN_RULE = (
    "ONNX's text does not settle this answer, and sets no tolerances. What is expected here is our own rule{}, "
    "so this is a question as much as a report."
)


@dataclass(frozen=True, eq=False)
class Draft:
    case: Case
    """The smallest that fails, for other runtimes to be asked about."""
    run: int
    """Which of its runs is shown."""
    opening: Sequence[str]
    own_rule: str
    """Follows the opening if the expected answer is the suite's policy."""
    closing: Sequence[str]

    def markdown(self, *, is_policy: bool = False, middle: Sequence[str] = ()) -> str:
        return "\n\n".join([*self.opening, *([self.own_rule] if is_policy else ()), *middle, *self.closing]) + "\n"


def _what_onnx_says(examination: Examination, program: Program, sentence: str) -> Iterator[str]:
    case, verdict = examination.case, examination.verdict
    nodes = [node for node in onnx.load_from_string(program.onnx).graph.node if node.op_type != "Constant"]
    tested = case.tested_node and set(case.tested_node.outputs.values())
    nodes.sort(key=lambda node: not (tested and tested.intersection(node.output)))
    shown = (
        [str(element.inputs) + element.actual.text for element in verdict.mismatch.elements] if verdict.mismatch else []
    )
    situation = "\n".join([sentence, describe_program(case.program), *shown])
    is_refused = not verdict.outcome.startswith("wrong")
    firsts: dict[str, onnx.NodeProto] = {}
    for node in nodes:
        firsts.setdefault(node.op_type, node)
    for node in list(firsts.values())[:_MOST_CLAUSES]:
        if clause := clause_for(node, program.opset, situation, with_types=is_refused):
            yield f"[{clause.title}]({clause.url}), as onnx {onnx.__version__} documents it:"
            yield "\n>\n".join(f"> {text(paragraph)}" for paragraph in clause.paragraphs)


def _why_expected(examination: Examination, program: Program, sentence: str, op: OpInfo | None) -> Iterator[str]:
    if program.onnx:
        yield "## What ONNX says"
        if op and op.exported_as:
            yield f"{text(op.rule)} The model has {text(op.exported_as)} in its place."
        yield from _what_onnx_says(examination, program, sentence)
    else:
        yield "## Why that is expected"
        if op:
            yield f"{text(op.rule)} Source: {link(op.source)}"
    if program.extension or not program.onnx:
        yield "The runtime does not promise this rule here, so this may be a difference and not a bug."


def _versions(backend: BackendInfo) -> str:
    facts = {backend.runtime: backend.version, "device": backend.device, **backend.details, **backend.settings}
    facts["system"] = platform.system()
    return "\n".join(
        f"- {text(name.replace('_', ' '))}: {text(str(value))}" for name, value in facts.items() if value != ""
    )


def draft_issue(
    examination: Examination,
    program: Program,
    sentence: str,
    evidence: Sequence[str],
    script: str,
    backend: BackendInfo,
    op: OpInfo | None,
) -> Draft:
    """`program` is the examination's, as this backend takes it."""
    case, verdict = examination.case, examination.verdict

    def worded(words: str) -> str:
        words = in_everyday_words(words)
        return text(framework.with_function_names(words, program, script) if program.source else words)

    run = verdict.mismatch.elements[0].run if verdict.mismatch and verdict.mismatch.elements else -1
    inputs = inputs_of(case, run, with_constants=bool(program.source))
    among = f" (the last of {len(case.runs):,} sets of inputs, any of which may be the one)"
    lead = f"With{among if run < 0 and len(case.runs) > 1 else ''}:"
    listing = framework.calls(program) if program.source else describe_program(case.program)
    tried = [f"- {worded(line)}" for line in evidence if not _ABOUT_OUR_SEARCH.match(line)]
    opening = [
        f"# {worded(sentence).removesuffix('.')}",
        *([f"> {HOLDS_USER_DATA}"] if case.nodes else ()),
        "## What happens",
        block(listing, "python" if program.source else "text"),
        *((lead, block(inputs, "python")) if inputs else ()),
        *what_came(verdict),
        *_why_expected(examination, program, sentence, op),
    ]
    closing = [
        *(("## What we found", "\n".join(tried)) if tried else ()),
        "## To reproduce",
        block(script, "python") if len(script) <= _LARGEST_SCRIPT else "Run the attached reproduce.py.",
        "## Versions",
        _versions(backend),
        f"Found by opconform {__version__}, in its test {text(case.id)}.",
    ]
    bound = f" (within {text(verdict.accuracy.bound)})" if verdict.accuracy else ""
    return Draft(case, run, opening, _OUR_OWN_RULE.format(bound), closing)
