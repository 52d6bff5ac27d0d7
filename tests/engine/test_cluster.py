import importlib.util
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from support.commands import COMMAND, ROOT, lines, opconform, results
from support.waiting import is_alive, logged, wait_until

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("distributed"), reason="needs the dask extra")

NEEDLE = ROOT / "tests/support/needle.py"
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    """A real scheduler and worker processes, which listen on this machine alone."""

    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        file = folder / "scheduler.json"
        self.scheduler = self.start("dask_scheduler", "--port", "0", "--scheduler-file", file)
        self.address = json.loads(wait_until(lambda: file.exists() and file.read_text()))["address"]
        assert self.address.startswith("tcp://127.0.0.1:")

    def start(self, module, *arguments, env=None):
        log = self.folder / f"{len(list(self.folder.glob('*.log')))}.log"
        command = [sys.executable, "-m", f"distributed.cli.{module}", *LOCAL, *map(str, arguments)]
        with log.open("w") as file:
            process = subprocess.Popen(command, stderr=file, cwd=self.folder, env={**os.environ, **(env or {})})
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        process.log = log
        return process

    def workers(self, *environments):
        options = [self.address, "--nthreads", "1", "--no-nanny", "--local-directory", self.folder]
        started = [self.start("dask_worker", *options, env=each) for each in environments]
        wait_until(lambda: all("Registered to" in each.log.read_text() for each in started))
        return started


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:
        yield Cluster(tmp_path, stack)


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """The first worker lacks the backend."""
    with ExitStack() as stack:
        cluster = Cluster(tmp_path_factory.mktemp("cluster"), stack)
        cluster.lacking, cluster.having = cluster.workers({"NEEDLE_ABSENT": "1"}, {"NEEDLE_WAITS": "1"})
        yield cluster


def comparable(folder):
    return sorted(({**line, "seconds": 0} for line in results(folder)), key=lambda line: line["case"])


