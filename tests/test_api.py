import gc
import subprocess
import sys

import numpy as np
import pytest

import opconform
from support.commands import COMMAND, ROOT, lines
from support.waiting import wait_until

UNRULY = str(ROOT / "tests/support/unruly.py")
SHORT = "Print/1/float32/default/plain/len?"
SMALLEST = np.array(1, np.uint32).view(np.float32)


@pytest.fixture
def flushing():
    """The caller flushes subnormal numbers, and has numpy raise on every floating-point event."""
    torch = pytest.importorskip("torch")
    assert torch.set_flush_denormal(True)
    try:
        with np.errstate(all="raise"):
            yield
        assert not (SMALLEST * np.float32(1)).view(np.uint32), "the caller's own state must come back"
    finally:
        torch.set_flush_denormal(False)


def test_importing_the_package_imports_nothing_else():
    probe = "import sys; before = set(sys.modules); import opconform; print(set(sys.modules) - before)"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "{'opconform'}"


def test_run_prints_nothing_and_writes_only_where_it_is_told(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    frozen = gc.get_freeze_count()
    selection = {"ops": ["ThresholdedRelu"], "dtypes": "f32", "cases": ["*/*/*/pinned"]}
    report = opconform.run(["onnxruntime-cpu", f"{UNRULY},habit=negate,length=-1"], **selection)
    assert not list(tmp_path.iterdir())
    assert report.status == 1
    assert {result.outcome for result in report.results if result.backend == "onnxruntime-cpu"} == {"pass"}
    assert {finding.backend for finding in report.findings} == {f"{UNRULY},habit=negate,length=-1"}
    assert all("adapter_class" in finding.detail.reproduction.script for finding in report.findings)

    written = opconform.run("onnxruntime-cpu", **selection, out="mine")
    assert (written.status, written.findings) == (0, [])
    assert sorted(path.name for path in written.out.iterdir()) == [
        "junit.xml",
        "report.html",
        "results.jsonl",
        "summary.md",
    ]
    assert capfd.readouterr() == ("", "")
    assert bool(gc.get_freeze_count()) == bool(frozen)


def test_a_backend_that_does_not_start_makes_the_report_incomplete():
    report = opconform.run(f"{UNRULY},habit=die-on-start", cases=SHORT)
    assert (report.status, "is not usable" in report.why_incomplete[0]) == (3, True)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"ops": ["Clipp"]}, "Did you mean 'Clip'"),
        ({"backends": ["onnxruntim-cpu"]}, "unknown backend"),
        ({"timeout": -1}, "positive number"),
        ({"timeout": float("nan")}, "positive number"),
        ({"jobs": 0}, "from 1 to"),
        ({"shard": (3, 2)}, "I from 1 to N"),
        ({"resume": True}, "give `out` too"),
        ({"diagnosis_time": -1}, "number of seconds"),
    ],
)
def test_bad_arguments_raise_input_error(arguments, said):
    with pytest.raises(opconform.InputError, match=said):
        opconform.run(**{"backends": UNRULY, "cases": SHORT} | arguments)


def test_the_callers_floating_point_state_changes_no_verdict_of_run(flushing):
    flusher = f"{UNRULY},habit=flush-to-zero,length=-1"
    report = opconform.run([UNRULY, flusher], cases="Print/1/float32/default/plain/len259")
    assert {result.backend: result.outcome for result in report.results} == {UNRULY: "pass", flusher: "wrong-value"}
    (finding,) = report.findings
    assert (finding.cause, finding.detail.reproduction.elements) == ("subnormals-flushed", 1)


def test_diagnosis_stops_when_its_time_is_spent():
    (finding,) = opconform.run(f"{UNRULY},habit=negate", cases=SHORT, diagnosis_time=0).findings
    assert "Reruns were cut short: the 0 s that --diagnosis-time allows were spent." in finding.detail.evidence


HANGS_WHEN_ASKED_AGAIN = """
import time
from pathlib import Path
from opconform.adapter import Adapter, Environment

class Mine(Adapter):
    def environment(self):
        return Environment("mine", "1", "cpu")

    def compile(self, program):
        if Path("asked").exists():
            time.sleep(600)
        Path("asked").touch()
        return lambda inputs: [-inputs["x"]]
"""


def test_the_reports_are_on_disk_while_diagnosis_hangs(tmp_path):
    (tmp_path / "mine.py").write_text(HANGS_WHEN_ASKED_AGAIN)
    command = [*COMMAND, "run", "-b", "mine.py", "--case", SHORT.replace("?", "7"), "--timeout", "600", "--out", "out"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: all((tmp_path / "out" / name).exists() for name in ("report.html", "summary.md")))
            assert process.poll() is None
        finally:
            process.kill()
    assert [line["type"] for line in lines(tmp_path / "out")] == ["run", "result", "end"]
    assert 'failures="1"' in (tmp_path / "out/junit.xml").read_text()
