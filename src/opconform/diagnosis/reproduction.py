"""What is needed to report a finding upstream: a script, the model, and the text of an issue."""

import base64
from collections.abc import Sequence
from dataclasses import replace

from opconform.backends.lowering import Declined, lower
from opconform.backends.observation import Observation
from opconform.diagnosis import variations
from opconform.diagnosis.issue.draft import draft_issue
from opconform.diagnosis.issue.markup import in_everyday_words
from opconform.diagnosis.reruns import Reruns
from opconform.diagnosis.script import write_script
from opconform.diagnosis.shrinking import Shrinker
from opconform.engine.examiner import Examination
from opconform.graph.describe import describe_program
from opconform.oracle.answers import expect
from opconform.results.messages import HOLDS_USER_DATA, is_read_back
from opconform.results.model import BackendInfo, OpInfo, Reproduction, ResultLine

_LARGEST_UNSHRUNK = 2**12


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
    title = in_everyday_words(sentence)
    script = write_script(
        examination,
        program,
        reruns,
        f"{title}\n{HOLDS_USER_DATA}" if case.nodes else title,
        steady=not shrinker.unsteady,
    )
    draft = draft_issue(examination, program, sentence, evidence, script, backend, op)
    arrays = variations.tensors(case, -1)
    return Reproduction(
        case=case.id,
        program=describe_program(case.program),
        elements=max((arrays[name].size for name in variations.data_names(case, reruns.library)), default=0),
        script=script,
        onnx=base64.b64encode(program.onnx).decode() or None,
        markdown=draft.markdown(),
        verdict=examination.verdict if result.is_graph else None,
        draft=draft,
    )
