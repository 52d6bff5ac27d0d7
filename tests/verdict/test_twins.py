"""A twin takes the verdict of the case before it only where judging it would give the same."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.engine.run import in_running_order
from opconform.oracle.answers import expect
from opconform.sources.catalogue.selection import Selection, select
from opconform.verdict.judge import judge
from opconform.verdict.twins import LastPass, meaning_at

FORM_TWINS = ("Clip/13/float32/both/constant/len67", "Clip/13/float32/both/fed/len67")


def in_order(library, *globs):
    suite = select(Selection(cases=globs), library)
    return [suite.case(entry) for entry in in_running_order(suite.entries())]


def answered(case, library):
    runs = [
        ObservedRun([Output.of(batch.alternatives[-1].answers[v.name].value[row, ...]) for v in case.program.outputs])
        for batch in expect(case, library).batches
        for row in range(len(batch.runs))
    ]
    return Observation("ran", runs=runs)


def after(case, library):
    last, seen = LastPass(library), answered(case, library)
    last.remember(case, seen, judge(case, expect(case, library), seen, library))
    return last


@pytest.mark.parametrize(
    "glob", ["Clip/*/float32/*/len259", "Cast/*/float64-*/values", "ReduceMax/*/float16/*/2x3x4x5", "Exp/*/float32"]
)
def test_a_twins_verdict_is_the_one_that_judging_gives(library, glob):
    last, shared = LastPass(library), 0
    for case in in_order(library, glob):
        seen = answered(case, library)
        verdict = judge(case, expect(case, library), seen, library)
        if taken := last.verdict_for(case, seen):
            assert taken.model_dump_json() == verdict.model_dump_json(), case.id
            shared += 1
        last.remember(case, seen, verdict)
    assert shared


def test_any_difference_in_what_came_back_has_a_twin_judged(library):
    constant, fed = in_order(library, *FORM_TWINS)
    last, seen = after(constant, library), answered(fed, library)
    *earlier, final = seen.runs
    array = final.outputs[0].array
    assert earlier
    assert last.verdict_for(fed, seen)
    for runs in (
        earlier,
        [*earlier, ObservedRun([Output.of(np.nextafter(array, np.float32(100)))])],
        [*earlier, ObservedRun([Output.of(array.view(np.int32))])],
        [*earlier, ObservedRun([Output.of(array[None])])],
        [*earlier, ObservedRun([Output("float32", array.shape, None)])],
        [*earlier, replace(final, changed={"x": array})],
    ):
        assert last.verdict_for(fed, replace(seen, runs=runs)) is None
    assert last.verdict_for(fed, replace(seen, status="error")) is None


def test_the_same_outputs_do_not_answer_another_question(library):
    constant, fed = in_order(library, *FORM_TWINS)
    last, seen = after(constant, library), answered(fed, library)
    other_bound = {**fed.runs[-1], "max": np.asarray(5, np.float32)}
    assert last.verdict_for(replace(fed, runs=(*fed.runs[:-1], other_bound)), seen) is None
    for change in ({"version": 12}, {"op": "Identity"}, {"attributes": {"min": 0.0}}, {"in_place": True}):
        program = replace(fed.program, nodes=(replace(fed.node, **change),))
        assert last.verdict_for(replace(fed, program=program), seen) is None


@pytest.mark.parametrize(
    ("op", "alike"),
    [
        ("Clip", {(11, 12)}),  # by their corners
        ("Softmax", set()),
        ("Cast", {*combinations((6, 9, 13), 2), *combinations((19, 21, 23), 2), *combinations((24, 25, 28), 2)}),
    ],
)
def test_versions_are_alike_only_where_the_spec_cannot_tell_them_apart(library, op, alike):
    spec = library[op]
    assert {(a, b) for a, b in combinations(spec.versions, 2) if meaning_at(spec, a) == meaning_at(spec, b)} == alike
