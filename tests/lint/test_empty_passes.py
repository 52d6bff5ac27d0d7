"""Zeros, NaN, the input unchanged and an answer off by a tenth: none may pass a case in which it is plainly wrong."""

import re

import numpy as np
import pytest

from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.lint.empty_passes import Trial
from opconform.oracle.answers import expect
from opconform.sources.catalogue.build import build_case
from opconform.sources.catalogue.selection import Selection, select
from opconform.spec.library import Library
from opconform.verdict.judge import judge
from support.commands import ROOT, opconform
from support.own_cases import plans_for

SPEC = """\
format: {format}
op: Exp
extends: real
signatures: {{13: {{T: [floats]}}}}
meaning: {{y: exp(x)}}
accuracy: {accuracy}
"""


@pytest.mark.parametrize("op", Library().ops)
def test_no_shipped_case_has_an_empty_pass(op, library, thorough):
    plans = plans_for(op)
    trial = Trial(library).take(build_case(plan, library, 0) for plan in plans[:: 1 if thorough else 11])
    # That a bound bites nowhere can be said only of all the cases.
    assert [str(empty) for empty in trial.empty_passes if thorough or not empty.everywhere] == []
    assert len(trial.unjudged) <= 0.1 * len(plans)


def test_the_trial_finds_the_empty_passes_of_rules_1(library):
    first = library.under(1)
    suite = select(Selection(profile="all@1", cases=("Softmax/13/float16/*/259x259",)), first)
    assert "the right answer off by a tenth" in {
        empty.wrong_answer for empty in Trial(first).take(map(suite.build, suite.plans)).empty_passes
    }


def test_a_case_with_no_defined_answer_is_unjudged(library):
    suite = select(Selection(cases=("Clip/6/float16/inverted/attribute/after-conv",)), library)
    case = suite.build(suite.plans[0])
    seen = Observation("ran", runs=[ObservedRun([Output.of(np.zeros_like(run["x"]))]) for run in case.runs])
    now, before = (judge(case, expect(case, rules), seen, rules) for rules in (library, library.under(1)))
    assert [(now.outcome, now.elements), (before.outcome, before.elements)] == [("unjudged", 0), ("pass", 133)]


@pytest.mark.parametrize(
    ("spec_format", "accuracy", "status", "said"),
    [
        (2, "{ulps: 4}", 0, ""),
        (1, "{ulps: 1e9}", 2, "error: .*Exp.yaml:6: the bound is too loose"),
        (2, "{ulps: 4, floor: abs(y) / 5}", 2, "too loose: .*off by a tenth"),
        (2, "{ulps: 32}", 2, "in bfloat16, the bound rejects the right answer off by a tenth nowhere"),
        (1, "{ulps: 32}", 0, "warning: .*in bfloat16"),
    ],
)
def test_lint_gives_a_users_spec_the_same_check(spec_format, accuracy, status, said, tmp_path):
    (tmp_path / "Exp.yaml").write_text(SPEC.format(format=spec_format, accuracy=accuracy))
    done = opconform("lint", tmp_path)
    assert done.returncode == status, done.stderr
    assert re.search(said, done.stderr) if said else not done.stderr


def test_lint_names_the_cases_that_nothing_can_pass():
    done = opconform("lint", ROOT / "tests/frozen/spec-1-template/SumOfCubes.yaml")
    assert (done.returncode, "nothing is judged closely enough for a pass in" in done.stderr) == (0, True), done.stderr
