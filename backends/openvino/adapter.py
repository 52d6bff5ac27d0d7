"""OpenVINO: its ONNX frontend, then its CPU plugin."""

import ctypes
import sys
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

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
)

# Importing openvino sends a usage event through this package, and falls back to a stub if importing it fails.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino  # noqa: E402

from .converted import is_plain  # noqa: E402
from .sharing import Sharing  # noqa: E402
from .tensors import feed, to_array  # noqa: E402

PRECISIONS = ("f32", "f16", "bf16")
NO_SUCH_OP = (
    "No conversion rule found",
    "does not support the following ONNX operations",
    "Unsupported operation of type",
)
# It loads any opset stamp, so here is the newest release that there was when each opset came out.
RELEASE_BEFORE_OPSET = {19: (2022, 3), 20: (2023, 1), 21: (2024, 0), 22: (2024, 4), 23: (2025, 1), 24: (2025, 2)}

# Those whose kernels and answers were compared in packs and alone, by test_sharing.py. Any other shares nothing.
_RELEASES_THAT_PACK = {(2026, 5)}
_UNPINNED_SINCE = (2026, 5)
_M_MXFAST = 1


def _release() -> tuple[int, ...]:
    return tuple(int(part) for part in openvino.get_version().split(".")[:2])


def _predates(opset: int) -> bool:
    return any(opset >= newer and _release() <= last for newer, last in RELEASE_BEFORE_OPSET.items())


def _without_fast_bins() -> None:
    """A compile makes and frees the patterns of hundreds of passes, and glibc keeps sorting those small blocks."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_MXFAST, 0)


class OpenVinoCpu(Adapter):
    defaults: ClassVar = {"precision": "f32", "threads": 2, "pack": 128}
    extensions = (MODEL_FILE,)

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        precision = options["precision"].lower()
        if precision not in PRECISIONS:
            raise BadOption(f"the option 'precision' takes {', '.join(PRECISIONS)}, not '{options['precision']}'")
        if options["pack"] < 1:
            raise BadOption("the option 'pack' is how many programs may be compiled together, so it is at least 1")
        # In 16 bits, the plugin chooses each node's precision by the graph around it.
        self.pack_size = options["pack"] if precision == "f32" and _release() in _RELEASES_THAT_PACK else 1
        _without_fast_bins()
        self._core = openvino.Core()
        # Left alone, the plugin computes in bfloat16 on processors that have it.
        settings = {"INFERENCE_PRECISION_HINT": precision, "INFERENCE_NUM_THREADS": str(options["threads"])}
        if _release() >= _UNPINNED_SINCE:  # every worker would pin its threads to the same first cores
            settings["ENABLE_CPU_PINNING"] = "NO"
        self._core.set_property("CPU", settings)
        self._sharing = Sharing(self._core, self.pack_size)

    def environment(self) -> Environment:
        version, _, build = openvino.get_version().partition("-")
        details = {
            "build": build,
            "processor": self._core.get_property("CPU", "FULL_DEVICE_NAME"),
            "inference_precision": self._core.get_property("CPU", "INFERENCE_PRECISION_HINT").get_type_name(),
        }
        return Environment("openvino", version, "cpu", details)

    def pack(self, programs: Sequence[Program]) -> None:
        self._sharing.pack(programs)

    def is_packed(self, program: Program) -> bool:
        return self._sharing.in_pack(program) is not None

    def compile(self, program: Program) -> Runner:
        if _predates(program.opset):
            raise NotAttempted(f"this release predates opset {program.opset}")
        if runner := self._sharing.in_pack(program):
            return runner
        try:
            compiled = self._compiled_alone(program)
        except Exception as error:
            if any(words in str(error) for words in NO_SUCH_OP):
                raise Unsupported(str(error)) from error
            raise
        request = compiled.create_infer_request()

        def run(inputs: dict[str, Array]) -> Sequence[Array]:
            feed(request, inputs.values())
            request.infer()
            return [to_array(tensor) for tensor in request.output_tensors]

        return run

    def _compiled_alone(self, program: Program) -> Any:
        if self.pack_size > 1 and is_plain(program) and (compiled := self._sharing.alone(program)) is not None:
            return compiled
        model = self._core.read_model(*([program.onnx, b""] if program.onnx else [program.onnx_file]))
        return self._core.compile_model(model, "CPU")
