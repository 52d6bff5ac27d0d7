import os
import subprocess
import sys

import pytest

from support.commands import ROOT, opconform

UNRULY = ROOT / "tests/support/unruly.py"
SHORT = "Print/1/float32/default/plain/len?"


def run_pytest(*arguments, cwd, habits=""):
    return subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "UNRULY": habits},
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
        (["--opconform-backend=onnxruntim-cpu"], "Did you mean 'onnxruntime-cpu'?"),
        ([f"--opconform-backend={UNRULY},habit=decline,length=-1", "-n", 2], "no case was executed"),
    ],
)
def test_a_run_that_executes_nothing_is_never_green(tmp_path, arguments, said):
    process = run_pytest(*arguments, f"--opconform-case={SHORT}", cwd=tmp_path)
    assert process.returncode not in (0, 5)
    assert said in process.stdout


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


def test_loading_the_plugin_imports_nothing_heavy():
    probe = "import sys, opconform.pytest_plugin; print({'numpy', 'onnx', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "set()"
