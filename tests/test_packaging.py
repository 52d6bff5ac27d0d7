"""The package as users get it: built through the sdist, and installed outside the checkout."""

import os
import site
import subprocess
import sys
import venv
import zipfile

import pytest

from support.commands import ROOT, results

CASE = "Clip/13/float32/both/fed/len67"


def check(*command, cwd):
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    process = subprocess.run(list(map(str, command)), cwd=cwd, env=clean, capture_output=True, text=True, check=False)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    check(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_only_opconform_and_all_its_data(wheel):
    names = set(zipfile.ZipFile(wheel).namelist())
    assert {name.partition("/")[0].partition("-")[0] for name in names} == {"opconform"}
    assert not [name for name in names if "__pycache__" in name]
    for folder in ("specs", "backends", "cases"):
        files = [path for path in (ROOT / folder).rglob("*.*") if "__pycache__" not in path.parts]
        assert {f"opconform/_bundled/{path.relative_to(ROOT)}" for path in files} <= names


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_runs_when_installed_elsewhere(tmp_path, wheel, source):
    if source == "git" and not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    venv.create(tmp_path / "env", symlinks=True)
    python, packages = tmp_path / "env/bin/python", next((tmp_path / "env").glob("lib/python*/site-packages"))
    # The dependencies are lent, so that no network is needed. The new environment's own packages come first.
    (packages / "lent.pth").write_text("\n".join(site.getsitepackages()))
    target = wheel if source == "wheel" else f"git+{ROOT.as_uri()}"
    check(
        python, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--ignore-installed", target, cwd=tmp_path
    )
    assert str(packages) in check(python, "-c", "import opconform; print(opconform.__file__)", cwd=tmp_path)
    check(tmp_path / "env/bin/opconform", "run", "-b", "onnxruntime-cpu", "--case", CASE, cwd=tmp_path)
    assert [line["outcome"] for line in results(tmp_path / "reports/latest")] == ["pass"]
    assert (tmp_path / "reports/latest/report.html").exists()
    options = ["--opconform-backend=onnx-reference", f"--opconform-case={CASE}"]
    assert "1 passed" in check(python, "-m", "pytest", *options, cwd=tmp_path)
