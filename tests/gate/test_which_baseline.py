"""A green gate must have used the section, and the baseline, that were meant."""

from pathlib import Path

from opconform.results.file import read_run
from opconform.results.merge import merge
from opconform.results.status import exit_status
from support.gates import edit, gated, kinds, update
from support.runs import result, run_of, saved

A, B, C = (f"Clip/13/float32/{name}" for name in "abc")


def test_an_adapters_section_is_found_from_another_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    update(Path("b.yaml"), run_of(result(A, "error", backend="toy.py")))
    edit(Path("b.yaml"), "expires:", "expires: 2001-01-01")
    (tmp_path / "inner").mkdir()
    monkeypatch.chdir("inner")
    run = run_of(result(B, backend="../toy.py"))
    assert (kinds(Path("../b.yaml"), run), gated(Path("../b.yaml"), run).gate.notes) == (["expired"], ())
    (note,) = gated(Path("../b.yaml"), run_of(result(B, backend="other.py"))).gate.notes
    assert note == "other.py: the baseline has no section for this backend, only for 'toy.py'."


def shard(number, **header):
    return run_of(result([A, B, C][number - 1], "error"), shard=(number, 3), **header)


def merged(*runs):
    return merge({Path(f"run{number}"): run for number, run in enumerate(runs)})


def test_shards_must_share_their_baseline(tmp_path):
    ours, copy, other = (tmp_path / f"{name}.yaml" for name in ("ours", "copy", "other"))
    assert exit_status(merged(*(update(ours, shard(number)) for number in (1, 2, 3)))) == 0
    update(copy, run_of(*(result(case, "error") for case in (A, B, C))))
    half = read_run(saved(merged(gated(ours, shard(1)), gated(ours, shard(2))), tmp_path / "half"))
    assert exit_status(merged(half, gated(copy, shard(3)))) == 0
    for last in (update(other, shard(3)), gated(other, shard(3))):
        run = merged(half, last)
        assert (exit_status(run), [found.kind for found in run.gate.departures]) == (1, ["mixed-baselines"])


def test_another_selection_may_have_its_own_baseline(tmp_path):
    first, second = update(tmp_path / "a.yaml", shard(1)), update(tmp_path / "b.yaml", shard(2))
    assert merged(first, second).gate.departures
    assert not merged(first, update(tmp_path / "b.yaml", shard(2, selection={"ops": ["Clip"]}))).gate.departures
