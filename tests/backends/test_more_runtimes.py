"""tract, MNN, TVM and IREE, for real: a pass, a refusal and a failure of each, and the script for that failure."""

import subprocess
import sys
from importlib.util import find_spec

import pytest

from support.commands import opconform, results

RIGHT = "Add/14/float32/default/plain/outer"


def runtime(name, module, declined, failing, outcome):
    lacking = pytest.mark.skipif(not find_spec(module), reason=f"{module} is not installed")
    return pytest.param(f"{name}-cpu", declined, failing, outcome, id=name, marks=lacking)


@pytest.mark.parametrize(
    ("backend", "declined", "failing", "outcome"),
    [
        runtime(
            "tract",
            "tract",
            "ReduceSum/13/uint64/first/constant/dynamic",
            "Clip/13/float16/both/fed/len259",
            "wrong-value",
        ),
        runtime(
            "mnn",
            "MNN",
            "Less/13/uint8/default/plain/by-row",
            "Clip/13/float32/max-only/constant/len259",
            "wrong-value",
        ),
        runtime(
            "tvm",
            "tvm",
            "Clip/13/bfloat16/min-only/fed/len259",
            "Clip/6/float16/fractional/attribute/len259",
            "wrong-dtype",
        ),
        runtime(
            "iree",
            "iree",
            "Cast/13/uint32-int16/default/plain/values",
            "Clip/12/uint8/both/constant/len67",
            "wrong-value",
        ),
    ],
)
def test_verdicts_and_a_script(tmp_path, backend, declined, failing, outcome):
    cases = [word for case in (RIGHT, declined, failing) for word in ("--case", case)]
    process = opconform("run", "-b", backend, *cases, "--jobs", 1, "--diagnosis-time", 5, "--out", tmp_path)
    assert process.returncode == 1, process.stdout + process.stderr
    found = {line["case"]: (line["outcome"], line.get("declined_by")) for line in results(tmp_path)}
    assert found == {RIGHT: ("pass", None), declined: ("unsupported", "runtime"), failing: (outcome, None)}
    (script,) = tmp_path.glob("findings/*/reproduce.py")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
    assert (done.returncode, "opconform." in script.read_text()) == (1, False)
    assert ("wrong dtype" if outcome == "wrong-dtype" else "is wrong at") in done.stderr.splitlines()[-1]


@pytest.mark.skipif(not find_spec("MNN"), reason="MNN is not installed")
def test_mnn_cannot_load_the_wrappers_that_install_packages():
    program = (
        "from opconform.backends.registry import resolve; from opconform.worker.loading import adapter_class;"
        "adapter_class(resolve('mnn-cpu').location, None);"
        "import importlib.util; importlib.util.find_spec('MNN.tools.utils')"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert "ModuleNotFoundError" in done.stderr
    assert "MNN.tools" in done.stderr.splitlines()[-1]
