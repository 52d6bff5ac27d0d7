import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
import onnx
import pytest

from opconform import dtypes
from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.graph.onnx_model import to_onnx
from opconform.oracle.answers import expect
from opconform.resources import bundled
from opconform.sources.catalogue.build import build_case
from opconform.sources.catalogue.pinned import PinnedFile, read_pinned
from opconform.sources.catalogue.selection import Selection, select
from opconform.spec.literals import literal_tensor
from opconform.spec.numbers import widen
from opconform.verdict.judge import judge


def case_named(core, name, seed=0):
    return build_case(next(plan for plan in core.plans if plan.id == name), core.library, seed)


def test_ids_are_unique_and_need_no_quoting(core):
    ids = [plan.id for plan in core.plans]
    assert len(set(ids)) == len(ids) >= 3000
    assert all(re.fullmatch(r"[\w.-]+(/[\w.-]+){5}", each, re.ASCII) for each in ids)


def test_every_model_that_onnx_defines_passes_the_full_checker(core):
    for plan in core.plans:
        if not plan.scenario.extension:
            onnx.checker.check_model(to_onnx(core.build(plan).program, core.library), full_check=True)


def test_onnx_core_leaves_out_print_and_the_extensions(core, library):
    plans = select(Selection(profile="onnx-core"), library).plans
    assert {plan.id for plan in plans} == {
        p.id for p in core.plans if p.spec.op != "Print" and not p.scenario.extension
    }


def test_every_version_and_dtype_meets_every_form_and_size(core):
    seen = defaultdict(set)
    for plan in core.plans:
        if plan.spec.op == "Clip" and plan.version > 6:
            seen[plan.version, plan.dtype] |= {plan.form, plan.id.rpartition("/")[2]}
    assert len(seen) == 3 + 11 + 12
    wanted = {"constant", "fed", "node", "plain", "rank0", "rank8", "empty", "dynamic", "rerun", "new-bounds"}
    assert all(found >= {*wanted, "len65603", "len1048643", "after-clip"} for found in seen.values())


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "int8", "uint8", "int16", "uint16"])
def test_small_types_are_tried_on_every_value(core, dtype):
    x = case_named(core, f"Clip/13/{dtype}/both/fed/every-value").runs[0]["x"]
    assert len(np.unique(x.view(dtypes.bits_type(dtype)))) == 256**x.itemsize


def test_each_special_value_visits_every_position_of_body_and_tail(core):
    x = np.array([run["x"] for run in case_named(core, "Clip/13/float32/both/constant/len67").runs])
    subnormal = (x != 0) & (abs(x) < np.finfo(np.float32).smallest_normal)
    for special in (np.isnan(x), x == np.inf, x == -np.inf, subnormal, (x == 0) & np.signbit(x), x == 6):
        assert special.any(axis=0).all()


@pytest.mark.parametrize(
    ("dtype", "values"),
    [("int64", [2**24 + 1, 2**31, 2**32 + 3, 2**53 + 1]), ("uint64", [2**63 + 3]), ("float64", [1 + 2**-40, 1e39])],
)
def test_values_that_betray_a_narrower_type_are_there(core, dtype, values):
    assert set(values) <= set(case_named(core, f"Clip/13/{dtype}/min-only/fed/len259").runs[0]["x"].tolist())


def test_the_seed_changes_only_the_random_fill(core, library):
    first, second = (case_named(core, "Clip/13/float32/both/fed/len259", seed) for seed in (0, 1))
    same = first.runs[0]["x"].view(np.uint32) == second.runs[0]["x"].view(np.uint32)
    assert first.program == second.program
    assert 0 < same.sum() < same.size
    assert {np.inf, -3, 6} <= set(first.runs[0]["x"][same].tolist())
    assert [plan.id for plan in select(Selection(seed=1), library).plans] == [plan.id for plan in core.plans]


def test_the_other_ops_of_a_chain_get_only_finite_values(core):
    chains = [core.build(plan) for plan in core.plans if plan.scenario.before and plan.dtype in dtypes.FLOATS]
    guarded = [case for case in chains if case.program.nodes[0].op in ("Relu", "Conv")]
    assert len(guarded) > 100
    assert all(np.isfinite(widen(run["x"])).all() for case in guarded for run in case.runs)


@pytest.mark.parametrize("op", sorted(path.stem for path in (bundled("cases") / "pinned").glob("*.yaml")))
def test_the_oracle_accepts_the_right_value_of_each_pinned_case(library, op):
    suite = select(Selection(cases=(f"{op}/*/pinned/*",)), library)
    for plan, pinned in zip(suite.plans, read_pinned(library[op]).parse(PinnedFile).cases.values(), strict=True):
        case = suite.build(plan)
        outputs = [Output.of(literal_tensor(pinned.expect[v.name], v.dtype, plan.types)) for v in case.program.outputs]
        observation = Observation("ran", runs=[ObservedRun(outputs)] * len(case.runs))
        assert not judge(replace(case, watch=None), expect(case, library), observation, library).failed, case.id
