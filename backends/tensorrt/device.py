"""A stream and buffers on the GPU, through the driver API, so that no CUDA toolkit is needed."""

import contextlib
import weakref
from ctypes import byref, c_size_t, c_ubyte, c_uint64, c_void_p

from opconform.adapter import Array, NvidiaGpu


def _free(gpu: NvidiaGpu, pointer: c_uint64) -> None:
    with contextlib.suppress(RuntimeError):  # after a sticky error, which its own case has reported
        gpu.call("cuMemFree_v2", pointer)


class Buffer:
    """The driver aligns it to 256 bytes. It is never null, which TensorRT refuses even for an empty tensor."""

    def __init__(self, gpu: NvidiaGpu, size: int) -> None:
        self.size = max(size, 1)
        pointer = c_uint64()
        gpu.call("cuMemAlloc_v2", byref(pointer), c_size_t(self.size))
        self.address = pointer.value
        weakref.finalize(self, _free, gpu, pointer)


class Stream:
    """Its calls only queue work. Arrays are contiguous, and are held until `synchronise`."""

    def __init__(self, gpu: NvidiaGpu) -> None:
        self.gpu = gpu
        handle = c_void_p()
        gpu.call("cuStreamCreate", byref(handle), 0)
        self.handle = handle.value
        self._held: list[Array] = []

    def fill(self, buffer: Buffer, byte: int) -> None:
        self.gpu.call(
            "cuMemsetD8Async", c_uint64(buffer.address), c_ubyte(byte), c_size_t(buffer.size), c_void_p(self.handle)
        )

    def upload(self, array: Array, address: int) -> None:
        self._copy("cuMemcpyHtoDAsync_v2", c_uint64(address), c_void_p(array.ctypes.data), array, self.handle)

    def download(self, address: int, array: Array) -> None:
        self._copy("cuMemcpyDtoHAsync_v2", c_void_p(array.ctypes.data), c_uint64(address), array, self.handle)

    def download_now(self, address: int, array: Array, stream: int) -> None:
        """On a stream of TensorRT's choosing."""
        self._copy("cuMemcpyDtoHAsync_v2", c_void_p(array.ctypes.data), c_uint64(address), array, stream)
        self.gpu.call("cuStreamSynchronize", c_void_p(stream))

    def synchronise(self) -> None:
        self.gpu.call("cuStreamSynchronize", c_void_p(self.handle))
        self._held.clear()

    def _copy(self, function: str, target: object, source: object, array: Array, stream: int | None) -> None:
        if array.size:
            self._held.append(array)
            self.gpu.call(function, target, source, c_size_t(array.nbytes), c_void_p(stream))
