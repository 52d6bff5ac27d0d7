"""How unjudged cases count."""

import pytest

from opconform.certificate.claim import Claim, ClaimFile
from opconform.certificate.scope import scope_of
from opconform.certificate.tally import CaseFacts, Tally
from opconform.results.model import ResultLine


def tallied(outcomes, waived=None):
    """`outcomes` are those of Clip's cases, by dtype."""
    claim = Claim(format=1, waivers=[{"cases": waived, "reason": "Why not."}] if waived else [])
    tally = Tally(scope_of("onnx-core@1", 0, ClaimFile(claim)))
    for dtype, listed in outcomes.items():
        for number, outcome in enumerate(listed):
            case = f"Clip/13/{dtype}/both/fed/len{number}"
            result = ResultLine(backend="b", case=case, op="Clip", dtype=dtype, outcome=outcome, elements=5)
            tally.add(result, CaseFacts(13, None))
    return tally


@pytest.mark.parametrize("waived", [None, "Clip/13"])
def test_they_are_counted_apart_and_deny_nothing(waived):
    tally = tallied({"float32": ["pass", "unjudged", "unjudged"]}, waived)
    summary = tally.summary(2)
    assert tally.obstacles() == []
    assert (summary.total.passed, summary.total.unjudged, summary.total.waived, summary.total.claimed) == (1, 2, 0, 3)
    assert summary.elements == 5


def test_they_cannot_stand_for_a_dtype():
    (obstacle,) = tallied({"float32": ["pass"], "float16": ["unjudged"]}).obstacles()
    assert obstacle.text == "Clip: no case passed in float16, which the claim includes"


def test_they_cannot_stand_for_a_claim():
    obstacles = tallied({"float32": ["unjudged"]}, "Clip").obstacles()
    assert [obstacle.text for obstacle in obstacles] == ["No case passed, so there is nothing to certify"]


def test_a_dtype_with_nothing_judged_can_be_waived_and_is_not_listed_as_passed():
    tally = tallied({"float32": ["pass", "unjudged"], "float16": ["unjudged"]}, "Clip/*/float16")
    summary = tally.summary(2)
    assert tally.obstacles() == []
    assert (summary.total.unjudged, summary.total.waived, summary.waived) == (1, 1, (1,))
    assert summary.ops["Clip"].dtypes == ("float32",)
