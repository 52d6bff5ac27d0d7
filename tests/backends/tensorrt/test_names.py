"""Every TensorRT name that the adapter and its mappings use is in the real bindings of 10.1, 10.16 and 11."""

import ast
import json
import os
import re
import subprocess
import sys

import pytest

from opconform.backends.mapping import read_mapping
from support.shipped import ROOT, WHEELS

FOLDER = ROOT / "backends" / "tensorrt"
LAYERS = ["ILayer", "IActivationLayer", "IConstantLayer", "IShuffleLayer", "ISoftMaxLayer"]
LAYERS += ["IConvolutionLayer", "INormalizationLayer", "IQuantizeLayer"]
# The class of each kind of layer that `net.add` is asked for.
KINDS = {
    "attention": "IAttention",
    "concatenation": "IConcatenationLayer",
    "cumulative": "ICumulativeLayer",
    "einsum": "IEinsumLayer",
    "fill": "IFillLayer",
    "gather_v2": "IGatherLayer",
    "grid_sample": "IGridSampleLayer",
    "lrn": "ILRNLayer",
    "matrix_multiply": "IMatrixMultiplyLayer",
    "normalization": "INormalizationLayer",
    "normalization_v2": "INormalizationLayer",
    "one_hot": "IOneHotLayer",
    "pooling_nd": "IPoolingLayer",
    "resize": "IResizeLayer",
    "reverse_sequence": "IReverseSequenceLayer",
    "rotary_embedding": "IRotaryEmbeddingLayer",
    "scatter": "IScatterLayer",
    "shape": "IShapeLayer",
    "shuffle": "IShuffleLayer",
    "slice": "ISliceLayer",
    "squeeze": "ISqueezeLayer",
    "topk": "ITopKLayer",
    "unsqueeze": "IUnsqueezeLayer",
}
# The adapter declines a program that needs one of these layers, where the release lacks it.
AFTER_10_1 = {
    *(
        f"add_{kind}"
        for kind in ("attention", "cumulative", "normalization_v2", "rotary_embedding", "squeeze", "unsqueeze")
    ),
    "IAttention.decomposable",
    "IAttention.mask",
    "trt.AttentionNormalizationOp.SOFTMAX",
    "trt.CumulativeOperation.SUM",
}
# The classes of the adapter's variables, by their names.
CLASSES = {
    "builder": ["Builder"],
    "config": ["IBuilderConfig"],
    "context": ["IExecutionContext"],
    "definition": ["INetworkDefinition"],
    "engine": ["ICudaEngine"],
    "error": ["ParserError"],
    "layer": LAYERS,
    "network": ["INetworkDefinition"],
    "parser": ["OnnxParser"],
    "profile": ["IOptimizationProfile"],
    "runtime": ["Runtime"],
    "tensor": ["ITensor"],
}
OURS = {"network.definition", "network.parts", "engine.run"}
ONLY_FOR_RTX = {
    "engine.create_runtime_config",
    "config.num_compute_capabilities",
    "config.set_compute_capability",
    "trt.ComputeCapability.CURRENT",
    "trt.DynamicShapesKernelSpecializationStrategy.EAGER",
}

# All that the bindings take from TensorRT's libraries. Empty functions of these names let them load.
ENTRY_POINTS = """createInferBuilder_INTERNAL createInferRefitter_INTERNAL createInferRuntime_INTERNAL getPluginRegistry
createNvOnnxParserRefitter_INTERNAL createNvOnnxParser_INTERNAL getBuilderPluginRegistry getNvOnnxParserVersion
initLibNvInferPlugins"""
LOOK_UP = """
import functools, json, sys
import tensorrt_bindings as trt
def exists(path):
    return functools.reduce(lambda owner, name: getattr(owner, name, None), path.split("."), trt) is not None
print(trt.__version__, *(name for name, paths in json.load(sys.stdin).items() if not any(map(exists, paths))))
"""


def added_layers():
    """The methods and the attributes that are named to `add`, by the mappings and by layers.py."""
    calls = [rule.call for rules in read_mapping(FOLDER / "mapping.yaml").ops.values() for rule in rules if rule.call]
    used = {}
    for node in (node for code in [*calls, (FOLDER / "layers.py").read_text()] for node in ast.walk(ast.parse(code))):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("net.add", "self.add", "net.pooling"):
            kind = "pooling_nd" if node.func.attr == "pooling" else node.args[0].value
            settings = [
                f"{KINDS[kind]}.{each.arg}" for each in node.keywords if each.arg not in ("inputs", "both", None)
            ]
            used |= {f"add_{kind}": [f"INetworkDefinition.add_{kind}"]} | {path: [path] for path in settings}
    return used


def used_names():
    """For each use, the paths under the module of which one must exist."""
    used = added_layers()
    for file in [*FOLDER.glob("*.py"), *FOLDER.glob("mapping*.yaml")]:
        used |= {f"trt.{path}": [path] for path in re.findall(r"\btrt\.(\w+(?:\.\w+)*)", file.read_text())}
    for file in FOLDER.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Attribute):
                owner = ast.unparse(node.value).rpartition(".")[2].lstrip("_")
                if owner in CLASSES:
                    used[f"{owner}.{node.attr}"] = [f"{cls}.{node.attr}" for cls in CLASSES[owner]]
    return {name: paths for name, paths in used.items() if name not in OURS}


@pytest.mark.parametrize(
    ("release", "optional"), [("10.1", {"trt.BuilderFlag.STRICT_NANS", *AFTER_10_1}), ("10", set()), ("11", set())]
)
def test_every_name_exists(release, optional, tmp_path):
    wheel, major = WHEELS / f"tensorrt-{release}", release.partition(".")[0]
    if not wheel.is_dir():
        pytest.skip("run scripts/nvidia-wheels")
    source = "".join(f"void {name}(void) {{}}" for name in ENTRY_POINTS.split())
    for library in ("nvinfer", "nvinfer_plugin", "nvonnxparser"):
        command = ["cc", "-shared", "-x", "c", "-", "-o", tmp_path / f"lib{library}.so.{major}"]
        subprocess.run(command, input=source, text=True, check=True)
    names = {**used_names(), "control": ["IExecutionContext.execute_async_v2"]}
    assert {"context.execute_async_v3", "trt.ActivationType.THRESHOLDED_RELU", "network.mark_debug"} <= set(names)
    done = subprocess.run(
        [sys.executable, "-c", LOOK_UP],
        input=json.dumps(names),
        env={**os.environ, "PYTHONPATH": str(wheel), "LD_LIBRARY_PATH": str(tmp_path)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    version, *missing = done.stdout.split()
    assert version.startswith(f"{release}.")
    assert set(missing) - ONLY_FOR_RTX == {"control", *optional}
