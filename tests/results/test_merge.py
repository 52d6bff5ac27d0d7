from pathlib import Path

import pytest

from opconform.engine.resume import earlier_results
from opconform.errors import InputError
from opconform.results.file import read_run
from opconform.results.joining import join_sweeps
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


def gate_of(**fields):
    return GateLine(baseline="b", **fields)


@pytest.mark.parametrize("outcome", ["unsupported", "unjudged"])
def test_a_shard_with_no_baseline_may_only_pass(outcome):
    run = merged(shard(1, gate=gate_of()), shard(2, gate=gate_of()), run_of(result(C, outcome), shard=(3, 3)))
    assert (exit_status(run), [(found.kind, found.cases) for found in run.gate.departures]) == (
        1,
        [("not-gated", (C,))],
    )


def test_a_known_failure_excuses_its_repeat_with_no_baseline_only_if_it_fails_alike():
    gated = run_of(result(A, "error", message="status 10001"), gate=gate_of(known={"one": [A]}))
    repeats = [run_of(result(A, "error", message=f"status {code}")) for code in (10001, 70042)]
    assert [exit_status(merged(gated, repeat)) for repeat in repeats] == [0, 1]


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        ({"backends": [backend(adapter_digest="2")]}, "different adapters for one"),
        ({"backends": [backend(runtime="another")]}, "different adapters for one"),
        ({"rules": 1}, r"different rules \(2 and 1\)"),
    ],
)
def test_shards_of_other_adapters_or_rules_are_refused(other, reason):
    with pytest.raises(InputError, match=f"run0 and run2 .*{reason}"):
        merged(shard(1), shard(2), shard(3, **other))


def test_shards_that_spell_an_adapters_path_differently_are_one_backend():
    gate = gate_of(uncovered={"./toy.py": [B]}, notes=["A note."])
    first = run_of(result(A, backend="toy.py"), shard=(1, 2))
    run = merged(
        first,
        run_of(
            result(B, "error", "./toy.py"), backends=[backend("./toy.py", runtime="toy.py")], shard=(2, 2), gate=gate
        ),
    )
    assert (labels(run), exit_status(run)) == (["toy.py"], 0)
    assert (run.gate.uncovered, run.gate.notes) == ({"toy.py": (B,)}, ("A note.",))


def test_a_sweep_whose_parts_were_known_is_known_when_they_are_joined():
    parts = [f"Relu/14/float32/default/plain/sweep-{number}of2" for number in (1, 2)]
    run = join_sweeps(
        run_of(result(parts[0], "error"), result(parts[1], "unjudged"), gate=gate_of(known={"one": parts[:1]}))
    )
    assert run.gate.known == {"one": (run.results[0].case,)}


@pytest.mark.parametrize(("outcomes", "status"), [(["unjudged", "unsupported"], 3), (["unjudged", "pass"], 0)])
def test_a_run_in_which_nothing_was_judged_is_incomplete(outcomes, status):
    run = run_of(*map(result, (A, B), outcomes))
    assert (exit_status(run), why_incomplete(run)) == (status, ["nothing could be judged"] if status else [])


def test_a_run_of_other_rules_is_not_resumed(tmp_path):
    saved(run_of(result(A), finished=False), tmp_path)
    assert len(earlier_results(tmp_path, run_of(result(A)).header, [A])) == 1
    with pytest.raises(InputError, match="the number of the rules has changed"):
        earlier_results(tmp_path, run_of(result(A), rules=1).header, [A])
