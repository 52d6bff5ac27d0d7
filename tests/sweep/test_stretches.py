"""The short cut must never say more than the oracle would, so it is held to the oracle on every 16-bit value."""

from itertools import groupby

import numpy as np
import pytest

from opconform.errors import InputError
from opconform.oracle.answers import expect
from opconform.sources.sweep.plan import SweepRequest, plan_sweep
from opconform.sources.sweep.stretches import Stretches
from opconform.spec import numbers
from opconform.spec.library import Library

SPEC = """
format: 1
op: Mine
onnx: false
signatures: {1: {T: [float16]}}
inputs: {x: T}
outputs: {y: T}
meaning: {edge: 3, y: "%s"}
"""
CORNER = 'corners: {odd: {when: "%s", readings: {a: {why: a}, b: {why: b, set: {edge: 100}}}}}'


def stretches_hold(sweep):
    """Whether there are any. Fails if an answer is neither the input nor a constant on one."""
    plan, values = sweep.plans[0], sweep.values(range(2**16))
    stretches = Stretches(plan, sweep.varying)
    numbered = [stretches.holding(value, value) for value in numbers.widen(values).tolist()]
    for stretch, group in groupby(sorted(range(2**16), key=lambda at: numbered[at] or 0), key=numbered.__getitem__):
        if stretch is not None:
            inside = values[list(group)]
            for alternative in expect(sweep.case_on(plan, inside), sweep.library).batches[0].alternatives:
                answer = next(reversed(alternative.answers.values()))
                meant = numbers.widen(answer.value[0])
                assert numbers.same(meant, numbers.widen(inside)).all() or numbers.same(meant, meant[:1]).all()
                assert answer.low is None
                assert answer.undefined is None or len(np.unique(answer.undefined)) == 1
    return any(numbered)


@pytest.mark.parametrize(
    ("op", "dtype", "opset"),
    [("Clip", "float16", 6), ("Clip", "bfloat16", 13), ("Clip", "int16", 12), ("ThresholdedRelu", "float16", 22)],
)
def test_they_agree_with_the_oracle_in_every_setting(library, op, dtype, opset):
    tried = 0
    for setting in library[op].settings:
        try:
            sweep = plan_sweep(SweepRequest(op=op, dtype=dtype, opset=opset, setting=setting), library)
        except InputError:
            continue
        tried += 1
        assert stretches_hold(sweep)
    assert tried >= 4


@pytest.mark.parametrize(
    ("meaning", "corner", "has_stretches"),
    [
        ("where(x == edge + 2, 0, x)", None, True),
        ("maximum(minimum(x, edge), -edge)", "x > 50", True),
        ("x if -5 < x < 7 or not x < 90 else edge", "true", True),
        ("x + 0", None, False),
        ("-x", None, False),
        ("where(abs(x) > edge, x, 0)", None, False),
        ("where(x < x * x, x, 0)", None, False),
        ("minimum(x, edge)", "floor(x) == 77", False),
    ],
)
def test_only_a_spec_that_compares_and_selects_has_any(tmp_path, meaning, corner, has_stretches):
    (tmp_path / "Mine.yaml").write_text(SPEC % meaning + (CORNER % corner if corner else ""))
    sweep = plan_sweep(SweepRequest(op="Mine", dtype="float16"), Library([tmp_path]))
    assert stretches_hold(sweep) == has_stretches


def test_a_span_that_touches_a_bound_or_a_nan_is_in_none(library):
    sweep = plan_sweep(SweepRequest(op="Clip", dtype="float32"), library)
    holding = Stretches(sweep.plans[0], "x").holding
    assert holding(2, 5) == holding(5.5, 1.5) is not None
    assert {holding(*span) for span in [(2, 6), (6, 7), (5, 7), (-1, 0.5), (7, np.nan), (1e30, np.inf)]} == {None}
