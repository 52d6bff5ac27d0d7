"""With many failing ops, a second process diagnoses half of them."""

import os
import signal
import subprocess

import pytest

import opconform
from opconform.diagnosis import explain
from opconform.engine import background
from support.commands import COMMAND, lines
from support.waiting import wait_until

OPS = ["Abs", "Ceil", "Floor", "Relu", "Round", "Sign"]
CASES = [f"{op}/13/float32/default/plain/values" for op in OPS if op != "Round"] + ["Round/11/float32/*/values"]
NEGATES = """
import os, time
from pathlib import Path
from opconform.adapter import Adapter, Environment

class Negates(Adapter):
    def environment(self):
        self.hangs = "HANG" in os.environ and Path("started").exists()
        Path("started").touch()
        return Environment("negates", "1", "cpu")

    def compile(self, program):
        if self.hangs:
            Path(f"hanging-{os.getpid()}").touch()
            time.sleep(600)
        return lambda inputs: [-inputs["x"]]
"""


@pytest.fixture
def backend(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "negates.py").write_text(NEGATES)
    return "negates.py"


def findings(backend):
    return opconform.run(backend, cases=CASES, jobs=1).overview.run.findings


def test_the_findings_are_those_of_one_process_even_if_the_second_is_lost(backend, monkeypatch):
    returned, result = [], background.Forked.result
    with monkeypatch.context() as patch:
        patch.setattr(background.Forked, "result", lambda *a, **k: returned.append(result(*a, **k)) or returned[-1])
        halved = findings(backend)
    assert {line.op for line in returned[0][1]} == set(OPS[1::2])
    with monkeypatch.context() as patch:
        patch.setattr(background, "_do", lambda *_: os._exit(1))
        assert findings(backend) == halved
    monkeypatch.setattr(explain, "_FEWEST_OPS_HALVED", 100)
    assert findings(backend) == halved
    assert all(line.reproduction for line in halved)


def test_a_backend_that_holds_one_worker_gets_no_second_process(backend, tmp_path, monkeypatch):
    (tmp_path / backend).write_text(NEGATES + "\n    max_workers = 1\n")
    monkeypatch.setattr(explain, "Forked", lambda _: pytest.fail("a second process was started"))
    assert {line.op for line in findings(backend) if line.reproduction} == set(OPS)


def test_ctrl_c_ends_the_reruns_of_both_halves(backend, tmp_path):
    command = [*COMMAND, "run", "-b", backend, *(f"--case={case}" for case in CASES), "-j", "1", "--timeout", "600"]
    quietly = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, "--out", "out"], env={**os.environ, "HANG": "1"}, **quietly) as process:
        try:
            wait_until(lambda: len(list(tmp_path.glob("hanging-*"))) == 2)
            process.send_signal(signal.SIGINT)
            assert process.wait(120) == 1
        finally:
            process.kill()
    found = [line for line in lines(tmp_path / "out") if line["type"] == "finding"]
    assert {line["op"] for line in found} == set(OPS)
    assert all("Reruns were cut short: they were interrupted." in line["evidence"] for line in found)
