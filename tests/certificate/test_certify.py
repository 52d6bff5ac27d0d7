import tomllib
from collections import Counter
from xml.etree import ElementTree

import pytest

from opconform.certificate.verify import verify_bundle
from opconform.engine import startup
from opconform.engine.local import LocalPool
from opconform.engine.schedule import Scheduler
from opconform.results import file as results_file
from support import commands
from support.bundles import ACME, Bundle
from support.commands import ROOT, results

SMALL = "dtypes: float32\nopsets: 10\n"
REFERENCE = """
import os
import numpy as np
from onnx.reference import ReferenceEvaluator
from opconform.adapter import *

class Backend(Adapter):
    def environment(self):
        return Environment("toy", "1", "<script>alert(1)</script>\\x1b[2J")

    def compile(self, program):
        {}
        return lambda inputs: ReferenceEvaluator(program.onnx).run(None, inputs)
"""
MAPPED = """
import numpy as np
from opconform.adapter import *

class Backend(Adapter):
    mapping = "mapping.yaml"

    def environment(self):
        return Environment("numpy", np.__version__, "cpu")

    def compile(self, program):
        function = program.function({"np": np}, np.asarray)
        return lambda inputs: function(**inputs)
"""
# The second worker to run a case waits on its sixth, until a third worker has begun on later ones.
OVERTAKEN = """import glob, time
        open(f"worker-{os.getpid()}", "w").close()
        self.cases = getattr(self, "cases", 0) + 1
        while self.cases == 6 and len(glob.glob("worker-*")) == 2: time.sleep(0.02)"""
CALL = "{call: 'np.where(x.astype(np.float64) > alpha, x, np.zeros_like(x))'}"


@pytest.fixture
def certify(tmp_path, keys, opconform):
    def run(claim, adapter, *more):
        (tmp_path / "adapter.py").write_text(adapter)
        (tmp_path / "claim.yaml").write_text(f"format: 1\n{claim}")
        files = ("--claim", "claim.yaml", "--key", keys.path, "--out", "out.zip")
        done = opconform("certify", "-b", "adapter.py", "--profile", "onnx-core", *files, *more)
        assert (tmp_path / "out.zip").exists() == (done.returncode == 0), done.stdout + done.stderr
        assert not list(tmp_path.glob(".out.zip*"))
        return done

    return run


def test_a_clean_claim_is_certified_and_its_text_stays_text(certify, opconform, keys, tmp_path):
    done = certify(SMALL + 'vendor: "<img src=x> &\\nValid: all"\n', REFERENCE.format("pass"), "--seed", 41)
    assert "Certified: Conforms to onnx-core@1, narrowed to dtypes float32 and opsets 10.\n" in done.stdout
    bundle = Bundle(tmp_path / "out.zip")
    page = bundle.files["certificate.html"].decode()
    assert "&lt;script&gt;" in page and "&lt;img" in page and "Outside the claim" in page
    assert "<script" not in page and "<img" not in page and "\x1b" not in page
    assert "conforms, narrowed" in "".join(ElementTree.fromstring(bundle.files["badge.svg"]).itertext())
    assert (tmp_path / "out-report/certificate.html").read_text() == page
    checked = opconform("verify", tmp_path / "out.zip", "--key", keys.public_path, "--seed", 41)
    assert checked.returncode == 0
    assert "\x1b" not in checked.stdout and "\nValid: all" not in checked.stdout


def test_a_bundle_is_the_same_however_many_jobs_made_it(certify, tmp_path, monkeypatch):
    for module in (startup, results_file):
        monkeypatch.setattr(module, "now", lambda: "2030-01-01T00:00:00+00:00")
    monkeypatch.setattr(LocalPool, "batch_cases", 4)
    monkeypatch.setattr(Scheduler, "_wants_runner", lambda *_: True)
    bundles = []
    for jobs, workers_so_far in ((1, 1), (2, 3)):
        certify(SMALL, REFERENCE.format(OVERTAKEN), "--jobs", jobs)
        assert len(list(tmp_path.glob("worker-*"))) == workers_so_far
        bundles.append((tmp_path / "out.zip").read_bytes())
    assert bundles[0] == bundles[1]


@pytest.mark.thorough
def test_a_case_with_no_defined_answer_is_shown_apart_from_the_passes(certify, opconform, keys, tmp_path):
    done = certify("dtypes: float16\nopsets: 6\n", REFERENCE.format("pass"))
    outcomes = Counter(result["outcome"] for result in results(tmp_path / "out-report"))
    total = Bundle(tmp_path / "out.zip").certificate["summary"]["total"]
    assert (total["passed"], total["unjudged"]) == (outcomes["pass"], outcomes["unjudged"])
    assert (unjudged := total["unjudged"]) > 0
    assert f"It lists {unjudged} unjudged case" in done.stdout
    assert f"<dt>Unjudged</dt><dd>{unjudged} case" in (tmp_path / "out-report/certificate.html").read_text()
    checked = opconform("verify", "out.zip", "--key", keys.public_path)
    assert (checked.returncode, f"Unjudged   {unjudged} case" in checked.stdout) == (0, True)
    assert "Today's rules" not in checked.stdout


