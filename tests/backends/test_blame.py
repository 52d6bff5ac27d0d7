"""A backend is blamed only for what it did: not for our worker, the machine, or the company of a pack."""

import os
import resource
import sys

import pytest

from opconform.backends import driver as driver_module
from opconform.backends.driver import Driver, NotUsable
from opconform.backends.registry import resolve
from opconform.sources.catalogue.selection import Selection, select
from support.commands import ROOT, opconform, results

TROUBLED = ROOT / "tests/support/troubled.py"
SHORT = "Print/1/float32/default/plain/len?"
ADAPTER = """
from opconform.adapter import Adapter, Environment

class Odd(Adapter):
    def environment(self): return Environment("odd", "1", "cpu")
    def compile(self, program): return lambda inputs: [inputs["x"]]
    {}
"""


@pytest.fixture(scope="module")
def cases(library):
    suite = select(Selection(cases=(SHORT,)), library)
    return [suite.build(plan) for plan in suite.plans]


@pytest.fixture
def observe(cases, library, tmp_path):
    def observe(options, timeout=60):
        """What was seen of the troubled case, once all the others are known to have come back right."""
        with Driver(resolve(f"{TROUBLED},log={tmp_path / 'log'},{options}"), timeout) as driver:
            pairs = list(zip(cases, driver.observe(cases, library), strict=True))
        seen = {case.runs[0]["x"].size: (case, observation) for case, observation in pairs}
        for size, (case, observation) in seen.items():
            if size != 7 or observation.status == "ran":
                outputs = [run.outputs[0].array.tobytes() for run in observation.runs]
                assert outputs == [inputs["x"].tobytes() for inputs in case.runs]
        return seen[7][1]

    return observe


@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        pytest.param(
            "starve",
            "opconform's worker failed, not the backend: there is not enough memory",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="reads /proc"),
        ),
        ("break-worker", "opconform's worker failed, not the backend: TypeError"),
        ("allocate", "there is not enough memory"),
        ("open-files", "ulimit -n"),
        ("repeat-reply", "out of turn"),
        ("bad-aspect", "unknown aspect 'values'"),
    ],
)
def test_a_fault_of_ours_or_of_the_machine_is_not_run(observe, trouble, words):
    observation = observe(f"trouble={trouble}")
    assert observation.status == "not-run" and words in observation.message


def test_an_error_stays_the_backends_even_if_asking_after_its_health_fails(observe):
    observation = observe("trouble=error")
    assert (observation.status, observation.message) == ("error", "RuntimeError: boom")


@pytest.mark.parametrize("trouble", ["fork", "fork-on-start"])
def test_after_a_fork_each_case_gets_its_own_output(observe, trouble):
    observation = observe(f"trouble={trouble}")
    assert (observation.status, observation.retried) == ("ran", "")


def test_a_killed_worker_counts_as_a_crash_only_the_second_time(observe, tmp_path):
    once = observe("trouble=kill-once")
    assert (once.status, once.retried) == ("ran", "the worker died of SIGKILL")
    assert observe("trouble=kill").status == "crash"
    assert len((tmp_path / "log").read_text().split()) == 1 + 2


@pytest.mark.parametrize(("trouble", "status"), [("kill-once", 0), ("break-worker", 3)])
@pytest.mark.thorough
def test_a_sweep_blames_as_a_run_does(tmp_path, trouble, status):
    backend = f"{TROUBLED},trouble={trouble},log={tmp_path / 'log'}"
    process = opconform("sweep", "--op", "Identity", "--dtype", "float16", "-b", backend, "--out", tmp_path / "out")
    assert process.returncode == status
    assert (tmp_path / "log").exists() == (trouble == "kill-once")
    assert {line["outcome"] for line in results(tmp_path / "out")} == {"not-run" if status else "pass"}


