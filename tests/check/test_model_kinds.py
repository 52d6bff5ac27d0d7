"""Models as people have them, on a backend that computes them rightly."""

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

from opconform.sources.model import value_store
from support.models import ORT, accused, check, layers, normal, outcomes, parsed, whole


def is_cleared(report):
    return report.status == 0 and whole(report).outcome == "pass" and set(outcomes(report).values()) == {"pass"}


def test_each_node_and_the_runs_around_it_are_judged_and_nothing_is_printed(capfd, monkeypatch):
    monkeypatch.setattr(value_store, "_IN_MEMORY_BYTES", 0)
    report = check(layers(2), dims={"rows": 100})
    assert is_cleared(report)
    assert report.overview.headline == ("pass", "No fault: 12 of 12 nodes judged")
    assert ("act0", "down0", "bias0", "skip0", "shrink0") in {result.nodes for result in report.results}
    assert 0 < whole(report).distance.error < 2 * whole(report).distance.spread < 1e-5
    assert any("made up: x [100, 48]" in note for note in report.overview.notes)
    assert capfd.readouterr() == ("", "")


def test_an_old_model_with_unnamed_nodes_out_of_order_and_initializers_among_its_inputs():
    graph = """(int64[batch, length] ids, int64[batch, length] mask, float[5, 4] table) => (float[?, ?, 4] y) {
        y = Mul(soft, column)  soft = Softmax<axis = 2>(rows)  rows = Gather(table, ids)
        real = Cast<to = 1>(mask)  column = Unsqueeze<axes = [2]>(real) }"""
    model = parsed(graph, 8, table=normal(5, 4))
    model.ir_version = 3
    report = check(model)
    assert is_cleared(report)
    assert outcomes(report).keys() == {"y", "soft", "rows", "real", "column"}
    (lookup,) = [result for result in report.results if result.nodes == ("rows",)]
    assert "constant table" in lookup.program


def test_local_functions_loops_sequences_and_random_nodes():
    graph = """(float[3, 40] x) => (float[3, 40] y) {
        [noise] n = RandomNormalLike(x)  s = local.Blend(x, n)
        [loop] t = Loop(trips, "", s) <body = body (int64 i, bool go, float[3, 40] v) => (bool on, float[3, 40] w) {
            on = Identity(go)  u = Tanh(v)  w = Add(u, x) }>
        [pack] q = SequenceConstruct(s, t)  [pick] y = SequenceAt(q, one) }"""
    function = '<domain: "local", opset_import: ["": 17]> Blend (a, b) => (c) { d = Mul(a, b)  c = Add(d, a) }'
    report = check(parsed(graph, imports=', "local": 1', functions=function, trips=np.int64(5), one=np.int64(1)))
    assert is_cleared(report)
    assert report.overview.headline[1] == "No fault: 6 of 6 nodes judged"
    assert any("1 random node: 'noise'" in note for note in report.overview.notes)


@pytest.mark.parametrize(("op", "whole_outcome"), [("com.microsoft.Gelu", "unjudged"), ("acme.Twist", "unsupported")])
def test_a_node_with_no_spec_is_named_and_those_after_it_are_judged(op, whole_outcome):
    graph = f"(float[4, 8] x) => (float[4, 8] y) {{ a = Neg(x)  [odd] b = {op}(a)  y = Exp(b) }}"
    report = check(parsed(graph, imports=f', "{op.rpartition(".")[0]}": 1'))
    assert outcomes(report) == {"a": "pass", "odd": "unjudged", "y": "pass"}
    assert (report.status, whole(report).outcome) == (0, whole_outcome)
    assert report.overview.headline[1] == "No fault: 2 of 3 nodes judged"
    assert any("'odd'" in note and "no spec" in note for note in report.overview.notes)


@pytest.mark.parametrize("by_path", [False, True])
def test_external_data_and_a_folder_of_inputs(tmp_path, monkeypatch, by_path):
    if by_path:
        monkeypatch.setattr("opconform.limits.SENT_MODEL_BYTES", 0)
    onnx.save(layers(1), tmp_path / "model.onnx", save_as_external_data=True, location="weights.bin")
    (tmp_path / "test_data_set_0").mkdir()
    onnx.save_tensor(numpy_helper.from_array(normal(3, 48)), tmp_path / "test_data_set_0/input_0.pb")
    assert is_cleared(check(tmp_path / "model.onnx", inputs=tmp_path / "test_data_set_0"))


def test_strings_in_and_out():
    graph = "(string[3] x) => (string[6] y) { y = Concat<axis = 0>(x, more) }"
    model = parsed(graph, more=np.array(["d", "", "é"], object))
    assert is_cleared(check(model, inputs={"x": np.array(["a", "b c", "ß"])}))


def test_a_pool_with_ties_has_one_answer_if_its_indices_are_not_asked_for():
    graph = "(float[1, 1, 40] x) => (float[1, 1, 39] y) { r = Relu(x)  y = MaxPool<kernel_shape = [2]>(r) }"
    assert is_cleared(check(parsed(graph)))


