import pytest

from opconform.api.inspection import select_cases
from opconform.errors import InputError
from opconform.reports.wording import selection_words
from opconform.sources.catalogue.narrowing import opset_of


@pytest.mark.parametrize(
    ("opset", "versions"),
    [
        (7, {"Softmax": 1, "Add": 7}),
        (12, {"Softmax": 11, "Add": 7, "Celu": 12}),
        (17, {"Softmax": 13, "Add": 14, "Celu": 12}),
    ],
)
def test_an_opset_selects_the_versions_in_force_there(opset, versions):
    plans = select_cases(ops=["Softmax", "Add", "Celu"], opset=opset).plans
    assert {(plan.spec.op, plan.version) for plan in plans} == set(versions.items())


def test_a_chain_that_needs_a_later_opset_is_left_out():
    everything, narrowed = (select_cases(cases="Clip/13", opset=opset) for opset in (None, 13))
    expected = [plan.id for plan in everything.plans if opset_of(plan, everything.library) <= 13]
    assert [plan.id for plan in narrowed.plans] == expected
    assert len(expected) < len(everything.plans)


def test_it_narrows_a_profile_and_the_reports_say_so():
    suite = select_cases(opset=13)
    assert {(plan.spec.op, plan.version) for plan in suite.plans} == {
        ("Clip", 13),
        ("ThresholdedRelu", 10),
        ("Print", 1),
    }
    assert selection_words(suite.selection, "core@1", None) == "core@1, opset 13"


@pytest.mark.parametrize("opset", [0, 999, "13"])
def test_an_opset_that_onnx_does_not_have_is_refused(opset):
    with pytest.raises(InputError, match="opset"):
        select_cases(opset=opset)
