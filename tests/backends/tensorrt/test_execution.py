"""The execution code, with the real builder and a stand-in for the runtime and the driver."""

import importlib
from importlib.util import find_spec

import pytest

from opconform.adapter import Unsupported, Unusable
from support.commands import opconform
from support.cuda_driver import ILLEGAL_ADDRESS, Driver
from support.in_process import verdicts
from support.shipped import ROOT, shipped, started
from support.tensorrt_runtime import StandIn, write_outputs

pytestmark = pytest.mark.skipif(not find_spec("tensorrt_rtx_bindings"), reason="run scripts/nvidia-wheels")
SIMPLE = "Clip/13/float32/both/fed/len259"


@pytest.fixture
def stand_in(monkeypatch):
    trt = importlib.import_module("tensorrt_rtx" if find_spec("tensorrt_rtx") else "tensorrt_rtx_bindings")
    return StandIn(monkeypatch, trt, Driver(monkeypatch))


def start(name="TensorRtRtx"):
    return started(getattr(shipped("tensorrt", "adapter"), name))


@pytest.fixture
def run(stand_in, library):
    adapter = start()
    return lambda *patterns: verdicts(adapter, "tensorrt", library, *patterns)


def outcomes(judged):
    return {verdict.outcome for verdict in judged.values()}


@pytest.mark.parametrize("name", ["TensorRtRtx", "TensorRtRtxOnnx"])
@pytest.mark.thorough
def test_every_dtype_shape_and_form_passes_from_shared_engines(stand_in, library, name):
    layouts = ("rank0", "rank8", "empty*", "dynamic*", "rerun", "new-bounds", "computed-bounds")
    patterns = [f"Clip/13/{dtype}/*/*/{layout}" for dtype in ("float32", "int64") for layout in layouts]
    patterns += [f"Clip/13/{dtype}/*/*/len3" for dtype in ("float16", "int32")]
    patterns += ["Clip/13/bfloat16/both/*/len259", "Clip/13/float32/both/*/after-*", "Clip/13/*32/*/*/shared-relu"]
    patterns += ["ThresholdedRelu/22/*float16/*/*/dynamic", "Print/1/bool/*/*/len259", "Print/1/uint8/*/*/len259"]
    judged = verdicts(start(name), "tensorrt", library, *patterns)
    ran = {case: verdict for case, verdict in judged.items() if verdict.outcome != "unsupported"}
    assert {case: verdict for case, verdict in ran.items() if verdict.outcome != "pass"} == {}
    assert set(judged) - set(ran) <= {f"Clip/13/{t}32/both/constant/shared-relu" for t in ("int", "uint")}
    assert len(ran) > 50
    assert len(stand_in.built) <= 4  # the probe, and one for each opset


def test_ranks_that_a_layer_does_not_take_are_reshaped(run):
    vectors = [
        f"{op}/default/plain/planted-len19" for op in ("ArgMax/13/int32", "ArgMin/13/int32", "Softmax/13/float32")
    ]
    judged = run(
        *vectors, "ReduceSum/*/float32/*/*/rank0", "ReduceMax/*/float32/*/*/rank0", "ArgMax/13/int32/*/*/2x3x4x5"
    )
    assert {"ReduceMax", "ReduceSum", "ArgMax", "ArgMin", "Softmax"} == {case.split("/")[0] for case in judged}
    assert {case: verdict.message for case, verdict in judged.items() if verdict.outcome != "pass"} == {}


def test_the_layers_of_the_array_ops_are_set_up_as_their_specs_say(run):
    judged = run(
        "Conv/22/float32/geometry/*/1d_[su]*",
        "Conv/22/float32/geometry/*/[23]d_unequal*",
        "MatMul/13/float32/shapes/*/*vector*",
        "Gather/13/float32-int64/axes/*/*axis*",
        "Transpose/25/int32/*",
        "LayerNormalization/17/float16-float32/changing/*",
    )
    passed = {case.split("/")[0] for case, verdict in judged.items() if verdict.outcome == "pass"}
    assert passed == {"Conv", "MatMul", "Gather", "Transpose", "LayerNormalization"}
    for case, verdict in judged.items():
        assert verdict.outcome == ("unsupported" if "/dynamic-width" in case else "pass"), (case, verdict.message)


@pytest.mark.parametrize("case", ["Where/16/uint8/default/plain/len67", "Cast/28/int64-uint8/*/*/int64-and-back"])
def test_a_layer_that_lacks_uint8_is_a_refusal(run, case):
    (verdict,) = run(case).values()
    assert verdict.outcome == "unsupported"
    assert "has datatype UInt8" in verdict.message


def test_the_parser_keeps_its_own_rank_limits_and_refuses_fed_axes(stand_in, library):
    vector, fed = "Softmax/13/float32/default/plain/planted-len19", "ReduceSum/13/float32/last/fed/2x3x4x5"
    judged = verdicts(start("TensorRtRtxOnnx"), "tensorrt", library, vector, fed)
    assert (judged[vector].outcome, judged[fed].outcome) == ("error", "unsupported")
    assert "at least 2 dimensions are required" in judged[vector].message


def test_a_parameter_that_is_dropped_with_nothing_logged_is_a_wrong_value(run, monkeypatch):
    monkeypatch.setattr(shipped("tensorrt", "library").Library, "take_errors", lambda self: "")
    assert outcomes(run("ThresholdedRelu/22/float32/infinite/attribute/len259")) == {"wrong-value"}


def test_rtx_compiles_a_new_shape_before_it_runs_it(run, stand_in):
    assert outcomes(run("Clip/13/float32/*/fed/dynamic")) == {"pass"}
    assert {engine.strategy for engine in stand_in.built} == {"EAGER"}


