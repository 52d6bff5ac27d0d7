"""A run whose results wait on disk says all that one in memory says."""

import copy
import pickle
import sys
from contextlib import closing

import pydantic
import pytest

import opconform
from opconform.api.stored_runs import compare_runs, merge_runs
from opconform.engine.background import Forked
from opconform.reports.changes import publish_difference
from opconform.results import shelf, summing
from opconform.results.file import read_run, write_run
from opconform.results.model import ResultLine
from support.commands import ROOT
from support.runs import HOSTILE, backend, result, run_of, saved

FILES = ("report.html", "junit.xml", "summary.md", "diff.html")


@pytest.fixture
def shelving(monkeypatch):
    monkeypatch.setattr(shelf, "HELD_WHOLE_UP_TO", 0)
    monkeypatch.setattr(shelf, "_BUFFER_BYTES", 1000)


def reports_of(folders, old, out):
    report = merge_runs(folders, out)
    publish_difference(compare_runs(old, out, out), out)
    return report.status, report.results, read_run(out).results, [(out / name).read_bytes() for name in FILES]


def versions(folder):
    def made(version, *outcomes):
        results = [
            result(f"Clip/13/float32/{n}", one, message=HOSTILE, digest=version) for n, one in enumerate(outcomes)
        ]
        return saved(run_of(*results, backends=[backend(version=version)]), folder / version)

    return [made("1", "pass", "wrong-value", "pass", "unsupported"), made("2", "pass", "error", "crash", "unjudged")]


@pytest.mark.parametrize("folders", [versions, lambda _: [ROOT / "tests/frozen/results-1"]], ids=["merged", "frozen"])
def test_all_reports_are_the_same(tmp_path, request, folders):
    folders = folders(tmp_path)
    held = reports_of(folders, folders[0], tmp_path / "held")
    request.getfixturevalue("shelving")
    assert reports_of(folders, folders[0], tmp_path / "shelved") == held


def test_a_real_run_is_diagnosed_and_gated_alike(tmp_path, request):
    def ran(name, **more):
        cases, baseline = "ThresholdedRelu/22/float32/default/plain/len*", tmp_path / "known.yaml"
        unruly = f"{ROOT}/tests/support/unruly.py,habit=segfault,length=8"
        report = opconform.run(unruly, cases=cases, jobs=1, out=tmp_path / name, baseline=baseline, **more)
        return report.status, [(own.sentence, own.cause, len(own.results)) for own in report.findings]

    held = ran("held", update_baseline=True)
    request.getfixturevalue("shelving")
    assert (ran("shelved"), held[0], bool(held[1])) == (held, 0, True)


def test_a_run_with_no_folder_shelves_its_later_results(monkeypatch):
    monkeypatch.setattr(shelf, "_HELD_WHOLE_RESULTS", 2)
    results = [result(f"Clip/13/float32/{n}", "wrong-value") for n in range(4)]
    held = shelf.held_or_shelved(results)
    assert (held, [own is given for own, given in zip(held, results, strict=True)]) == (
        results,
        [True, True, False, False],
    )


def test_a_result_crosses_processes_and_outlives_its_file(tmp_path, shelving):
    results = [result(f"Clip/13/float32/{n}", "wrong-value") for n in range(9)]
    run = read_run(saved(run_of(*results), tmp_path))
    (tmp_path / "results.jsonl").write_text("")
    with closing(Forked(lambda: [own.model_copy(update={"message": "child"}) for own in run.results])) as forked:
        here = [own.model_copy(update={"message": "parent"}) for own in run.results]
        there = forked.result()
    for copies, message in ((here, "parent"), (there, "child"), (pickle.loads(pickle.dumps(run.results)), "")):
        assert copies == [own.model_copy(update={"message": message}) for own in results]


def test_a_failure_leaves_only_its_id_and_its_place_in_memory(tmp_path, shelving):
    saved(run_of(*(result(f"Clip/13/float32/{n}", "wrong-value") for n in range(2000))), tmp_path)
    read_run(tmp_path)
    before = sys.getallocatedblocks()
    run = read_run(tmp_path)
    assert (sys.getallocatedblocks() - before) / len(run.results) < 4


def test_a_caller_cannot_tell_a_stand_in_from_a_result(tmp_path, shelving):
    given = result("Clip/13/float32/a", "wrong-value")
    (own,) = read_run(saved(run_of(given), tmp_path)).results
    assert isinstance(own, ResultLine)
    assert (given == own, dict(own), copy.deepcopy(own)) == (True, dict(given), given)
    assert pydantic.TypeAdapter(list[ResultLine]).dump_python([own]) == [given.model_dump()]


def test_counted_graphs_are_written_once_though_a_child_wrote_them_first(tmp_path, monkeypatch):
    """A gated `fuzz` writes its reports in a child while it shrinks failures."""
    monkeypatch.setattr(summing, "LISTED_GRAPHS", 0)
    monkeypatch.setattr(summing, "index_in", lambda _: 1)
    results = [result(f"Clip/13/float32/{n}") for n in range(5)]
    run = read_run(saved(run_of(*results, fuzz={"edition": "e", "seed": 0, "graphs": 5}), tmp_path), summing=True)
    with closing(Forked(lambda: write_run(run, tmp_path))) as forked:
        forked.result()
    write_run(run, tmp_path)
    assert (run.results, read_run(tmp_path).results) == ([], results)
