import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from support.commands import ROOT


def run_step(folder, variables):
    steps = YAML(typ="safe").load(ROOT / "action.yml")["runs"]["steps"]
    script = next(step["run"] for step in steps if step.get("name") == "Run")
    environment = os.environ | {"GITHUB_STEP_SUMMARY": "step.md", "GITHUB_OUTPUT": "outputs"} | variables
    return subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=folder, env=environment, check=False)


@pytest.mark.parametrize(("habits", "status"), [("", 0), ("7=negate", 1)])
def test_the_actions_script_gives_the_gates_status_and_a_job_summary(tmp_path, habits, status):
    (tmp_path / "my baseline.yaml").write_text("format: 1\n")
    variables = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "BACKENDS": str(ROOT / "tests/support/unruly.py"),
        "BASELINE": "my baseline.yaml",
        "ARGUMENTS": "--case Print/1/float32/*/len7",
        "OUT": "out $(touch injected)",
        "UNRULY": habits,
    }
    assert run_step(tmp_path, variables).returncode == status
    assert (tmp_path / "outputs").read_text() == "wrote=true\n"
    assert (tmp_path / "step.md").read_text() == (tmp_path / variables["OUT"] / "summary.md").read_text()
    assert not (tmp_path / "injected").exists()


@pytest.mark.parametrize("status", [1, 2])
def test_the_action_never_posts_or_uploads_an_earlier_runs_report(tmp_path, status):
    shutil.copytree(ROOT / "tests/frozen/folder-1", tmp_path / "out")
    # A Python that fails before opconform can touch the folder.
    (tmp_path / "python").write_text(f"#!/bin/sh\nexit {status}\n")
    (tmp_path / "python").chmod(0o755)
    variables = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}", "OUT": "out"}
    assert run_step(tmp_path, variables).returncode == status
    assert (tmp_path / "step.md").read_text().startswith(f"# ❌ opconform ended with status {status}")
    assert not (tmp_path / "outputs").exists()
