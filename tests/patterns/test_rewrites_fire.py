"""A pattern's near misses tell something only if a real optimiser rewrites the graph as written."""

import sys

import onnx
import pytest

from opconform.graph.onnx_model import to_onnx
from opconform.sources.patterns.planning import valid_graphs

pytestmark = pytest.mark.thorough

PAIR = "DequantizeLinear QuantizeLinear"
GONE_IN_ONNX_RUNTIME = {
    "spelled-attention": "Transpose Mul",
    "bert-attention": "Softmax Gather ReduceMean",
    "bias-gelu": "Add Gelu",
    "clip-quantize": "Relu Clip",
    "conv-activation": "Relu LeakyRelu Clip HardSigmoid Sigmoid Tanh",
    "conv-affine": "Add Mul",
    "conv-batch-norm": "BatchNormalization",
    "conv-blocked": "MaxPool AveragePool GlobalAveragePool GlobalMaxPool Resize Transpose Mul Conv",
    "conv-residual": "Add Relu",
    "div-mul": "Mul",
    "double-quantize": PAIR,
    "gather-split": "Gather Slice",
    "gelu-erf": "Erf",
    "gelu-tanh": "Tanh",
    "gemm-activation": "Gemm",
    "gemm-sum": "Sum",
    "gemm-transpose": "Transpose",
    "integer-matmul-scale": "MatMulInteger DynamicQuantizeLinear Add",
    "layer-norm": "ReduceMean Add",
    "matmul-add": "Add",
    "matmul-batch-norm": "BatchNormalization",
    "matmul-scale": "Mul Div",
    "matmul-transpose": "Transpose",
    "not-where": "Not",
    "pad-conv": "Pad",
    "pad-pool": "Pad",
    "qdq-activation": PAIR,
    "qdq-average-pool": PAIR,
    "qdq-binary": PAIR,
    "qdq-concat": PAIR,
    "qdq-conv": PAIR,
    "qdq-float-weights": PAIR,
    "qdq-gemm": PAIR,
    "qdq-matmul": PAIR,
    "qdq-movement": PAIR,
    "qdq-ordering": PAIR,
    "qdq-split": PAIR,
    "qdq-transpose": "Transpose",
    "qdq-where": PAIR,
    "qlinear-conv-layout": "QLinearConv MaxPool",
    "quantized-weights": "DequantizeLinear",
    "range-gather": "Range Gather",
    "requantize": PAIR,
    "rms-norm": "ReduceMean Mul",
    "skip-layer-norm": "Add",
    "spelled-swish": "Sigmoid",
}
"""The ops of which the optimised graph has fewer."""
LEFT_ALONE = {
    "conv-activation": ("hard-swish", "elu", "prelu"),
    "pad-pool": ("max",),
    "qdq-float-weights": ("conv-transpose",),
    "qdq-movement": ("pad", "abs", "relu"),
    "qdq-ordering": ("negative",),
}
"""The options that are there for other runtimes, or for older releases."""
KERNELS_IN_OPENVINO = {
    "affine-conv": {"Convolution", "Deconvolution"},
    "conv-transpose-affine": {"Deconvolution", "Reshape"},
    "l2-norm": {"NormalizeL2"},
    "spelled-mish": {"Eltwise"},
    "spelled-rotary-embedding": {"RoPE"},
    "spelled-softmax": {"Softmax"},
}
"""All that may be left of the patterns that ONNX Runtime does not rewrite."""


def models(name, library):
    """By their options, and without the variants."""
    found = {
        tuple(label for _, label in combination.options): to_onnx(traced.case(name, name).program, library)
        for combination, traced in valid_graphs(library.pattern(name), library)[0].items()
        if not combination.variant
    }
    assert found
    return found


def standard_ops(model):
    return [node.op_type for node in model.graph.node if not node.domain]


def optimised(model, folder):
    onnxruntime = pytest.importorskip("onnxruntime")
    settings = onnxruntime.SessionOptions()
    settings.optimized_model_filepath, settings.log_severity_level = str(folder / "optimised.onnx"), 3
    onnxruntime.InferenceSession(model.SerializeToString(), settings, providers=["CPUExecutionProvider"])
    return onnx.load(folder / "optimised.onnx")


@pytest.mark.parametrize("name", GONE_IN_ONNX_RUNTIME)
def test_onnx_runtime_rewrites_each_option(name, library, tmp_path):
    for options, model in models(name, library).items():
        if set(options).isdisjoint(LEFT_ALONE.get(name, ())):
            before, after = standard_ops(model), standard_ops(optimised(model, tmp_path))
            aimed_at = set(GONE_IN_ONNX_RUNTIME[name].split()) & set(before)
            assert aimed_at, options
            assert [op for op in aimed_at if after.count(op) >= before.count(op)] == [], options


def test_onnx_runtime_moves_quantisation_past_each_op(library, tmp_path):
    for (direction, _), model in models("qdq-propagation", library).items():
        last = standard_ops(optimised(model, tmp_path))[-1]
        assert last == "DequantizeLinear" if direction == "forwards" else last != "QuantizeLinear"


@pytest.mark.parametrize("name", KERNELS_IN_OPENVINO)
def test_openvino_rewrites_each_option(name, library, monkeypatch):
    monkeypatch.setitem(sys.modules, "openvino_telemetry", None)
    core = pytest.importorskip("openvino").Core()
    for options, model in models(name, library).items():
        compiled = core.compile_model(core.read_model(model.SerializeToString(), b""), "CPU")
        kernels = {op.get_rt_info()["layerType"].astype(str) for op in compiled.get_runtime_model().get_ordered_ops()}
        assert kernels - {"Input", "Output", "Const", "Reorder"} <= KERNELS_IN_OPENVINO[name], options
