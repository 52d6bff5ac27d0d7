"""Right backends that add forwards, backwards and pairwise pass on the ops in which models spend their time."""

import numpy as np
import pytest

from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.oracle.answers import expect
from opconform.sources.catalogue.build import build_case
from opconform.verdict.judge import judge
from support.numpy_graphs import FLOATS, WIDE, Step, Style, accumulator, pairwise, running, stored
from support.own_cases import LIBRARY, plans_alone
from support.stand_ins import operands_of
from support.summing_kernels import SUMMING_KERNELS

SHARE = 24
MOST_ELEMENTS = 6_000
MOST_PREFIX_TERMS = 2**24
ORDERS = {
    "forwards": running(),
    "backwards": running(lambda terms: terms[..., ::-1]),
    "pairwise": pairwise(halves=False),
}


def steps(dtype):
    """Every step is rounded to the accumulator. In 16 bits a pairwise sum may also stay in the dtype."""
    wide = {name: Step(Style(total, stepwise=True), accumulator(dtype)) for name, total in ORDERS.items()}
    in_the_dtype = Step(Style(ORDERS["pairwise"], stepwise=True), dtype)
    return wide if dtype == accumulator(dtype) else wide | {"pairwise in the dtype": in_the_dtype}


def observe(case, kernel, step):
    runs = []
    for run in range(len(case.runs)):
        arrays = operands_of(case, run)
        given = {operand: arrays[name] for operand, name in case.node.inputs.items()}
        given = {name: a.astype(np.float64).astype(WIDE) if a.dtype.name in FLOATS else a for name, a in given.items()}
        with np.errstate(all="ignore"):
            results = kernel(step, **given, **case.node.attributes)
            outputs = zip(case.node.outputs, case.program.outputs, strict=True)
            runs.append(ObservedRun([Output.of(stored(results[name], value.dtype)) for name, value in outputs]))
    return Observation("ran", runs=runs)


def has_a_kernel(plan):
    """The kernels work in one dtype, and BatchNormalization adds only in training."""
    floats = {dtype for name, dtype in plan.types.items() if dtype in FLOATS and name != "U"}
    if plan.spec.op == "BatchNormalization" and not plan.parameters.get("training_mode"):
        return False
    return floats == {plan.dtype}


def is_affordable(case):
    if case.op != "CumSum":
        return True
    return case.size * max(case.runs[0]["x"].shape) <= MOST_PREFIX_TERMS


@pytest.mark.parametrize("name", SUMMING_KERNELS)
def test_no_order_of_summation_is_accused(name, thorough):
    plans = list(filter(has_a_kernel, plans_alone(name.split(",")[0])))
    if not thorough:
        plans = [plan for plan in plans if plan.elements < MOST_ELEMENTS]
        plans = plans[:: len(plans) // SHARE]
    outcomes, accused = [], []
    for case in filter(is_affordable, (build_case(plan, LIBRARY, 0) for plan in plans)):
        expectation = expect(case, LIBRARY)
        for order, step in () if expectation.may_refuse else steps(case.dtype).items():
            verdict = judge(case, expectation, observe(case, SUMMING_KERNELS[name], step), LIBRARY)
            outcomes.append(verdict.outcome)
            if verdict.failed:
                accused.append(
                    f"{case.id}, {order}: {verdict.message} {verdict.mismatch and verdict.mismatch.elements[:1]}"
                )
    assert not accused, "\n".join(accused)
    assert outcomes.count("pass") > 0.9 * len(outcomes) > 0
