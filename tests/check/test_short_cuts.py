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


def both_verdicts(nodes, x, spoil, **weights):
    """The outcome and the elements with the short cuts and without, for the traced output after `spoil`."""
    library = Library()
    model = parsed(f"(float{list(x.shape)} x) => (y) {{ {nodes} }}", **weights)
    parts = Parts(trace_of(load_model(model), {"x": x}, library, None), library)
    case = parts.traced_case(tuple(range(len(parts.steps))))
    observation = Observation("ran", runs=[ObservedRun([Output.of(spoil(parts.trace.tensor("y")))])])
    verdicts = [examine_observation(case, observation, library, None, short_cuts=s).verdict for s in (True, False)]
    return [(verdict.outcome, verdict.elements) for verdict in verdicts]


def with_last_rows(array, value, rows=2):
    changed = array.copy()
    changed[-rows:] = value
    return changed


@pytest.fixture
def small_slabs(monkeypatch):
    monkeypatch.setattr("opconform.sources.model.slabs._SLAB_ELEMENTS", 64)


@pytest.mark.usefixtures("small_slabs")
@pytest.mark.parametrize(
    ("op", "indices"), [("Gather", np.arange(32)), ("GatherElements", np.arange(32)[:, None].repeat(8, 1))]
)
def test_a_cut_that_puts_indices_out_of_range_hides_no_wrong_value(op, indices):
    padded = with_last_rows(normal(32, 8), 0)  # so that its rows seem to depend on no other
    verdicts = both_verdicts(f"y = {op}(x, at)", padded, lambda y: with_last_rows(y, 5), at=indices)
    assert verdicts == [("wrong-value", 256)] * 2


@pytest.mark.usefixtures("small_slabs")
def test_a_cut_that_makes_a_node_invalid_leaves_it_to_be_judged_whole():
    x = np.zeros((1, 34, 8), np.float32)
    assert both_verdicts("y = Conv<group=2>(x, w)", x, np.negative, w=normal(34, 17, 1)) == [("pass", 272)] * 2


@pytest.mark.usefixtures("small_slabs")
@pytest.mark.parametrize(("rows", "outcome"), [(16, "wrong-value"), (32, "pass")])
def test_one_reading_must_explain_every_slab(rows, outcome):
    x = np.full((32, 8), np.nan, np.float32)
    assert both_verdicts("y = Sign(x)", x, lambda y: with_last_rows(y, 0, rows)) == [(outcome, 256)] * 2


def test_an_element_that_may_be_anything_is_not_counted_where_it_differs():
    x = with_last_rows(np.full((64, 64), 0.5, np.float32), 1)
    nodes, near = "e = Exp(x)  d = Sub(e, k)  y = Div(x, d)", np.nextafter(np.float32(np.e), np.float32(3))

    def spoil(y):
        return with_last_rows(np.nextafter(y, np.float32(0)), 7)

    assert both_verdicts(nodes, x, spoil, k=near) == [("pass", 62 * 64)] * 2
