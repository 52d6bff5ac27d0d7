"""MNN: its converter, and then its module API on the CPU."""

import ctypes
import os
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from opconform.adapter import Adapter, Array, Environment, NotAttempted, Program, Runner, Unsupported

from .isolation import Isolated

# Its command-line wrappers run `pip install` and load a logging client when they are imported.
sys.modules["MNN.tools"] = None  # type: ignore[assignment]

import _tools  # noqa: E402
import MNN  # noqa: E402

TYPES = {"float32": MNN.expr.float, "int32": MNN.expr.int, "uint8": MNN.expr.uint8, "int8": MNN.expr.int8}
# Its converter makes these int32, so they are fed as that. An output is judged in the dtype that MNN gives it.
HELD_AS_INT32 = ("bool", "int64")
SOURCE, CONVERTED = "model.onnx", "model.mnn"
# Code 2 is its NOT_SUPPORT.
REFUSAL = re.compile(r"(not|n't|un|only) ?support|code=2 in", re.IGNORECASE)
PROGRESS = re.compile(r"has bizCode|Start to |ONNX Model|Check it out|putTensors :|Converted Success|device supports")


@contextmanager
def _failing_with_what_it_prints() -> Iterator[None]:
    """MNN raises nothing of use. It prints why it failed, from C++, and goes on."""
    with tempfile.TemporaryFile() as log:
        saved = [os.dup(1), os.dup(2)]
        for descriptor in (1, 2):
            os.dup2(log.fileno(), descriptor)
        try:
            yield
        except Exception as error:
            ctypes.CDLL(None).fflush(None)
            log.seek(0)
            lines = re.sub(r"(?m)^\[[\d:]+\] ?(:\d+: )?", "", log.read().decode(errors="backslashreplace")).splitlines()
            said = " ".join(dict.fromkeys(line.strip() for line in lines if not PROGRESS.search(line)))
            raise (Unsupported if REFUSAL.search(said) else RuntimeError)(f"{error}: {said.strip()}") from error
        finally:
            ctypes.CDLL(None).fflush(None)
            for descriptor, copy in zip((1, 2), saved, strict=True):
                os.dup2(copy, descriptor)
                os.close(copy)


def _variable(array: Array) -> Any:
    if array.dtype == np.int8:  # which `const` does not take
        variable = MNN.expr.cast(_variable(array.astype(np.int32)), TYPES["int8"])
        variable.fix_as_const()
        return variable
    held = array.astype(np.int32) if array.dtype.name in HELD_AS_INT32 else array
    return MNN.expr.const(held, list(held.shape), MNN.expr.NCHW, TYPES[held.dtype.name])


def _array(variable: Any) -> Array:
    if variable.data_format == MNN.expr.NC4HW4:
        variable = MNN.expr.convert(variable, MNN.expr.NCHW)
    if 0 in variable.shape:  # there is nothing to read, and its API takes that for a failure
        return np.zeros(variable.shape, next(name for name, own in TYPES.items() if own == variable.dtype))
    return np.array(variable.read())


def _module(program: Program) -> Runner:
    """It writes to the current folder, as the converter does."""
    names = [value.name for value in program.inputs], [value.name for value in program.outputs]
    Path(SOURCE).write_bytes(program.onnx)
    with _failing_with_what_it_prints():
        _tools.mnnconvert(["mnnconvert", "-f", "ONNX", "--modelFile", SOURCE, "--MNNModel", CONVERTED])
        if not Path(CONVERTED).exists():
            raise RuntimeError("the converter wrote no model")
        module = MNN.nn.load_module_from_file(CONVERTED, *names, precision_mode=MNN.expr.PrecisionMode.High)

    def run(inputs: dict[str, Array]) -> Sequence[Array]:
        if any(array.dtype == np.int64 and (array.astype(np.int32) != array).any() for array in inputs.values()):
            raise NotAttempted("MNN holds int64 as int32, in which an input does not fit")
        with _failing_with_what_it_prints():
            outputs = module.forward([_variable(array) for array in inputs.values()])
            if not outputs:
                raise RuntimeError("the module gave no output")
            return list(map(_array, outputs))

    return run


class MnnCpu(Adapter):
    """It has no `optimize`, since the converter rewrites an ONNX model at every `--optimizeLevel`."""

    def environment(self) -> Environment:
        return Environment("MNN", MNN.version(), "cpu", {"precision": "high", "bool and int64 inputs": "fed as int32"})

    def compile(self, program: Program) -> Runner:
        for value in (*program.inputs, *program.outputs):
            if value.dtype not in (*TYPES, *HELD_AS_INT32):
                raise NotAttempted(f"MNN has no {value.dtype} tensors to feed or read")
        # Several of its kernels write out of bounds, and a later case would be blamed for the damage.
        return Isolated(partial(_module, program))
