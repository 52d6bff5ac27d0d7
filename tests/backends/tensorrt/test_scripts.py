"""Scripts of findings that execute an engine, run on the stand-ins with and without the fault that they show."""

import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

from support.commands import ROOT, lines, opconform

pytestmark = pytest.mark.skipif(not find_spec("tensorrt_rtx_bindings"), reason="run scripts/nvidia-wheels")
CASES = [
    "Print/1/float32/message/attribute/effect",
    "ArgMax/13/int32/default/plain/planted-len19",
    "Clip/13/float32/both/fed/dynamic",
]
# Python runs this on starting, so the stand-ins reach both a worker and a script.
SITECUSTOMIZE = """
import sys
if sys.orig_argv[1].endswith(".py"):
    import support.tensorrt_in_any_process
"""


def test_a_script_fails_only_while_its_fault_is_there(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SITECUSTOMIZE)
    path = os.pathsep.join(map(str, [tmp_path, ROOT / "tests", ROOT / "src"]))
    faulty, mended = {"PYTHONPATH": path, "PLANT_FAULTS": "1"}, {"PYTHONPATH": path}
    out = tmp_path / "out"
    opconform("run", "-b", "tensorrt-rtx", *(f"--case={case}" for case in CASES), "-j", 1, "--out", out, env=faulty)
    scripts = list(out.glob("findings/*/reproduce.py"))
    assert len(scripts) == len(CASES), lines(out)
    for script in scripts:
        with_fault, without = (
            subprocess.run([sys.executable, script], env=os.environ | env, capture_output=True, text=True, check=False)
            for env in (faulty, mended)
        )
        assert (with_fault.returncode, without.returncode) == (1, 0), with_fault.stderr + without.stderr
        assert "Traceback" not in with_fault.stderr
        assert ("checkpoint holds [" in without.stdout) == ("print" in script.parent.name)
