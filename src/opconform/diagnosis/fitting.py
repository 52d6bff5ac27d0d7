"""Finds the hypotheses that reproduce one failure. It needs no backend, so it is done while the outputs are at hand."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, dtype_name
from opconform.backends.mapping import RecordFormat
from opconform.backends.observation import Observation, Output
from opconform.diagnosis import hypotheses, variations
from opconform.diagnosis.narrowed_view import is_a_rarer_narrowing, of_huge_integers
from opconform.diagnosis.observed_output import ObservedOutput, observed_output
from opconform.diagnosis.prediction import MANY_VALUES, Prediction, hits_of
from opconform.diagnosis.sightings import of_a_whole_case, sightings
from opconform.engine.examiner import Examination
from opconform.graph.case import Case
from opconform.oracle.answers import Expectation, expect
from opconform.results.causes import SYMPTOMS, blames_a_parameter, cause_of
from opconform.results.model import Sighting
from opconform.spec import numbers
from opconform.spec.library import Library
from opconform.verdict.judge import judge
from opconform.verdict.model import Verdict

_FLUSHED = "subnormals-flushed"


def unrefuted(observed: ObservedOutput) -> list[Prediction]:
    return hypotheses.standing(observed, hypotheses.predictions(observed))


def _together(observed: ObservedOutput, standing: Sequence[Prediction]) -> list[Prediction]:
    """A few that explain every wrong element between them, or else none."""
    exact, left, chosen = [one for one in standing if not one.loose], observed.wrong, []
    while gains := [int((one.hits & left).sum()) for one in exact if left.any()]:
        if not any(gains):
            break
        chosen.append(exact[gains.index(max(gains))])
        left = left & ~chosen[-1].hits
    names = {one.hypothesis for one in chosen}
    for one in standing:
        if one.loose and (one.hits & left).any() and (one.hypothesis in names or one.hypothesis in SYMPTOMS):
            chosen.append(replace(one, hits=one.hits & observed.wrong))
            left = left & ~one.hits
    if left.any():
        return []
    for name in reversed(dict.fromkeys(one.hypothesis for one in chosen)):
        # One that the others make needless stays only if it reproduces too many values to do so by chance.
        others = [one for one in chosen if one.hypothesis != name]
        values = observed.values[hits_of([one for one in chosen if one.hypothesis == name and not one.loose], left)]
        if len(np.unique(values)) < MANY_VALUES and not (observed.wrong & ~hits_of(others, left)).any():
            chosen = others
    return chosen


def _explanations(observed: ObservedOutput, standing: Sequence[Prediction]) -> list[list[Prediction]]:
    """Each hypothesis that reproduces every wrong element, or else the few that do so together. Symptoms come last."""
    alone = [[one] for one in standing if not one.loose and not (observed.wrong & ~one.hits).any()]
    symptoms = [one for one in standing if one.hypothesis in SYMPTOMS]
    vague = [[one] for one in symptoms if not (observed.wrong & ~one.hits).any()]
    found = alone or [_together(observed, standing)]
    if all(any(is_a_rarer_narrowing(observed, one) for one in parts) for parts in found):  # new inputs may refute it
        found.append(_together(observed, [one for one in standing if not is_a_rarer_narrowing(observed, one)]))
    if not alone and observed.case.dtype == "float64" and any(one.hypothesis == _FLUSHED for one in found[0]):
        # A narrower type loses the subnormal numbers too, and the op's other cases will tell which it is.
        rest = [one for one in standing if one.hypothesis != _FLUSHED and not blames_a_parameter(one.hypothesis)]
        narrowed = _together(observed, rest)
        found += [narrowed] if any(one.hypothesis == "computed-in-float32" for one in narrowed) else []
    found += vague or [_together(observed, symptoms)]
    order = list(dict.fromkeys(one.hypothesis for one in standing))
    return [sorted(parts, key=lambda one: order.index(one.hypothesis)) for parts in found if parts]


def _names(explanations: Iterable[Sequence[Prediction]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys("+".join(dict.fromkeys(one.hypothesis for one in parts)) for parts in explanations))


def _disputed(observed: ObservedOutput, made: Sequence[Prediction], standing: Sequence[Prediction]) -> tuple[str, ...]:
    """What would explain every wrong element, but for some right ones or for an overflow that is not reproduced."""
    held = [one for one in standing if one.hypothesis not in SYMPTOMS]
    refuted = [one for one in made if not one.loose and not any(one is other for other in standing)]
    names = _names(filter(None, (_together(observed, [*held, one]) for one in refuted)))
    return tuple(dict.fromkeys([*names, *of_huge_integers(observed, held)]))


def _of_values(observed: ObservedOutput) -> tuple[tuple[str, ...], tuple[Sighting, ...]]:
    made = hypotheses.predictions(observed)
    standing = hypotheses.standing(observed, made)
    explanations = _explanations(observed, standing)
    # Where several faults meet in a case, each is labelled by the elements that are its own.
    shares = {None: observed.wrong} | {
        cause_of(name): _share(name, parts, observed.wrong)
        for parts in reversed(explanations)
        for name in dict.fromkeys(one.hypothesis for one in parts)
    }
    if not explanations and (rest := observed.wrong & ~hits_of(standing, observed.wrong)).any():
        shares[None] = rest
    first, *others = sightings(observed, shares)
    if not explanations:
        first = first.model_copy(update={"disputed": _disputed(observed, made, standing)})
    return _names(explanations), (first, *others)


def _share(name: str, parts: Sequence[Prediction], wrong: Array) -> Array:
    own = hits_of([one for one in parts if one.hypothesis == name], wrong)
    others = [one for one in parts if one.hypothesis != name]
    choices = (own & ~hits_of(rivals, wrong) for rivals in (others, [one for one in others if not one.loose], []))
    return next(share for share in choices if share.any())


def _holds_all_of(wide: str, narrow: str) -> bool:
    (low, high), (least, greatest) = dtypes.finite_range(wide), dtypes.finite_range(narrow)
    if narrow in dtypes.FLOATS:
        return wide in dtypes.FLOATS and dtypes.width(wide) > dtypes.width(narrow)
    return wide in dtypes.FLOATS or (low <= least and greatest <= high)


def _of_dtypes(case: Case, observation: Observation) -> Iterator[str]:
    for value, output in zip(case.program.outputs, observation.runs[0].outputs, strict=True):
        if output.dtype != value.dtype and {output.dtype, value.dtype} <= set(dtypes.NUMERIC):
            if _holds_all_of(output.dtype, value.dtype):
                yield f"dtype-promoted:{output.dtype}"
            elif _holds_all_of(value.dtype, output.dtype):
                yield f"dtype-narrowed:{output.dtype}"
            return


def _of_buffers(case: Case, observation: Observation) -> Iterator[str]:
    overwritten = [(array, run.outputs[0].array) for run in observation.runs for array in run.changed.values()]
    if (
        overwritten
        and not any(node.in_place for node in case.program.nodes)
        and all(_equal(array, output) for array, output in overwritten)
    ):
        yield "computed-in-place"


def _equal(first: Array, second: Array | None) -> bool:
    if second is None or first.shape != second.shape:
        return False
    return bool(numbers.same(numbers.widen(first), numbers.widen(second)).all())


def _is_right_for(
    changed: Case, observation: Observation, library: Library, records: RecordFormat | None = None
) -> bool:
    try:
        expectation = expect(changed, library)
    except ValueError:  # the op cannot do without what was changed
        return False
    return judge(changed, expectation, observation, library, records).outcome == "pass"


def _of_attributes(
    case: Case, observation: Observation, library: Library, records: RecordFormat | None
) -> Iterator[str]:
    """All that was seen would be right if one attribute had been left out."""
    for name in case.tested_node.attributes if case.tested_node else ():
        if _is_right_for(variations.with_parameters(case, library, {name: None}), observation, library, records):
            yield f"parameter-ignored:{name}"


def _of_records(case: Case, observation: Observation, library: Library, records: RecordFormat | None) -> Iterator[str]:
    """What was printed would be right for a changed case."""
    yield from _of_attributes(case, observation, library, records)
    if case.dtype in ("float64", "int32", "int64"):

        def narrowed(array: Array) -> Array:
            return array.astype(np.float32) if dtype_name(array) == case.dtype else array

        runs = [
            replace(
                run,
                outputs=[
                    output if output.array is None else Output.of(narrowed(output.array)) for output in run.outputs
                ],
            )
            for run in observation.runs
        ]
        changed = variations.in_dtype(case, library, case.dtype, "float32", narrowed)
        if _is_right_for(changed, replace(observation, runs=runs), library, records):
            yield "computed-in-float32:record"


def _of_the_rest(
    case: Case, observation: Observation, verdict: Verdict, library: Library, records: RecordFormat | None
) -> Iterator[str]:
    if verdict.outcome == "wrong-dtype":
        yield from _of_dtypes(case, observation)
    elif verdict.outcome == "wrong-shape":
        yield from _of_attributes(case, observation, library, records)
    elif verdict.outcome == "wrong-effect":
        yield from _of_records(case, observation, library, records) if case.watch else _of_buffers(case, observation)


def _fitted(examination: Examination) -> tuple[tuple[str, ...], tuple[Sighting, ...]]:
    case, observation, verdict = examination.case, examination.observation, examination.verdict
    with np.errstate(all="ignore"):
        # A broken invariant has no wrong element for a hypothesis to reproduce.
        if examination.expectation and observation.runs and verdict.outcome == "wrong-value" and verdict.mismatch:
            observed = observed_output(case, examination.expectation, observation.runs, examination.library)
            return _of_values(observed) if observed else ((), ())
        fitting = _of_the_rest(case, observation, verdict, examination.library, examination.records)
        return tuple(fitting) if observation.runs else (), (of_a_whole_case(examination),)


def fitting_hypotheses(
    case: Case,
    expectation: Expectation,
    observation: Observation,
    verdict: Verdict,
    library: Library,
) -> tuple[str, ...]:
    """In the order of preference. See `ResultLine.models`."""
    return _fitted(Examination(case, observation, verdict, library, expectation=expectation))[0]


def with_hypotheses(examination: Examination) -> Examination:
    """The review that a run hands to the engine, which keeps no outputs once a case is judged."""
    if not (examination.verdict.failed and examination.expectation):
        return examination
    try:
        fitting, seen = _fitted(examination)
    except Exception as error:  # the verdict stands without a cause
        return replace(examination, diagnosis_fault=f"{type(error).__name__}: {error}")
    return replace(examination, hypotheses=fitting, sightings=seen)