def test_a_program_that_we_cannot_write_is_not_run(cases, library, monkeypatch):
    monkeypatch.setattr(driver_module, "lower", lambda *_: 1 / 0)
    with Driver(resolve(str(TROUBLED))) as driver:
        assert {observation.status for observation in driver.observe(cases, library)} == {"not-run"}


@pytest.mark.parametrize(
    ("trouble", "status", "hangs"),
    [("pack-hangs", "ran", ["7"]), ("hang-in-company", "ran", ["7"]), ("hang", "timeout", ["7", "1"])],
)
def test_a_hang_in_a_pack_costs_one_timeout_and_leaves_a_trace(observe, tmp_path, trouble, status, hangs):
    observation = observe(f"pack=128,trouble={trouble}", timeout=2)
    assert observation.status == status
    assert observation.retried == "a pack of 7 programs was lost: no answer within 2 s"
    assert (tmp_path / "log").read_text().split() == hangs


def test_packs_that_take_too_long_are_made_smaller(cases, library, tmp_path):
    with Driver(resolve(f"{TROUBLED},pack=4,trouble=pack-hangs,log={tmp_path / 'log'}"), timeout=2) as driver:
        assert {observation.status for observation in driver.observe(cases * 2, library)} == {"ran"}
    assert (tmp_path / "log").read_text().split() == ["4", "2"]


def test_the_trace_reaches_the_results_and_the_summaries(tmp_path):
    process = opconform(
        "run", "-b", f"{TROUBLED},pack=8,trouble=pack-raises", "--case", SHORT, "-j1", "--out", tmp_path
    )
    said = "programs was not built: RuntimeError: too wide"
    assert process.returncode == 0
    assert any(line.get("retried", "").endswith(said) for line in results(tmp_path))
    assert said in " ".join(process.stdout.split()) and said in (tmp_path / "summary.md").read_text()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("named_rewrites = {'Fold'}", "`named_rewrites` must be a list of different names"),
        ("named_rewrites = ['Conv+Add']", "`named_rewrites` must be a list of different names"),
        ("umbrella_rewrites = {'Fold': []}", "`umbrella_rewrites` must be a dict from some of `named_rewrites`"),
        ("pack_size = '4'", "`pack_size` must be a whole number, not '4'"),
        ("pack_size = None", "`pack_size` must be"),
        ("max_workers = '2'", "`max_workers` must be"),
        ("max_workers = -1", "`max_workers` must be"),
        ("extensions = 'gradient'", "`extensions` must be a list of names"),
        ("mapping = {'Relu': 'x'}", "`mapping` must be"),
        ("defaults = ['threads']", "`defaults` must be"),
        ("defaults = {'folder': object()}", "`defaults` must be"),
        ("def __init__(self, options): pass", "super().__init__"),
        ("def environment(self): return {}", "environment() must be an Environment"),
        ("def environment(self): return Environment('a', '1', 'cpu', 'fast')", "`Environment.details` must be"),
    ],
)
def test_a_declaration_of_the_wrong_type_is_named(tmp_path, line, words):
    (tmp_path / "odd.py").write_text(ADAPTER.format(line))
    with pytest.raises(NotUsable) as refusal:
        Driver(resolve(str(tmp_path / "odd.py")))
    assert words in str(refusal.value)


@pytest.mark.parametrize("spare", range(8))
def test_too_few_descriptors_for_a_worker_are_named_and_none_is_leaked(spare):
    backend, limits = resolve(str(TROUBLED)), resource.getrlimit(resource.RLIMIT_NOFILE)
    before = sorted(os.listdir("/dev/fd"))  # noqa: PTH208
    free = [number for number in range(1024) if not os.path.lexists(f"/dev/fd/{number}")]
    resource.setrlimit(resource.RLIMIT_NOFILE, (free[spare], limits[1]))
    try:
        with pytest.raises(NotUsable, match="ulimit -n"):
            Driver(backend)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert sorted(os.listdir("/dev/fd")) == before  # noqa: PTH208