@pytest.mark.thorough
def test_a_killed_workers_share_is_redone_once_and_the_results_equal_a_local_runs(cluster, tmp_path):
    log, brake = tmp_path / "log", tmp_path / "brake"
    brake.touch()  # a second worker joins only if what is left takes longer than it does to start
    workers = cluster.workers(*[{"NEEDLE_SLOW_WHILE": str(brake)}] * 2)
    run = ["run", "-b", f"{NEEDLE},first=0x40000000,log={log}", "--case", "Clip/13/*int32", "--case", "Clip/1?/float32"]
    command = [*COMMAND, *run, "--scheduler", cluster.address, "--out", tmp_path / "remote"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            # The worker that joins in second is killed at the start of its first batch.
            wait_until(lambda: len({parent for _, parent in logged(log, "compile")}) == 2)
            backend, victim = list(dict.fromkeys(logged(log, "compile")))[1]
            next(each for each in workers if each.pid == victim).kill()
            brake.unlink()
            said = process.communicate(timeout=300)[1]
        finally:
            process.kill()
    local = opconform(*run, "--out", tmp_path / "local")
    assert "will be done again" in said
    assert process.returncode == local.returncode == 1, said
    assert comparable(tmp_path / "remote") == comparable(tmp_path / "local")
    assert not is_alive(backend)


def test_work_goes_where_the_backend_is_and_its_crash_spares_the_dask_worker(mixed, tmp_path):
    log = tmp_path / "log"
    sweep = ["sweep", "--op", "Clip", "--dtype", "float16", "-b", f"{NEEDLE},first=0x3c01,habit=abort,log={log}"]
    process = opconform(*sweep, "--scheduler", mixed.address, "--out", tmp_path)
    (result,) = results(tmp_path)
    assert (process.returncode, result["outcome"], result["elements"]) == (1, "crash", 15 * 2**12)
    assert mixed.having.pid in {parent for _, parent in logged(log, "compile")}
    assert mixed.lacking.pid not in {parent for _, parent in logged(log, "compile")}
    assert mixed.having.poll() is None
    wait_until(lambda: not any(is_alive(pid) for pid, _ in logged(log, "start")))


def test_a_users_spec_travels_with_the_run(mixed, tmp_path):
    spec = (ROOT / "specs/Clip.yaml").read_text().replace("  both: {", "  mine: {min: 1, max: 4}\n  both: {", 1)
    (tmp_path / "mine.yaml").write_text(spec)
    selection = ["--specs", "mine.yaml", "--case", "Clip/13/float32/mine"]  # relative, so no worker can open it
    process = opconform("run", "-b", NEEDLE, *selection, "--scheduler", mixed.address, "--out", "out", cwd=tmp_path)
    assert process.returncode == 0, process.stderr
    assert [line["outcome"] for line in results(tmp_path / "out")] == ["pass", "pass"]


@pytest.mark.parametrize("backend", ["no-such-backend", f"{NEEDLE},workers=x"])
def test_a_backend_that_no_worker_understands_is_bad_input(mixed, tmp_path, backend):
    process = opconform("run", "-b", backend, "--op", "Print", "--scheduler", mixed.address, "--out", tmp_path)
    assert process.returncode == 2
    assert "Traceback" not in process.stderr


def test_ctrl_c_ends_a_hung_backend_on_the_cluster(mixed, tmp_path):
    log = tmp_path / "log"
    sweep = ["sweep", "--op", "Clip", "--dtype", "int8", "-b", f"{NEEDLE},first=0x50,habit=wait,log={log}"]
    command = [*COMMAND, *sweep, "--timeout", "600", "--scheduler", mixed.address, "--out", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            ((backend, _),) = wait_until(lambda: logged(log, "waiting"))
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=120)[1]
        finally:
            process.kill()
    assert process.returncode == 3, said
    assert lines(tmp_path)[-1]["type"] != "end"
    wait_until(lambda: not is_alive(backend))


@pytest.mark.parametrize(
    "address", ["", "nonsense://127.0.0.1:{port}", pytest.param("tcp://127.0.0.1:{port}", marks=pytest.mark.thorough)]
)
def test_an_address_with_no_scheduler_is_bad_input(tmp_path, address):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = address.format(port=silent.getsockname()[1])
        process = opconform("run", "-b", NEEDLE, "--op", "Print", "--scheduler", address, "--out", tmp_path)
    assert process.returncode == 2
    assert process.stderr.startswith("error: --scheduler")
    assert len(process.stderr.splitlines()) == 1


@pytest.mark.thorough
def test_a_users_pattern_travels_to_the_workers(cluster, tmp_path):
    pytest.importorskip("onnxruntime")
    cluster.workers({})
    chosen = (
        "--specs",
        ROOT / "tests/frozen/pattern-1",
        "--case",
        "pad-pool-sample/*/plain",
        "--case",
        "undone/*.output",
    )
    run = ("run", "-b", "onnxruntime-cpu", *chosen, "--diagnosis-time", 0)
    remote = opconform(*run, "--scheduler", cluster.address, "--out", tmp_path / "remote")
    assert remote.returncode == opconform(*run, "--jobs", 1, "--out", tmp_path / "local").returncode != 3
    assert comparable(tmp_path / "remote") == comparable(tmp_path / "local")
    assert {line["op"] for line in results(tmp_path / "remote")} == {"pad-pool-sample", "undone"}


@pytest.mark.thorough
def test_random_graphs_are_made_on_the_cluster(mixed, tmp_path):
    fuzz = ["fuzz", "-b", "onnxruntime-cpu", "--graphs", "12", "--op", "Relu", "--exit-zero"]
    for out, where in (("here", ["-j", "1"]), ("there", ["--scheduler", mixed.address])):
        process = opconform(*fuzz, *where, "--out", tmp_path / out)
        assert process.returncode == 0, process.stderr
    here, there = ({line["case"]: line["outcome"] for line in results(tmp_path / out)} for out in ("here", "there"))
    assert here == there and len(here) == 12