def test_tf32_is_off(run, stand_in):
    run(SIMPLE)
    assert {engine.tf32 for engine in stand_in.built} == {False}
    assert start().environment().details["tf32"] == "off"


def test_debug_tensors_give_the_records_of_their_own_program_alone(run):
    judged = run("Print/1/*/*/*/effect*", "Print/1/*float16/*/*/payload-*", "Print/1/int64/*/*/payload-*")
    assert {case: verdict.message for case, verdict in judged.items() if verdict.outcome != "pass"} == {}
    assert "checkpoint holds [" in judged["Print/1/float32/message/attribute/effect"].stdout


def test_a_missing_synchronise_would_be_seen(run, monkeypatch):
    monkeypatch.setattr(shipped("tensorrt", "device").Stream, "synchronise", lambda self: None)
    assert outcomes(run(SIMPLE)) == {"wrong-value"}


@pytest.mark.parametrize("address", [lambda real: 0, lambda real: real + 4], ids=["null", "misaligned"])
def test_a_bad_pointer_would_be_refused(run, stand_in, monkeypatch, address):
    allocate = stand_in.driver.allocate
    monkeypatch.setattr(stand_in.driver, "allocate", lambda size: address(allocate(size)))
    assert "set_tensor_address failed" in run(SIMPLE)[SIMPLE].message


def test_an_unset_shape_would_be_refused(run, monkeypatch):
    monkeypatch.setattr(shipped("tensorrt", "execution").Engine, "_set_shape", lambda *_: None)
    assert outcomes(run("Clip/13/float32/*/fed/dynamic")) == {"error"}


@pytest.mark.parametrize(
    "call",
    [
        "deserialize_cuda_engine",
        "create_runtime_config",
        "create_execution_context",
        "set_input_shape",
        "set_tensor_address",
        "set_debug_listener",
        "set_tensor_debug_state",
        "execute_async_v3",
    ],
)
def test_every_return_value_is_checked(run, stand_in, call):
    stand_in.failing = call
    (verdict,) = run(
        "Print/1/float32/*/*/payload-len5" if "debug" in call else "Clip/13/float32/*/fed/dynamic"
    ).values()
    assert verdict.outcome == "error"
    assert f"{call} failed" in verdict.message


def test_an_output_that_is_not_written_does_not_show_the_last_answer(run, stand_in):
    assert outcomes(run("Clip/13/int32/*/fed/len1")) == {"pass"}
    stand_in.kernel = lambda *_: None
    (verdict,) = run("Clip/13/int32/*/fed/len1").values()
    assert verdict.outcome == "wrong-value"
    assert str(0xA5A5A5A5 - 2**32) in str(verdict.mismatch.elements[0])


def test_a_write_to_an_input_is_seen(run, stand_in):
    def kernel(engine, tensors, values):
        write_outputs(engine, tensors, values)
        tensors[engine.inputs[0]][...] = 0

    stand_in.kernel = kernel
    assert run(SIMPLE)[SIMPLE].message == "the input x was overwritten"


def test_a_sticky_error_lands_on_its_case_and_asks_for_a_restart(stand_in, library):
    adapter = start()
    stand_in.kernel = lambda *_: setattr(stand_in.driver, "sticky", ILLEGAL_ADDRESS)
    assert "CUDA_ERROR_ILLEGAL_ADDRESS" in verdicts(adapter, "tensorrt", library, SIMPLE)[SIMPLE].message
    assert not adapter.healthy()


def test_a_program_that_spoils_a_build_is_found_by_halving(run, stand_in):
    stand_in.unbuildable = lambda engine: (33,) in engine.shapes.values()
    judged = run(*(f"Clip/13/float32/*/fed/len{size}" for size in ("?", "??")))
    assert [case.rpartition("/")[2] for case, verdict in judged.items() if verdict.outcome != "pass"] == ["len33"]
    assert len(stand_in.built) < 0.7 * len(judged)


def test_a_case_that_is_tried_again_alone_gets_its_own_engine_once(run, stand_in):
    run(SIMPLE, "Clip/13/float32/*/fed/len3")
    run(SIMPLE)
    run(SIMPLE)
    assert [len(engine.outputs) for engine in stand_in.built] == [1, 2, 1]


def test_the_buffers_of_an_old_pack_are_freed(run, stand_in):
    before = len(stand_in.driver.memory)
    run(SIMPLE, "Clip/13/float32/both/fed/len67")
    run("Clip/13/int32/both/fed/len259", "Clip/13/int32/both/fed/len67")
    assert len(stand_in.driver.memory) == before + 8


def test_a_full_gpu_is_not_the_backends_fault(run, stand_in):
    stand_in.driver.free = 100
    assert outcomes(run(SIMPLE)) == {"not-run"}


def test_a_gpu_too_old_for_a_dtype_is_a_refusal():
    failure = shipped("tensorrt", "library").failure
    assert isinstance(failure("Networks with BF16 precision require hardware with BF16 support."), Unsupported)
    assert isinstance(failure("Could not find any implementation for node y"), RuntimeError)


def test_a_gpu_that_cannot_run_one_layer_is_not_usable(stand_in):
    stand_in.failing = "deserialize_cuda_engine"
    with pytest.raises(Unusable, match="cannot run one layer on Test GPU"):
        start()


def test_the_environment_names_the_gpu(stand_in):
    environment = start().environment()
    assert environment.device == "Test GPU"
    assert environment.details["tensorrt-rtx-cu13-libs"] == environment.version


def test_the_stand_in_is_not_a_backend(tmp_path):
    file = ROOT / "tests/support/tensorrt_runtime.py"
    done = opconform("run", "-b", file, "--case", SIMPLE, "--out", tmp_path)
    assert done.returncode == 3
    assert "subclass of Adapter" in " ".join((done.stdout + done.stderr).split())