def test_one_unsupported_case_denies_it_with_what_to_fix(certify, tmp_path):
    done = certify(SMALL, REFERENCE.format("if program.inputs[0].shape == (): raise Unsupported('no scalars')"))
    assert done.returncode == 1
    assert "ThresholdedRelu: unsupported in 1 case (float32)" in done.stdout
    assert "rank0: no scalars" in done.stdout
    assert sum(result["outcome"] != "pass" for result in results(tmp_path / "out-report")) == 1


WAIVE_ALL = SMALL + "waivers: [{cases: ThresholdedRelu, reason: Because.}]\n"


@pytest.mark.parametrize(
    ("claim", "statement", "status", "cause"),
    [
        (SMALL, "return lambda inputs: [inputs['x']]", 1, "ThresholdedRelu: wrong-value in"),
        (WAIVE_ALL, "return lambda inputs: [inputs['x']]", 1, "may not outnumber the passes"),
        (WAIVE_ALL, "raise Unsupported('no')", 3, "nothing to certify"),
        (WAIVE_ALL, "if program.inputs[0].shape == (): raise NotRun('no board')", 3, "not-run in 1 case"),
        (SMALL, "os._exit(0)", 3, "died or hung on all"),
    ],
    ids=["wrong", "wrong and all waived", "declines all", "waived but not run", "always dies"],
)
def test_denials(certify, claim, statement, status, cause):
    done = certify(claim, REFERENCE.format(statement))
    assert (done.returncode, cause in done.stdout) == (status, True), done.stdout


def test_a_mappings_refusals_are_shown_as_the_vendors_word(certify, keys, tmp_path):
    rules = f"[{{when: {{alpha: 0}}, refuse: Zero is reserved.}}, {CALL}]"
    (tmp_path / "mapping.yaml").write_text(f"format: 1\nops: {{ThresholdedRelu: {rules}}}\n")
    certify("dtypes: float32\nopsets: [10, 22]\n", MAPPED)
    certificate = verify_bundle(tmp_path / "out.zip", keys.public).certificate
    assert "through its own API and not as ONNX, except for" in certificate.verdict
    assert any(refusal.declared and "Zero is reserved." in refusal.reason for refusal in certificate.summary.refusals)
    assert certificate.summary.ops["ThresholdedRelu"].opsets == (10, 22)


def test_a_refusal_in_an_old_version_that_the_mapping_takes_in_is_declared(certify, keys, tmp_path):
    rules = f"[{{when: {{alpha: 0.0}}, refuse: Zero is reserved.}}, {CALL}]"
    mapping = f"format: 1\nsince: {{ThresholdedRelu: 10}}\nops: {{ThresholdedRelu: {rules}}}\n"
    (tmp_path / "mapping.yaml").write_text(mapping)
    done = certify("dtypes: [float32]\nopsets: 10\n", MAPPED)
    assert done.returncode == 0, done.stdout
    summary = verify_bundle(tmp_path / "out.zip", keys.public).certificate.summary
    assert any(refusal.declared and "Zero is reserved." in refusal.reason for refusal in summary.refusals)
    assert not any("older version" in refusal.reason for refusal in summary.refusals)


def test_a_mapping_cannot_refuse_a_whole_dtype_of_the_claim(certify, tmp_path):
    rules = f"[{{when: {{T: float64}}, refuse: Too hard.}}, {CALL}]"
    (tmp_path / "mapping.yaml").write_text(f"format: 1\nops: {{ThresholdedRelu: {rules}}}\n")
    done = certify("dtypes: [float16, float32, float64]\nopsets: 22\n", MAPPED)
    assert done.returncode == 1
    assert "ThresholdedRelu: no case passed in float64" in done.stdout


def test_a_backend_that_cannot_start_is_denied_as_incomplete(certify):
    done = certify(SMALL, "import a_runtime_that_is_not_here")
    assert (done.returncode, "adapter.py is not usable" in done.stdout) == (3, True)
    assert "--claim" not in done.stdout


def test_bad_usage_costs_nothing(opconform, keys, tmp_path):
    before = keys.path.read_bytes()
    for arguments, cause in [
        (("-b", ACME, "--profile", "core", "--out", keys.path), "will not be replaced"),
        (("-b", ACME, "--profile", "core", "--out", "o.zip", "--op", "Clip"), "No such option"),
        (("-b", ACME, "-b", ACME, "--profile", "core", "--out", "o.zip"), "for one backend"),
    ]:
        done = opconform("certify", "--key", keys.path, *arguments)
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert keys.path.read_bytes() == before
    assert not list(tmp_path.iterdir())


def test_the_example_is_found_by_its_entry_point(tmp_path):
    project = tomllib.loads((ROOT / "examples/acme/pyproject.toml").read_text())["project"]
    ((group, entries),) = project["entry-points"].items()
    info = tmp_path / "acme_npu-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: acme-npu\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[{group}]\n" + "".join(f"{k} = {v}\n" for k, v in entries.items()))
    (tmp_path / "acme_npu").symlink_to(ACME)
    path = {"PYTHONPATH": f"{tmp_path}:{ROOT / 'src'}"}
    done = commands.opconform(
        "run", "-b", "acme-npu", "--case", "Clip/13/int8/both/fed/len259", "--out", tmp_path, env=path
    )
    assert done.returncode == 0, done.stdout + done.stderr
