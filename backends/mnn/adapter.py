"""MNN: its converter, and then its module API on the CPU."""

import ctypes
import os
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from opconform.adapter import Adapter, Array, Environment, NotAttempted, Program, Runner, Unsupported

# Its command-line wrappers run `pip install` and load a logging client when they are imported.
sys.modules["MNN.tools"] = None  # type: ignore[assignment]

import _tools  # noqa: E402
import MNN  # noqa: E402

TYPES = {"float32": MNN.expr.float, "int32": MNN.expr.int, "uint8": MNN.expr.uint8}
REFUSAL = re.compile(r"(not|n't|un) ?support", re.IGNORECASE)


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
            said = re.sub(r"(?m)^\[[\d:]+\] ", "", log.read().decode(errors="backslashreplace"))
            raise (Unsupported if REFUSAL.search(said) else RuntimeError)(f"{error}: {said.strip()}") from error
        finally:
            ctypes.CDLL(None).fflush(None)
            for descriptor, copy in zip((1, 2), saved, strict=True):
                os.dup2(copy, descriptor)
                os.close(copy)


def _variable(array: Array) -> Any:
    return MNN.expr.const(array, list(array.shape), MNN.expr.NCHW, TYPES[array.dtype.name])


def _array(variable: Any) -> Array:
    if variable.data_format == MNN.expr.NC4HW4:
        variable = MNN.expr.convert(variable, MNN.expr.NCHW)
    if 0 in variable.shape:  # there is nothing to read, and its API takes that for a failure
        return np.zeros(variable.shape, next(name for name, own in TYPES.items() if own == variable.dtype))
    return np.array(variable.read())


class MnnCpu(Adapter):
    defaults: ClassVar = {"optimize": True}

    def environment(self) -> Environment:
        return Environment("MNN", MNN.version(), "cpu", {"precision": "high"})

    def compile(self, program: Program) -> Runner:
        for value in program.inputs:
            if value.dtype not in TYPES:
                raise NotAttempted(f"its Python API cannot take a {value.dtype} input")
        names = [value.name for value in program.inputs], [value.name for value in program.outputs]
        level = ["--optimizeLevel", "1" if self.options["optimize"] else "0"]
        with tempfile.TemporaryDirectory() as folder, _failing_with_what_it_prints():
            source, converted = Path(folder) / "model.onnx", Path(folder) / "model.mnn"
            source.write_bytes(program.onnx)
            files = ["--modelFile", str(source), "--MNNModel", str(converted)]
            _tools.mnnconvert(["mnnconvert", "-f", "ONNX", *files, *level])
            if not converted.exists():
                raise RuntimeError("the converter wrote no model")
            module = MNN.nn.load_module_from_file(str(converted), *names, precision_mode=MNN.expr.PrecisionMode.High)

        def run(inputs: dict[str, Array]) -> Sequence[Array]:
            with _failing_with_what_it_prints():
                outputs = module.forward([_variable(array) for array in inputs.values()])
                if not outputs:
                    raise RuntimeError("the module gave no output")
                return [_array(output) for output in outputs]

        return run
