"""The code of torch-cuda, with copies in host memory standing in for the GPU's."""

from importlib.util import find_spec
from types import SimpleNamespace
from unittest import mock

import pytest

from opconform.adapter import BadOption, Unusable
from support.cuda_driver import GIB, Driver
from support.in_process import verdicts
from support.shipped import shipped, started

pytestmark = pytest.mark.skipif(not find_spec("torch"), reason="torch is not installed")
CASE = "Clip/13/float32/both/fed/len259"


@pytest.fixture
def torch():
    import torch

    return torch


@pytest.fixture
def on_copies(torch):
    adapter = started(shipped("torch", "adapter").TorchCpu)
    adapter.place = shipped("torch", "execution").Gpu(torch.device("cpu"), lambda: None)
    return adapter


@pytest.mark.thorough
def test_copies_on_a_device_give_the_verdicts_of_the_arrays_themselves(on_copies, library):
    layouts = ("strided-*", "in-place*", "gradient", "empty*", "rank0", "dynamic-empty")
    patterns = [f"Clip/13/{dtype}/*/*/{layout}" for dtype in ("bfloat16", "int64") for layout in layouts[:2]]
    patterns += [f"*/float32/*/*/{layout}" for layout in layouts]
    copied = verdicts(on_copies, "torch", library, *patterns)
    assert copied == verdicts(started(shipped("torch", "adapter").TorchCpu), "torch", library, *patterns)
    assert copied["Clip/13/bfloat16/both/fed/in-place-len131"].outcome == "pass"


def test_a_copy_keeps_its_strides_and_is_a_copy(on_copies, torch):
    array = torch.arange(24.0).reshape(4, 3, 2).numpy()[..., 0].T
    tensor, bring_back = on_copies.place.lend(array)
    assert (tensor.stride(), tensor.tolist()) == ((2, 6), array.tolist())
    tensor[1, 1] = -1
    assert array[1, 1] == 8
    bring_back()
    assert array[1, 1] == -1


def test_a_result_from_another_device_is_not_a_pass(on_copies, library, torch, monkeypatch):
    monkeypatch.setattr(torch, "clamp", lambda x, **_: x.to("meta"))
    verdict = verdicts(on_copies, "torch", library, CASE)[CASE]
    assert (verdict.outcome, verdict.message) == ("not-run", "y came from meta, not from cpu")


def test_a_late_error_lands_on_its_own_case(on_copies, library, torch):
    synchronise = mock.Mock(side_effect=RuntimeError("CUDA error: an illegal memory access was encountered"))
    on_copies.place = shipped("torch", "execution").Gpu(torch.device("cpu"), synchronise)
    assert "illegal memory access" in verdicts(on_copies, "torch", library, CASE)[CASE].message


def test_the_device_is_chosen_and_capped_and_must_run_an_op(torch, monkeypatch):
    if torch.version.cuda:
        pytest.skip("the stand-in for the driver cannot serve a CUDA build")
    adapters = shipped("torch", "adapter")
    Driver(monkeypatch, names=("First", "Second"))
    with pytest.raises(Unusable, match="built without CUDA"):
        started(adapters.TorchCuda)
    monkeypatch.setattr(adapters, "_what_is_missing", list)
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", True)
    torch.backends.cuda.matmul.allow_tf32 = True  # as TORCH_ALLOW_TF32_CUBLAS_OVERRIDE does
    with (
        mock.patch("torch.set_default_device", autospec=True),
        mock.patch("torch.cuda.set_device", autospec=True) as choose,
        mock.patch("torch.cuda.get_device_properties", return_value=SimpleNamespace(total_memory=24 * GIB)),
        mock.patch("torch.cuda.set_per_process_memory_fraction", autospec=True) as cap,
        pytest.raises(Unusable, match="cannot run a float32 relu on cuda:1"),
    ):
        started(adapters.TorchCuda, device=1)
    choose.assert_called_once_with(torch.device("cuda", 1))
    cap.assert_called_once_with(1.5 / 24, torch.device("cuda", 1))
    assert not torch.backends.cudnn.allow_tf32
    assert not torch.backends.cuda.matmul.allow_tf32


@pytest.mark.thorough
def test_compile_hands_every_case_to_the_compiler(torch, library):
    graphs = []

    @torch._dynamo.register_backend
    def counting(graph, _):
        graphs.append(graph)
        return graph

    cpu = shipped("torch", "adapter").TorchCpu
    with pytest.raises(BadOption, match="has no compiler 'acme'"):
        started(cpu, compile=True, compiler="acme")
    # More cases than torch recompiles for, before it would go back to eager kernels.
    adapter = started(cpu, compile=True, compiler="counting")
    judged = verdicts(adapter, "torch", library, "Clip/13/int32/*/fed/len??")
    assert {verdict.outcome for verdict in judged.values()} == {"pass"}
    assert len(graphs) == len(judged) + 1 > 9
