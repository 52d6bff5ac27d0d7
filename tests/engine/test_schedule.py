import multiprocessing
import os
import signal
import subprocess
from collections import Counter

import pytest

from opconform.engine.run import RunOptions, run_in_memory, run_to_folder, shard_of
from opconform.results.file import read_run
from opconform.results.listener import Listener
from opconform.sources.catalogue.selection import Selection, select
from support.commands import COMMAND, ROOT, lines, opconform, results
from support.waiting import logged, wait_until

NEEDLE = ROOT / "tests/support/needle.py"
FAULTY = f"{NEEDLE},first=0x40000000"


@pytest.fixture(scope="module")
def suite(library):
    return select(Selection(cases=("Clip/1[23]/float32/*/len???", "Clip/13/*int32/*/len??")), library)


def comparable(folder):
    return sorted(({**line, "seconds": 0} for line in results(folder)), key=lambda line: line["case"])


def test_results_do_not_depend_on_jobs(suite, tmp_path, monkeypatch):
    backend = f"{FAULTY},log={tmp_path / 'log'}"
    run_to_folder(suite, RunOptions([backend], jobs=1), tmp_path / "one")
    assert len(logged(tmp_path / "log", "start")) == 1
    monkeypatch.setattr("opconform.engine.schedule.Scheduler._wants_runner", lambda *_: True)
    monkeypatch.setenv("NEEDLE_SLEEP", "0.03")
    run_to_folder(suite, RunOptions([backend], jobs=3), tmp_path / "three")
    assert len(logged(tmp_path / "log", "start")) > 2
    assert comparable(tmp_path / "one") == comparable(tmp_path / "three")
    assert {line["outcome"] for line in results(tmp_path / "one")} == {"pass", "unjudged", "wrong-value"}


def test_a_device_gets_no_more_workers_than_it_holds(suite, tmp_path):
    run_to_folder(suite, RunOptions([f"{NEEDLE},workers=1,sleep=15,log={tmp_path / 'log'}"], jobs=4), tmp_path)
    assert len(logged(tmp_path / "log", "start")) == 1


@pytest.mark.parametrize(("many", "jobs", "runners"), [(1, 2, 2), (1, 1, 1), (1_000, 2, 1)])
def test_a_long_run_on_a_cpu_starts_two_workers_at_once(library, monkeypatch, many, jobs, runners):
    pytest.importorskip("onnxruntime")
    monkeypatch.setattr("opconform.engine.run._MANY_CASES", many)
    before, at_the_start = set(multiprocessing.active_children()), []

    class Counting(Listener):
        def start(self, header):
            at_the_start.extend(set(multiprocessing.active_children()) - before)

    few = select(Selection(cases=("Relu/14/float32/*/len?",)), library)
    run = run_in_memory(few, RunOptions(["onnxruntime-cpu"], jobs=jobs), Counting())
    assert len(at_the_start) == runners
    assert [result.outcome for result in run.results] == ["pass"] * len(few.plans)


def test_a_slow_backend_holds_up_no_other_even_with_one_job(suite, tmp_path):
    quick = str(NEEDLE)
    run_to_folder(suite, RunOptions([f"{NEEDLE},sleep=30", quick], jobs=1), tmp_path)
    order = [line["backend"] == quick for line in results(tmp_path)]
    assert not any(order[-64:])


def test_a_lost_runner_is_no_fault_of_the_backend_and_its_cases_are_done_once(suite, tmp_path):
    log, seen, notices = tmp_path / "log", [], []

    class Killer(Listener):
        say = notices.append

        def advance(self, result):
            seen.append(result)
            if len(seen) == 10:
                os.kill(logged(log, "start")[0][1], signal.SIGKILL)

    options = RunOptions([f"{NEEDLE},log={log}"], jobs=1)
    run_to_folder(suite, options, tmp_path, Killer())
    assert sorted(each.case for each in seen) == sorted(plan.id for plan in suite.plans)
    assert {each.outcome for each in seen if "/inverted/" not in each.case} == {"pass"}
    assert {each.outcome for each in seen} == {"pass", "unjudged"}
    assert len(notices) == 1


