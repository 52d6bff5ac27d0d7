"""Quicker ways to a pass, for a part of a model whose values have been traced. None of them can fail a case."""

from dataclasses import replace

import numpy as np

from opconform.adapter import Array, dtype_name
from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.graph.case import Case, Slab
from opconform.oracle.answers import expect
from opconform.spec.library import Library
from opconform.verdict.judge import judge, output_digest
from opconform.verdict.model import Verdict
from opconform.worker.memory import same_bytes


def _outputs_like(observation: Observation, meant: list[tuple[str, tuple[int, ...]]]) -> list[Array] | None:
    """Those of its only run, if they have these dtypes and shapes and it left its inputs alone."""
    if observation.status != "ran" or len(observation.runs) != 1 or (run := observation.runs[0]).changed:
        return None
    arrays = [output.array for output in run.outputs if output.array is not None]
    return arrays if [(dtype_name(array), array.shape) for array in arrays] == meant else None


def _identical_pass(case: Case, observation: Observation) -> Verdict | None:
    arrays = _outputs_like(observation, [(dtype_name(right), right.shape) for right in case.right_outputs])
    if arrays is None or not all(map(same_bytes, arrays, case.right_outputs)):
        return None
    return Verdict(outcome="pass", elements=sum(array.size for array in arrays), digest=output_digest(observation.runs))


def _judged_slab(case: Case, slab: Slab, outputs: list[Array], library: Library) -> Verdict | None:
    """None if the slab's answers do not hold its traced values, and so depend on other slabs after all."""
    program = case.program

    def cut(name: str, array: Array) -> Array:
        return np.asarray(array[slab.cuts[name]])

    constants = tuple(replace(constant, array=cut(constant.name, constant.array)) for constant in program.constants)
    inputs = {name: cut(name, array) for name, array in case.runs[0].items()}
    small = replace(case, program=replace(program, constants=constants), runs=(inputs,))
    (batch,) = (expectation := expect(small, library)).batches
    for name, traced in slab.traced.items():
        answer = batch.alternatives[0].answers[name]
        if answer.value.shape[1:] != traced.shape or not answer.admits(traced[None]).all():
            return None
    seen = [Output.of(cut(value.name, array)) for value, array in zip(program.outputs, outputs, strict=True)]
    return judge(small, expectation, Observation("ran", runs=[ObservedRun(seen)]), library)


def _pass_by_slabs(case: Case, observation: Observation, library: Library) -> Verdict | None:
    last, names = case.slabs[-1], [value.name for value in case.program.outputs]
    starts = {name: [own.start or 0 for own in last.cuts[name]] for name in names}
    shapes = {name: tuple(map(sum, zip(starts[name], last.traced[name].shape, strict=True))) for name in names}
    if (outputs := _outputs_like(observation, [(dtype_name(last.traced[n]), shapes[n]) for n in names])) is None:
        return None
    passes = []
    for slab in case.slabs:
        verdict = _judged_slab(case, slab, outputs, library)
        if verdict is None or verdict.failed:
            return None
        if verdict.outcome == "pass":
            passes.append(_placed(verdict, slab.cuts[names[0]]))
    if not passes:
        return verdict and verdict.model_copy(update={"digest": output_digest(observation.runs)})
    worst = max(passes, key=lambda own: own.accuracy.worst_ulps if own.accuracy else -1)
    readings = {(used.corner, used.reading): used for own in passes for used in own.readings}
    totals = {"elements": sum(own.elements for own in passes), "digest": output_digest(observation.runs)}
    return worst.model_copy(update={**totals, "readings": tuple(readings.values()), "leeway": None})


def _placed(verdict: Verdict, cuts: tuple[slice, ...]) -> Verdict:
    """With its worst element's index in the whole output."""
    if not (accuracy := verdict.accuracy):
        return verdict
    index = tuple(at + (own.start or 0) for at, own in zip(accuracy.worst.index, cuts, strict=False))
    worst = accuracy.worst.model_copy(update={"index": index})
    return verdict.model_copy(update={"accuracy": accuracy.model_copy(update={"worst": worst})})


def traced_verdict(case: Case, observation: Observation, library: Library) -> Verdict | None:
    """If the outputs are bit for bit an answer that is known to be right, or are right in every slab."""
    if case.right_outputs and (verdict := _identical_pass(case, observation)):
        return verdict
    return _pass_by_slabs(case, observation, library) if case.slabs else None
