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

REFUSALS = (
    # No such op or dtype.
    r"[Uu]nimplemented|[Uu]nsupported|not (yet )?(supported|implemented)|does not support|only support",
    r"Unknown DatumType|is not a number|can not be typed|must be floating point",
    # An operand or a size that it must know when it loads the model.
    r"input is variable|(must|to) be (a )?const|(is|as|[Ee]xpects?) (a )?const|are not const|to be determined",
    r"Neither sizes nor scales makes sense.* scale: None, sizes: None",
    r"Failed analyse.*unify (Sym\(|.* with Sym\()|Translating node.*Undetermined symbol|volume mismatch.*Sym\(",
    # A value of an attribute, or an optional output, that it rules out.
    r"Unknown scatter reduction|attribute '\w+': expected|Invalid axis geometry|extract value out of Constant",
    r"BatchNorm: Wrong number of outputs",
)
_REFUSAL = re.compile("|".join(REFUSALS))
_CAUSES = re.compile(r"\s*Caused by:\n\s*(?:0: )?|\n +\d+: ")
_LONGEST_CAUSE = 300

IS_BEFORE_0_23 = not hasattr(tract, "Tensor")
TAKES_SCALARS = not IS_BEFORE_0_23 and tract.Tensor.from_numpy(np.zeros((), np.float32)).to_numpy().ndim == 0


@contextmanager
def _declining() -> Iterator[None]:
    try:
        yield
    except tract.TractError as error:
        # The root cause comes last, after causes that may each hold a whole graph or tensor.
        said = ": ".join(" ".join(cause.split())[:_LONGEST_CAUSE] for cause in _CAUSES.split(str(error)))
        raise (Unsupported if _REFUSAL.search(said) else tract.TractError)(said) from error


def _array(tensor: Any) -> Array:
    try:
        return np.asarray(tensor.to_numpy())
    except tract.TractError as error:
        if "TDim" not in str(error):
            raise
        # tract holds an int64 that may be a size in a type of its own, which its API shows only as int64.
        return np.asarray(tensor.convert_to(tract.DatumType.I64).to_numpy())


def _loaded(program: Program) -> Any:
    """The file is gone before the model is optimised, where a panic would leave it behind."""
    with tempfile.TemporaryDirectory() as folder:
        (written := Path(folder) / "model.onnx").write_bytes(program.onnx)
        path = written if program.onnx else program.onnx_file
        return tract.onnx().model_for_path(path) if IS_BEFORE_0_23 else tract.onnx().load(path)


def _check_attempted(program: Program) -> None:
    if any(value.dtype == "bfloat16" for value in (*program.inputs, *program.outputs)):
        raise NotAttempted("its Python API has no bfloat16 tensors")
    if not TAKES_SCALARS and any(not value.shape for value in program.inputs):
        raise NotAttempted("the Python API of this release makes a vector of a scalar input")
    if IS_BEFORE_0_23 and any(value.dtype != "float32" for value in program.outputs):
        raise NotAttempted("the Python API of this release reads every output as float32")


class TractCpu(Adapter):
    extensions = (MODEL_FILE,)

    def environment(self) -> Environment:
        return Environment("tract", tract.version(), "cpu")

    def compile(self, program: Program) -> Runner:
        _check_attempted(program)
        with _declining():
            loaded = _loaded(program)
            runnable = (loaded.into_optimized() if IS_BEFORE_0_23 else loaded.into_model()).into_runnable()

        def run(inputs: dict[str, Array]) -> Sequence[Array]:
            with _declining():
                return list(map(_array, runnable.run(list(inputs.values()))))

        return run
