"""Judges outputs that are right only together, and those whose sizes the spec leaves open."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from opconform.adapter import Array
from opconform.backends.observation import ObservedRun
from opconform.graph.case import Case
from opconform.oracle.answer import Alternative, Answer
from opconform.oracle.answers import Batch, Expectation


def _returned(case: Case, run: ObservedRun) -> dict[str, Array]:
    pairs = zip(case.program.outputs, run.outputs, strict=False)
    return {value.name: output.array for value, output in pairs if output.array is not None}


def _resized(batch: Batch, returned: Mapping[str, Array]) -> Batch:
    """Each reading that allows any size keeps its own invariants. The others take those of the first such reading."""
    alternatives = batch.alternatives
    for name, array in returned.items():
        shape, answers = (1, *array.shape), [alternative.answers[name] for alternative in alternatives]
        free = [
            answer for answer in answers if answer.any_size and (answer.any_rank or answer.value.ndim == len(shape))
        ]
        if free and free[0].value.shape != shape:
            alternatives = [
                replace(
                    alternative, answers={**alternative.answers, name: _at(shape, own if own.any_size else free[0])}
                )
                for alternative, own in zip(alternatives, answers, strict=True)
            ]
    return batch if alternatives is batch.alternatives else replace(batch, alternatives=alternatives)


def _at(shape: tuple[int, ...], answer: Answer) -> Answer:
    return replace(answer, value=np.zeros(shape, answer.value.dtype), undefined=np.ones(shape, bool))


def at_returned_sizes(case: Case, expectation: Expectation, runs: list[ObservedRun]) -> Expectation:
    """Each output that may have any size takes the one that the backend gave it. Such a batch has one run."""
    if not expectation.has_open_sizes:
        return expectation
    return Expectation(
        [
            _resized(batch, _returned(case, runs[batch.runs.start]))
            if len(batch.runs) == 1 and batch.runs.start < len(runs)
            else batch
            for batch in expectation.batches
        ]
    )


def _faults(alternative: Alternative, returned: Mapping[str, Array]) -> Iterator[str]:
    answers = {name: alternative.answers[name] for name in returned}
    invariants = {(one.words, *one.outputs.values()): one for answer in answers.values() for one in answer.invariants}
    for invariant in invariants.values():
        met = invariant.met({name: returned[value] for name, value in invariant.outputs.items()})
        if not met.all():
            broken = np.argwhere(~met)
            where = f", in {len(broken):,} of {met.size:,} places, first at {broken[0].tolist()}"
            names = " and ".join(invariant.outputs.values())
            yield f"of {names}, it does not hold that {invariant.words}{where if met.size > 1 else ''}"
    for name, answer in answers.items():
        if not answer.admits(returned[name][None]).all():
            yield f"{name} follows no one reading"


def broken_invariants(case: Case, expectation: Expectation, runs: list[ObservedRun]) -> Iterator[str]:
    """For runs whose dtypes and shapes are right: a message for each run that no choice of readings explains."""
    for batch in expectation.first(len(runs)).batches if expectation.has_invariants else ():
        held = {
            value.name
            for value in case.program.outputs
            if any(alternative.answers[value.name].invariants for alternative in batch.alternatives)
        }
        if held:
            returned = {name: array for name, array in _returned(case, runs[batch.runs.start]).items() if name in held}
            faults = [next(_faults(alternative, returned), None) for alternative in batch.alternatives]
            if all(faults):
                yield (f"on run {batch.runs.start + 1}, " if len(case.runs) > 1 else "") + str(faults[0])
