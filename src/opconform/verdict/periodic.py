"""Judges a large case by its first period and its end, once the rest is seen to repeat that period bit for bit."""

from dataclasses import replace

import numpy as np

from opconform.adapter import Array
from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.graph.case import Case
from opconform.oracle.answers import expect
from opconform.sources.catalogue.data import PERIOD
from opconform.spec.library import Library
from opconform.verdict.judge import judge, output_digest
from opconform.verdict.model import Verdict
from opconform.worker.memory import same_bytes

_FEWEST_PERIODS = 16


def _is_one_plain_run(case: Case, observation: Observation, library: Library) -> bool:
    program = case.program
    alone = len(program.nodes) == len(program.outputs) == 1 and library[program.nodes[0].op].elementwise
    once = observation.status == "ran" and len(case.runs) == len(observation.runs) == 1
    return alone and once and not (program.extension or observation.runs[0].changed)


def periodic_pass(case: Case, observation: Observation, library: Library) -> Verdict | None:
    """What `judge` would say, if that is a pass and the case is of this kind."""
    if not _is_one_plain_run(case, observation, library):
        return None
    (inputs,), ((output,),) = case.runs, [run.outputs for run in observation.runs]
    if output.array is None or output.array.ndim != 1 or (length := len(output.array)) < _FEWEST_PERIODS * PERIOD:
        return None
    cut = (length // PERIOD - 2) * PERIOD  # the listed values end the tensor, so its last period differs
    vectors = [output.array, *(array for array in inputs.values() if array.ndim)]
    repeats = all(
        vector.shape == (length,) and same_bytes(vector[:cut], vector[PERIOD : PERIOD + cut]) for vector in vectors
    )
    if not repeats or any(constant.array.ndim for constant in case.program.constants):
        return None

    def shortened(array: Array) -> Array:
        return np.concatenate([array[:PERIOD], array[PERIOD + cut :]]) if array.ndim else array

    short = replace(case, runs=({name: shortened(array) for name, array in inputs.items()},))
    seen = replace(observation, runs=[ObservedRun([Output.of(shortened(output.array))])])
    verdict = judge(short, expect(short, library), seen, library)
    if verdict.outcome != "pass" or verdict.elements < length - cut:
        return None
    if (accuracy := verdict.accuracy) and (index := accuracy.worst.index[0]) >= PERIOD:
        accuracy = accuracy.model_copy(update={"worst": accuracy.worst.model_copy(update={"index": (index + cut,)})})
    return verdict.model_copy(
        update={"elements": length, "digest": output_digest(observation.runs), "accuracy": accuracy}
    )
