"""A QuantizeLinear and the DequantizeLinear after it may be computed as one op, and no less exactly than that."""

import numpy as np
import pytest

from support.graphs import graph, verdict_on

PAIR = "q = QuantizeLinear(x, scale, zero); y = DequantizeLinear(q, scale, zero)"


def from_the_ends(codes, scale, zero):
    limits = np.iinfo(zero.dtype)
    low, high = (np.float32(end - int(zero)) * scale for end in (limits.min, limits.max))
    step = (high - low) / np.float32(limits.max - limits.min)
    return (codes - limits.min).astype(np.float32) * step + low


@pytest.mark.parametrize("zero", [np.uint8(3), np.uint8(200), np.int8(-5), np.uint16(40_001)], ids=repr)
@pytest.mark.parametrize("scale", np.float32([0.1, 0.7, 0.0123]))
def test_the_formula_of_the_ends_passes_in_a_pair_and_not_alone(scale, zero):
    codes = np.arange(-3, 50) + int(zero)
    exact, fused = (codes - int(zero)).astype(np.float32) * scale, from_the_ends(codes, scale, zero)
    pair = graph(PAIR, x=exact, scale=scale, zero=zero)
    assert verdict_on(pair, fused).outcome == "pass"
    assert verdict_on(pair, exact + scale / 30).outcome == "wrong-value"
    alone = graph("y = DequantizeLinear(q, scale, zero)", q=codes.astype(zero.dtype), scale=scale, zero=zero)
    assert verdict_on(alone, exact + scale * 2**-15).outcome == "wrong-value"