def test_shards_are_even_and_hold_each_case_once(core):
    shards = [shard_of(core.entries(), (index, 7)) for index in range(1, 8)]
    weights = [sum(entry.elements for entry in shard) for shard in shards]
    assert sorted(entry.id for shard in shards for entry in shard) == sorted(plan.id for plan in core.plans)
    assert max(map(len, shards)) - min(map(len, shards)) <= 1
    assert max(weights) - min(weights) <= max(plan.elements for plan in core.plans)


@pytest.mark.parametrize("shard", ["0/2", "3/2", "1", "a/b", "1/99999"])
def test_a_bad_shard_is_bad_input(tmp_path, shard):
    process = opconform("run", "-b", NEEDLE, "--op", "Print", "--shard", shard, "--out", tmp_path)
    assert (process.returncode, process.stderr.startswith(f"error: --shard {shard}")) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "stop_at"),
    [(["run", "--case", "Clip/13/int8"], "0x7f"), (["sweep", "--op", "Clip", "--dtype", "int8"], "0x50")],
)
def test_a_killed_run_resumes_and_repeats_nothing(tmp_path, arguments, stop_at):
    log, out = tmp_path / "log", tmp_path / "out"
    arguments = [*arguments, "-b", NEEDLE, "-b", f"{NEEDLE},first={stop_at},habit=wait,log={log}", "-j", "2"]
    command = [*COMMAND, *arguments, "--out", out]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, env={**os.environ, "NEEDLE_WAITS": "1"}) as process:
        try:
            wait_until(lambda: logged(log, "waiting") and (out / "results.jsonl").read_text().count("\n") > 10)
        finally:
            process.kill()
    before = read_run(out)
    with (out / "results.jsonl").open("a") as file:
        file.write('{"type": "res')  # as a kill can leave it
    resumed = opconform(*arguments, "--out", out, "--resume")
    assert before.end is None
    assert resumed.returncode == 0, resumed.stderr
    for backend, count in Counter(each.backend for each in before.results).items():
        assert f"{backend}: resuming, with {count} " in resumed.stderr
    if arguments[0] == "run":
        assert read_run(out).results[: len(before.results)] == before.results
        assert len({(line["backend"], line["case"]) for line in results(out)}) == 2 * lines(out)[0]["cases"]
    else:
        assert [line["elements"] for line in results(out)] == [256, 256]


def test_resuming_never_vouches_for_a_backend_that_has_changed(tmp_path):
    adapter, out = tmp_path / "mine.py", tmp_path / "out"
    adapter.write_text(NEEDLE.read_text())
    arguments = ["run", "-b", adapter, "--case", "Print/1/int8/default/plain/len?", "--out", out, "--resume"]
    assert opconform(*arguments).returncode == 0
    again = opconform(*arguments)
    assert (again.returncode, "resuming, with" in again.stderr) == (0, False)
    adapter.write_text(f"{NEEDLE.read_text()}# edited")
    edited = opconform(*arguments)
    assert (edited.returncode, "the adapter of" in edited.stderr) == (2, True)


@pytest.mark.parametrize(
    ("change", "env", "words"),
    [(["--seed", "1"], {}, "the selection"), ([], {"NEEDLE_VERSION": "2"}, "the version, device or options")],
)
def test_another_runs_folder_is_not_resumed_and_is_left_as_it_was(tmp_path, change, env, words):
    arguments = ["run", "-b", NEEDLE, "--case", "Print/1/int8/default/plain/len?", "--out", tmp_path, "--resume"]
    assert opconform(*arguments).returncode == 0
    before = (tmp_path / "results.jsonl").read_bytes()
    process = opconform(*arguments, *change, env=env)
    assert (process.returncode, words in process.stderr) == (2, True)
    assert (tmp_path / "results.jsonl").read_bytes() == before
