"""Verdicts on answers that a test works out itself, in place of a backend's."""

from dataclasses import replace

import numpy as np

from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.oracle.answers import expect
from opconform.verdict.judge import judge


def right_outputs(case, library):
    """For each run, the oracle's own value of each output."""
    return [
        [np.array(batch.alternatives[0].answers[value.name].value[place]) for value in case.program.outputs]
        for batch in expect(case, library).batches
        for place in range(len(batch.runs))
    ]


def outcome_of(case, outputs, library):
    runs = [ObservedRun([Output.of(np.asarray(array)) for array in run]) for run in outputs]
    return judge(case, expect(case, library), Observation("ran", runs=runs), library).outcome


def with_tested_node(case, **changes):
    nodes = list(case.program.nodes)
    nodes[case.tested] = replace(case.node, **changes)
    return replace(case, program=replace(case.program, nodes=tuple(nodes)))


def operands_of(case, run=0):
    return {constant.name: constant.array for constant in case.program.constants} | dict(case.runs[run])
