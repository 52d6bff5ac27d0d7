"""Finds the hypotheses that reproduce one failure. It needs no backend, so it is done while the outputs are at hand."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, dtype_name
from opconform.backends.mapping import RecordFormat
from opconform.backends.observation import Observation, Output
from opconform.diagnosis import variations
from opconform.diagnosis.hypotheses import Prediction, holds, predictions
from opconform.diagnosis.observed_output import ObservedOutput, observed_output
from opconform.engine.examiner import Examination
from opconform.graph.case import Case
from opconform.oracle.answers import Expectation, expect
from opconform.spec import numbers
from opconform.spec.library import Library
from opconform.verdict.judge import judge
from opconform.verdict.model import Verdict


def unrefuted(observed: ObservedOutput) -> list[Prediction]:
    return [
        prediction for prediction in predictions(observed) if holds(observed, prediction.hits, prediction.refutations)
    ]


def _of_values(observed: ObservedOutput) -> list[str]:
    """Each hypothesis that reproduces every wrong element, or else the few that do so together."""
    standing = unrefuted(observed)
    if alone := [prediction.hypothesis for prediction in standing if not (observed.wrong & ~prediction.hits).any()]:
        return alone
    left, chosen = observed.wrong, []
    while left.any():
        gains = [int((prediction.hits & left).sum()) for prediction in standing]
        if not any(gains):
            return []
        chosen.append(gains.index(max(gains)))
        left = left & ~standing[chosen[-1]].hits
    return ["+".join(standing[place].hypothesis for place in sorted(chosen))]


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


def fitting_hypotheses(
    case: Case,
    expectation: Expectation,
    observation: Observation,
    verdict: Verdict,
    library: Library,
    records: RecordFormat | None = None,
) -> tuple[str, ...]:
    """In the order of preference. See `ResultLine.models`."""
    if not observation.runs:
        return ()
    with np.errstate(all="ignore"):
        # A broken invariant has no wrong element for a hypothesis to reproduce.
        if verdict.outcome == "wrong-value" and verdict.mismatch:
            observed = observed_output(case, expectation, observation.runs, library)
            return tuple(dict.fromkeys(_of_values(observed))) if observed else ()
        if verdict.outcome == "wrong-dtype":
            return tuple(_of_dtypes(case, observation))
        if verdict.outcome == "wrong-shape":
            return tuple(_of_attributes(case, observation, library, records))
        if verdict.outcome == "wrong-effect" and case.watch:
            return tuple(_of_records(case, observation, library, records))
        if verdict.outcome == "wrong-effect":
            return tuple(_of_buffers(case, observation))
    return ()


def with_hypotheses(examination: Examination) -> Examination:
    """The review that a run hands to the engine, which keeps no outputs once a case is judged."""
    case, expectation, verdict = examination.case, examination.expectation, examination.verdict
    if not (verdict.failed and expectation):
        return examination
    try:
        fitting = fitting_hypotheses(
            case, expectation, examination.observation, verdict, examination.library, examination.records
        )
    except Exception as error:  # the verdict stands without a cause
        return replace(examination, diagnosis_fault=f"{type(error).__name__}: {error}")
    return replace(examination, hypotheses=fitting)
