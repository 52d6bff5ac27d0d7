import json
import signal
import subprocess
import time
import venv
from pathlib import Path

import numpy as np
import pytest

from opconform.results.file import read_run
from support.commands import COMMAND, ROOT, lines, opconform, results

UNRULY = ROOT / "tests/support/unruly.py"
SHORT = "Print/1/float32/default/plain/len?"
VICTIM = "Print/1/float32/default/plain/len7"
OUTCOMES = {
    "segfault": ("crash", "SIGSEGV"),
    "abort": ("crash", "SIGABRT"),
    "exit-0": ("crash", "status 0"),
    "sys-exit": ("crash", "status 0"),
    "orphan": ("crash", "status 1"),
    "hang": ("timeout", "4 s"),
    "raise": ("error", "boom"),
    "return-none": ("error", "None"),
    "list-of-none": ("error", "None"),
    "no-outputs": ("error", "0 outputs"),
    "two-outputs": ("error", "2 outputs"),
    "objects": ("wrong-dtype", "object"),
    "widen": ("wrong-dtype", "float64"),
    "reshape": ("wrong-shape", "[1, 7]"),
    "overwrite": ("wrong-effect", "overwritten"),
    "decline": ("unsupported", "no"),
    "junk": ("pass", ""),
    "close-stdout": ("pass", ""),
    "read-stdin": ("pass", ""),
}


@pytest.fixture(scope="module")
def unruly_run(tmp_path_factory, thorough):
    out = tmp_path_factory.mktemp("unruly")
    backends = [argument for habit in OUTCOMES for argument in ("-b", f"{UNRULY},habit={habit}")]
    limits = ("--timeout", 4, "--diagnosis-time", 300 if thorough else 0.5)  # each rerun of the hang waits in full
    return opconform("run", *backends, "--case", SHORT, *limits, "--out", out), out


@pytest.mark.parametrize("habit", OUTCOMES)
def test_misbehaviour_costs_only_the_case_at_hand(unruly_run, habit):
    own = {line["case"]: line for line in results(unruly_run[1]) if line["backend"].endswith(f"={habit}")}
    victim = own.pop(VICTIM)
    assert victim["outcome"] == OUTCOMES[habit][0]
    assert OUTCOMES[habit][1] in victim.get("message", "")
    assert [line["outcome"] for line in own.values()] == ["pass"] * 6


def test_such_a_run_is_complete_and_failed(unruly_run):
    process, out = unruly_run
    assert process.returncode == 1, process.stderr
    assert lines(out)[-1]["type"] == "end"
    assert not {"\x1b", "\x00"} & set(process.stdout + process.stderr)


def test_flush_to_zero_in_a_backend_cannot_reach_the_oracle(tmp_path):
    case = "Print/1/float32/default/plain/len259"
    opconform("run", "-b", f"{UNRULY},habit=flush-to-zero,length=-1", "--case", case, "--out", tmp_path)
    (result,) = results(tmp_path)
    assert result["outcome"] == "wrong-value"
    element = result["mismatch"]["elements"][0]
    assert 0 < abs(float(element["expected"][0]["value"]["text"])) < np.finfo(np.float32).smallest_normal
    assert float(element["actual"]["text"]) == 0


def test_a_backend_that_dies_on_every_case_is_given_up(tmp_path):
    process = opconform("run", "-b", f"{UNRULY},habit=segfault,length=-1", "--out", tmp_path)
    outcomes = [line["outcome"] for line in results(tmp_path)]
    assert process.returncode == 3
    assert len(outcomes) == lines(tmp_path)[0]["cases"]
    assert 4 <= outcomes.count("crash") <= 30
    assert "pass" not in outcomes
    assert "given up" in process.stdout


def test_a_backend_that_dies_on_its_first_case_is_not_given_up(tmp_path):
    opconform("run", "-b", f"{UNRULY},habit=segfault,length=1", "--case", SHORT, "--out", tmp_path)
    assert sorted(line["outcome"] for line in results(tmp_path)) == ["crash", *["pass"] * 6]


@pytest.mark.parametrize("options", ["habit=die-on-start", "habit=decline,length=-1"])
def test_a_backend_that_executes_nothing_is_never_green(tmp_path, options):
    process = opconform("run", "-b", f"{UNRULY},{options}", "--case", SHORT, "--out", tmp_path, "--exit-zero")
    assert process.returncode == 3


def _is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True, check=False).stdout
    return bool(state.strip()) and not state.strip().startswith("Z")


def _wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_is_readable_and_incomplete_and_leaves_no_process(tmp_path, how):
    pids, out = tmp_path / "pids", tmp_path / "out"
    pids.mkdir()
    out.mkdir()
    (out / "junit.xml").write_text('<?xml version="1.0"?>\n<testsuites name="opconform"/>')
    command = [*COMMAND, "run", "-b", f"{UNRULY},habit=hang,pids={pids}", "--case", SHORT, "--out", out, "-j", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            _wait_until(lambda: (pids / "hanging").exists() and (out / "results.jsonl").read_text().count("\n") >= 5)
            process.send_signal(how)
            output = process.communicate(timeout=120)[0]
        finally:
            process.kill()
    started = [pid for file in pids.glob("*-*") for pid in file.name.split("-")]
    _wait_until(lambda: not any(map(_is_alive, started)))
    run = read_run(out)
    assert started
    assert run.end is None
    assert [result.outcome for result in run.results] == ["pass"] * 4
    if how == signal.SIGKILL:
        assert not (out / "junit.xml").exists()
    else:
        assert process.returncode == 3
        assert "interrupted" in output
        assert "Traceback" not in output


def test_workers_run_under_another_interpreter_that_has_only_numpy(tmp_path):
    venv.create(tmp_path / "bare", symlinks=True)
    packages = next((tmp_path / "bare").glob("lib/python*/site-packages"))
    for folder in Path(np.__file__).parents[1].glob("numpy*"):
        (packages / folder.name).symlink_to(folder)
    python = tmp_path / "bare/bin/python"
    selection = ["--case", "Print/1/bfloat16/default/plain/len?", "--out", tmp_path / "out"]
    process = opconform("run", "-b", UNRULY, "-b", "onnx-reference", "--python", python, *selection)
    unruly, reference = lines(tmp_path / "out")[0]["backends"]
    assert [line["outcome"] for line in results(tmp_path / "out")] == ["pass"] * 7
    assert unruly["details"]["ORT_DISABLE_TELEMETRY"] == "1"
    assert not reference["usable"]
    assert "pip install onnx" in reference["reason"]
    assert process.returncode == 3


def test_every_line_is_strict_json(unruly_run):
    for line in (unruly_run[1] / "results.jsonl").read_text().splitlines():
        assert json.loads(line, parse_constant=pytest.fail)["type"]
