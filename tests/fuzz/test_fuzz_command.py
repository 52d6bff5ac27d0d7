import time
from collections import Counter

import pytest

from opconform.api.certification import export_cases
from opconform.api.fuzzing import fuzz
from opconform.api.inspection import select_cases
from opconform.api.running import InterruptedRun, run
from opconform.api.show import describe_case
from opconform.api.stored_runs import merge_runs
from opconform.errors import InputError
from opconform.results import summing
from opconform.results.listener import Listener
from opconform.sources.fuzz.generator import Generator
from opconform.sources.fuzz.ids import GraphId
from support.commands import lines, opconform, results

ORT = "onnxruntime-cpu"
QUICK = {"ops": ["Relu", "Clip"], "jobs": 1, "diagnosis_time": 0}


def outcomes(folder):
    return {line["case"]: line["outcome"] for line in results(folder)}


class Interrupter(Listener):
    def __init__(self, after):
        self.left = after

    def advance(self, result):
        self.left -= 1
        if not self.left:
            raise KeyboardInterrupt


@pytest.fixture(scope="module")
def whole(tmp_path_factory, library):
    # Runners are forked from this process, so the specs that it has read they need not read again.
    generator = Generator(library)
    for index in range(60):
        generator.case(GraphId("", 0, index, ("Clip", "Relu")))
    return fuzz(ORT, graphs=60, out=tmp_path_factory.mktemp("whole"), **QUICK)


def test_each_graph_has_a_line_and_most_are_judged(whole):
    found = results(whole.out)
    assert sorted(int(line["case"].rpartition("/")[2]) for line in found) == list(range(60))
    assert sum(line["outcome"] not in ("unsupported", "unjudged", "not-run") for line in found) >= 45
    assert all((whole.out / name).stat().st_size for name in ("report.html", "junit.xml", "summary.md"))
    assert whole.why_incomplete == []


def test_an_id_goes_to_show_run_and_export(whole, tmp_path):
    first = next(result for result in whole.results if result.outcome == "pass")
    suite = select_cases(cases=[first.case])
    assert [plan.id for plan in suite.plans] == [first.case]
    shown = "\n".join(describe_case(suite, suite.plans[0], 5))
    assert all(line in shown for line in first.program.splitlines())
    (again,) = run(ORT, cases=[first.case], seed=7, jobs=1).results
    assert (again.case, again.program, again.outcome) == (first.case, first.program, "pass")
    assert export_cases(suite, tmp_path / "export").cases == 1


def test_shards_merge_into_the_whole(whole, tmp_path):
    for shard in (1, 2):
        fuzz(ORT, graphs=60, shard=(shard, 2), out=tmp_path / str(shard), **QUICK)
    assert "missing shard 2/2" in merge_runs([tmp_path / "1"], tmp_path / "half").why_incomplete[0]
    assert merge_runs([tmp_path / "1", tmp_path / "2"], tmp_path / "all").why_incomplete == []
    assert outcomes(tmp_path / "all") == outcomes(whole.out)


def test_ctrl_c_keeps_the_results_and_resume_does_the_rest(whole, tmp_path):
    with pytest.raises(InterruptedRun) as stopped:
        fuzz(ORT, graphs=60, out=tmp_path, listener=Interrupter(25), **QUICK)
    assert (stopped.value.report.status, len(results(tmp_path))) == (3, 25)
    with pytest.raises(InputError, match="cannot resume: the number of graphs"):
        fuzz(ORT, graphs=61, out=tmp_path, resume=True, **QUICK)
    fuzz(ORT, graphs=60, out=tmp_path, resume=True, listener=Interrupter(36), **QUICK)
    assert outcomes(tmp_path) == outcomes(whole.out)


def test_a_timed_run_ends_whole_and_merges_with_another_seed(whole, tmp_path):
    class Clock(Listener):
        def start(self, header):
            self.started = time.monotonic()

    clock = Clock()
    report = fuzz(ORT, minutes=0.005, seed=1, out=tmp_path / "timed", listener=clock, **QUICK)
    assert time.monotonic() - clock.started >= 0.3
    assert lines(report.out)[-1]["type"] == "end"
    assert lines(report.out)[0]["cases"] == len(report.results) > 0
    assert len(merge_runs([whole.out, report.out], tmp_path / "both").results) == 60 + len(report.results)


def test_a_long_run_is_counted_in_full_and_held_in_part(whole, tmp_path, monkeypatch):
    monkeypatch.setattr(summing, "LISTED_GRAPHS", 10)
    report = fuzz(ORT, graphs=60, out=tmp_path, **QUICK)
    assert all(result.failed or int(result.case.rpartition("/")[2]) < 10 for result in report.results)
    assert report.overview.total == whole.overview.total
    assert outcomes(tmp_path) == outcomes(whole.out)
    assert len(merge_runs([tmp_path], tmp_path / "again").results) == 60


def test_a_fault_of_the_generator_costs_one_graph_and_blames_no_backend(whole, tmp_path, monkeypatch):
    sound = Generator.case

    def faulty(self, graph, *rest):
        if graph.index == 3:
            raise TypeError("planted")
        return sound(self, graph, *rest)

    monkeypatch.setattr(Generator, "case", faulty)
    report = fuzz(ORT, graphs=8, out=tmp_path, **QUICK)
    (lost,) = (result for result in report.results if result.outcome == "not-run")
    assert lost.case.endswith("/3") and lost.message.endswith("not in the backend: TypeError: planted")
    assert (report.status, len(report.results)) == (3, 8)
    monkeypatch.undo()
    fuzz(ORT, graphs=8, out=tmp_path, resume=True, **QUICK)
    assert outcomes(tmp_path)[lost.case] == outcomes(whole.out)[lost.case]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"graphs": 5, "minutes": 1}, "not both"),
        ({"graphs": 0}, "--graphs 0"),
        ({"minutes": float("nan")}, "--minutes nan"),
        ({"minutes": -1}, "--minutes -1"),
        ({"opset": 6}, "begin at opset 7"),
        ({"opset": 999}, "--opset 999"),
        ({"seed": 10**50}, "--seed"),
        ({"ops": ["Rleu"]}, "unknown op 'Rleu'"),
        ({"ops": ["Gelu"], "opset": 13}, "no random graph with Gelu"),
        ({"graphs": 2, "shard": "1/3"}, "2 graphs cannot fill 3 shards"),
    ],
)
def test_bad_usage_is_refused(tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        fuzz(ORT, out=tmp_path, **arguments)


def test_the_command_shows_progress_and_sums_up(tmp_path):
    done = opconform("fuzz", "-b", ORT, "--graphs", 3, "--op", "relu", "--opset", 13, "--exit-zero", "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    assert "Running 3 graphs on onnxruntime-cpu" in done.stderr and "3 of 3 done" in done.stderr
    assert Counter(line["case"].split("/")[2] for line in results(tmp_path)) == {"with-Relu": 3}
