"""Holds what a backend returns for a model, or for a part of one, against how far rounding alone can move it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from opconform import dtypes
from opconform.adapter import Array
from opconform.backends.observation import Observation
from opconform.diagnosis.fitting import with_hypotheses
from opconform.diagnosis.precision_hypotheses import fitting_losses
from opconform.engine.examiner import Examination
from opconform.graph.case import Case
from opconform.oracle.pointwise import distance, roundoff
from opconform.results.causes import SYMPTOMS, cause_of
from opconform.results.messages import gist
from opconform.sources.model.cases import ModelCases
from opconform.sources.model.spread import Spread
from opconform.sources.model.summary import LARGEST
from opconform.sources.model.trace import Trace
from opconform.spec.library import Library
from opconform.verdict.judge import output_digest
from opconform.verdict.model import Distance, Outcome, Verdict

SUSPECT = 3
"""An error of this many spreads is looked into."""
_SAYS_TOO_LITTLE = 0.1  # of an output's size


def distance_of(name: str, dtype: str, error: float, spread: Spread) -> Distance:
    """A float is never held closer than one rounding."""
    least = spread.size * roundoff(dtype) if dtype in dtypes.FLOATS else 0.0
    error, explained = (min(figure, LARGEST) for figure in (error, max(spread.spread, least)))
    return Distance(output=name, error=error, spread=explained, size=min(spread.size, LARGEST))


def _distances(case: Case, observation: Observation, trace: Trace, meant: Mapping[str, Array]) -> Iterator[Distance]:
    for value, output in zip(case.program.outputs, observation.runs[0].outputs, strict=True):
        if value.name in meant and output.array is not None:
            error = distance(output.array, meant[value.name]) if output.dtype == value.dtype else LARGEST
            yield distance_of(value.name, value.dtype, error, trace.spreads[value.name])


def part_distance(examination: Examination, trace: Trace) -> Distance | None:
    """Of its furthest output from what the correctly rounded pass gives."""
    case, observation = examination.case, examination.observation
    if not observation.runs or (examination.expectation and examination.expectation.is_random):
        return None
    meant = {value.name: trace.tensor(value.name) for value in case.program.outputs}
    return max(_distances(case, observation, trace, meant), key=lambda found: found.ratio, default=None)


def _form_fault(case: Case, observation: Observation, trace: Trace) -> tuple[Outcome, str] | None:
    for value, output in zip(case.program.outputs, observation.runs[0].outputs, strict=True):
        if value.name in trace.unknown:
            continue
        if output.dtype != value.dtype:
            return "wrong-dtype", f"'{value.name}' is {output.dtype}, not {value.dtype}"
        if output.shape != value.shape and trace.spreads[value.name].spread < LARGEST:
            return "wrong-shape", f"'{value.name}' has the shape {list(output.shape)}, not {list(value.shape)}"
    return None


def _without_outputs(examination: Examination, trace: Trace) -> Verdict:
    observation, status = examination.observation, examination.observation.status
    if status in ("unsupported", "not-run") or not examination.case.runs:
        return examination.verdict
    if status == "error" and trace.has_guesses:  # it has a node that no backend can run
        return Verdict(outcome="unsupported", message=observation.message)
    assert status != "ran"
    message = f"the model as a whole ends in {'an' if status == 'error' else 'a'} {status}: {gist(observation.message)}"
    if status == "error" and trace.first_open:  # which may be its right
        return Verdict(outcome="not-run", message=f"{trace.first_open}, and {message}")
    return Verdict(outcome="not-run", suspected=status, message=message)


def whole_verdict(examination: Examination, trace: Trace, spreads: Mapping[str, Spread] | None = None) -> Verdict:
    """It accuses nobody. Where the model is far off, it says what it suspects, and a part must show that."""
    case, observation = examination.case, examination.observation
    if not observation.runs:
        return _without_outputs(examination, trace)
    seen = Verdict(outcome="unjudged", digest=output_digest(observation.runs))
    if fault := _form_fault(case, observation, trace):
        return seen.model_copy(update={"suspected": fault[0], "message": fault[1]})
    known = {name: array for name, array in trace.ideal.items() if name not in trace.unknown}
    found = list(_distances(case, observation, replace(trace, spreads=dict(spreads or trace.spreads)), known))
    worst = max(found, key=lambda own: own.ratio, default=None)
    if worst and worst.ratio > SUSPECT:
        return seen.model_copy(update={"suspected": "wrong-value", "distance": worst, "message": str(worst)})
    for name in [name for name in trace.outputs if name in trace.unknown]:
        return seen.model_copy(update={"message": f"'{name}' is not known, since {trace.unknown[name]}"})
    if len(found) < len(case.program.outputs):
        return seen.model_copy(update={"message": "an output is too large to be brought over from the backend"})
    for own in [own for own in found if own.spread > _SAYS_TOO_LITTLE * own.size]:
        message = f"{own}, which is too much for a verdict"
        return seen.model_copy(update={"distance": own, "message": message})
    elements = sum(array.size for array in known.values())
    return seen.model_copy(update={"outcome": "pass", "elements": elements, "distance": worst, "message": str(worst)})


def with_causes(examination: Examination) -> Examination:
    """As `with_hypotheses`, with those that only a large tensor can bear out."""
    examination = with_hypotheses(examination)
    is_explained = any(cause_of(hypothesis) not in SYMPTOMS for hypothesis in examination.hypotheses)
    if examination.verdict.outcome != "wrong-value" or is_explained or not examination.observation.runs:
        return examination
    return replace(examination, hypotheses=fitting_losses(examination) or examination.hypotheses)


@dataclass(frozen=True)
class ModelReview:
    """The review that `check` hands to the engine."""

    source: ModelCases

    def __call__(self, examination: Examination) -> Examination:
        case = examination.case
        number, places, is_run = self.source.by_id[case.id].recipe
        trace = self.source.traces[number]
        if places is None:
            return replace(examination, verdict=whole_verdict(examination, trace))
        if case.opaque:  # its operands may be guesses, so not even an error counts
            return replace(examination, verdict=Verdict(outcome="unjudged", message=case.opaque))
        verdict = examination.verdict.model_copy(update={"distance": part_distance(examination, trace)})
        examination = replace(examination, verdict=verdict)
        return examination if is_run else with_causes(examination)  # a run that fails is narrowed first

    def __reduce__(self) -> tuple[object, ...]:
        return _remade, (self.source.remake(),)


def _remade(remake: Callable[[Library], ModelCases]) -> ModelReview:
    """On a machine of a cluster. A review needs no user's spec, as each examination brings its library."""
    return ModelReview(remake(Library()))
