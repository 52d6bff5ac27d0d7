import os
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from support.commands import ROOT


@pytest.mark.parametrize(("habits", "status"), [("", 0), ("7=negate", 1)])
def test_the_actions_script_gives_the_gates_status_and_a_job_summary(tmp_path, habits, status):
    steps = YAML(typ="safe").load(ROOT / "action.yml")["runs"]["steps"]
    (tmp_path / "my baseline.yaml").write_text("format: 1\n")
    variables = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "BACKENDS": str(ROOT / "tests/support/unruly.py"),
        "BASELINE": "my baseline.yaml",
        "ARGUMENTS": "--case Print/1/float32/*/len7",
        "OUT": "out $(touch injected)",
        "GITHUB_STEP_SUMMARY": "step.md",
        "UNRULY": habits,
    }
    script = next(step["run"] for step in steps if step.get("name") == "Run")
    process = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script], cwd=tmp_path, env=os.environ | variables, check=False
    )
    assert process.returncode == status
    assert (tmp_path / "step.md").read_text() == (tmp_path / variables["OUT"] / "summary.md").read_text()
    assert not (tmp_path / "injected").exists()
