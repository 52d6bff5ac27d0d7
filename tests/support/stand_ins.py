"""Verdicts on answers that a test works out itself, in place of a backend's."""

from opconform.lint.mutants import Examined


def right_outputs(case, library):
    """For each run, the oracle's own value of each output."""
    return Examined(case, library).right_outputs


def outcome_of(case, outputs, library):
    return Examined(case, library).outcome(outputs)


def operands_of(case, run=0):
    return {constant.name: constant.array for constant in case.program.constants} | dict(case.runs[run])
