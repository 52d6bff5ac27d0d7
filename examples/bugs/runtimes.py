"""For each runtime, a function that imports it and returns another, which gives a model's first output."""

import os
import sys
import tempfile
from collections.abc import Callable
from typing import Any

import numpy as np
import onnx

Inputs = dict[str, np.ndarray]
Runtime = Callable[[onnx.ModelProto, Inputs], Any]


def onnx_runtime() -> Runtime:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from onnxruntime import InferenceSession, set_default_logger_severity

    set_default_logger_severity(4)
    return lambda model, inputs: InferenceSession(model.SerializeToString()).run(None, inputs)[0]


def open_vino() -> Runtime:
    sys.modules["openvino_telemetry"] = None
    import openvino

    def run(model: onnx.ModelProto, inputs: Inputs) -> Any:
        core = openvino.Core()
        settings = {"INFERENCE_PRECISION_HINT": "f32"}
        return core.compile_model(core.read_model(model.SerializeToString(), b""), "CPU", settings)(inputs)[0]

    return run


def onnx_reference() -> Runtime:
    from onnx.reference import ReferenceEvaluator

    np.seterr(all="ignore")
    return lambda model, inputs: ReferenceEvaluator(model).run(None, inputs)[0]


def tract() -> Runtime:
    os.environ["RUST_BACKTRACE"] = "0"
    import tract

    def run(model: onnx.ModelProto, inputs: Inputs) -> Any:
        with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
            onnx.save(model, file.name)
            loaded = tract.onnx().load(file.name)
        return loaded.into_model().into_runnable().run(list(inputs.values()))[0].to_numpy()

    return run


def mnn() -> Runtime:
    sys.modules["MNN.tools"] = None  # importing it would install packages
    import _tools
    from MNN import expr, nn

    dtypes = {"float32": expr.float, "int32": expr.int, "uint8": expr.uint8}

    def run(model: onnx.ModelProto, inputs: Inputs) -> Any:
        with tempfile.TemporaryDirectory() as folder:
            source, converted = f"{folder}/model.onnx", f"{folder}/model.mnn"
            onnx.save(model, source)
            _tools.mnnconvert(["mnnconvert", "-f", "ONNX", "--modelFile", source, "--MNNModel", converted])
            module = nn.load_module_from_file(converted, list(inputs), ["y"], precision_mode=expr.PrecisionMode.High)
        fed = [expr.const(x, list(x.shape), expr.NCHW, dtypes[x.dtype.name]) for x in inputs.values()]
        return np.array(expr.convert(module.forward(fed)[0], expr.NCHW).read())

    return run


def tvm() -> Runtime:
    import tvm
    from tvm.relax.frontend.onnx import from_onnx

    def run(model: onnx.ModelProto, inputs: Inputs) -> Any:
        machine = tvm.relax.VirtualMachine(tvm.compile(from_onnx(model), "llvm"), tvm.cpu())
        return machine["main"](*map(tvm.runtime.tensor, inputs.values())).numpy()

    return run


def iree() -> Runtime:
    from iree import compiler, runtime
    from iree.compiler.extras import onnx_importer
    from iree.compiler.ir import Context

    def run(model: onnx.ModelProto, inputs: Inputs) -> Any:
        info = onnx_importer.ModelInfo(onnx.shape_inference.infer_shapes(model))
        module = info.create_module(context=Context()).operation
        onnx_importer.NodeImporter.define_function(info.main_graph, module).import_all()
        flags = ["--iree-llvmcpu-target-cpu=host"]
        compiled = compiler.compile_str(
            module.get_asm(), input_type="onnx", target_backends=["llvm-cpu"], extra_args=flags
        )
        output = runtime.load_vm_flatbuffer(compiled, driver="local-sync")[model.graph.name](*inputs.values())
        declared = onnx.helper.tensor_dtype_to_np_dtype(model.graph.output[0].type.tensor_type.elem_type)
        return np.array(output.to_host()).view(declared)  # its integers have no sign

    return run


RUNTIMES = {
    "onnxruntime": onnx_runtime,
    "openvino": open_vino,
    "onnx-reference": onnx_reference,
    "tract": tract,
    "mnn": mnn,
    "tvm": tvm,
    "iree": iree,
}
