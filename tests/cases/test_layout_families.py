"""The families of the ops that lay out elements catch the mistakes that such ops invite, and pass right answers."""

import math
import re
from functools import cache

import numpy as np
import pytest

from opconform import dtypes
from opconform.oracle.answers import expect
from opconform.sources.catalogue.build import build_case
from opconform.sources.catalogue.selection import plans_of
from opconform.spec.library import Library
from opconform.spec.numbers import widen
from support.stand_ins import operands_of, outcome_of

LIBRARY = Library()


@cache
def plans(op):
    return plans_of(LIBRARY[op], LIBRARY)


def cases(op, pattern):
    built = (build_case(plan, LIBRARY, 0) for plan in plans(op) if re.search(pattern, plan.id))
    return [case for case in built if len(case.runs) == len(case.program.nodes) == 1]


def outcomes(op, pattern, compute):
    """`compute` takes the inputs and attributes by name."""
    return {
        outcome_of(case, [[np.asarray(compute(**operands_of(case), **case.node.attributes))]], LIBRARY)
        for case in cases(op, pattern)
    }


def ranged(*, accumulates, kept_in=None, counted_in="float64", extra=0):
    def compute(start, limit, delta, stash_type=None):
        working = dtypes.storage(kept_in or ("float32" if start.itemsize == 2 else start.dtype.name))
        span = np.asarray(widen(limit).item() - widen(start).item(), counted_in)
        count = max(math.ceil(span / delta.astype(counted_in)), 0) + extra
        first, step = start.astype(working), delta.astype(working)
        if accumulates:
            return np.add.accumulate(np.where(np.arange(count), step, first), dtype=working).astype(start.dtype)
        return (first + np.arange(count).astype(working) * step).astype(start.dtype)

    return compute


@pytest.mark.parametrize("accumulates", [False, True])
@pytest.mark.parametrize("counted_in", ["float32", "float64"])
def test_a_range_passes_whether_it_multiplies_or_adds(accumulates, counted_in):
    assert outcomes("Range", r"/b?float\d+/", ranged(accumulates=accumulates, counted_in=counted_in)) == {"pass"}


@pytest.mark.parametrize(
    ("pattern", "kept_in"),
    [
        ("/float16/many-entries/.*past-2p11", "float16"),
        ("/bfloat16/many-entries/", "bfloat16"),
        ("/float64/fractions/.*(tenths|thirds|thousands)", "float32"),
        ("/wide/.*past-2p24", "float32"),
        ("/int64/wide/.*past-2p53", "float64"),
    ],
)
def test_a_range_that_is_kept_in_a_narrower_type_is_caught(pattern, kept_in):
    assert outcomes("Range", pattern, ranged(accumulates=True, kept_in=kept_in)) == {"wrong-value"}


def test_a_rounded_count_passes_only_where_some_precision_gives_it():
    one_more = ranged(accumulates=False, counted_in="float32", extra=1)
    assert outcomes("Range", "/float32/limit-within-rounding/.*three-tenths", one_more) == {"pass"}
    assert outcomes("Range", "/float32/limit-within-rounding/.*ten-tenths", one_more) == {"wrong-shape"}
    too_many = ranged(accumulates=False, extra=1)
    assert outcomes("Range", "/float32/limit-within-rounding/.*three-tenths", too_many) == {"wrong-value"}


def test_no_model_of_range_declares_a_count_that_is_open_to_a_reading():
    for case in cases("Range", ""):
        if any(choice.answers["y"].any_size for choice in expect(case, LIBRARY).batches[0].alternatives):
            assert isinstance(case.program.outputs[0].shape[0], str), case.id


def test_an_unsqueeze_that_inserts_in_the_order_given_is_caught():
    def one_by_one(x, axes):
        for axis in axes:
            x = np.expand_dims(x, min(axis, x.ndim) if axis >= 0 else max(axis, -x.ndim - 1))
        return x

    assert "wrong-shape" in outcomes("Unsqueeze", "/float32/axes/", one_by_one)
    assert outcomes("Unsqueeze", "/float32/axes/", lambda x, axes: np.expand_dims(x, tuple(axes))) == {"pass"}


def test_an_expand_that_takes_the_greater_size_is_caught():
    def greater(x, sizes):
        return np.broadcast_to(x, np.maximum(x.shape, sizes))

    assert outcomes("Expand", "/ranks/.*one-to-zero", greater) == {"wrong-shape"}
    assert outcomes("Expand", "/axes/", greater) == {"pass"}
