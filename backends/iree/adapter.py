"""IREE: its ONNX importer and compiler for this processor, and its runtime's synchronous driver."""

import re
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any, ClassVar

import iree.compiler
import iree.runtime
import numpy as np
import onnx
from iree.compiler.extras import onnx_importer
from iree.compiler.ir import Context

from opconform.adapter import Adapter, Array, BadOption, Environment, Program, Runner, Unsupported, Value

# A symbol is undefined where it has no routine for a dtype, such as `sin` in float64.
REFUSAL = re.compile(
    r"failed to legalize operation '(torch|tm_tensor)\.|[Uu]nsupport|[Uu]nimplemented|does not support|undefined symbol"
)
# By default it computes float64 in float32. Some float32 models compile only so, and are left to the default.
KEEPING_FLOAT64 = ("--iree-input-demote-f64-to-f32=false", "--iree-vm-target-extension-f64=true")
FLOAT64_TENSOR = ",f64>"
LEVELS = ("O0", "O1", "O2", "O3")
_FUNCTION = "main"


def _imported(data: bytes) -> str:
    """As `iree-import-onnx` does it."""
    model = onnx.shape_inference.infer_shapes(onnx.load_from_string(data), data_prop=True)
    model.graph.name = _FUNCTION
    info = onnx_importer.ModelInfo(model)
    module = info.create_module(context=Context()).operation
    onnx_importer.NodeImporter.define_function(info.main_graph, module).import_all()
    module.verify()
    return str(module.get_asm(assume_verified=True))


def _array(output: Any, declared: Value) -> Array:
    """IREE's integers have no sign, so the one that its Python API gives them means nothing."""
    array = np.asarray(output.to_host())
    is_as_wide = array.dtype.kind in "iu" and declared.dtype.removeprefix("u") == array.dtype.name.removeprefix("u")
    return array.view(declared.dtype) if is_as_wide else array


class IreeCpu(Adapter):
    defaults: ClassVar = {"optimize": True, "level": "O2"}

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        if options["level"].upper() not in LEVELS:
            raise BadOption(f"the option 'level' takes {', '.join(LEVELS)}, not '{options['level']}'")

    def environment(self) -> Environment:
        return Environment("iree", version("iree-base-compiler"), "cpu", {"driver": "local-sync", "float64": "kept"})

    def compile(self, program: Program) -> Runner:
        level = self.options["level"].upper() if self.options["optimize"] else LEVELS[0]
        flags = [
            "--iree-hal-target-device=local",
            "--iree-hal-local-target-device-backends=llvm-cpu",
            "--iree-llvmcpu-target-cpu=host",
            f"--iree-opt-level={level}",
            "--mlir-disable-threading",
        ]
        try:
            text = _imported(program.onnx)
            flags += KEEPING_FLOAT64 if FLOAT64_TENSOR in text else ()
            compiled = iree.compiler.compile_str(text, input_type="onnx", extra_args=flags)
        except (iree.compiler.CompilerToolError, onnx_importer.OnnxImportError) as error:
            # The rest is the program's text, and the command line.
            said = (
                "\n".join(re.findall(r"error: (.*)", str(error))) or re.split("Stack dump|Invoked with", str(error))[0]
            )
            raise (Unsupported if REFUSAL.search(said) else RuntimeError)(said) from error
        function = iree.runtime.load_vm_flatbuffer(compiled, driver="local-sync")[_FUNCTION]

        def run(inputs: dict[str, Array]) -> Sequence[Array]:
            outputs = function(*inputs.values())
            return list(map(_array, outputs if len(program.outputs) > 1 else [outputs], program.outputs))

        return run
