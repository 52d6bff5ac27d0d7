"""ONNX Runtime on the CPU, and what its other providers share with that."""

import ctypes
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as errors

from opconform.adapter import Adapter, Array, Environment, Program, Runner, Unsupported, dtype_name, numpy_dtype

BFLOAT16 = 16  # ONNX's code for it
SMALL = 512  # elements
REFUSALS = (
    "is under development",
    "Unsupported model IR version",
    "fallback to CPU EP has been explicitly disabled",
    "!node_provider_type.empty() was false",  # neither the provider nor the CPU has a kernel for a node
)


def _is_refusal(error: Exception, program: Program) -> bool:
    """Whether a failure to load says that the runtime lacks the op, the dtype or the opset."""
    # With no kernel it inlines the op's function body, and then names an op of that body as lacking the type.
    lacking = re.search(r"Type 'tensor\(\w+\)' of input parameter \(\w+\) of operator \((\w+)\)", str(error))
    if lacking and all(node.op != lacking[1] for node in program.nodes):
        return True
    return isinstance(error, errors.NotImplemented) or any(words in str(error) for words in REFUSALS)


def _is_large(program: Program) -> bool:
    """Starting and ending a pool of threads takes longer than all else in a small case."""
    sizes = [
        math.prod(program.dimensions.get(size, (1, 1))[1] if isinstance(size, str) else size for size in value.shape)
        for value in (*program.inputs, *program.outputs)
    ]
    return max(sizes) > SMALL


def _to_array(value: Any) -> Array:
    if value.data_type() != "tensor(bfloat16)":
        return np.asarray(value.numpy())
    array = np.empty(value.shape(), numpy_dtype("bfloat16"))
    ctypes.memmove(array.ctypes.data, value.data_ptr(), array.nbytes)
    return array


def _run_bound(session: Any, inputs: dict[str, Array]) -> Sequence[Array]:
    """`run` cannot carry bfloat16, but a binding can."""
    binding = session.io_binding()
    for name, array in inputs.items():
        if dtype_name(array) != "bfloat16":
            binding.bind_cpu_input(name, array)
            continue
        try:
            binding.bind_input(name, "cpu", 0, BFLOAT16, array.shape, array.ctypes.data)
        except RuntimeError as error:
            if "Not a valid numpy type" in str(error):
                raise Unsupported("this release's Python API cannot take a bfloat16 input") from error
            raise
    for output in session.get_outputs():
        binding.bind_output(output.name, "cpu")
    session.run_with_iobinding(binding)
    return [_to_array(value) for value in binding.get_outputs()]


def runner(session: Any, program: Program) -> Runner:
    if any(value.dtype == "bfloat16" for value in (*program.inputs, *program.outputs)):
        return lambda inputs: _run_bound(session, inputs)
    return lambda inputs: session.run(None, inputs)


class OnnxRuntimeCpu(Adapter):
    defaults: ClassVar[Mapping[str, bool | int | str]] = {"optimize": True, "threads": 2}

    def environment(self) -> Environment:
        return Environment("onnxruntime", onnxruntime.__version__, "cpu", {"provider": "CPUExecutionProvider"})

    def compile(self, program: Program) -> Runner:
        run = runner(self.load(program), program)

        def run_or_decline(inputs: dict[str, Array]) -> Any:
            try:
                return run(inputs)
            except Exception as error:
                # The scatters load in every dtype, and say only now which reductions they lack in it.
                if "data type is not supported with Scatter" in str(error):
                    raise Unsupported(str(error)) from error
                raise

        return run_or_decline

    def load(self, program: Program) -> Any:
        try:
            return self.session(program.onnx, self.options["threads"] if _is_large(program) else 1)
        except Exception as error:
            if _is_refusal(error, program):
                raise Unsupported(str(error)) from error
            raise

    def session(self, model: bytes, threads: int) -> Any:
        return onnxruntime.InferenceSession(model, self.settings(threads), providers=["CPUExecutionProvider"])

    def settings(self, threads: int) -> Any:
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = threads
        settings.add_session_config_entry("session.intra_op.allow_spinning", "0")
        if not self.options["optimize"]:
            settings.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        return settings
