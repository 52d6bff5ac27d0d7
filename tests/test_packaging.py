"""The package as users get it: built through the sdist, and installed outside the checkout."""

import ast
import os
import site
import subprocess
import sys
import tomllib
import venv
import zipfile
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from support.commands import ROOT, opconform, results

CASE = "Clip/13/float32/both/fed/len67"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
# A share of every op, and all of float64 Log and Atanh, whose poles meet mpmath's infinities.
SAMPLES = [("--profile", "all", "--shard", "1/200"), ("--op", "Log", "--op", "Atanh", "--dtype", "float64")]


def check(*command, cwd, statuses=(0,)):
    clean = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PIP_CONSTRAINT")}
    process = subprocess.run(list(map(str, command)), cwd=cwd, env=clean, capture_output=True, text=True, check=False)
    assert process.returncode in statuses, process.stdout + process.stderr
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


def test_every_import_is_declared():
    imported = set()
    for path in (ROOT / "src").rglob("*.py"):
        for part in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(part, ast.Import | ast.ImportFrom):
                modules = [part.module] if isinstance(part, ast.ImportFrom) else [alias.name for alias in part.names]
                imported |= {module.partition(".")[0] for module in modules}
    # Each release of pydantic pins its core, and Dask is an extra.
    foreign = imported - sys.stdlib_module_names - {"opconform", "_typeshed", "pydantic_core", "distributed"}
    providers = packages_distributions()
    declared = {canonicalize_name(Requirement(text).name) for text in PROJECT["dependencies"]}
    # ruamel.yaml finds its C parser by itself, and pip is run as a command.
    imported = {canonicalize_name(providers[module][0]) for module in foreign - {"ruamel"}}
    assert imported | {"ruamel-yaml", "ruamel-yaml-clib", "pip"} == declared


def floors():
    for requirement in map(Requirement, PROJECT["dependencies"]):
        (floor,) = [bound.version for bound in requirement.specifier if bound.operator == ">="]
        yield f"{requirement.name}=={floor}"


def newest_spec(library):
    return max((library[op] for op in library.ops), key=lambda spec: spec.versions[-1])


def verdicts(folder):
    return {line["case"]: (line["outcome"], line.get("elements"), line.get("cause")) for line in results(folder)}


@pytest.mark.skipif(not os.environ.get("OPCONFORM_TEST_VERSIONS"), reason="it installs from the package index")
@pytest.mark.parametrize("end", ["lowest", "highest"])
def test_it_judges_alike_at_each_end_of_the_versions_that_it_allows(tmp_path, wheel, library, end):
    venv.create(tmp_path / "env", symlinks=True, with_pip=True)
    python, command = tmp_path / "env/bin/python", tmp_path / "env/bin/opconform"

    def run(*arguments, statuses=(0,)):
        return check(*arguments, cwd=tmp_path, statuses=statuses)

    run(python, "-m", "pip", "install", "--no-compile", wheel, *(floors() if end == "lowest" else ()))
    run(command, "lint", newest_spec(library).document.path)
    for sample in SAMPLES:
        # With this environment's backend in both runs, only the judge differs.
        arguments = ("run", "-b", "onnx-reference", "--python", sys.executable, "-j1", "--diagnosis-time=0", *sample)
        run(command, *arguments, "--out", "there", statuses=(0, 1))
        opconform(*arguments, "--out", tmp_path / "here")
        assert verdicts(tmp_path / "there") == verdicts(tmp_path / "here")
    frozen = ROOT / "tests/frozen/certificate-1"
    assert "Valid" in run(command, "verify", frozen / "bundle.zip", "--key", frozen / "key.pub")
    run(command, "keygen", "--out", "key")
    run(command, "judge", ROOT / "tests/frozen/export-1-approximate", "--out", "judged", statuses=(1,))
    options = ["--opconform-backend=onnx-reference", f"--opconform-case={CASE}"]
    assert "1 passed" in run(python, "-m", "pytest", *options)
    with_uv = [ROOT / "tests/backends/test_environments.py", "-k", "cannot_be_had or unreachable"]
    assert "4 passed" in run(python, "-m", "pytest", "-p", "no:cacheprovider", *with_uv)
