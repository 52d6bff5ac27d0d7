"""A case that would fall back to the CPU is never a pass, and what is missing is named."""

import gc
import os
import tempfile
import tomllib
import weakref
from importlib.util import find_spec
from pathlib import Path

import jinja2
import pytest
from packaging.requirements import Requirement

from opconform.adapter import BadOption, Unusable
from support.commands import lines, opconform, results
from support.cuda_driver import Driver
from support.in_process import verdicts
from support.shipped import ROOT, WHEELS, shipped, started

onnxruntime = pytest.importorskip("onnxruntime")
GPU_WHEEL = WHEELS / "onnxruntime-gpu"
CASE = "Clip/13/float32/both/fed/len259"
CUDA, TENSORRT = "CUDAExecutionProvider", "TensorrtExecutionProvider"
needs_gpu_wheel = pytest.mark.skipif(not GPU_WHEEL.is_dir(), reason="run scripts/nvidia-wheels")


def with_wheel(folder):
    return {"PYTHONPATH": f"{folder}{os.pathsep}{os.environ.get('PYTHONPATH', '')}", "CUDA_VISIBLE_DEVICES": ""}


@needs_gpu_wheel
def test_the_real_gpu_wheel_without_a_gpu_passes_nothing(tmp_path):
    backends = ["onnxruntime-cuda", "onnxruntime-tensorrt", "torch-cuda", "tensorrt", "tensorrt-onnx"]
    backends.append("onnxruntime-provider,provider=cuda")  # which asks ONNX Runtime alone, and not the driver
    arguments = [word for backend in backends for word in ("-b", backend)]
    done = opconform("run", *arguments, "--case", CASE, "--out", tmp_path, env=with_wheel(GPU_WHEEL))
    assert done.returncode == 3
    assert results(tmp_path) == []
    reasons = {each["backend"]: each["reason"] for each in lines(tmp_path)[0]["backends"]}
    assert all("NVIDIA driver" in reasons[backend] for backend in backends[:-1])
    assert f"has no {CUDA}" not in reasons["onnxruntime-cuda"]
    assert f"{CUDA} cannot run a float32 Relu" in reasons[backends[-1]]
    if not find_spec("tensorrt_libs"):
        assert "it needs TensorRT 10 (libnvinfer.so.10" in reasons["onnxruntime-tensorrt"]


@needs_gpu_wheel
def test_wheels_that_overwrote_each_other_are_named(tmp_path):
    (tmp_path / "onnxruntime").symlink_to(GPU_WHEEL / "onnxruntime")
    for name, files in [("onnxruntime", "onnxruntime"), ("onnxruntime_gpu", "onnxruntime"), ("onnxruntime_x", "x")]:
        (info := tmp_path / f"{name}-1.32.0.dist-info").mkdir()
        (info / "METADATA").write_text(f"Name: {name.replace('_', '-')}\nVersion: 1.32.0\n")
        (info / "RECORD").write_text(f"{files}/__init__.py,,\n")
    done = opconform("backends", "-b", "onnxruntime-cuda", env=with_wheel(tmp_path))
    assert done.returncode == 3
    assert "the wheels onnxruntime and onnxruntime-gpu have overwritten each other" in " ".join(done.stdout.split())


class Disguise:
    """Real CPU sessions that claim to be CUDA's. Unless `honest_profile` is set, their profiles do so too."""

    def __init__(self, monkeypatch):
        self.claimed, self.honest_profile, self.asked = CUDA, False, []
        self.lacks_cudnn, self.alive, self.timings_found = False, weakref.WeakSet(), []
        disguise, real = self, onnxruntime.InferenceSession

        class Session(real):
            def __init__(self, model, settings, **arguments):
                disguise.asked.append((settings.get_session_config_entry("session.disable_cpu_ep_fallback"), arguments))
                if disguise.lacks_cudnn and b"Conv" in model:
                    raise RuntimeError("libcudnn.so.9: cannot open shared object file")
                if folder := arguments["providers"][0][1].get("trt_timing_cache_path"):
                    disguise.add_timing(Path(folder) / "sm90.timing")
                disguise.alive.add(self)
                plain = onnxruntime.SessionOptions()
                plain.enable_profiling, plain.profile_file_prefix = True, settings.profile_file_prefix
                super().__init__(model, plain, providers=["CPUExecutionProvider"])

            def get_providers(self):
                return [disguise.claimed]

            def end_profiling(self):
                with open(path := super().end_profiling(), "r+") as file:  # noqa: PTH123
                    text, claimed = file.read(), disguise.claimed
                    file.seek(0)
                    file.write(text if disguise.honest_profile else text.replace("CPUExecutionProvider", claimed))
                return path

        monkeypatch.setattr(onnxruntime, "InferenceSession", Session)

    def add_timing(self, file):
        self.timings_found.append(file.read_text() if file.exists() else "")
        file.write_text(self.timings_found[-1] + "t")


@pytest.fixture
def disguise(monkeypatch, tmp_path):
    Driver(monkeypatch, names=("First", "Second"))
    monkeypatch.setattr(os, "environ", {name: text for name, text in os.environ.items() if "TF32" not in name})
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(shipped("onnxruntime", "nvidia"), "_what_is_missing", lambda *_: [])
    return Disguise(monkeypatch)


def cuda(**options):
    return started(shipped("onnxruntime", "nvidia").OnnxRuntimeCuda, **options)


