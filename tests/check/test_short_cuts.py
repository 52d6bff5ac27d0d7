"""The quick ways to a pass let nothing through that the oracle would fail."""

import numpy as np
import pytest

from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.engine.examiner import examine_observation
from opconform.sources.model.loading import load_model
from opconform.sources.model.parts import Parts
from opconform.sources.model.trace import trace_of
from opconform.spec.library import Library
from opconform.verdict.traced import traced_verdict
from support.models import normal, parsed

RUNS = {
    "bias": ("a = MatMul(x, w)  y = Add(a, k)", True),
    "norm": ("m = ReduceMean<axes=[1]>(x)  c = Sub(x, m)  y = Mul(c, k)", True),
    "gelu": ("e = Erf(x)  p = Add(e, k)  y = Mul(x, p)", True),
    "step": ("a = MatMul(x, w)  b = Mul(a, many)  f = Floor(b)  y = Mul(f, k)", False),
    "ends-in-a-sum": ("t = Transpose(x)  y = MatMul(w, t)", False),
}


@pytest.mark.parametrize("name", RUNS)
def test_a_run_passes_by_a_short_cut_only_if_it_passes_without(name):
    (nodes, has_a_short_cut), library = RUNS[name], Library()
    model = parsed(f"(float[64, 64] x) => (y) {{ {nodes} }}", w=normal(64, 64), k=np.float32(1.3), many=np.float32(1e4))
    parts = Parts(trace_of(load_model(model), {"x": normal(64, 64, seed=1)}, library, None), library)
    case, right = parts.traced_case(tuple(range(len(parts.steps)))), parts.trace.tensor("y")
    last = np.arange(right.size).reshape(right.shape) == right.size - 1
    quick = set()
    for where in (last, True):
        for error in np.geomspace(1e-7, 1e-2, 11):
            output = (right * (1 + where * error)).astype(np.float32)
            observation = Observation("ran", runs=[ObservedRun([Output.of(output)])])
            if not np.array_equal(output, right) and (verdict := traced_verdict(case, observation, library)):
                thorough = examine_observation(case, observation, library, None, short_cuts=False).verdict
                assert (verdict.outcome, verdict.elements, verdict.digest) == (
                    "pass",
                    thorough.elements,
                    thorough.digest,
                )
                assert thorough.outcome == "pass"
                quick.add(error)
    assert bool(quick) == has_a_short_cut
    assert max(quick, default=0) < 1e-3
