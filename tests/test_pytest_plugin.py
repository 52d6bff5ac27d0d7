import os
import shutil
import subprocess
import sys

import pytest

from support.commands import ROOT, opconform

UNRULY = ROOT / "tests/support/unruly.py"
SHORT = "Print/1/float32/default/plain/len?"


def run_pytest(*arguments, cwd, habits="", **env):
    return subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "UNRULY": habits, **env},
        capture_output=True,
        text=True,
        check=False,
    )


def test_the_checkout_runs_real_cases_chosen_with_k():
    chosen = "ThresholdedRelu and pinned and (torch or onnxruntime)"
    backends = ["--opconform-backend=torch-cpu", "--opconform-backend=onnxruntime-cpu"]
    process = run_pytest("cases", *backends, "--opconform-dtype=f32", "-k", chosen, cwd=ROOT)
    assert "1 failed, 3 passed" in process.stdout
    assert "x=nan: expected 0.0, got nan" in process.stdout
    assert process.returncode == 1


def test_the_installed_plugin_runs_anywhere_and_under_xdist(tmp_path):
    (tmp_path / "test_unrelated.py").write_text("def test_it(): assert False")
    options = [f"--opconform-backend={UNRULY}", f"--opconform-case={SHORT}"]
    process = run_pytest(*options, "-n", 2, cwd=tmp_path, habits="7=segfault 8=decline")
    assert "1 failed, 5 passed, 1 skipped" in process.stdout
    assert "SIGSEGV" in process.stdout


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([f"--opconform-backend={UNRULY},habit=die-on-start"], "is not usable"),
        (["--opconform-python=/bin/false"], "is not usable"),
        ([f"--opconform-backend={UNRULY},habit=decline,length=-1", "-n", 2], "no case was executed"),
    ],
)
def test_a_run_that_executes_nothing_is_never_green(tmp_path, arguments, said):
    process = run_pytest(*arguments, f"--opconform-case={SHORT}", cwd=tmp_path)
    assert process.returncode not in (0, 5)
    assert said in process.stdout


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--opconform-backend=onnxruntim-cpu", "-n", 2], "Did you mean 'onnxruntime-cpu'?"),
        (["--opconform-timeout=-1"], "give a positive number of seconds"),
        (["--opconform-profile=all", "--opconform-profile", "core"], "--opconform-profile takes one value"),
    ],
)
def test_bad_options_are_usage_errors(tmp_path, arguments, said):
    process = run_pytest(*arguments, f"--opconform-case={SHORT}", cwd=tmp_path)
    assert process.returncode == pytest.ExitCode.USAGE_ERROR
    assert said in process.stderr


def test_the_cases_run_when_opconform_is_installed_in_a_venv_inside_the_project(tmp_path):
    package = tmp_path / ".venv/lib/site-packages/opconform"
    shutil.copytree(ROOT / "src/opconform", package)
    (package / "_bundled/cases").mkdir(parents=True)
    shutil.copy(ROOT / "cases/test_opconform.py", package / "_bundled/cases")
    for name in ("specs", "backends", "cases/pinned"):
        (package / "_bundled" / name).symlink_to(ROOT / name)
    (tmp_path / "test_unrelated.py").write_text("import opconform\ndef test_it(): assert '.venv' in opconform.__file__")
    options = [f"--opconform-backend={UNRULY}", f"--opconform-case={SHORT}"]
    process = run_pytest(*options, ".", cwd=tmp_path, habits="7=negate", PYTHONPATH=str(package.parent))
    assert "1 failed, 7 passed" in process.stdout


SKIP_ONE = """
import pytest
def pytest_collection_modifyitems(items):
    items[-1].add_marker(pytest.mark.skip)
"""


@pytest.mark.parametrize(
    ("arguments", "conftest", "said"),
    [(["-k", "unrelated"], "", "no case was run"), ([], SKIP_ONE, "1 selected case never reached a backend")],
    ids=["deselected", "skipped"],
)
def test_cases_that_pytest_leaves_out_are_never_green(tmp_path, arguments, conftest, said):
    (tmp_path / "test_unrelated.py").write_text("def test_it(): pass")
    (tmp_path / "conftest.py").write_text(conftest)
    process = run_pytest(f"--opconform-backend={UNRULY}", f"--opconform-case={SHORT}", ".", *arguments, cwd=tmp_path)
    assert (process.returncode, said in process.stdout, "failed" in process.stdout) == (1, True, False)


def test_a_baseline_is_honoured(tmp_path):
    baseline = tmp_path / "known.yaml"
    update = ["--baseline", baseline, "--update-baseline", "--out", tmp_path / "out"]
    opconform("run", "-b", UNRULY, "--case", SHORT, *update, env={"UNRULY": "7=negate 8=negate 9=decline"})
    options = [f"--opconform-backend={UNRULY}", f"--opconform-case={SHORT}", f"--opconform-baseline={baseline}"]
    same = run_pytest(*options, cwd=tmp_path, habits="7=negate 8=negate 9=decline")
    assert "4 passed, 1 skipped, 2 xfailed" in same.stdout
    assert same.returncode == 0
    changed = run_pytest(*options, cwd=tmp_path, habits="7=double 9=decline 3=decline")
    assert "3 failed, 3 passed, 1 skipped" in changed.stdout
    assert all(kind in changed.stdout for kind in ("changed-failure", "unexpected-pass", "newly-unsupported"))
    baseline.write_text(baseline.read_text().replace("expires:\n", "expires: 2001-01-01\n"))
    elsewhere = run_pytest(options[0], options[1].replace("?", "1"), options[2], cwd=tmp_path)
    assert (elsewhere.returncode, "1 passed" in elsewhere.stdout) == (1, True)
    assert "expired on 2001-01-01" in elsewhere.stdout


def test_loading_the_plugin_imports_nothing_heavy():
    probe = "import sys, opconform.pytest_plugin; print({'numpy', 'onnx', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "set()"
