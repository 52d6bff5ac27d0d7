"""Paddle2ONNX. The converter is what is tested: Paddle only describes the program, and ONNX Runtime runs the export."""

import ctypes
import faulthandler
import os
import re
import signal
import tempfile
import traceback
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

# isort: off
import paddle2onnx  # first, so that it is the one named where it is missing

# isort: on
import numpy as np
import onnx
import onnxruntime
import paddle
from onnxruntime.capi import onnxruntime_pybind11_state as errors

from opconform.adapter import (
    Adapter,
    Array,
    Environment,
    Miscompiled,
    Program,
    Runner,
    Unsupported,
    dtype_name,
    numpy_dtype,
)

# uint16 is Paddle's name for bfloat16.
LACKING_DTYPES = ("uint16", "uint32", "uint64")
NO_SUCH_DTYPE = ("Check data type error for op", "The data type of")
REFUSAL = re.compile(r"Due to .*, the [\w ]+ is aborted|(Unsupported|Only support|Unknow paddle) data type")
COLOURS = re.compile(r"\x1b\[[\d;]*m")


def _constant(array: Array) -> Any:
    if dtype_name(array) != "bfloat16":
        return paddle.assign(array)
    # assign takes no bfloat16 array. Its bits are the top half of a float32, so the way round is exact.
    return paddle.assign(np.asarray(array.view(np.uint16).astype(np.uint32) << 16).view(np.float32)).astype("bfloat16")


def _save(program: Program, folder: Path) -> Path:
    """Saves the program as Paddle's users do for deployment, and returns the model's file."""
    static, main = paddle.static, paddle.static.Program()
    with static.program_guard(main, static.Program()):
        variables = {
            value.name: static.data(value.name, [-1 if isinstance(n, str) else n for n in value.shape], value.dtype)
            for value in program.inputs
        }
        try:
            outputs = program.function({"paddle": paddle}, _constant)(**variables)
        except TypeError as error:
            if any(words in str(error) for words in NO_SUCH_DTYPE):
                raise Unsupported(f"Paddle cannot describe it: {error}") from error
            raise
    executor = static.Executor(paddle.CPUPlace())
    static.save_inference_model(str(folder / "model"), list(variables.values()), outputs, executor, program=main)
    return next(file for file in folder.iterdir() if file.suffix in (".json", ".pdmodel"))


def _export(saved: Path, opset: int) -> bytes:
    """In a child process, because the converter's way to refuse is to say why and abort."""
    exported, log = saved.with_suffix(".onnx"), saved.with_suffix(".log")
    child = os.fork()
    if child == 0:
        try:
            faulthandler.disable()
            with log.open("w", encoding="utf-8") as file:
                os.dup2(file.fileno(), 1)
                os.dup2(file.fileno(), 2)
            # With no file to save to, it neither optimises the model nor installs packages for that.
            # Constants are ops here, so there is no file of parameters.
            size = exported.write_bytes(paddle2onnx.export(str(saved), "", opset_version=opset))
            os._exit(0 if size else 1)  # release 1 returns nothing when it fails
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status == 0:
        return exported.read_bytes()
    lines = COLOURS.sub("", log.read_text(encoding="utf-8", errors="replace")).splitlines()
    said = "\n".join([line[line.index("[ERROR]") :] for line in lines if "[ERROR]" in line][:5] or lines[-5:])
    if REFUSAL.search(said):
        raise Unsupported(said)
    how = f"died of {signal.Signals(-status).name}" if status < 0 else "failed"
    raise RuntimeError(f"the converter {how}: {said}")


def _check_inputs_are_read(program: Program, model: Any) -> None:
    """An export that drops an input holds uninitialised memory in its place, so running it proves less."""
    read = {name for node in model.graph.node for name in node.input} | {each.name for each in model.graph.output}
    if dropped := [value.name for value in program.inputs if value.name not in read]:
        opsets = f"asked for opset {program.opset}, the converter wrote opset {model.opset_import[0].version}"
        raise Miscompiled("value", f"{opsets}, and no node there reads {' or '.join(dropped)}")


def _to_array(value: Any) -> Array:
    if value.data_type() != "tensor(bfloat16)":
        return np.asarray(value.numpy())
    array = np.empty(value.shape(), numpy_dtype("bfloat16"))
    ctypes.memmove(array.ctypes.data, value.data_ptr(), array.nbytes)
    return array


def _run(session: Any, inputs: dict[str, Array]) -> Sequence[Array]:
    """Through a binding, because `run` cannot carry bfloat16."""
    binding = session.io_binding()
    for name, array in inputs.items():
        if dtype_name(array) == "bfloat16":
            binding.bind_input(name, "cpu", 0, onnx.TensorProto.BFLOAT16, array.shape, array.ctypes.data)
        else:
            binding.bind_cpu_input(name, array)
    for output in session.get_outputs():
        binding.bind_output(output.name, "cpu")
    session.run_with_iobinding(binding)
    return [_to_array(value) for value in binding.get_outputs()]


class Paddle2Onnx(Adapter):
    mapping = "mapping.yaml"
    extensions = ("vector-bounds", "mixed-dtypes", "low-opset")

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        paddle.enable_static()
        paddle.disable_signal_handler()

    def environment(self) -> Environment:
        details = {"paddlepaddle": paddle.__version__, "onnxruntime": onnxruntime.__version__}
        return Environment("paddle2onnx", paddle2onnx.__version__, "cpu", details)

    def compile(self, program: Program) -> Runner:
        for value in (*program.inputs, *program.outputs):
            if value.dtype in LACKING_DTYPES:
                raise Unsupported(f"Paddle has no {value.dtype} tensors")
        with tempfile.TemporaryDirectory() as folder:
            exported = _export(_save(program, Path(folder)), program.opset)
        _check_inputs_are_read(program, onnx.load_from_string(exported))
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = 1
        # The faults of ONNX Runtime's optimiser are not the converter's.
        settings.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        try:
            session = onnxruntime.InferenceSession(exported, settings, providers=["CPUExecutionProvider"])
        except errors.NotImplemented as error:
            raise Unsupported(f"it was exported, and ONNX Runtime has no kernel for the export: {error}") from error
        return lambda inputs: _run(session, inputs)
