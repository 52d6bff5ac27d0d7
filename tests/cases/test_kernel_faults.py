"""Some case of the op catches each fault of `support/kernel_faults.py`."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import pytest

from opconform.sources.catalogue.build import build_case
from support.kernel_faults import FAULTS, Call
from support.own_cases import LIBRARY, plans_alone
from support.stand_ins import outcome_of

NEWEST_THAT_RUNS = 25
"""No runtime has the later versions yet, so their cases would catch nothing."""


@lru_cache(maxsize=2)
def plans_and_calls(op, dtype):
    plans = [plan for plan in plans_alone(op) if plan.dtype == dtype and plan.version <= NEWEST_THAT_RUNS]
    # Most faults show in `at-scale`, so the others seldom need to be built. A pinned case would not be unaided.
    plans.sort(key=lambda plan: ("/at-scale/" not in plan.id, plan.elements))
    return [plan for plan in plans if plan.data is None], {}


def calls(op, dtype):
    """The first run of each case that has an input element."""
    plans, built = plans_and_calls(op, dtype)
    for plan in plans:
        if plan.id not in built:
            case = build_case(plan, LIBRARY, 0)
            built[plan.id] = Call(replace(case, runs=case.runs[:1]))
        if built[plan.id].case.size:
            yield built[plan.id]


def is_caught(fault, call):
    right = call.right()
    with np.errstate(all="ignore"):
        wrong = fault.instead(call)
        wrong = right | (wrong if isinstance(wrong, dict) else {call.outputs[0]: wrong})
        wrong = [np.asarray(wrong[name]).astype(right[name].dtype) for name in right]
    if all(np.array_equal(first, second) for first, second in zip(right.values(), wrong, strict=True)):
        return False
    outcomes = [outcome_of(call.case, [outputs], LIBRARY) for outputs in (list(right.values()), wrong)]
    return outcomes[0] == "pass" and outcomes[1].startswith("wrong")


@pytest.mark.parametrize("fault", sorted(FAULTS, key=lambda fault: fault.op), ids=lambda f: f"{f.op}: {f.name}")
def test_a_fault_is_caught(fault):
    assert any(fault.when(call) and is_caught(fault, call) for call in calls(fault.op, fault.dtype))
