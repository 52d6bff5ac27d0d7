"""ONNX Runtime on the CPU, and what its other providers share with that."""

import copy
import ctypes
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as errors

from opconform.adapter import (
    MODEL_FILE,
    NARROW_BITS,
    STRING,
    Adapter,
    Array,
    Environment,
    NotAttempted,
    Program,
    Runner,
    Unsupported,
    dtype_name,
    numpy_dtype,
    packed,
    packed_size,
    unpacked,
)

from .rewrites import REWRITES, UMBRELLAS, optimizer_names

RAW_TYPES = {
    "bfloat16": (16, "tensor(bfloat16)"),
    "float8_e4m3fn": (17, "tensor(float8e4m3fn)"),
    "float8_e4m3fnuz": (18, "tensor(float8e4m3fnuz)"),
    "float8_e5m2": (19, "tensor(float8e5m2)"),
    "float8_e5m2fnuz": (20, "tensor(float8e5m2fnuz)"),
    "uint4": (21, "tensor(uint4)"),
    "int4": (22, "tensor(int4)"),
    "float4_e2m1fn": (23, "tensor(float4e2m1)"),
    "float8_e8m0fnu": (24, "tensor(float8e8m0)"),
    "uint2": (25, "tensor(uint2)"),
    "int2": (26, "tensor(int2)"),
    "float6_e2m3fn": (27, "tensor(float6e2m3)"),
    "float6_e3m2fn": (28, "tensor(float6e3m2)"),
}
"""The dtypes that travel as raw buffers, with ONNX's code and name for each."""
SMALL = 512  # elements
REFUSALS = (
    "is under development",
    "Unsupported model IR version",
    "is not currently registered or supported",  # a dtype
    "Unsupported value attribute datatype",  # of ConstantOfShape
    "QuantizeLinear only supports precision",  # the dtype of its division
    "fallback to CPU EP has been explicitly disabled",
    "!node_provider_type.empty() was false",  # neither the provider nor the CPU has a kernel for a node
    "(layout == 1) are not supported",  # of the recurrences
    "Failed to construct locale",  # this system lacks it
)
LATE_REFUSALS = ("data type is not supported with Scatter", "operator does not support double yet")


def _lacks_a_kernel(error: Exception, program: Program) -> bool:
    """Whether a failure to load says that the runtime lacks an op in some dtype."""
    # With no kernel it inlines the op's function body, and then names an op of that body as lacking the type.
    lacking = re.search(r"Type 'tensor\(\w+\)' of input parameter \(\w+\) of operator \((\w+)\)", str(error))
    if lacking and all(node.op != lacking[1] for node in program.nodes):
        return True
    return isinstance(error, errors.NotImplemented)


def _is_large(program: Program) -> bool:
    """Starting and ending a pool of threads takes longer than all else in a small case."""
    sizes = [
        math.prod(program.dimensions.get(size, (1, 1))[1] if isinstance(size, str) else size for size in value.shape)
        for value in (*program.inputs, *program.outputs)
    ]
    return max(sizes, default=0) > SMALL


def _to_array(value: Any) -> Array:
    dtype = next((name for name, (_, spelling) in RAW_TYPES.items() if spelling == value.data_type()), None)
    if dtype is None:
        return np.asarray(value.numpy())
    if dtype in NARROW_BITS:
        return unpacked(ctypes.string_at(value.data_ptr(), packed_size(dtype, value.shape())), dtype, value.shape())
    array = np.empty(value.shape(), numpy_dtype(dtype))
    ctypes.memmove(array.ctypes.data, value.data_ptr(), array.nbytes)
    return array


def _run_bound(session: Any, inputs: dict[str, Array]) -> Sequence[Array]:
    """`run` cannot carry the dtypes that numpy lacks, but a binding can."""
    binding = session.io_binding()
    buffers = {name: packed(array) for name, array in inputs.items() if dtype_name(array) in NARROW_BITS}
    for name, array in inputs.items():
        if (dtype := dtype_name(array)) not in RAW_TYPES:
            binding.bind_cpu_input(name, array)
            continue
        try:
            binding.bind_input(name, "cpu", 0, RAW_TYPES[dtype][0], array.shape, buffers.get(name, array).ctypes.data)
        except RuntimeError as error:
            if "Not a valid numpy type" in str(error):
                raise NotAttempted(f"this release's Python API cannot take a {dtype} input") from error
            raise
    for output in session.get_outputs():
        binding.bind_output(output.name, "cpu")
    session.run_with_iobinding(binding)
    for name, buffer in buffers.items():  # so that a write to an input is seen
        inputs[name][...] = unpacked(buffer.tobytes(), dtype_name(inputs[name]), inputs[name].shape)
    return [_to_array(value) for value in binding.get_outputs()]


def runner(session: Any, program: Program) -> Runner:
    used = {value.dtype for value in (*program.inputs, *program.outputs)}
    if raw := sorted(used & RAW_TYPES.keys()):
        if STRING in used:
            raise NotAttempted(f"its Python API carries {raw[0]} only in a binding, and no strings there")
        return lambda inputs: _run_bound(session, inputs)
    return lambda inputs: session.run(None, inputs)


class OnnxRuntimeCpu(Adapter):
    defaults: ClassVar[Mapping[str, bool | int | str]] = {"optimize": True, "threads": 2}
    narrow_dtypes = tuple(NARROW_BITS)
    extensions = (MODEL_FILE,)
    takes_strings = True
    named_rewrites = REWRITES
    umbrella_rewrites = UMBRELLAS
    disabled_optimizers: Sequence[str] = ()
    """For the session that is being made."""

    def environment(self) -> Environment:
        return Environment("onnxruntime", onnxruntime.__version__, "cpu", {"provider": "CPUExecutionProvider"})

    def compile(self, program: Program) -> Runner:
        run = runner(self.load(program), program)

        def run_or_decline(inputs: dict[str, Array]) -> Any:
            try:
                return run(inputs)
            except Exception as error:
                # The scatters, GRU and LSTM load in a dtype, and say only now what they lack in it.
                if any(words in str(error) for words in LATE_REFUSALS):
                    raise Unsupported(str(error)) from error
                raise

        return run_or_decline

    def load(self, program: Program) -> Any:
        model = program.onnx or program.onnx_file
        self.disabled_optimizers = optimizer_names(program.rewrites_off)
        try:
            return self.session(model, self.options["threads"] if _is_large(program) else 1)
        except Exception as error:
            if any(words in str(error) for words in REFUSALS):
                raise Unsupported(str(error)) from error
            # A kernel that only the rewritten graph lacks is a fault of the optimiser.
            if _lacks_a_kernel(error, program) and not (len(program.nodes) > 1 and self._loads_unoptimised(model)):
                raise Unsupported(str(error)) from error
            raise

    def _loads_unoptimised(self, model: bytes | str) -> bool:
        unoptimised = copy.copy(self)
        unoptimised.options = {**self.options, "optimize": False}
        try:
            unoptimised.session(model, 1)
        except Exception:
            return False
        return True

    def session(self, model: bytes | str, threads: int) -> Any:
        return onnxruntime.InferenceSession(
            model,
            self.settings(threads),
            providers=["CPUExecutionProvider"],
            disabled_optimizers=self.disabled_optimizers,
        )

    def settings(self, threads: int) -> Any:
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = threads
        settings.add_session_config_entry("session.intra_op.allow_spinning", "0")
        if not self.options["optimize"]:
            settings.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        return settings
