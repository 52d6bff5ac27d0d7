"""The profile `quick`: a part of `all` that has every op, and catches every mutant that `all` catches."""

import json
import shutil

import pytest

import opconform
from opconform.certificate.published import op_digest
from opconform.errors import InputError
from opconform.graph.digest import case_digest
from opconform.lint.cover import SEEDS, Catches, choose_cases
from opconform.lint.mutants import is_alone, mutants_of
from opconform.sources.catalogue import chosen
from opconform.sources.catalogue.build import build_case
from opconform.sources.catalogue.selection import Selection, select
from opconform.spec.library import Library
from opconform.spec.profiles import load_profile
from support.commands import ROOT
from support.own_cases import LIBRARY, plans_for

QUICK = load_profile("quick")
ORT = "onnxruntime-cpu"
IN_CI = {"Add", "Clip", "Compress", "Concat", "EyeLike", "Gelu", "LRN", "ReduceMax", "SequenceAt", "Split", "TopK"}


def quick(library=LIBRARY, **selection):
    return select(Selection(profile="quick", **selection), library).plans


def ids(plans):
    return [plan.id for plan in plans]


def alone(op):
    return list(filter(is_alone, plans_for(op)))


def missed(plans, op, seed=0):
    """The mutants that these cases let live, and the op's others do not."""
    survivors = Catches(plans, LIBRARY).survivors(mutants_of(alone(op)), seed)
    uncatchable = Catches(alone(op), LIBRARY).survivors(survivors, seed)
    return [mutant.name for mutant in survivors if mutant not in uncatchable]


def test_it_has_every_op_and_was_chosen_by_the_specs_as_they_are():
    assert sorted({plan.op for plan in quick()}) == LIBRARY.ops
    stored = chosen.read_chosen(QUICK).ops
    assert list(stored) == LIBRARY.ops
    stale = [op for op in stored if stored[op].digest != op_digest(LIBRARY[op])]
    assert stale == [], "run: python scripts/profiles.py choose"


@pytest.mark.parametrize(
    "op", [pytest.param(op, marks=() if op in IN_CI else pytest.mark.thorough) for op in LIBRARY.ops]
)
def test_its_cases_are_those_of_all_and_catch_every_mutant_that_all_catches(op, thorough):
    plans, in_all = quick(ops=(op,)), {plan.id: plan for plan in plans_for(op)}
    for plan in plans:
        assert case_digest(build_case(plan, LIBRARY, 0)) == case_digest(build_case(in_all[plan.id], LIBRARY, 0))
    for seed in SEEDS if thorough else SEEDS[:1]:
        assert missed(plans, op, seed) == [], f"with seed {seed}"


@pytest.mark.parametrize("op", ["Gelu", "Trilu"])
def test_no_chosen_case_in_float32_is_to_spare(op):
    """A case in a rarer dtype does not make one spare."""
    plans = choose_cases(LIBRARY[op], LIBRARY)
    assert missed(plans, op) == []
    floats = [plan for plan in plans if plan.dtype == "float32"]
    assert len(floats) > 1
    for plan in floats:
        assert set(missed([other for other in floats if other is not plan], op)) > set(missed(floats, op)), plan.id


def test_a_mutant_is_caught_in_a_dtype_and_version_that_runtimes_have():
    """ScatterND has newer versions and rarer dtypes, in which one case could have caught several."""
    common = [plan for plan in quick(ops=("ScatterND",)) if plan.dtype == "float32" and plan.version <= 18]
    assert {plan.parameters.get("reduction") for plan in common} >= {None, "add", "mul", "max", "min"}


def test_a_users_spec_has_all_its_cases_and_the_other_ops_keep_theirs(tmp_path):
    shutil.copy(ROOT / "specs/Relu.yaml", tmp_path)
    shutil.copy(ROOT / "tests/frozen/spec-1/PeakToPeak.yaml", tmp_path)
    library = Library([tmp_path])
    own = select(Selection(ops=("PeakToPeak", "Relu")), library).plans
    assert ids(quick(library, ops=("Abs", "PeakToPeak", "Relu"))) == ids([*quick(ops=("Abs",)), *own])
    assert len(quick(ops=("Relu",))) < sum(plan.op == "Relu" for plan in own)


def test_filters_narrow_it_and_add_nothing():
    whole = quick(ops=("Add",))
    assert ids(quick(ops=("Add",), dtypes=("int64",))) == [plan.id for plan in whole if plan.dtype == "int64"] != []
    assert ids(quick(ops=("Add",), opset=13)) == [plan.id for plan in whole if plan.version == 13] != []
    with pytest.raises(InputError, match="no case in the profile 'quick' matches --op Add --dtype uint16"):
        quick(ops=("Add",), dtypes=("uint16",))


@pytest.mark.parametrize(
    ("op", "cases", "cause"),
    [
        ("Abs", None, "has no cases of Abs yet"),
        ("Abs", {"Abs/13/float32/gone/plain/values": ""}, "no longer makes"),
        ("Abs", {"Abs/5/float32/default/plain/values": ""}, "no longer makes"),
        ("Gather", {"Gather/13/float32-int32/gone/fed/rows": "0 0 0 0"}, "no longer makes"),
        ("Gather", {"Gather/13/float32-int32/every-dtype/fed/rows": "0 0 0 99"}, "no longer makes"),
        ("Gather", {"Gather/13/float32-int32/every-dtype/fed/renamed": "0 0 0 0"}, "no longer makes"),
    ],
)
def test_a_choice_that_no_longer_fits_its_spec_is_refused(op, cases, cause, tmp_path, monkeypatch):
    ops = {} if cases is None else {op: {"digest": "", "cases": cases}}
    (tmp_path / f"{QUICK.label}.json").write_text(json.dumps({"format": 1, "ops": ops}))
    monkeypatch.setattr(chosen, "profiles_folder", lambda: tmp_path)
    with pytest.raises(InputError, match=rf"{op}\.yaml.*{cause}.*profiles\.py choose"):
        quick(ops=(op,))


def test_a_baseline_of_all_gates_it_and_survives_its_update(tmp_path):
    """ONNX Runtime gets Bernoulli wrong."""
    pytest.importorskip("onnxruntime")
    baseline = tmp_path / "baseline.yaml"
    common = {"ops": "Bernoulli", "dtypes": "float16", "baseline": baseline, "jobs": 1, "diagnosis_time": 0}
    whole = opconform.run(ORT, profile="all", update_baseline=True, **common)
    pins = (tmp_path / "baseline.cases.json").read_text()
    part = opconform.run(ORT, profile="quick", **common)
    assert part.status == 0
    assert 0 < len(part.results) < len(whole.results)
    opconform.run(ORT, profile="quick", update_baseline=True, **common)
    assert (tmp_path / "baseline.cases.json").read_text() == pins


@pytest.mark.thorough
def test_onnx_runtime_runs_some_case_of_every_op_of_which_it_runs_any():
    pytest.importorskip("onnxruntime")

    def ops_that_ran(**selection):
        results = opconform.run(ORT, jobs=1, diagnosis_time=0, **selection).results
        return {result.op for result in results if result.outcome != "unsupported"}

    refused = sorted(set(LIBRARY.ops) - ops_that_ran(profile="quick"))
    assert 0 < len(refused) < 20
    assert ops_that_ran(profile="all", ops=refused) == set()
