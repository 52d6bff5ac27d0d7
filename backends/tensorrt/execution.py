"""Runs one program of an engine. The engine's other programs run beside it, on whatever their buffers hold."""

import ctypes
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from opconform.adapter import Array, NotRun, numpy_dtype

from .device import Buffer, Stream
from .library import Library
from .network import Part
from .numbers import elements

_UNWRITTEN = 0xA5  # so that an output that was never written cannot show an earlier run's answer


def _address(pointer: Any) -> int:
    """The bindings declare a capsule, and their source passes an integer."""
    if pointer is None or isinstance(pointer, int):
        return pointer or 0
    prototype = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    return int(prototype(("PyCapsule_GetPointer", ctypes.pythonapi))(pointer, None))


def _listener(library: Library, stream: Stream, on_error: Callable[[Exception], None]) -> Any:
    trt = library.trt

    class Listener(trt.IDebugListener):  # type: ignore[name-defined,misc]
        def process_debug_tensor(
            self, pointer: Any, location: Any, data_type: Any, shape: Any, name: str, its_stream: Any
        ) -> bool:
            try:
                array = np.empty(tuple(shape), numpy_dtype(library.dtype_of(data_type)))
                if location == trt.TensorLocation.HOST:
                    ctypes.memmove(array.ctypes.data, _address(pointer), array.nbytes)
                else:
                    stream.download_now(_address(pointer), array, _address(its_stream))
                print(f"{name} holds {elements(array)}")
            except Exception as error:  # the bindings would swallow it, and the record would seem to be missing
                on_error(error)
            return True

    return Listener()


def _new_context(library: Library, engine: Any) -> Any:
    if not library.is_rtx:
        return engine.create_execution_context()
    # By default a new shape runs a fallback kernel until its own is compiled, so a verdict would depend on timing.
    runtime_config = library.require(engine.create_runtime_config(), "create_runtime_config")
    eager = library.trt.DynamicShapesKernelSpecializationStrategy.EAGER
    runtime_config.dynamic_shapes_kernel_specialization_strategy = eager
    return engine.create_execution_context(runtime_config)


class Engine:
    def __init__(self, library: Library, runtime: Any, stream: Stream, plan: Any, parts: Sequence[Part]) -> None:
        self._library, self._stream = library, stream
        engine = library.require(runtime.deserialize_cuda_engine(plan), "deserialize_cuda_engine")
        context = library.require(_new_context(library, engine), "create_execution_context")
        self._context, self._engine = context, engine  # in the order in which they must be freed
        self._buffers: dict[str, Buffer] = {}
        self._debug = [name for part in parts for name in part.debug]
        self._listener_errors: list[Exception] = []
        if self._debug:
            self._listener = _listener(library, stream, self._listener_errors.append)
            library.require(context.set_debug_listener(self._listener), "set_debug_listener")
        # A launch needs a shape and an address for every tensor, whichever program it is for.
        for part in parts:
            for value in part.program.inputs:
                self._set_shape(part.inputs[value.name], part.extreme_shape(value, max))
        for name in map(engine.get_tensor_name, range(engine.num_io_tensors)):
            if engine.get_tensor_location(name) != library.trt.TensorLocation.DEVICE:
                raise NotRun(f"TensorRT keeps {name} on the host, so the GPU would not compute with it")
            stream.fill(self._bind(name), 0)
        stream.synchronise()

    def run(self, part: Part, inputs: dict[str, Array]) -> list[Array]:
        library, stream, context = self._library, self._stream, self._context
        library.take_errors()
        for name in self._debug:
            library.require(context.set_tensor_debug_state(name, name in part.debug), "set_tensor_debug_state")
        for own, name in part.inputs.items():
            self._set_shape(name, inputs[own].shape)
        for own, name in part.inputs.items():
            stream.upload(inputs[own], self._bind(name).address)
        for name in part.outputs:
            stream.fill(self._bind(name), _UNWRITTEN)
        library.require(context.execute_async_v3(stream.handle), "execute_async_v3")
        outputs = [np.empty(*self._layout(name)) for name in part.outputs]
        # The inputs come back too, so that a write to one is seen.
        arrays = [*outputs, *(inputs[own] for own in part.inputs)]
        for name, array in zip([*part.outputs, *part.inputs.values()], arrays, strict=True):
            stream.download(self._buffers[name].address, array)
        stream.synchronise()
        if self._listener_errors:
            first, *_ = self._listener_errors
            self._listener_errors.clear()
            raise NotRun(f"the adapter could not read a debug tensor: {first}")
        return outputs

    def _set_shape(self, name: str, shape: tuple[int, ...]) -> None:
        if -1 in tuple(self._engine.get_tensor_shape(name)):
            self._library.require(self._context.set_input_shape(name, shape), "set_input_shape")

    def _layout(self, name: str) -> tuple[tuple[int, ...], np.dtype[Any]]:
        """As the engine has them, not as the program declares them."""
        shape = self._context.get_tensor_shape(name)
        try:
            sizes = tuple(shape)
        except ValueError:  # an invalid shape has a negative length
            sizes = (-1,)
        self._library.require(-1 not in sizes, f"get_tensor_shape of {name}")
        return sizes, numpy_dtype(self._library.dtype_of(self._engine.get_tensor_dtype(name)))

    def _bind(self, name: str) -> Buffer:
        """A buffer large enough for the tensor's present shape."""
        shape, dtype = self._layout(name)
        size = math.prod(shape) * dtype.itemsize
        if name not in self._buffers or self._buffers[name].size < size:
            self._buffers[name] = buffer = Buffer(self._stream.gpu, size)
            self._library.require(self._context.set_tensor_address(name, buffer.address), "set_tensor_address")
        return self._buffers[name]
