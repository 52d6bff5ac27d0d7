"""Finds an NVIDIA GPU through its driver, and says exactly what is missing if there is none."""

from __future__ import annotations

import ctypes
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from ctypes import byref, c_char_p, c_int, c_size_t, c_void_p
from typing import Any, ClassVar

from opconform.adapter.base import BadOption, NotRun, Runner, Unusable
from opconform.adapter.program import Program

_MIB = 2**20
_CONTEXT_MIB = 512
_MOST_WORKERS = 8
_OUT_OF_MEMORY, _STUB_LIBRARY, _NO_DEVICE = 2, 34, 100
_CAPABILITY_MAJOR, _CAPABILITY_MINOR = 75, 76
# The words of the driver, TensorRT, torch and XLA, and then those of cuBLAS, cuDNN and ONNX Runtime's arena.
_FULL = re.compile(
    r"(?i)out.?of.?memory|_ALLOC(ATION)?_FAILED|Failed to allocate memory|is smaller than requested bytes"
)


class _CudaError(RuntimeError):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


@contextmanager
def _excusing_a_full_device() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if _FULL.search(str(error)):
            raise NotRun(f"the GPU's memory ran out. Free some, or raise the option 'memory'. {error}") from None
        raise


def _library(name: str) -> Any:
    return ctypes.CDLL(name)


def _driver_release() -> str:
    """Such as 580.65.06. Only the management library knows it, and a container may lack that."""
    try:
        nvml = _library("libnvidia-ml.so.1")
    except OSError:
        return "unknown"
    text = ctypes.create_string_buffer(80)
    if nvml.nvmlInit_v2() or nvml.nvmlSystemGetDriverVersion(text, len(text)):
        return "unknown"
    return text.value.decode()


def _library_packages() -> dict[str, str]:
    """The versions of the NVIDIA libraries that were installed as wheels."""
    from importlib.metadata import distributions  # slow to import, and most workers never need it

    wanted = ("nvidia-cuda-runtime", "nvidia-cublas", "nvidia-cudnn", "tensorrt-")
    names = {(package.metadata["Name"] or "").lower().replace("_", "-"): package for package in distributions()}
    return {name: names[name].version for name in sorted(names) if name.startswith(wanted)}


class NvidiaGpu:
    """One device, with its primary context made current, so that CUDA libraries in this thread use it."""

    defaults: ClassVar[Mapping[str, int]] = {"device": 0, "memory": 2048}
    """For an adapter's own: CUDA's number for the device, and the MiB that one worker may take."""

    def __init__(self, options: Mapping[str, Any], also_missing: Sequence[str] = ()) -> None:
        """Raises `Unusable` with all that is missing, the caller's part first."""
        self.index: int = options["device"]
        if self.index < 0:
            raise BadOption(f"the option 'device' counts from 0, so it cannot be {self.index}")
        if options["memory"] < 2 * _CONTEXT_MIB:
            raise BadOption(f"the option 'memory' is in MiB, and must be at least {2 * _CONTEXT_MIB}")
        self.memory_limit: int = (options["memory"] - _CONTEXT_MIB) * _MIB
        """The bytes that the runtime's allocator may take."""
        try:
            self._device = self._find()
            if not also_missing:
                self._open(options["memory"] * _MIB)
        except Unusable as reason:
            also_missing = [*also_missing, str(reason)]
        except _CudaError as error:
            also_missing = [*also_missing, f"the NVIDIA driver does not work: {error}. Check it with nvidia-smi."]
        if also_missing:
            raise Unusable("\n".join(also_missing))

    def call(self, function: str, *arguments: Any) -> None:
        """Calls the driver API, and raises unless it succeeds. Pass pointers and sizes as ctypes values."""
        if code := getattr(self._driver, function)(*arguments):
            name = c_char_p()
            self._driver.cuGetErrorName(code, byref(name))
            message = f"{function} failed with {name.value.decode() if name.value else f'error {code}'}"
            raise MemoryError(message) if code == _OUT_OF_MEMORY else _CudaError(code, message)

    def healthy(self) -> bool:
        """False after a sticky error, which spoils the context for the life of the process."""
        return not self._driver.cuCtxSynchronize()

    @staticmethod
    def within_memory(compile_: Callable[[Program], Runner], program: Program) -> Runner:
        """`compile_(program)`, where a full device is `NotRun`: another process may be what filled it."""
        with _excusing_a_full_device():
            return _excusing_a_full_device()(compile_(program))

    def _integer(self, function: str, *arguments: Any) -> int:
        value = c_int()
        self.call(function, byref(value), *arguments)
        return value.value

    def _find(self) -> int:
        try:
            self._driver = _library("libcuda.so.1")
        except OSError:
            raise Unusable(
                "there is no NVIDIA driver (libcuda.so.1). Install one, or start the container with --gpus all."
            ) from None
        visible = os.environ.get("CUDA_VISIBLE_DEVICES")
        hint = "Check with nvidia-smi." if visible is None else f"CUDA_VISIBLE_DEVICES is '{visible}'."
        try:
            self.call("cuInit", 0)
            count = self._integer("cuDeviceGetCount")
        except _CudaError as error:
            if error.code == _STUB_LIBRARY:
                raise Unusable(
                    "libcuda.so.1 is the toolkit's stub, not a driver. Take its folder out of LD_LIBRARY_PATH."
                ) from None
            if error.code != _NO_DEVICE:
                raise
            count = 0
        if count == 0:
            raise Unusable(f"the NVIDIA driver sees no GPU. {hint}")
        if self.index >= count:
            raise Unusable(f"there is no device {self.index}: the driver sees {count}, numbered from 0. {hint}")
        return self._integer("cuDeviceGet", self.index)

    def _open(self, share: int) -> None:
        context, free, total = c_void_p(), c_size_t(), c_size_t()
        try:
            self.call("cuDevicePrimaryCtxRetain", byref(context), self._device)
        except MemoryError:
            raise Unusable(f"device {self.index} has no free memory. See what holds it with nvidia-smi.") from None
        self.call("cuCtxSetCurrent", context)
        self.call("cuMemGetInfo_v2", byref(free), byref(total))
        if free.value < self.memory_limit:
            raise Unusable(
                f"device {self.index} has {free.value // _MIB} MiB free, and a worker may need "
                f"{self.memory_limit // _MIB}. Free some, or lower the option 'memory'."
            )
        # A quarter of what is free, because other backends of the run share the device.
        self.max_workers: int = max(1, min(_MOST_WORKERS, free.value // 4 // share))
        name = ctypes.create_string_buffer(256)
        self.call("cuDeviceGetName", name, len(name), self._device)
        self.name: str = name.value.decode()
        major = self._integer("cuDeviceGetAttribute", _CAPABILITY_MAJOR, self._device)
        minor = self._integer("cuDeviceGetAttribute", _CAPABILITY_MINOR, self._device)
        cuda = self._integer("cuDriverGetVersion")
        self.details: dict[str, str] = {
            "compute capability": f"{major}.{minor}",
            "device memory": f"{total.value // _MIB} MiB",
            "driver": _driver_release(),
            "driver's CUDA": f"{cuda // 1000}.{cuda % 1000 // 10}",
            **_library_packages(),
        }
