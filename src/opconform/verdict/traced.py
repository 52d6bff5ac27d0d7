"""Quicker ways to a pass, for a part of a model whose values have been traced. None of them can fail a case."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from opconform.adapter import Array, dtype_name
from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.graph.case import Case, Slab
from opconform.oracle.answers import Expectation, expect
from opconform.spec.library import Library
from opconform.verdict.brackets import are_bracketed
from opconform.verdict.judge import judge, output_digest
from opconform.verdict.model import Verdict
from opconform.worker.memory import same_bytes

_WORTH_PICKING = 2**12  # elements


def _outputs_like(observation: Observation, meant: list[tuple[str, tuple[int, ...]]]) -> list[Array] | None:
    """Those of its only run, if they have these dtypes and shapes and it left its inputs alone."""
    if observation.status != "ran" or len(observation.runs) != 1 or (run := observation.runs[0]).changed:
        return None
    arrays = [output.array for output in run.outputs if output.array is not None]
    return arrays if [(dtype_name(array), array.shape) for array in arrays] == meant else None


def _with_operands(case: Case, chosen: Callable[[str, Array], Array]) -> Case:
    constants = tuple(replace(own, array=chosen(own.name, own.array)) for own in case.program.constants)
    inputs = {name: chosen(name, array) for name, array in case.runs[0].items()}
    return replace(case, program=replace(case.program, constants=constants), runs=(inputs,))


def _judged(case: Case, expectation: Expectation, outputs: Iterable[Array], library: Library) -> Verdict:
    return judge(case, expectation, Observation("ran", runs=[ObservedRun(list(map(Output.of, outputs)))]), library)


def _judged_where_it_differs(case: Case, outputs: list[Array], library: Library) -> int | None:
    """For elementwise nodes, the elements that are the traced ones need no intervals. For a pass, the count judged."""
    if len(outputs) > 1 or not all(library[node.op].elementwise for node in case.program.nodes):
        return None
    (output,) = outputs
    if output.dtype.kind != "f" or output.size < _WORTH_PICKING:
        return None
    differing = np.flatnonzero(output != case.traced[case.program.outputs[0].name])

    def picked(_: str, array: Array) -> Array:
        return array.reshape(()) if array.size == 1 else np.broadcast_to(array, output.shape).ravel()[differing]

    small = _with_operands(case, picked)
    verdict = _judged(small, expect(small, library), [picked("", output)], library)
    return output.size - differing.size + verdict.elements if verdict.outcome == "pass" else None


def _pass_by_the_trace(case: Case, observation: Observation, library: Library) -> Verdict | None:
    traced = [case.traced[value.name] for value in case.program.outputs]
    if (arrays := _outputs_like(observation, [(dtype_name(right), right.shape) for right in traced])) is None:
        return None
    elements: int | None = sum(array.size for array in arrays)
    if not all(map(same_bytes, arrays, traced)):
        if len(case.program.nodes) == 1 or case.slabs:  # the error of one node is measured, and a slab saves memory
            return None
        if not are_bracketed(case, arrays, library):
            elements = _judged_where_it_differs(case, arrays, library)
    if elements is None:
        return None
    return Verdict(outcome="pass", elements=elements, digest=output_digest(observation.runs))


def _judged_slab(case: Case, slab: Slab, outputs: list[Array], library: Library) -> tuple[Verdict, set[str]] | None:
    """With the corners in which one reading must explain the whole case.

    None if it may depend on other slabs after all: it is invalid, or undefined, or its answers miss the traced ones.
    """

    def cut(name: str, array: Array) -> Array:
        return np.asarray(array[slab.cuts[name]])

    small = _with_operands(case, cut)
    try:
        (batch,) = (expectation := expect(small, library)).batches
    except ValueError:
        return None
    for name, traced in slab.traced.items():
        answers = [alternative.answers[name] for alternative in batch.alternatives]
        if any(answer.undefined is not None and answer.undefined.any() for answer in answers):
            return None
        if answers[0].value.shape[1:] != traced.shape or not answers[0].admits(traced[None]).all():
            return None
    verdict = _judged(small, expectation, map(cut, [value.name for value in case.program.outputs], outputs), library)
    return verdict, {corner for alternative in batch.alternatives for corner in alternative.consistent}


def _pass_by_slabs(case: Case, observation: Observation, library: Library) -> Verdict | None:
    last, names = case.slabs[-1], [value.name for value in case.program.outputs]
    starts = {name: [own.start or 0 for own in last.cuts[name]] for name in names}
    shapes = {name: tuple(map(sum, zip(starts[name], last.traced[name].shape, strict=True))) for name in names}
    if (outputs := _outputs_like(observation, [(dtype_name(last.traced[n]), shapes[n]) for n in names])) is None:
        return None
    passes, held = [], dict[str, str]()
    for slab in case.slabs:
        if (found := _judged_slab(case, slab, outputs, library)) is None:
            return None
        verdict, consistent = found
        followed = [used for used in verdict.readings if used.corner in consistent]
        if verdict.failed or any(held.setdefault(used.corner, used.reading) != used.reading for used in followed):
            return None
        if verdict.outcome == "pass":
            passes.append(_placed(verdict, slab.cuts[names[0]]))
    if not passes:
        return verdict.model_copy(update={"digest": output_digest(observation.runs)})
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
    """If the outputs are the traced ones bit for bit, lie between two right answers, or are right in every slab."""
    if case.traced and (verdict := _pass_by_the_trace(case, observation, library)):
        return verdict
    return _pass_by_slabs(case, observation, library) if case.slabs else None
