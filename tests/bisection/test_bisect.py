"""`opconform bisect`, with the real pip and uv: on a toy runtime in an index of the tests' own, and on ONNX Runtime."""

import os

import numpy as np
import onnx
import pytest

from support.commands import lines, opconform
from support.package_index import lend_numpy, publish, use_index

MANIFEST = "format: 1\nbackends: {toy: {releases: {package: toy}}}\n"
ADAPTER = """
import toy
from opconform.adapter import Adapter, Environment, Unsupported

class Toy(Adapter):
    def environment(self):
        return Environment("toy", toy.__version__, "cpu")

    def compile(self, program):
        if (dtype := program.inputs[0].dtype) in toy.LACKS:
            raise Unsupported(f"no {dtype} yet")
        return lambda inputs: [inputs["x"] // 2 if dtype in toy.WRONG else inputs["x"].copy()]
"""
# By release: the dtypes that it gets wrong, and those that it lacks.
RELEASES = {
    "1.0": ("int16 uint8", "int8 uint16"),
    "1.1": ("int16 uint8", "uint16"),
    "1.2": ("int8 uint8", "uint16"),
    "2.0": ("int8 int16 uint8", "uint16"),
    "2.1": ("uint8", "uint16"),
    "3.0rc1": ("int8 uint8", "uint16"),
}


@pytest.fixture(scope="module")
def toy_home(tmp_path_factory):
    """The tests share its environments."""
    home = tmp_path_factory.mktemp("toy-home")
    for name in ("index", "borrowed", "toy"):
        (home / name).mkdir()
    lend_numpy(home / "index", home / "borrowed")
    for version, (wrong, lacks) in RELEASES.items():
        source = f"__version__, WRONG, LACKS = {version!r}, {wrong.split()}, {lacks.split()}"
        publish(home / "index", "toy", version, {"toy.py": source})
    publish(home / "index", "toy", "0.9", {"toy.py": ""}, ["toy-lost-dependency"])
    (home / "toy/backend.yaml").write_text(MANIFEST)
    (home / "toy/adapter.py").write_text(ADAPTER)
    return home


@pytest.fixture
def bisect_toy(toy_home, tmp_path, monkeypatch):
    use_index(toy_home / "index", toy_home, monkeypatch)

    def bisect(dtypes, *options, release=""):
        cases = [word for dtype in dtypes.split() for word in ("--case", f"Print/1/{dtype}/default/plain/len7")]
        return opconform("bisect", "-b", f"{toy_home / 'toy'}{release}", *cases, "--out", tmp_path, *options)

    return bisect


def test_each_case_gets_its_own_history(bisect_toy, tmp_path):
    process = bisect_toy("int8 int16 uint8 int32")
    assert process.returncode == 1, process.stderr
    answers = {block.split("/")[2]: block for block in process.stdout.split("\n\n") if block.startswith("Print/")}
    assert "Brought by 1.2: the last right release is 1.1, and the first wrong one is 1.2." in answers["int8"]
    assert "Mended by 2.1: the last wrong release is 2.0, and the first right one is 2.1." in answers["int8"]
    assert "skipped  1.0 (it cannot load it: no int8 yet)" in answers["int8"]
    assert "skipped  0.9 (cannot install toy: uv failed" in answers["int8"]
    assert ("comes and goes" in answers["int16"], "comes and goes" in answers["int8"]) == (True, False)
    assert "The fault is in every release that could be judged: 5 from 1.0 to 2.1." in answers["uint8"]
    assert "1 other case failed in no release" in process.stdout
    assert "3.0rc1" not in process.stdout
    assert process.stdout.startswith((tmp_path / "bisection.txt").read_text())
    assert [backend["version"] for backend in lines(tmp_path)[0]["backends"]] == ["1.0", "1.1", "1.2", "2.0", "2.1"]


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("dtype", "options", "status", "answer"),
    [
        ("int32", ("--from", "2"), 0, "The fault is in none of the releases that could be judged: 2 from 2.0 to 2.1."),
        ("uint16", ("--from", "2.1"), 3, "No release that was tried could be judged on it."),
        ("int8", ("--from", "2.1", "--to", "3.0rc1", "--exit-zero"), 0, "It is not mended in 3.0rc1"),
        ("int8", ("--from", "2", "--to", "1"), 2, "--from 2 is later than --to 1"),
        ("int8", ("--from", "new"), 2, "--from new: give a version"),
        ("int8", ("--from", "4"), 2, "toy has releases from 0.9 to 3.0rc1"),
        ("int8", ("--model", "model.onnx"), 2, "not both"),
        ("", (), 2, "say what to follow"),
    ],
)
def test_other_answers_and_bad_usage(bisect_toy, dtype, options, status, answer):
    process = bisect_toy(dtype, *options)
    assert process.returncode == status, process.stderr
    assert answer in (process.stderr if status == 2 else process.stdout)


@pytest.mark.thorough
def test_a_search_that_judged_nothing_replaces_an_earlier_answer(bisect_toy, tmp_path):
    assert bisect_toy("uint8", "--from", "2.1").returncode == 1
    assert bisect_toy("uint8", "--to", "0.9").returncode == 3
    assert "No release that was tried" in (tmp_path / "bisection.txt").read_text()
    assert [backend["usable"] for backend in lines(tmp_path)[0]["backends"]] == [False]


@pytest.mark.thorough
def test_an_index_without_the_runtime_leaves_it_incomplete(bisect_toy, tmp_path, monkeypatch):
    monkeypatch.setenv("UV_DEFAULT_INDEX", (tmp_path / "empty").as_uri())
    process = bisect_toy("int8")
    assert (process.returncode, "cannot list the releases of toy" in process.stdout) == (3, True)


real_releases = pytest.mark.skipif(
    "onnxruntime-cpu" not in os.environ.get("OPCONFORM_TEST_INSTALL", "").split(","),
    reason="OPCONFORM_TEST_INSTALL does not name onnxruntime-cpu",
)


@real_releases
@pytest.mark.thorough
def test_a_real_bug_of_one_op(tmp_path):
    case = "AveragePool/19/*/pinned/*/same-padding-counted"
    process = opconform("bisect", "-b", "onnxruntime-cpu", "--case", case, "--to", "1.32.0", "--out", tmp_path)
    assert process.returncode == 1, process.stderr
    assert "Brought by 1.21.0: the last right release is 1.20.1" in process.stdout
    assert "Mended by 1.25.0: the last wrong release is 1.24.4" in process.stdout


@real_releases
@pytest.mark.thorough
def test_a_real_bug_of_the_optimiser_in_a_model(tmp_path):
    model = onnx.parser.parse_model("""
        <ir_version: 7, opset_import: ["": 13]>
        g (float[1,1,2] x) => (float[1,1,3] y) <int64[6] pads = {0, 0, 1, 0, 0, 1}> {
            padded = Pad(x, pads)
            y = MaxPool<kernel_shape = [2]>(padded)
        }""")
    onnx.save(model, tmp_path / "model.onnx")
    np.savez(tmp_path / "inputs.npz", x=np.float32([[[-2, -4]]]))
    given = ("--model", tmp_path / "model.onnx", "--inputs", tmp_path / "inputs.npz", "--to", "1.32.0")
    process = opconform("bisect", "-b", "onnxruntime-cpu", *given, "--out", tmp_path / "out")
    assert process.returncode == 1, process.stderr
    assert "Nodes padded, y" in process.stdout
    assert "Brought by 1.20.0: the last right release is 1.19.2" in process.stdout
    assert "Mended by 1.32.0: the last wrong release is 1.31.1" in process.stdout
