"""OpenVINO: its ONNX frontend, then its CPU plugin."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from opconform.adapter import (
    MODEL_FILE,
    Adapter,
    Array,
    BadOption,
    Environment,
    NotAttempted,
    Program,
    Runner,
    Unsupported,
    dtype_name,
    numpy_dtype,
)

# Importing openvino sends a usage event through this package, and falls back to a stub if importing it fails.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino  # noqa: E402

PRECISIONS = ("f32", "f16", "bf16")
NO_SUCH_OP = (
    "No conversion rule found",
    "does not support the following ONNX operations",
    "Unsupported operation of type",
)
# It loads any opset stamp, so here is the newest release that there was when each opset came out.
RELEASE_BEFORE_OPSET = {19: (2022, 3), 20: (2023, 1), 21: (2024, 0), 22: (2024, 4), 23: (2025, 1), 24: (2025, 2)}


def _predates(opset: int) -> bool:
    release = tuple(int(part) for part in openvino.get_version().split(".")[:2])
    return any(opset >= newer and release <= last for newer, last in RELEASE_BEFORE_OPSET.items())


def _to_tensor(array: Array) -> Any:
    """It shares the array's memory, so that any write to it is seen."""
    if dtype_name(array) == "bfloat16" and array.size == 0:  # older releases cannot wrap it
        return openvino.Tensor(openvino.Type.bf16, openvino.Shape(array.shape))
    if dtype_name(array) == "bfloat16":
        return openvino.Tensor(array.reshape(-1).view(np.uint16), openvino.Shape(array.shape), openvino.Type.bf16)
    return openvino.Tensor(array, shared_memory=True)


def _to_array(tensor: Any) -> Array:
    array = np.asarray(tensor.data)
    # numpy has no bfloat16, so OpenVINO labels those bits float16.
    return array.view(numpy_dtype("bfloat16")) if tensor.element_type == openvino.Type.bf16 else array


class OpenVinoCpu(Adapter):
    defaults: ClassVar = {"precision": "f32", "threads": 2}
    extensions = (MODEL_FILE,)

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        precision = options["precision"].lower()
        if precision not in PRECISIONS:
            raise BadOption(f"the option 'precision' takes {', '.join(PRECISIONS)}, not '{options['precision']}'")
        self._core = openvino.Core()
        # Left alone, the plugin computes in bfloat16 on processors that have it.
        settings = {"INFERENCE_PRECISION_HINT": precision, "INFERENCE_NUM_THREADS": str(options["threads"])}
        self._core.set_property("CPU", settings)

    def environment(self) -> Environment:
        version, _, build = openvino.get_version().partition("-")
        details = {
            "build": build,
            "processor": self._core.get_property("CPU", "FULL_DEVICE_NAME"),
            "inference_precision": self._core.get_property("CPU", "INFERENCE_PRECISION_HINT").get_type_name(),
        }
        return Environment("openvino", version, "cpu", details)

    def compile(self, program: Program) -> Runner:
        if _predates(program.opset):
            raise NotAttempted(f"this release predates opset {program.opset}")
        try:
            model = self._core.read_model(*([program.onnx, b""] if program.onnx else [program.onnx_file]))
            compiled = self._core.compile_model(model, "CPU")
        except Exception as error:
            if any(words in str(error) for words in NO_SUCH_OP):
                raise Unsupported(str(error)) from error
            raise
        request = compiled.create_infer_request()

        def run(inputs: dict[str, Array]) -> Sequence[Array]:
            # By position: where an op is dropped, its input takes the output's name.
            for place, array in enumerate(inputs.values()):
                request.set_input_tensor(place, _to_tensor(array))
            request.infer()
            return [_to_array(tensor) for tensor in request.output_tensors]

        return run
