"""Completes each issue's text with what the whole run shows: where else it fails, and what other runtimes return."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from opconform import dtypes
from opconform.backends.registry import Backend
from opconform.diagnosis.issue.draft import Draft
from opconform.diagnosis.issue.markup import text
from opconform.diagnosis.issue.observed import shown
from opconform.diagnosis.reruns import Reruns, RerunSettings
from opconform.engine.examiner import Examination
from opconform.results.file import Run
from opconform.results.finding import grouped
from opconform.results.messages import gist
from opconform.results.model import FindingLine, ResultLine
from opconform.sources.fuzz.ids import is_graph_id
from opconform.spec.library import Library
from opconform.text import listed, shorten

_ANSWER_CHARACTERS = 300
_VERDICTS = {"pass": "as expected", "unjudged": "", "crash": "kills the process", "timeout": "hangs"}


def _where_else(results: Sequence[ResultLine], *, reads_onnx: bool) -> Iterator[str]:
    """The second part of an id is the op's version, which is the opset that brought it, or else the graph's opset.

    A random graph's id has none, and its dtype need not be that of the nodes at fault.
    """
    opsets: dict[str, set[int]] = defaultdict(set)
    for result in (result for result in results if not is_graph_id(result.case)):
        number = result.case.partition("/")[2].partition("/")[0]
        opsets[result.dtype].update([int(number)] if number.isdecimal() and reads_onnx and not result.nodes else [])
    dtypes_by_opsets = defaultdict(list)
    for dtype in sorted(opsets, key=lambda name: (*dtypes.ALL, name).index(name)):
        dtypes_by_opsets[tuple(map(str, sorted(opsets[dtype])))].append(dtype)
    if len(opsets) > 1 or any(len(numbers) > 1 for numbers in opsets.values()):
        yield "## Where it fails"
        yield "\n".join(
            f"- {text(listed(names, len(names)))}"
            + (f", at opset{'s' * (len(numbers) > 1)} {listed(numbers, len(numbers))}" if numbers else "")
            for numbers, names in dtypes_by_opsets.items()
        )


def _answer(examination: Examination, wrong_run: int) -> str | None:
    """None if the runtime was not asked."""
    verdict, observation = examination.verdict, examination.observation
    if verdict.outcome == "not-run" or not observation.attempted:
        return None
    if verdict.outcome in ("unsupported", "error"):
        return f"raises: {gist(verdict.message)}"
    outputs = observation.runs[wrong_run].outputs if len(observation.runs) == len(examination.case.runs) else []
    arrays = [shorten(shown(output.array), _ANSWER_CHARACTERS) for output in outputs if output.array is not None]
    words = _VERDICTS.get(verdict.outcome, "not as expected either")
    return f"{listed(arrays)}{', ' if arrays and words else ''}{words}"


def _asked(reruns: Reruns, draft: Draft) -> str | None:
    try:
        reruns.begin_step(own_budget=1)
        examination = reruns.examine(draft.case)
        if examination.verdict.outcome == "timeout":
            reruns.stop("it hung")  # or it could cost a whole timeout for each finding
        return _answer(examination, draft.run)
    except Exception:  # such as the end of the time, or a fault in its mapping: no row is worth a run's reports
        return None


def _other_answers(
    run: Run, drafts: dict[int, Draft], backends: Sequence[Backend], library: Library, settings: RerunSettings
) -> dict[int, list[str]]:
    """Rows of a table, by the place of the finding. Each other backend of the run is given the very same inputs."""
    rows = defaultdict(list)
    infos = {info.backend: info for info in run.header.backends}
    for backend in backends:
        info = infos[backend.label]
        options = "".join(f", {name}={value}" for name, value in info.options.items())
        with closing(Reruns(backend, (), library, settings)) as reruns:
            for place, draft in drafts.items():
                if run.findings[place].backend != backend.label and (answer := _asked(reruns, draft)):
                    rows[place].append(
                        f"\n| {text(f'{info.runtime} {info.version} on {info.device}{options}')} | {text(answer)} |"
                    )
    return rows


def with_issue_texts(run: Run, backends: Sequence[Backend], library: Library, settings: RerunSettings) -> Run:
    """`backends` are those of the run that can be asked here."""
    drafts: dict[int, Draft] = {
        place: line.reproduction.draft
        for place, line in enumerate(run.findings)
        if line.reproduction and line.reproduction.draft
    }
    try:
        answers = _other_answers(run, drafts, backends, library, settings)
    except KeyboardInterrupt:  # the findings are whole without them
        answers = {}
    failures = grouped(run.results)

    def finished(place: int, line: FindingLine) -> FindingLine:
        if place not in drafts or line.reproduction is None:
            return line
        results = failures.get((line.backend, line.op, line.key), ())
        middle = list(_where_else(results, reads_onnx=bool(line.reproduction.onnx)))
        if rows := answers.get(place):
            middle += ["## Other runtimes, on the same inputs", "| runtime | result |\n|---|---|" + "".join(rows)]
        markdown = drafts[place].markdown(is_policy=line.basis == "policy", middle=middle)
        reproduction = line.reproduction.model_copy(update={"markdown": markdown, "draft": None})
        return line.model_copy(update={"reproduction": reproduction})

    return replace(run, findings=[finished(place, line) for place, line in enumerate(run.findings)])
