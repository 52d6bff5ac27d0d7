"""Models for the tests of `check`, and ways to read its reports."""

import os
import shutil
import urllib.request
from pathlib import Path

import numpy as np
import onnx
import onnx.parser
import pytest
from onnx import numpy_helper

import opconform

ORT = "onnxruntime-cpu"


def parsed(graph, opset=17, *, imports="", functions="", **weights):
    """From ONNX's text format. `weights` become initializers."""
    model = onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["": {opset}{imports}]> user {graph} {functions}')
    model.ir_version = max(8, onnx.helper.find_min_ir_version_for([onnx.helper.make_opsetid("", opset)]))
    model.graph.initializer.extend(numpy_helper.from_array(np.asarray(a), name) for name, a in weights.items())
    return model


def normal(*shape, seed=0, scale=1.0):
    return (scale * np.random.default_rng(seed).standard_normal(shape)).astype(np.float32)


def layers(count, width=48, hidden=96):
    """Residual layers of six named nodes each, from `x` to `y`."""
    names, lines, weights = ["x", *(f"h{n}" for n in range(1, count)), "y"], [], {}
    for n in range(count):
        lines += [
            f"[up{n}] a{n} = MatMul({names[n]}, U{n})",
            f"[act{n}] b{n} = Relu(a{n})",
            f"[down{n}] c{n} = MatMul(b{n}, D{n})",
            f"[bias{n}] d{n} = Add(c{n}, B{n})",
            f"[skip{n}] e{n} = Add(d{n}, {names[n]})",
            f"[shrink{n}] {names[n + 1]} = Mul(e{n}, factor)",
        ]
        weights |= {
            f"U{n}": normal(width, hidden, seed=3 * n, scale=width**-0.5),
            f"D{n}": normal(hidden, width, seed=3 * n + 1, scale=hidden**-0.5),
            f"B{n}": normal(width, seed=3 * n + 2, scale=0.1),
        }
    graph = f"(float[rows, {width}] x) => (float[rows, {width}] y) {{ {' '.join(lines)} }}"
    return parsed(graph, factor=np.float32(0.8), **weights)


def encoder(count=2, width=64):
    """Layers of attention, GELU and a layer norm that is spelled out. Each node is named like its output."""
    layer = """
        q@ = MatMul(h$, Q@)  k@ = MatMul(h$, K@)  v@ = MatMul(h$, V@)  kt@ = Transpose<perm=[0, 2, 1]>(k@)
        scores@ = MatMul(q@, kt@)  scaled@ = Div(scores@, eight)  soft@ = Softmax<axis=-1>(scaled@)
        mixed@ = MatMul(soft@, v@)  up@ = MatMul(mixed@, U@)  bias@ = Add(up@, B@)
        arg@ = Div(bias@, root)  erf@ = Erf(arg@)  plus@ = Add(erf@, one)  gate@ = Mul(bias@, plus@)
        gelu@ = Mul(gate@, half)  down@ = MatMul(gelu@, D@)  skip@ = Add(down@, h$)
        mean@ = ReduceMean<axes=[-1]>(skip@)  centred@ = Sub(skip@, mean@)  square@ = Pow(centred@, two)
        variance@ = ReduceMean<axes=[-1]>(square@)  padded@ = Add(variance@, tiny)  deviation@ = Sqrt(padded@)
        normed@ = Div(centred@, deviation@)  h@ = Mul(normed@, G@)
    """
    scalars = {"eight": 8, "root": 2**0.5, "one": 1, "half": 0.5, "two": 2, "tiny": 1e-5}
    weights = {name: np.float32(value) for name, value in scalars.items()}
    shapes = dict.fromkeys("QKV", (width, width)) | {"U": (width, 4 * width), "D": (4 * width, width)}
    for n in range(1, count + 1):
        for name, shape in (shapes | {"B": (4 * width,), "G": (width,)}).items():
            weights[f"{name}{n}"] = normal(*shape, seed=len(weights), scale=shape[0] ** -0.5 if shape[1:] else 1)
    lines = "".join(layer.replace("@", str(n + 1)).replace("$", str(n)) for n in range(count))
    shape = f"float[batch, length, {width}]"
    model = parsed(f"({shape} h0) => ({shape} h{count}) {{ {lines} }}", **weights)
    for node in model.graph.node:
        node.name = node.output[0]
    return model


def planted(node, fault="scale", when="always"):
    return f"{Path(__file__).with_name('planted_models.py')},node={node},fault={fault},when={when}"


def check(model, backend=ORT, **options):
    pytest.importorskip("onnxruntime")
    return opconform.check(model, backend, **{"jobs": 1} | options)


def whole(report):
    (result,) = [result for result in report.results if result.nodes == ()]
    return result


def accused(report):
    return [result.nodes for result in report.results if result.failed and result.nodes]


def outcomes(report):
    """Of each node that is judged alone."""
    return {result.nodes[0]: result.outcome for result in report.results if len(result.nodes) == 1}


def downloaded(repository, file):
    """From Hugging Face, once. The test is skipped where that cannot be reached."""
    path = Path(os.environ.get("OPCONFORM_TEST_MODELS", Path.home() / ".cache/opconform-test-models"), repository, file)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        address = f"{os.environ.get('HF_ENDPOINT', 'https://huggingface.co')}/{repository}/resolve/main/{file}"
        draft = path.with_suffix(f".{os.getpid()}.part")
        try:
            with urllib.request.urlopen(address, timeout=300) as response, draft.open("wb") as written:
                shutil.copyfileobj(response, written)
        except OSError as error:
            pytest.skip(f"{repository} cannot be downloaded: {error}")
        draft.replace(path)
    return path
