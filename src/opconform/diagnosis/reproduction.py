"""What is needed to report a finding upstream: a script, the model, and the text of an issue."""

import base64
import platform
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from opconform import __version__
from opconform.backends.lowering import Declined, lower
from opconform.backends.observation import Observation
from opconform.diagnosis import variations
from opconform.diagnosis.reruns import Reruns
from opconform.diagnosis.script import write_script
from opconform.diagnosis.shrinking import Shrinker
from opconform.engine.examiner import Examination
from opconform.graph.describe import describe_program
from opconform.oracle.answers import expect
from opconform.results.messages import HOLDS_USER_DATA, is_read_back
from opconform.results.model import BackendInfo, OpInfo, Reproduction, ResultLine
from opconform.text import printable, shorten
from opconform.verdict.model import Verdict

_LARGEST_UNSHRUNK = 2**12
_LARGEST_SCRIPT = 60_000  # trackers take about this much
_SHOWN = 2_000


def _text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~#@$])", r"\\\1", printable(" ".join(text.split())))


def _block(text: str, language: str = "text") -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language}\n{printable(text).rstrip()}\n{fence}"


def _what_was_seen(verdict: Verdict) -> Iterator[str]:
    if mismatch := verdict.mismatch:
        if mismatch.whole_tensor:
            yield f"{_text(verdict.message[0].upper() + verdict.message[1:])}. These are furthest off:"
        yield "| run | element | inputs | expected | actual |\n|---|---|---|---|---|" + "".join(
            f"\n| {element.run + 1} | {_text(f'{mismatch.output}{list(element.index)}')}"
            f" | {_text(', '.join(f'{name} = {number.text}' for name, number in element.inputs.items()))}"
            f" | {_text(' or '.join(map(str, element.expected)))}"
            f" | {_text(element.actual.text)} ({element.actual.bits}) |"
            for element in mismatch.elements
        )
    elif verdict.outcome.startswith("wrong"):
        yield _block(shorten(verdict.message, _SHOWN))
    else:
        yield "The program is valid, so it is expected to run. Instead:"
        yield _block(shorten(verdict.message, _SHOWN))
    if verdict.stdout:
        yield "It printed:"
        yield _block(shorten(verdict.stdout, _SHOWN))


def _markdown(
    examination: Examination, title: str, evidence: Sequence[str], script: str, backend: BackendInfo, op: OpInfo | None
) -> str:
    facts = {backend.runtime: backend.version, "device": backend.device, **backend.details, **backend.settings}
    facts["system"] = f"{platform.system()} {platform.machine()}"
    parts = [f"# {_text(title)}"]
    if examination.case.nodes:
        parts.append(f"> {HOLDS_USER_DATA}")
    if op:
        source = f"<{op.source}>" if re.fullmatch(r"https?://[^\s<>]+", op.source) else _text(op.source)
        parts += ["## The rule", f"{_text(op.rule)} Source: {source}"]
        if op.exported_as and backend.reads_onnx:
            parts.append(f"A runtime that reads ONNX is given {_text(op.exported_as)} in its place.")
        elif examination.case.program.extension or not backend.reads_onnx:
            parts.append("The runtime does not promise this rule here, so this may be a difference and not a bug.")
        if accuracy := examination.verdict.accuracy:
            parts.append(f"The tolerance is the suite's policy, not ONNX's: {_text(accuracy.bound)}")
    parts += ["## Expected and actual", _block(describe_program(examination.case.program))]
    parts += _what_was_seen(examination.verdict)
    parts += ["## Evidence", "\n".join(f"- {_text(line)}" for line in evidence), "## To reproduce"]
    parts.append(_block(script, "python") if len(script) <= _LARGEST_SCRIPT else "Run the attached reproduce.py.")
    parts += [
        "## Versions",
        "\n".join(f"- {_text(name)}: {_text(str(value))}" for name, value in facts.items() if value != ""),
    ]
    parts.append(f"Found by opconform {__version__}, in the case {_text(examination.case.id)}.")
    return "\n\n".join(parts) + "\n"


def _as_it_ran(shrinker: Shrinker, result: ResultLine, reruns: Reruns) -> Examination | None:
    """Where there was no rerun, a small case stands as it failed in the run."""
    case = shrinker.case
    if not (shrinker.cut_short or shrinker.unsteady) or case.size > _LARGEST_UNSHRUNK or case.watch or result.sweep:
        return None
    observation = Observation("ran")
    if is_read_back(result):
        observation = replace(observation, status="wrong-value")
    return Examination(case, observation, result, reruns.library, expectation=expect(case, reruns.library))


def reproduce(
    shrinker: Shrinker,
    result: ResultLine,
    sentence: str,
    evidence: Sequence[str],
    reruns: Reruns,
    backend: BackendInfo,
    op: OpInfo | None,
) -> Reproduction | None:
    examination = shrinker.smallest or _as_it_ran(shrinker, result, reruns)
    if examination is None:
        return None
    case, greeting = examination.case, reruns.greeting()
    try:
        program = lower(case, reruns.library, greeting.mapping, greeting.extensions)
    except Declined:
        return None
    title = f"{backend.name}: {sentence}"
    script = write_script(
        examination,
        program,
        reruns,
        f"{title}\n{HOLDS_USER_DATA}" if case.nodes else title,
        steady=not shrinker.unsteady,
    )
    arrays = variations.tensors(case, -1)
    return Reproduction(
        case=case.id,
        program=describe_program(case.program),
        elements=max((arrays[name].size for name in variations.data_names(case, reruns.library)), default=0),
        script=script,
        onnx=base64.b64encode(program.onnx).decode() or None,
        markdown=_markdown(examination, title, evidence, script, backend, op),
    )
