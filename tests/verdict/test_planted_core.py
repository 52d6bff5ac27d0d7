"""`core` against backends that share no code with the oracle: every wrong one is caught, and no right one accused."""

import math

import pytest

from support.commands import opconform, results
from support.planted_driver import PLANTED
from support.planted_faults import FAULTS
from support.planted_rights import RIGHTS
from support.planted_survey import failures

OPS = ("Clip", "ThresholdedRelu", "Print")


def size(plan):
    return max(map(math.prod, plan.layout.shapes), default=0)


@pytest.mark.parametrize("op", OPS)
def test_every_wrong_backend_is_caught(core, op, thorough):
    names = [name for name, fault in FAULTS.items() if fault.op == op]
    names = names if thorough or op != "Clip" else names[::3]
    found = failures(core, sorted(core.plans, key=size), names, most=1, fit_hypotheses=False)
    assert len(names) >= 10
    assert [name for name in names if not found[name]] == []


@pytest.mark.thorough
def test_the_function_body_passes_every_case(tmp_path):
    done = opconform("run", "-b", f"{PLANTED},right=function-body", "--out", tmp_path)
    assert done.returncode == 0, done.stdout
    judged = [each for each in results(tmp_path) if not each.get("extension")]
    assert len(judged) > 3_000
    # Before version 13, Clip has no defined answer when its bounds are inverted.
    assert {each["outcome"] for each in judged if "/inverted/" not in each["case"]} == {"pass"}
    assert {each["outcome"] for each in judged} == {"pass", "unjudged"}


def test_an_error_in_another_op_of_a_chain_is_shown_and_not_excused(tmp_path):
    backend = f"{PLANTED},right=relu-raises-on-integers"
    done = opconform("run", "-b", backend, "--case", "Clip/13/int32/both/constant/after-*", "--out", tmp_path)
    (broken,) = (each for each in results(tmp_path) if each["case"].endswith("/after-relu"))
    assert (broken["outcome"], broken.get("allowed", False)) == ("unsupported", False)
    assert "could not run 1 chain: Relu raises an error even alone: TypeError" in done.stdout


@pytest.mark.parametrize("op", OPS)
def test_no_right_backend_is_accused(core, op):
    """On one small case for each version, dtype, setting and scenario, which is what readings depend on."""
    plans = {}
    for plan in sorted(core.plans, key=lambda each: abs(size(each) - 259)):
        if plan.spec.op == op:
            plans.setdefault((*plan.id.split("/")[:4], id(plan.scenario)), plan)
    found = failures(core, plans.values(), list(RIGHTS), most=1, fit_hypotheses=False)
    assert len(plans) > 50
    assert {name: each[0].case for name, each in found.items() if each} == {}
