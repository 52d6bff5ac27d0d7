from pathlib import Path

import pytest

from opconform.errors import InputError
from opconform.results.file import read_run
from opconform.results.merge import merge
from opconform.results.model import FindingLine, GateLine
from opconform.results.status import exit_status, why_incomplete
from support.commands import opconform, results
from support.runs import backend, result, run_of, saved

A, B, C = (f"Clip/13/float32/{name}" for name in "abc")


def merged(*runs):
    return merge({Path(f"run{number}"): run for number, run in enumerate(runs)})


def shard(number, **fields):
    return run_of(result([A, B, C][number - 1]), shard=(number, 3), **fields)


def labels(run):
    return [info.backend for info in run.header.backends]


def test_all_shards_make_a_complete_run():
    run = merged(shard(3), shard(1), shard(2))
    assert (sorted(each.case for each in run.results), run.header.cases, exit_status(run)) == ([A, B, C], 3, 0)


@pytest.mark.parametrize(
    ("runs", "reason"),
    [
        ([shard(2)], "one is missing shards 1/3, 3/3"),
        ([shard(1), shard(1), shard(3)], "one is missing shard 2/3"),
        ([shard(1), shard(2, finished=False), shard(3)], "one is missing shard 2/3 (unfinished)"),
        ([shard(1), shard(2), shard(3, selection={"ops": ["Clip"]})], "one is missing shard 3/3"),
        ([shard(1), shard(2), run_of(result(C), shard=(3, 4))], "one is missing shard 3/3"),
        ([shard(1), shard(2), shard(3, backends=[backend(version="2")])], "one==1.0 is missing shard 3/3"),
        (
            [shard(1), shard(2), run_of(backends=[backend(usable=False)], shard=(3, 3))],
            "one is missing shard 3/3 (unfinished)",
        ),
        (
            [run_of(result(A), shard=(1, 10**9))],
            f"one is missing shards {', '.join(f'{n}/{10**9}' for n in range(2, 7))} and 999,999,994 more",
        ),
        ([run_of(result(A), finished=False), run_of(result(A, backend="two"))], "a run on one did not finish"),
        (
            [run_of(backends=[backend(usable=False)]), run_of(result(A), selection={"ops": ["Clip"]})],
            "a run on one did not finish",
        ),
    ],
)
def test_what_is_missing_makes_it_incomplete(runs, reason):
    run = merged(*runs)
    assert (why_incomplete(run)[0], exit_status(run)) == (reason, 3)


def test_a_merged_run_can_be_completed_later(tmp_path):
    partial = read_run(saved(merged(shard(1), shard(2, finished=False)), tmp_path))
    assert exit_status(merged(partial, shard(3))) == 3
    assert exit_status(merged(partial, shard(3), shard(2))) == 0


def test_versions_stand_side_by_side_with_labels_that_can_be_run():
    def release(version, outcome):
        finding = FindingLine(backend="one,x=1", op="Clip", key="k", sentence=version)
        info = backend("one,x=1", name="one", version=version)
        return run_of(result(A, outcome, "one,x=1"), backends=[info], findings=[finding])

    run = merged(release("1.0", "error"), run_of(result(A, backend="two")), release("2.0", "pass"))
    assert labels(run) == ["one==1.0,x=1", "one==2.0,x=1", "two"]
    assert {each.backend: each.outcome for each in run.results}["one==1.0,x=1"] == "error"
    assert {each.backend: each.sentence for each in run.findings} == {"one==1.0,x=1": "1.0", "one==2.0,x=1": "2.0"}
    assert labels(merged(run, release("3.0", "pass"), release("2.0", "pass")))[:3] == [
        f"one=={n}.0,x=1" for n in (1, 2, 3)
    ]


def test_devices_share_a_column_unless_they_ran_the_same_case():
    def on(device, case, outcome="pass"):
        return run_of(result(case, outcome), backends=[backend(device=device)])

    assert [info.device for info in merged(on("H100", A), on("T4", B)).header.backends] == ["H100 / T4"]
    assert labels(merged(on("H100", A), on("T4", A, "error"))) == ["one on H100", "one on T4"]


def test_a_real_result_replaces_one_that_did_not_run():
    real, unrun = run_of(result(A, "error")), run_of(result(A, "not-run"))
    assert [each.outcome for runs in ([real, unrun], [unrun, real]) for each in merged(*runs).results] == ["error"] * 2


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (run_of(result(A, "error")), f"{A} is pass in one and error in the other"),
        (run_of(result(B), selection={"seed": 1}), r"different seeds \(0 and 1\)"),
        (run_of(result(B), suite_version="9"), "different releases of opconform"),
        (run_of(result(B), ops={"Clip": {"rule": "", "source": "", "digest": "2"}}), "different specs of Clip"),
    ],
)
def test_contradictions_are_refused_with_the_reason(other, reason):
    with pytest.raises(InputError, match=f"run0 and run1 .*{reason}"):
        merged(run_of(result(A), ops={"Clip": {"rule": "", "source": "", "digest": "1"}}), other)


def test_one_runs_gate_does_not_excuse_anothers_failures():
    gated = run_of(result(A, "error"), gate=GateLine(baseline="b", known={"one": [A]}))
    assert exit_status(merged(gated, run_of(result(B)))) == 0
    run = merged(gated, run_of(result(B, "error")))
    assert (exit_status(run), [each.cases for each in run.gate.departures]) == (1, [(B,)])


def test_real_shards_merge_into_the_whole_run(tmp_path):
    chosen = ["run", "-b", "onnx-reference", "--case", "Clip/13/float32/both/fed/len*", "-j", 1]
    for name, extra in {"whole": [], "1": ["--shard", "1/2"], "2": ["--shard", "2/2"]}.items():
        assert opconform(*chosen, *extra, "--out", tmp_path / name).returncode == 0
    half = opconform("report", "1", "--out", "merged", "--exit-zero", cwd=tmp_path)
    assert (half.returncode, "onnx-reference is missing shard 2/2" in half.stdout) == (3, True)
    assert opconform("report", "merged", "2", "--out", "merged", cwd=tmp_path).returncode == 0
    whole, joined = ({each["case"]: each["digest"] for each in results(tmp_path / n)} for n in ("whole", "merged"))
    assert len(whole) > 2
    assert whole == joined


def test_a_refused_merge_leaves_the_folder_as_it_was(tmp_path):
    first, second = saved(run_of(result()), tmp_path / "a"), saved(run_of(result(outcome="crash")), tmp_path / "b")
    done = opconform("report", first, second, "--out", first)
    assert (done.returncode, "contradict each other" in done.stderr) == (2, True)
    assert [each["outcome"] for each in results(first)] == ["pass"]
