"""Bad input to `check` is refused with its cause."""

import numpy as np
import onnx
import pytest

import opconform
from opconform import limits
from support import commands
from support.models import check, layers, normal, parsed

X = normal(2, 48)


def refusal(model, **options):
    with pytest.raises(opconform.InputError) as caught:
        opconform.check(model, "onnx-reference", **options)
    return str(caught.value)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"hello, world\n",
        b"version https://git-lfs.github.com/spec/v1\n",
        b"\x08\x07",
        layers(1).SerializeToString()[:500],
    ],
)
def test_a_file_that_is_no_model(tmp_path, content):
    (tmp_path / "model.onnx").write_bytes(content)
    assert "not an ONNX model" in refusal(tmp_path / "model.onnx")


def test_the_command_ends_with_status_2_and_one_line(tmp_path):
    done = commands.opconform("check", "absent.onnx", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (2, "error: absent.onnx: cannot be read: No such file or directory\n")


@pytest.mark.parametrize(
    ("location", "cause"),
    [
        ("absent.bin", "is missing: there is no file 'absent.bin'"),
        ("short.bin", "'short.bin' has 4 bytes"),
        ("../weights.bin", "outside the model's folder"),
        ("link.bin", "outside the model's folder"),
        ("{}/weights.bin", "outside the model's folder"),
    ],
)
def test_external_data_that_is_missing_or_elsewhere(tmp_path, location, cause):
    onnx.save(layers(1), tmp_path / "model.onnx", save_as_external_data=True, location="weights.bin")
    model, folder = onnx.load(tmp_path / "model.onnx", load_external_data=False), tmp_path / "inner"
    folder.mkdir()
    (folder / "short.bin").write_bytes(b"1234")
    (folder / "link.bin").symlink_to(tmp_path / "weights.bin")
    assert "Give the model's path" in refusal(model)
    for tensor in model.graph.initializer:
        for entry in [entry for entry in tensor.external_data if entry.key == "location"]:
            entry.value = location.format(tmp_path)
    (folder / "model.onnx").write_bytes(model.SerializeToString())
    assert cause in refusal(folder / "model.onnx")


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"X": X}, "the model has no input 'X'. Did you mean 'x'?"),
        ({}, "the input 'x' is not given"),
        ({"x": X.T}, "has the shape [48, 2], but the model takes [rows, 48]"),
        ({"x": X.astype(np.float64)}, "is float64, but the model takes float32"),
        ({"x": np.array([{}], object)}, "'x' is a pickled array"),
    ],
)
def test_inputs_that_do_not_fit(tmp_path, arrays, cause):
    np.savez(tmp_path / "inputs.npz", **arrays)
    message = refusal(layers(1), inputs=tmp_path / "inputs.npz")
    assert cause in message
    assert "inputs.npz" in message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"dims": {"row": 2}}, "Did you mean 'rows'?"),
        ({"dims": {"rows": 3}, "inputs": {"x": X}}, "in the input 'x' that size is 2"),
        ({"dims": {"rows": 10**9}}, "past the limit"),
        ({"as_dtype": "int8"}, "give float16 or bfloat16"),
        ({"inputs": [X]}, "as a dictionary"),
        ({"inputs": __file__}, "not an .npz file"),
    ],
)
def test_options_that_do_not_fit(options, cause):
    assert cause in refusal(layers(1), **options)


LOOP = """y = Loop(huge, "", x) <body = body (int64 i, bool go, float[2] v) => (bool on, float[2] w) {
    on = Identity(go)  w = Neg(v) }>"""


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ("y = Add(x, nowhere)", "nothing gives 'nowhere'"),
        ("a = Neg(y)  y = Add(x, a)", "form a circle"),
        ("y = Neg(x)  y = Abs(x)", "'y' is given twice"),
        ("y = MatMul(x, three)", "the MatMul node 'y' is not valid on these inputs"),
        ("y = Add(x, huge)", "the Add node 'y' is not valid"),
        ("y = ConstantOfShape(sizes)", "past the limit of 268,435,456 elements"),
        (LOOP, "more often than the limit of 100,000 times"),
    ],
)
def test_a_graph_that_is_damaged_or_past_a_limit(nodes, cause):
    weights = {"three": normal(3), "sizes": np.array([10**6, 10**6]), "huge": np.int64(10**12)}
    assert cause in refusal(parsed(f"(float[2] x) => (float[2] y) {{ {nodes} }}", **weights))


def test_a_runtime_that_refuses_a_misshapen_parameter_is_not_blamed():
    with pytest.raises(opconform.InputError, match=r"its input min cannot have the shape \[2\]"):
        check(parsed("(float[2] x) => (float[2] y) { y = Clip(x, x) }"))


def test_local_functions_that_expand_past_the_limit_of_nodes():
    head = '<domain: "f", opset_import: ["": 17, "f": 1]>'
    functions = [f"{head} F{n} (a) => (c) {{ b = f.F{n + 1}(a)  c = f.F{n + 1}(b) }}" for n in range(40)]
    functions.append(f"{head} F40 (a) => (c) {{ c = Neg(a) }}")
    model = parsed("(float[2] x) => (float[2] y) { y = f.F0(x) }", imports=', "f": 1', functions=" ".join(functions))
    assert f"more nodes than the limit of {limits.MODEL_NODES:,}" in refusal(model)