def test_a_session_is_asked_for_one_provider_with_every_fallback_off(disguise, library, tmp_path):
    adapter = cuda(device=1, settings="cudnn_conv_algo_search: DEFAULT")
    assert verdicts(adapter, "onnxruntime", library, CASE)[CASE].outcome == "pass"
    settings = {"device_id": "1", "gpu_mem_limit": str(1536 * 2**20), "use_tf32": "0"}
    settings["cudnn_conv_algo_search"] = "DEFAULT"
    assert disguise.asked[-1] == (
        "1",
        {"providers": [(CUDA, settings)], "enable_fallback": 0, "disabled_optimizers": []},
    )
    assert adapter.environment().device == "Second"
    assert list(tmp_path.iterdir()) == []


def test_the_gpu_extra_brings_the_libraries_of_the_cuda_provider():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    (wheel,) = (need for need in map(Requirement, extras["gpu"]) if need.name == "onnxruntime-gpu")
    assert wheel.extras == {"cuda", "cudnn"}


def test_a_missing_cudnn_is_not_blamed_on_a_case(disguise):
    disguise.lacks_cudnn = True
    with pytest.raises(Unusable, match=r"(?s)cannot run a float32 Conv: libcudnn.*\[cuda,cudnn\]"):
        cuda()


@pytest.mark.parametrize(("settings", "recorded"), [("", "off"), ("use_tf32:1", "on")])
def test_whether_cuda_may_use_tf32_is_recorded(disguise, settings, recorded):
    assert cuda(settings=settings).environment().details["tf32"] == recorded


@pytest.fixture
def tensorrt(disguise):
    disguise.claimed = TENSORRT
    return started(shipped("onnxruntime", "nvidia").OnnxRuntimeTensorRt)


def test_tensorrt_keeps_one_session_and_its_timings_and_leaves_no_file(disguise, tensorrt, library, tmp_path):
    judged = verdicts(tensorrt, "onnxruntime", library, CASE, "Clip/13/float32/both/fed/len67")
    assert {verdict.outcome for verdict in judged.values()} == {"pass"}
    assert disguise.timings_found == ["", "t", "tt"]
    assert disguise.asked[-1][1]["providers"][0][1]["trt_timing_cache_enable"] == "True"
    gc.collect()
    assert len(disguise.alive) == 1
    assert list(tmp_path.iterdir()) == []
    assert str(tmp_path) not in str(tensorrt.environment())


def test_tensorrt_has_tf32_off(tensorrt):
    assert os.environ["NVIDIA_TF32_OVERRIDE"] == "0"
    assert tensorrt.environment().details["tf32"] == "off"


def test_tensorrts_script_loads_its_wheel_and_has_tf32_off_before_the_session(tensorrt, monkeypatch):
    loader = jinja2.ChoiceLoader(
        [
            jinja2.DictLoader({"script.py.jinja": "import os\n{% block imports %}{% endblock %}"}),
            jinja2.FileSystemLoader(ROOT / "backends" / "onnxruntime"),
        ]
    )
    environment = jinja2.Environment(loader=loader)
    environment.filters["py"] = repr
    details = tensorrt.environment().details
    script = environment.get_template("reproduce.py.jinja").render(backend={}, options={}, details=details)
    imported = []
    monkeypatch.delenv("NVIDIA_TF32_OVERRIDE")

    def note(name, *_):
        imported.append((name, os.environ.get("NVIDIA_TF32_OVERRIDE")))
        return os

    exec(script, {"__builtins__": {"__import__": note}})
    assert imported == [("os", None), ("tensorrt_libs", "0"), ("onnxruntime", "0")]


def test_a_session_that_fell_back_is_not_run(disguise, library):
    adapter = cuda()
    disguise.claimed = "CPUExecutionProvider"
    assert verdicts(adapter, "onnxruntime", library, CASE)[CASE].outcome == "not-run"
    with pytest.raises(Unusable, match="was given CPUExecutionProvider"):
        cuda()


def test_a_node_that_fell_back_is_seen_in_the_profile(disguise, library):
    adapter = cuda()
    disguise.honest_profile = True
    verdict = verdicts(adapter, "onnxruntime", library, CASE)[CASE]
    assert (verdict.outcome, verdict.message) == ("unsupported", f"Clip ran on CPUExecutionProvider, not on {CUDA}")


def test_a_case_that_is_folded_away_neither_passes_nor_leaves_the_run_incomplete(disguise, library):
    case = "Flatten/25/int64/axes/constant/axis5_rank5"
    verdict = verdicts(cuda(), "onnxruntime", library, case)[case]
    assert (verdict.outcome, verdict.message.endswith(f"none reached {CUDA}")) == ("unsupported", True)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({}, Unusable, "name one"),
        ({"provider": "Acme"}, Unusable, "there is no provider 'Acme'"),
        ({"provider": "CPUExecutionProvider"}, BadOption, "onnxruntime-cpu"),
        ({"provider": "azure"}, Unusable, "AzureExecutionProvider cannot run a float32 Relu"),
        ({"provider": "azure", "settings": "loose"}, BadOption, "KEY:VALUE"),
        ({"plugin": "./absent.so"}, Unusable, "no plugin library at"),
    ],
)
def test_a_provider_by_option_explains_itself(options, error, words):
    with pytest.raises(error, match=words):
        started(shipped("onnxruntime", "providers").OnnxRuntimeProvider, **options)
