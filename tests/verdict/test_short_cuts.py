"""The engine's short cuts give the verdicts of the whole oracle."""

import numpy as np
import pytest

from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.oracle.answers import expect, may_refuse_alone
from opconform.sources.catalogue.data import PERIOD
from opconform.sources.catalogue.selection import Selection, select
from opconform.verdict.judge import judge
from opconform.verdict.periodic import periodic_pass


def cases(library, *globs):
    suite = select(Selection(cases=globs), library)
    return list(map(suite.build, suite.plans))


def answer(case, library):
    return expect(case, library).batches[0].alternatives[-1].answers["y"].value[0].copy()


def giving(array):
    return Observation("ran", runs=[ObservedRun([Output.of(array)])])


@pytest.mark.parametrize("op", ["Clip/12", "ThresholdedRelu/22", "Exp", "Add"])
def test_a_periodic_pass_is_the_verdict_of_the_whole_case(library, op):
    for case in cases(library, f"{op}/*float32/*/len65603"):
        seen = giving(answer(case, library))
        assert periodic_pass(case, seen, library) == judge(case, expect(case, library), seen, library)


@pytest.mark.parametrize("wrong", [0, PERIOD, 40_000, 63 * PERIOD - 1, 63 * PERIOD, 65_602, slice(5, None, PERIOD)])
def test_a_wrong_element_anywhere_is_no_periodic_pass(library, wrong):
    (case,) = cases(library, "Clip/13/float32/both/fed/len65603")
    output = answer(case, library)
    output[wrong] = 100
    assert periodic_pass(case, giving(output), library) is None


def test_an_output_that_repeats_is_not_enough(library):
    (case,) = cases(library, "Clip/13/float32/both/fed/len65603")
    output = answer(case, library)
    case.runs[0]["x"][40_000] = 1 if output[40_000] != 1 else 2
    assert periodic_pass(case, giving(output), library) is None
    assert periodic_pass(case, giving(np.tile(output, 2)), library) is None


def test_a_refusal_is_allowed_just_where_the_whole_oracle_says(library):
    found = cases(library, "Clip/*/float32/*/len259", "Clip/12/int8/*/new-bounds", "Div/14/int8", "ReduceMean/18/int32")
    allowed = [may_refuse_alone(case, library) for case in found if len(case.program.nodes) == 1]
    assert allowed == [expect(case, library).may_refuse for case in found if len(case.program.nodes) == 1]
    assert 10 < sum(allowed) < len(allowed) / 2
