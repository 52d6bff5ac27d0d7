"""tract, MNN, TVM and IREE, for real: passes, refusals and failures of each, and the script for a failure."""

import os
import signal
import subprocess
import sys
from importlib.util import find_spec

import pytest

from support.commands import ROOT, opconform, results

RIGHT = "Add/14/float32/default/plain/outer"


def needs(module):
    return pytest.mark.skipif(not find_spec(module), reason=f"{module} is not installed")


def runtime(name, module, *values):
    return pytest.param(f"{name}-cpu", *values, id=name, marks=needs(module))


def verdicts(folder, backend, cases, **settings):
    """By case. A refusal is named by who made it."""
    chosen = [word for case in cases for word in ("--case", case)]
    opconform("run", "-b", backend, *chosen, "--jobs", 1, "--diagnosis-time", 0, "--out", folder, **settings)
    return {line["case"]: (line.get("declined_by") or line["outcome"], line.get("message")) for line in results(folder)}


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


@needs("MNN")
def test_mnn_cannot_load_the_wrappers_that_install_packages():
    program = (
        "from opconform.backends.registry import resolve; from opconform.worker.loading import adapter_class;"
        "adapter_class(resolve('mnn-cpu').location, None);"
        "import importlib.util; importlib.util.find_spec('MNN.tools.utils')"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert "ModuleNotFoundError" in done.stderr
    assert "MNN.tools" in done.stderr.splitlines()[-1]


TRACT = {
    "Slice/13/float32-int64/clamping/fed/from-0_to-minus1_steps-1": ("runtime", "only if stride is a const"),
    "ReduceL2/18/float32/trailing/fed/2x3x4x5": ("runtime", "expected axes as a constant"),
    "Hardmax/13/float16/default/plain/dynamic": ("runtime", "Undetermined symbol"),
    "conv-activation/14/float32/leaky-relu_image/dynamic=all": ("runtime", "Impossible to unify Sym"),
    "Shape/1/uint64/every-dtype/fed/dynamic": ("error", "Undetermined symbol"),
    "Gemm/9/float16/transposed/fed/both": ("runtime", "expected boolean"),
    "BatchNormalization/9/float32-float32-float32/training/fed/vector_momentum0": ("runtime", "number of outputs"),
    "RandomUniformLike/1/float16-uint8/every-dtype/fed/default": ("error", "(RandomUniformLike): expected attribute"),
    "Gemm/13/int32/long-sums/fed/one-row_transA1_transB1_exact": ("error", "Mul: No super type for F32 and I32"),
    "GatherND/11/float32-int64/every-dtype/fed/elements": ("crash", "gather_nd.rs"),
}
MNN = {
    "Where/16/float32/default/plain/len3": ("pass", ""),
    "Not/1/bool/default/plain/rank4": ("wrong-dtype", "int32, not bool"),
    "Gather/1/uint8-int64/axes/fed/rank4_axis-2_one-to-take_list_positive": ("pass", ""),
    "ArgMax/13/int8/default/plain/1x1": ("wrong-dtype", "int32, not int64"),
    "Cast/21/int64-int64/default/plain/rank4": ("adapter", "an input does not fit"),
    "Cast/21/float32-float64/default/plain/values": ("adapter", "no float64 tensors"),
    "BitShift/11/uint8/right-b1/constant/values": ("runtime", "code=2"),
    "Hardmax/13/float32/default/plain/131x3": ("runtime", "no model: These Op Not Support: ONNX::Hardmax"),
    "Clip/12/uint8/min-only/fed/len67": ("error", "Compute Shape Error"),
    "Cast/21/int32-uint8/default/plain/values": ("crash", "SIGSEGV"),
}
TVM = {
    "Attention/24/float32-float32-float32/mask-dtypes/fed/default": ("runtime", "num_heads"),
    "TopK/11/uint16/every-dtype/fed-constant/largest0_k3": ("runtime", "Unsupported input dtype"),
    "Squeeze/25/float32/empty-list/fed/with-ones": ("runtime", "statically known"),
    "Elu/22/float16/alpha0.3/attribute/len3": ("error", "same datatype"),
}
IREE = {
    "Neg/13/float64/default/plain/len3": ("pass", ""),
    "Not/1/bool/default/plain/rank4": ("pass", ""),
    "Sin/22/float64/default/plain/len3": ("runtime", "undefined symbol: sin"),
    "Optional/15/float32/contents/attribute/matrix_no-tensor": ("runtime", "importer does not support"),
    "Compress/11/float32/large/fed/rows": ("error", "cast incompatible"),
}
EVALUATOR = {
    "DequantizeLinear/13/uint8-float32-float32/granularity/fed/axis1_zero-point_fractions": ("runtime", "version 13"),
}


@pytest.mark.parametrize(
    ("backend", "wanted"),
    [
        runtime("tract", "tract", TRACT),
        runtime("mnn", "MNN", MNN),
        runtime("tvm", "tvm", TVM),
        runtime("iree", "iree", IREE),
        pytest.param("onnx-reference", EVALUATOR, id="evaluator"),
    ],
)
def test_a_refusal_is_told_from_a_failure_and_no_file_is_left(tmp_path, backend, wanted):
    (scratch := tmp_path / "scratch").mkdir()
    found = verdicts(tmp_path / "out", backend, wanted, cwd=scratch, env={"TMPDIR": str(scratch)})
    assert {case: kind for case, (kind, _) in found.items()} == {case: kind for case, (kind, _) in wanted.items()}
    assert [found[case] for case, (_, words) in wanted.items() if words not in (found[case][1] or "")] == []
    assert list(scratch.iterdir()) == []


ISOLATED = """
import os, sys
sys.path.insert(0, sys.argv[1])
from isolation import Isolated

spoiled = []

def build():
    spoiled.append(open("scratch", "x"))
    return lambda inputs: [os.abort() if inputs is None else len(spoiled) // inputs]

for inputs in (1, 1, 0, None):
    try:
        print(Isolated(build)(inputs), flush=True)
    except ZeroDivisionError:
        print("raised", flush=True)
"""


def test_programs_of_mnn_share_no_memory_or_files_and_a_death_is_the_workers(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = [sys.executable, "-c", ISOLATED, ROOT / "backends/mnn"]
    done = subprocess.run(command, capture_output=True, text=True, check=False, cwd=tmp_path)
    assert (done.stdout.split(), done.returncode) == (["[1]", "[1]", "raised"], -signal.SIGABRT)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif("tract-cpu" not in os.environ.get("OPCONFORM_TEST_INSTALL", ""), reason="it installs releases")
@pytest.mark.parametrize(("release", "of_a_mask"), [("0.22.4", "adapter"), ("0.23.0", "pass")])
def test_older_tract_is_not_blamed_for_what_its_binding_converts(tmp_path, release, of_a_mask):
    wanted = {RIGHT: "pass", "Clip/13/float32/both/fed/len259": "adapter", "Not/1/bool/default/plain/rank4": of_a_mask}
    found = verdicts(tmp_path, f"tract-cpu=={release}", wanted)
    assert {case: kind for case, (kind, _) in found.items()} == wanted
