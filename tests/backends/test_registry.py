import ast
import os
import shutil

import pytest

from opconform.backends.registry import resolve
from opconform.errors import InputError
from support.commands import ROOT, opconform, results


def test_a_label_keeps_name_version_and_options_apart():
    backend = resolve(" ONNXRuntime_CPU == 1.21.1 , Optimize = false ")
    assert (backend.name, backend.release, backend.options) == ("onnxruntime-cpu", "1.21.1", {"optimize": "false"})


@pytest.mark.parametrize("label", ["torch-cpu==", "torch-cpu,device", "torch-cpu,a=1,a=2", "onnx:", ""])
def test_a_malformed_label_is_refused(label):
    with pytest.raises(InputError):
        resolve(label)


def test_a_copied_folder_runs_by_path(tmp_path):
    folder = shutil.copytree(ROOT / "backends/onnx_reference", tmp_path / "mine")
    assert opconform("run", "-b", folder, "--case", "Clip/13/int8/both/fed/len67", "--out", tmp_path).returncode == 0
    assert [(line["backend"], line["outcome"]) for line in results(tmp_path)] == [(str(folder), "pass")]


def test_an_entry_point_names_a_backend(tmp_path):
    shutil.copy(ROOT / "tests/support/unruly.py", tmp_path / "acme.py")
    (tmp_path / "acme-1.dist-info").mkdir()
    (tmp_path / "acme-1.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: acme\nVersion: 1\n")
    (tmp_path / "acme-1.dist-info/entry_points.txt").write_text("[opconform.backends]\nacme-npu = acme:Unruly\n")
    path = {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT / "src")])}
    process = opconform("run", "-b", "acme-npu", "--case", "Print/1/int8/*/len7", "--out", tmp_path / "out", env=path)
    assert process.returncode == 0


def test_shipped_adapters_import_only_the_public_api():
    imported = set()
    for path in (ROOT / "backends").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert node.level <= 1, path
                imported.add(node.module or "")
    assert {name for name in imported if name.startswith(("opconform", "backends"))} == {"opconform.adapter"}
