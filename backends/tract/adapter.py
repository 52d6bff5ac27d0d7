"""tract, Sonos's inference engine, through its Python API."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# With a backtrace in each error, its messages would differ from build to build and hide their point.
os.environ["RUST_BACKTRACE"] = os.environ["RUST_LIB_BACKTRACE"] = "0"

import numpy as np
import tract

from opconform.adapter import MODEL_FILE, Adapter, Array, Environment, NotAttempted, Program, Runner, Unsupported

REFUSAL = re.compile(
    r"[Uu]nimplemented|[Uu]nsupported|not (yet )?(supported|implemented)|does not support|only support"
    r"|Unknown DatumType|is not a number|input is variable|must be (a )?const"
)


@contextmanager
def _declining() -> Iterator[None]:
    try:
        yield
    except tract.TractError as error:
        if REFUSAL.search(str(error)):
            raise Unsupported(str(error)) from error
        raise


def _array(tensor: Any) -> Array:
    try:
        return np.asarray(tensor.to_numpy())
    except tract.TractError as error:
        if "TDim" not in str(error):
            raise
        # tract holds an int64 that may be a size in a type of its own, which its API shows only as int64.
        return np.asarray(tensor.convert_to(tract.DatumType.I64).to_numpy())


class TractCpu(Adapter):
    extensions = (MODEL_FILE,)

    def environment(self) -> Environment:
        return Environment("tract", tract.version(), "cpu")

    def compile(self, program: Program) -> Runner:
        if any(value.dtype == "bfloat16" for value in (*program.inputs, *program.outputs)):
            raise NotAttempted("its Python API has no bfloat16 tensors")
        with tempfile.TemporaryDirectory() as folder, _declining():
            (written := Path(folder) / "model.onnx").write_bytes(program.onnx)
            runnable = tract.onnx().load(written if program.onnx else program.onnx_file).into_model().into_runnable()

        def run(inputs: dict[str, Array]) -> Sequence[Array]:
            with _declining():
                return list(map(_array, runnable.run(list(inputs.values()))))

        return run