def test_an_index_out_of_range_is_named_and_accuses_nobody():
    model = parsed("(int64[2] ids) => (float[2] y) { [lookup] r = Gather(table, ids)  y = Neg(r) }", table=normal(5))
    report = check(model, inputs={"ids": np.array([1, 7])})
    assert (report.status, report.findings) == (3, [])
    assert "'lookup' has no one answer on these inputs (index-out-of-range)" in report.why_incomplete[0]


@pytest.mark.thorough
def test_a_rounding_that_flips_in_a_quantised_model_is_no_fault():
    graph = """(float[64, 256] x) => (float[64, 64] y) {
        s = MatMul(x, W)  t = Tanh(s)  q = QuantizeLinear(t, step, zero)  y = DequantizeLinear(q, step, zero) }"""
    model = parsed(graph, W=normal(256, 64, scale=0.05), step=np.float32(2**-15), zero=np.int16(0), opset=21)
    report = check(model, inputs=[{"x": normal(64, 256, seed=seed)} for seed in range(3)])
    wholes = [result for result in report.results if result.nodes == ()]
    assert (report.status, {result.outcome for result in wholes}) == (0, {"pass"})
    assert max(result.distance.error for result in wholes) > 5e-7


def test_a_model_that_amplifies_rounding_is_said_to_and_no_backend_is_blamed():
    graph = "(float[500] x) => (float[500] y) { [far] a = Add(x, big)  [back] b = Sub(a, big)  [last] y = Tanh(b) }"
    report = check(parsed(graph, big=np.float32(1e7)))
    assert (report.status, report.findings, whole(report).outcome) == (0, [], "unjudged")
    (note,) = [note for note in report.overview.notes if "amplifies rounding" in note]
    assert note.endswith("It grows most at 'back' (Sub).")


@pytest.mark.thorough
def test_a_backend_that_does_not_read_onnx_judges_the_nodes_that_it_maps():
    pytest.importorskip("torch")
    report = check(layers(1), "torch-cpu")
    assert (report.status, whole(report).outcome) == (0, "unsupported")
    assert set(outcomes(report).values()) == {"pass"}


@pytest.mark.thorough
def test_shards_merge_into_the_whole_check(tmp_path):
    from opconform.reports.overview import Overview
    from opconform.results.file import read_run
    from opconform.results.merge import merge

    folders = [check(layers(2), shard=(n, 2), out=tmp_path / str(n)).out for n in (1, 2)]
    assert (
        Overview(merge({folder: read_run(folder) for folder in folders})).headline[1].endswith("12 of 12 nodes judged")
    )


@pytest.mark.thorough
def test_on_a_cluster():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert is_cleared(check(layers(1), ORT, scheduler=cluster.scheduler_address, jobs=None))


@pytest.mark.thorough
def test_a_model_of_more_than_2_gb(tmp_path):
    count, rows, width = 9, 2**16, 2**10
    lines = [f"g{n} = Gather(T{n}, ids)" for n in range(count)]
    terms = ", ".join(f"g{n}" for n in range(count))
    model = parsed(f"(int64[8] ids) => (float[8, {width}] y) {{ {' '.join(lines)}  y = Sum({terms}) }}")
    with (tmp_path / "weights.bin").open("wb") as file:
        for n in range(count):
            file.seek(offset := n * rows * width * 4)
            file.write(normal(8, width, seed=n).tobytes())
            tensor = model.graph.initializer.add(name=f"T{n}", data_type=1, dims=[rows, width], data_location=1)
            for key, value in {"location": "weights.bin", "offset": offset, "length": rows * width * 4}.items():
                tensor.external_data.add(key=key, value=str(value))
        file.truncate(count * rows * width * 4)
    onnx.save(model, tmp_path / "model.onnx")
    assert is_cleared(check(tmp_path / "model.onnx", inputs={"ids": np.arange(8)}))


def test_a_node_that_only_a_runtime_takes_is_named_and_the_rest_is_judged():
    """ONNX wants each axis once."""
    graph = """(float[2, 4] x) => (y, z) { [total] r = ReduceSum(x, axes)  [sum] y = Add(x, r)  [root] z = Exp(x) }"""
    assert outcomes(check(parsed(graph, axes=[1, 1]))) == {"total": "unjudged", "sum": "pass", "root": "pass"}


def test_an_unbind_that_counts_on_keepdims_beside_a_split_is_a_finding_and_no_refusal():
    """ONNX says that keepdims is then ignored, and ONNX Runtime heeds it."""
    graph = """(float[2, 3] x) => (y) {
        [unbind] rows = SplitToSequence<keepdims=0>(x, one)  [pick] row = SequenceAt(rows, one)
        [join] y = Concat<axis=0>(row, tail)
    }"""
    report = check(parsed(graph, one=np.int64(1), tail=normal(2)), diagnosis_time=0)
    assert (report.status, accused(report)) == (1, [("unbind", "pick")])
