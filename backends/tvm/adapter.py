"""Apache TVM: its Relax frontend for ONNX, compiled with LLVM for this processor."""

import os
import re
from collections.abc import Sequence
from typing import Any

os.environ.setdefault("TVM_NUM_THREADS", "2")

import numpy as np
import onnx
import tvm
from tvm.relax.frontend.onnx import from_onnx

from opconform.adapter import Adapter, Array, Environment, Program, Runner, Unsupported

REFUSAL = re.compile(
    r"[Uu]nsupported|not (yet |currently )?(supported|implemented)|does not support|[Oo]nly [\w ]*support"
    r"|must be (a )?const|requires the input new shape to be Shape"
)


def _array(output: Any) -> Array:
    """Relax gives a shape as an object of its own."""
    if isinstance(output, tvm.runtime.Tensor):
        return np.asarray(output.numpy())
    return np.array(output) if np.isscalar(output) else np.array(tuple(output), np.int64)


class TvmCpu(Adapter):
    def environment(self) -> Environment:
        return Environment("tvm", tvm.__version__, "cpu", {"target": "llvm"})

    def compile(self, program: Program) -> Runner:
        try:
            executable = tvm.compile(from_onnx(onnx.load_from_string(program.onnx)), "llvm")
        except Exception as error:
            if isinstance(error, NotImplementedError) or REFUSAL.search(str(error)):
                raise Unsupported(str(error)) from error
            raise
        main = tvm.relax.VirtualMachine(executable, tvm.cpu())["main"]

        def run(inputs: dict[str, Array]) -> Sequence[Array]:
            tensors = [tvm.runtime.tensor(array) for array in inputs.values()]
            outputs = main(*tensors)
            for array, tensor in zip(inputs.values(), tensors, strict=True):
                array[...] = tensor.numpy()  # it worked on copies
            return [_array(output) for output in (outputs if len(program.outputs) > 1 else [outputs])]

        return run
