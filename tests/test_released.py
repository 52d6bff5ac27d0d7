"""What the first release stored, each used as its owner would use it. The samples are never made again."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from support.commands import ROOT, opconform, results

FROZEN = ROOT / "tests/frozen"
ANSWERS = json.loads((FROZEN / "answers-1.json").read_text())
GATED = ("--op", "Sqrt", "--op", "ReduceSum", "--op", "Reciprocal", "--dtype", "float16", "--dtype", "float32")


def digests(**selection):
    # The last bit of numpy's vectorised tanh depends on the processor, and can move the end of a range.
    environment = {**os.environ, "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4 AVX512_ICL AVX512_SPR"}
    command = [sys.executable, ROOT / "tests/support/answer_digests.py", json.dumps(selection)]
    return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)


@pytest.mark.parametrize("share", [0, *(pytest.param(share, marks=pytest.mark.thorough) for share in (1, 2, 3))])
def test_rules_1_allow_the_answers_that_they_did(share):
    ops = sorted(ANSWERS)[share::4]
    assert digests(profile="all@1", ops=ops) == {op: ANSWERS[op] for op in ops}


def test_a_users_specs_keep_the_templates_and_chains_that_they_were_written_for():
    folder = FROZEN / "spec-1-template"
    found = digests(specs=[str(folder)], ops=["SumOfCubes", "Sigmoid"])
    assert found == json.loads((folder / "answers.json").read_text())


def test_a_certificate_of_reductions_verifies():
    folder = FROZEN / "certificate-1-reductions"
    done = opconform("verify", folder / "bundle.zip", "--key", folder / "key.pub")
    assert done.returncode == 0, done.stdout
    assert "Valid: Conforms with waivers to onnx-reductions@1" in done.stdout
    assert "356 cases, judged again" in done.stdout


@pytest.fixture
def gated(tmp_path):
    shutil.copytree(FROZEN / "baseline-1-approximate", tmp_path, dirs_exist_ok=True)
    return lambda *command: opconform(*command, "-b", "lossy.py", "--baseline", "known.yaml", cwd=tmp_path)


def test_a_baseline_still_knows_its_wrong_values_and_errors(gated):
    done = gated("run", *GATED)
    assert done.returncode == 0, done.stdout
    assert "(92 known" in done.stdout


def test_a_baseline_still_knows_its_sweep(gated):
    assert gated("sweep", "--op", "Sqrt", "--dtype", "float16").returncode == 0


def test_a_baseline_still_sees_a_wrong_value_change(gated, tmp_path):
    adapter = tmp_path / "lossy.py"
    adapter.write_text(adapter.read_text().replace("1.004", "1.006"))
    done = gated("run", "--op", "Sqrt", "--dtype", "float32")
    assert (done.returncode, "changed-failure" in done.stdout) == (1, True)


def test_an_export_of_approximate_ops_is_judged(tmp_path):
    assert opconform("judge", FROZEN / "export-1-approximate", "--out", tmp_path).returncode == 1
    outcomes = {each["op"]: each["outcome"] for each in results(tmp_path)}
    assert outcomes == {"ReduceSum": "pass", "Relu": "pass", "Softmax": "pass", "Tanh": "wrong-value"}
