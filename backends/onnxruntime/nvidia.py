"""The CUDA and TensorRT providers."""

import contextlib
import ctypes
import importlib
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from importlib.metadata import distributions
from pathlib import Path
from typing import Any, ClassVar

import onnxruntime

from opconform.adapter import Environment, NvidiaGpu, Program, Runner, Unusable

from .providers import OnProvider

_GPU_WHEEL = "pip install 'onnxruntime-gpu[cuda,cudnn]'"
# y = Conv(x, x) on float32[1, 1, 2, 2], at opset 13.
CUDNN_PROBE = (
    b'\x08\x07:N\n\x0f\n\x01x\n\x01x\x12\x01y"\x04Conv\x12\x01gZ\x1b\n\x01x\x12\x16\n\x14\x08\x01\x12\x10\n\x02\x08'
    b"\x01\n\x02\x08\x01\n\x02\x08\x02\n\x02\x08\x02b\x1b\n\x01y\x12\x16\n\x14\x08\x01\x12\x10\n\x02\x08\x01\n\x02\x08\x01\n\x02\x08\x01\n\x02\x08\x01B\x04\n\x00\x10\r"
)


def _wheels() -> list[str]:
    """The distributions that wrote the imported package. Several overwrite each other's files."""
    package = Path(onnxruntime.__file__).parent
    found = [installed for installed in distributions(path=[str(package.parent)]) if installed.metadata["Name"]]
    candidates = [installed for installed in found if installed.metadata["Name"].startswith(("onnxruntime", "ort"))]
    return sorted(
        installed.metadata["Name"]
        for installed in candidates
        if "onnxruntime/__init__.py" in map(str, installed.files or ())
    )


def _missing_libraries(library: Path) -> Iterator[str]:
    """ONNX Runtime only logs the first of these, and then raises as it does for a missing kernel."""
    needs = subprocess.run(["ldd", str(library)], capture_output=True, encoding="utf-8", errors="replace").stdout
    for name in dict.fromkeys(re.findall(r"(\S+) => not found", needs)):
        try:
            ctypes.CDLL(name)  # it may have been preloaded from a wheel
        except OSError:
            if name != "libcuda.so.1":  # the driver has a message of its own
                yield name


def _what_is_missing(provider: str, library: str) -> Iterator[str]:
    wheels = _wheels() or ["onnxruntime"]
    if len(wheels) > 1:
        yield (
            f"the wheels {' and '.join(wheels)} have overwritten each other. "
            f"To mend that: pip uninstall {' '.join(wheels)}, then {_GPU_WHEEL}"
        )
    elif provider not in onnxruntime.get_available_providers():
        yield (
            f"this build of ONNX Runtime has no {provider}. To get it: pip uninstall {' '.join(wheels)}, "
            f"then {_GPU_WHEEL}; or install that in another environment, and use --python"
        )
    else:
        if hasattr(onnxruntime, "preload_dlls"):  # from 1.21
            onnxruntime.preload_dlls()
        if library == "tensorrt":
            with contextlib.suppress(ImportError):
                importlib.import_module("tensorrt_libs")  # it loads the wheel's libraries
        missing = list(
            _missing_libraries(Path(onnxruntime.__file__).parent / f"capi/libonnxruntime_providers_{library}.so")
        )
        if of_tensorrt := [name for name in missing if name.startswith(("libnvinfer", "libnvonnxparser"))]:
            major = of_tensorrt[0].rpartition(".")[2]
            yield f"it needs TensorRT {major} ({', '.join(of_tensorrt)}). To get it: pip install 'tensorrt=={major}.*'"
        if of_cuda := [name for name in missing if name not in of_tensorrt]:
            yield f"CUDA libraries are missing ({', '.join(of_cuda)}). To get them: {_GPU_WHEEL}"


class _OnNvidia(OnProvider):
    defaults: ClassVar = {**OnProvider.defaults, **NvidiaGpu.defaults}

    def open(self, provider: str, library: str) -> NvidiaGpu:
        self._gpu = NvidiaGpu(self.options, list(_what_is_missing(provider, library)))
        self.max_workers = self._gpu.max_workers
        return self._gpu

    def environment(self) -> Environment:
        built_for = getattr(onnxruntime, "cuda_version", None) or "unknown"
        tf32 = "on" if self._may_use_tf32() else "off"
        return self.describe(self._gpu.name, {**self._gpu.details, "built for CUDA": built_for, "tf32": tf32})

    def _may_use_tf32(self) -> bool:
        return self.provider_settings.get("use_tf32") != "0" and os.environ.get("NVIDIA_TF32_OVERRIDE") != "0"

    def compile(self, program: Program) -> Runner:
        return self._gpu.within_memory(super().compile, program)

    def healthy(self) -> bool:
        return self._gpu.healthy()


class OnnxRuntimeCuda(_OnNvidia):
    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        gpu = self.open("CUDAExecutionProvider", "cuda")
        settings = {"device_id": str(gpu.index), "gpu_mem_limit": str(gpu.memory_limit)}
        if tuple(map(int, onnxruntime.__version__.split(".")[:2])) >= (1, 18):
            settings["use_tf32"] = "0"
        self.start("CUDAExecutionProvider", settings)
        try:
            self.probe(CUDNN_PROBE, (1, 1, 2, 2))  # cuDNN is loaded only when an op needs it
        except Exception as error:
            raise Unusable(
                f"{self.provider} cannot run a float32 Conv: {error}\nThat needs cuDNN. To get it: {_GPU_WHEEL}"
            ) from None


class _TimingCache:
    """A worker's own. The provider wants it in a folder, and a worker ends by being killed, so it is held in memory
    and is on disk only while the provider may build."""

    def __init__(self) -> None:
        with tempfile.TemporaryDirectory(prefix="opconform-timing-") as unused_name:
            self.folder = Path(unused_name)
        self._files: dict[Path, bytes] = {}

    @contextlib.contextmanager
    def on_disk(self) -> Iterator[None]:
        self.folder.mkdir(mode=0o700)
        try:
            for path, content in self._files.items():
                path.write_bytes(content)
            yield
            self._files = {path: path.read_bytes() for path in self.folder.iterdir()}
        finally:
            shutil.rmtree(self.folder)


class OnnxRuntimeTensorRt(_OnNvidia):
    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        os.environ.setdefault("NVIDIA_TF32_OVERRIDE", "0")  # this provider has no setting for it
        gpu = self.open("TensorrtExecutionProvider", "tensorrt")
        self._timings = _TimingCache()
        self.local_settings = {"trt_timing_cache_enable": "True", "trt_timing_cache_path": str(self._timings.folder)}
        settings = {"device_id": str(gpu.index), "trt_max_workspace_size": str(gpu.memory_limit // 2)}
        self.start("TensorrtExecutionProvider", settings)

    def probe(self, model: bytes, shape: tuple[int, ...]) -> Any:
        with self._timings.on_disk():
            return super().probe(model, shape)

    def compile(self, program: Program) -> Runner:
        with self._timings.on_disk():
            run = super().compile(program)
        return self._timings.on_disk()(run)  # a new dynamic shape is built during a run
