"""A strict stand-in for NVIDIA's driver. It is called through the C prototypes of cuda.h.

Queued work happens only on a synchronise, so a missing one leaves the results unwritten.
"""

import ctypes
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_size_t, c_ubyte, c_uint, c_uint64, c_void_p

import numpy as np

from opconform.adapter import nvidia

GIB = 2**30
INVALID_VALUE, OUT_OF_MEMORY, INVALID_CONTEXT, ILLEGAL_ADDRESS = 1, 2, 201, 700
_NAMES = {
    1: b"CUDA_ERROR_INVALID_VALUE",
    2: b"CUDA_ERROR_OUT_OF_MEMORY",
    700: b"CUDA_ERROR_ILLEGAL_ADDRESS",
    803: b"CUDA_ERROR_SYSTEM_DRIVER_MISMATCH",
}
# Past 32 bits, so that a pointer passed as a C int is cut short and refused.
_CONTEXT, _STREAM, _MEMORY = 0x5100_0000_0000, 0x5200_0000_0000, 0x7F00_0000_0000
_PROTOTYPES = {
    "cuInit": [c_uint],
    "cuGetErrorName": [c_int, POINTER(c_char_p)],
    "cuDriverGetVersion": [POINTER(c_int)],
    "cuDeviceGetCount": [POINTER(c_int)],
    "cuDeviceGet": [POINTER(c_int), c_int],
    "cuDeviceGetName": [c_void_p, c_int, c_int],
    "cuDeviceGetAttribute": [POINTER(c_int), c_int, c_int],
    "cuDevicePrimaryCtxRetain": [POINTER(c_void_p), c_int],
    "cuCtxSetCurrent": [c_void_p],
    "cuCtxSynchronize": [],
    "cuMemGetInfo_v2": [POINTER(c_size_t), POINTER(c_size_t)],
    "cuMemAlloc_v2": [POINTER(c_uint64), c_size_t],
    "cuMemFree_v2": [c_uint64],
    "cuStreamCreate": [POINTER(c_void_p), c_uint],
    "cuStreamSynchronize": [c_void_p],
    "cuMemsetD8Async": [c_uint64, c_ubyte, c_size_t, c_void_p],
    "cuMemcpyHtoDAsync_v2": [c_uint64, c_void_p, c_size_t, c_void_p],
    "cuMemcpyDtoHAsync_v2": [c_void_p, c_uint64, c_size_t, c_void_p],
}


class Refused(Exception):
    def __init__(self, code=INVALID_VALUE):
        self.code = code


class Driver:
    def __init__(self, monkeypatch, names=("Test GPU",), free=20 * GIB, init=0):
        self.names, self.free, self.init = names, free, init
        self.device, self.sticky = None, 0
        self.memory, self.queue, self._next = {}, [], _MEMORY
        self._callbacks = []
        self.library = type("libcuda", (), {name: self._exported(name, types) for name, types in _PROTOTYPES.items()})

        def load(name):
            if name != "libcuda.so.1":
                raise OSError(name)
            return self.library

        monkeypatch.setattr(nvidia, "_library", load)

    def _exported(self, name, types):
        def call(*arguments):
            try:
                if name.startswith(("cuMem", "cuStream", "cuCtxSync")):
                    self.check(self.device is not None, INVALID_CONTEXT)
                    self.check(not self.sticky, self.sticky)
                getattr(self, name)(*arguments)
            except Refused as refusal:
                return refusal.code
            return 0

        self._callbacks.append(CFUNCTYPE(c_int, *types)(call))
        return ctypes.cast(self._callbacks[-1], CFUNCTYPE(c_int))  # as from a library: no argument types

    @staticmethod
    def check(condition, code=INVALID_VALUE):
        if not condition:
            raise Refused(code)

    def bytes_at(self, address, size):
        self.check(address in self.memory and size <= self.memory[address].size)
        return self.memory[address][:size]

    def allocate(self, size):
        self.check(size > 0)
        self.check(sum(each.size for each in self.memory.values()) + size <= self.free, OUT_OF_MEMORY)
        address, self._next = self._next, self._next + -(-size // 256) * 256
        self.memory[address] = np.full(size, 0xCD, np.uint8)
        return address

    def enqueue(self, stream, work):
        self.check(stream == _STREAM)
        self.queue.append(work)

    def cuInit(self, flags):
        self.check(not self.init, self.init)

    def cuGetErrorName(self, code, name):
        name[0] = _NAMES.get(code)

    def cuDriverGetVersion(self, version):
        version[0] = 13020

    def cuDeviceGetCount(self, count):
        count[0] = len(self.names)

    def cuDeviceGet(self, device, index):
        device[0] = index

    def cuDeviceGetName(self, name, size, device):
        ctypes.memmove(name, self.names[device].encode(), min(size, len(self.names[device])))

    def cuDeviceGetAttribute(self, value, attribute, device):
        value[0] = {75: 8, 76: 9}[attribute]

    def cuDevicePrimaryCtxRetain(self, context, device):
        context[0] = _CONTEXT + device

    def cuCtxSetCurrent(self, context):
        self.check(0 <= context - _CONTEXT < len(self.names))
        self.device = context - _CONTEXT

    def cuCtxSynchronize(self):
        self.cuStreamSynchronize(_STREAM)

    def cuMemGetInfo_v2(self, free, total):
        free[0], total[0] = self.free, 24 * GIB

    def cuMemAlloc_v2(self, pointer, size):
        pointer[0] = self.allocate(size)

    def cuMemFree_v2(self, address):
        self.check(self.memory.pop(address, None) is not None)

    def cuStreamCreate(self, stream, flags):
        stream[0] = _STREAM

    def cuStreamSynchronize(self, stream):
        self.check(stream == _STREAM)
        while self.queue:
            self.queue.pop(0)()
        self.check(not self.sticky, self.sticky)

    def cuMemsetD8Async(self, address, byte, size, stream):
        target = self.bytes_at(address, size)
        self.enqueue(stream, lambda: target.fill(byte))

    def cuMemcpyHtoDAsync_v2(self, address, host, size, stream):
        target = self.bytes_at(address, size)
        self.enqueue(stream, lambda: ctypes.memmove(target.ctypes.data, host, size))

    def cuMemcpyDtoHAsync_v2(self, host, address, size, stream):
        source = self.bytes_at(address, size)
        self.enqueue(stream, lambda: ctypes.memmove(host, source.ctypes.data, size))
