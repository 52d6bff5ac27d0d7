"""Apache TVM: its Relax frontend for ONNX, compiled with LLVM for this processor."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar

os.environ.setdefault("TVM_NUM_THREADS", "2")
# Beside some releases of torch, importing it would build an extension into the user's cache.
os.environ["TVM_FFI_DISABLE_TORCH_C_DLPACK"] = "1"

import numpy as np
import onnx
import tvm
from tvm.relax.frontend.onnx import from_onnx

from opconform.adapter import Adapter, Array, Environment, Program, Runner, Unsupported

TARGET = tvm.target.Target("llvm")
REFUSALS = (
    # No such op or dtype. Its Attention is Microsoft's op of that name, which has the attribute num_heads.
    r"[Uu]nsupported|not (yet |currently )?(supported|implemented)|does not support|[Oo]nly .*support|supported only",
    r"^'num_heads'$|only applies to float|requires the input tensor to have float dtype|dtype mismatch between input",
    # An operand or a size that it must know when it imports the model.
    r"must be (a )?[Cc]onst|requires the input new shape to be Shape|requires (a statically|known)",
    r"Cannot broadcast symbolic|only statically known|cannot handle ShapeExpr",
    # An attribute, or an optional output, that it lacks.
    r"no value in Constant|SPARSE_TENSOR|Missing outputs during conversion",
)
_REFUSAL = re.compile("|".join(REFUSALS))


@contextmanager
def _declining() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if isinstance(error, NotImplementedError) or _REFUSAL.search(str(error)):
            raise Unsupported(str(error)) from error
        raise


def _array(output: Any) -> Array:
    """Relax gives a shape as an object of its own."""
    if isinstance(output, tvm.runtime.Tensor):
        return np.asarray(output.numpy())
    return np.array(output) if np.isscalar(output) else np.array(tuple(output), np.int64)


class TvmCpu(Adapter):
    defaults: ClassVar = {"optimize": True}

    def environment(self) -> Environment:
        return Environment("tvm", tvm.__version__, "cpu", {"target": "llvm"})

    def compile(self, program: Program) -> Runner:
        # Only the target's own pipeline folds constants and fuses ops.
        pipeline = tvm.relax.get_default_pipeline(TARGET) if self.options["optimize"] else "default"
        with _declining():
            executable = tvm.compile(from_onnx(onnx.load_from_string(program.onnx)), TARGET, relax_pipeline=pipeline)
        main = tvm.relax.VirtualMachine(executable, tvm.cpu())["main"]

        def run(inputs: dict[str, Array]) -> Sequence[Array]:
            tensors = [tvm.runtime.tensor(array) for array in inputs.values()]
            with _declining():
                outputs = main(*tensors)
            for array, tensor in zip(inputs.values(), tensors, strict=True):
                array[...] = tensor.numpy()  # it worked on copies
            return [_array(output) for output in (outputs if len(program.outputs) > 1 else [outputs])]

        return run
