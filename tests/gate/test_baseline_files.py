"""A baseline's two files: that they belong together, and that an update loses nothing."""

import datetime
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from opconform.errors import InputError
from opconform.gate import update as updating
from opconform.gate.baseline import read_baseline
from opconform.gate.gating import open_gate
from opconform.results.status import exit_status
from support.commands import ROOT, opconform
from support.gates import LIBRARY, edit, gated, kinds, update
from support.runs import backend, result, run_of

CASES = [f"Clip/13/float32/case{number}" for number in range(8)]
NOTES = "reason: We never clip.\n      upstream: https://example.org/1\n      expires: 2030-01-01"


def run_with(failing, digest="1", outcome="wrong-value", name="one", **header):
    """The first `failing` cases have the outcome, and the others pass."""
    outcomes = [outcome] * failing + ["pass"] * (len(CASES) - failing)
    results = [result(case, outcome, name, digest=digest) for case, outcome in zip(CASES, outcomes, strict=True)]
    return run_of(*results, **header)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def path(tmp_path):
    update(tmp_path / "known.yaml", run_with(1))
    return tmp_path / "known.yaml"


@pytest.fixture
def noted(path):
    edit(path, "reason:\n      upstream:\n      expires:", NOTES)
    return path


def notes_of(path, case=CASES[0]):
    entry = read_baseline(path, 0).pinned("one", case).entry
    return entry.reason, entry.upstream, entry.expires


@pytest.mark.parametrize("restored", ["known.yaml", "known.cases.json"])
@pytest.mark.parametrize("later", [run_with(7), run_with(1, digest="2")], ids=["more cases", "another failure"])
def test_one_file_restored_without_the_other_is_refused_until_an_update(path, restored, later):
    before = (path.parent / restored).read_bytes()
    update(path, later)
    (path.parent / restored).write_bytes(before)
    with pytest.raises(InputError, match=r"known.yaml:\d+: known.cases.json does not belong"):
        gated(path, later)
    assert "were dropped" in update(path, later).gate.notes[0]
    assert kinds(path, later) == []


@pytest.mark.parametrize(("old", "new"), [("cases: 24", "cases: 1"), ("outcome: error", "outcome: crash")])
def test_pins_of_rules_1_are_held_against_the_count_and_the_outcome(tmp_path, old, new):
    shutil.copytree(ROOT / "tests/frozen/baseline-1-approximate", tmp_path, dirs_exist_ok=True)
    edit(tmp_path / "known.yaml", old, new)
    with pytest.raises(InputError, match=r"known.yaml:7: .* does not belong"):
        read_baseline(tmp_path / "known.yaml", 0)


def test_an_update_on_a_part_does_not_adopt_pins_that_the_yaml_never_had(path):
    before = path.read_bytes()
    update(path, run_with(7))
    path.write_bytes(before)
    update(path, run_of(*run_with(7).results[:1]))
    assert kinds(path, run_with(7)) == ["new-failure"]


def test_names_with_dots_have_pins_of_their_own(tmp_path):
    update(tmp_path / "ort-1.21", run_with(1))
    update(tmp_path / "ort-1.22", run_with(1, digest="2"))
    assert set(contents(tmp_path)) == {"ort-1.21", "ort-1.21.cases.json", "ort-1.22", "ort-1.22.cases.json"}
    assert (kinds(tmp_path / "ort-1.21", run_with(1)), kinds(tmp_path / "ort-1.22", run_with(1))) == (
        [],
        ["changed-failure"],
    )


def test_a_dotted_name_of_rules_1_finds_its_pins_and_an_update_leaves_them_for_its_neighbours(tmp_path):
    frozen, case = ROOT / "tests/frozen/baseline-1", "Clip/13/uint16/both/fed/len67"
    shutil.copy(frozen / "known.cases.json", tmp_path / "ort-1.cases.json")
    for name in ("ort-1.21", "ort-1.22"):
        shutil.copy(frozen / "known.yaml", tmp_path / name)
    update(tmp_path / "ort-1.21", run_with(1))
    assert all(read_baseline(tmp_path / name, 0).pinned("torch-cpu", case) for name in ("ort-1.21", "ort-1.22"))
    with pytest.raises(InputError, match=r"ort-1\.22 keeps its cases in ort-1\.cases\.json too"):
        update(tmp_path / "ort-1.yaml", run_with(1))


@pytest.mark.parametrize("name", ["known.yml", "known"])
def test_an_update_does_not_take_over_another_baselines_pins(path, name):
    before = contents(path.parent)
    with pytest.raises(InputError, match="another name"):
        update(path.with_name(name), run_with(2))
    assert contents(path.parent) == before


@pytest.mark.parametrize("name", ["known.yaml", "known.cases.json"])
def test_an_update_does_not_replace_a_file_of_the_users(tmp_path, name):
    (tmp_path / name).write_text('{"mine": 1}')
    with pytest.raises(InputError, match=name):
        update(tmp_path / "known.yaml", run_with(1))
    assert contents(tmp_path) == {name: b'{"mine": 1}'}


@pytest.mark.parametrize("broken", ["crash", "error", "timeout", "unsupported", "unjudged"])
def test_notes_outlast_a_broken_run_and_an_expired_entry_stays_red(noted, broken):
    edit(noted, "Clip/unexplained-wrong-value:", "Clip/unexplained-wrong-value:  # ticket 12")
    before = contents(noted.parent)
    during = update(noted, run_with(7, outcome=broken))
    assert ([departure.kind for departure in during.gate.departures], exit_status(during)) == (["expired"], 1)
    assert "for its notes" in during.gate.notes[0]
    update(noted, run_with(1))
    assert notes_of(noted) == ("We never clip.", "https://example.org/1", datetime.date(2030, 1, 1))
    assert contents(noted.parent) == before


def test_a_failure_returns_to_its_entry_even_if_its_cause_is_named_otherwise(noted):
    update(noted, run_with(1, outcome="crash"))
    update(noted, run_of(result(CASES[0], "wrong-value", digest="1", cause="nan-dropped")))
    assert notes_of(noted)[0] == "We never clip."


def test_an_entry_kept_for_its_notes_goes_when_its_cases_pass(noted):
    update(noted, run_with(1, outcome="crash"))
    assert exit_status(update(noted, run_with(0))) == 0
    assert "Clip/" not in noted.read_text() + noted.with_suffix(".cases.json").read_text()


@pytest.mark.parametrize(
    ("run", "why"),
    [
        (run_with(0, finished=False), "interrupted"),
        (run_with(8, outcome="unsupported"), "executed no case"),
        (run_of(result(CASES[0]), result(CASES[1], "not-run")), "did not run 1 case"),
    ],
)
def test_an_incomplete_run_updates_nothing_and_says_so(noted, run, why):
    before = contents(noted.parent)
    done = update(noted, run)
    assert (exit_status(done), why in done.gate.notes[0], contents(noted.parent)) == (3, True, before)
    update(noted.with_name("new.yaml"), run)
    assert contents(noted.parent) == before


def test_one_backends_trouble_does_not_hold_up_anothers_update(path):
    update(path, run_of(result(CASES[0], "not-run"), result(CASES[0], "error", "two")))
    baseline = read_baseline(path, 0)
    assert [baseline.pinned(name, CASES[0]).entry.outcome for name in ("one", "two")] == [["wrong-value"], ["error"]]


def test_updates_at_once_all_count_and_a_reader_never_sees_half_of_one(tmp_path):
    path, names = tmp_path / "known.yaml", [f"backend{number}" for number in range(8)]
    gates = [open_gate(path, LIBRARY, 0, updating=True) for _ in names]
    with ThreadPoolExecutor(len(names)) as pool:
        runs = list(pool.map(lambda gate, name: gate.apply(run_with(2, name=name)), gates, names))
    assert [run.gate.departures for run in runs] == [()] * len(names)
    assert sorted(read_baseline(path, 0).entries) == names
    assert set(contents(tmp_path)) == {"known.yaml", "known.cases.json"}


def test_an_edit_during_the_run_is_kept(path):
    gate = open_gate(path, LIBRARY, 0, updating=True)
    edit(path, "format: 1", "# five\n# more\n# lines\n# of\n# comment\nformat: 1")
    edit(path, "reason:", "reason: Typed meanwhile.")
    gate.apply(run_with(2))
    assert (notes_of(path, CASES[1])[0], "# five" in path.read_text()) == ("Typed meanwhile.", True)


def test_an_edit_while_the_files_are_being_written_is_kept(path, monkeypatch):
    rewritten, edits = updating.rewritten, ["reason: Typed meanwhile."]

    def interrupted(*arguments):
        while edits:
            edit(path, "reason:", edits.pop())
        return rewritten(*arguments)

    monkeypatch.setattr(updating, "rewritten", interrupted)
    update(path, run_with(2))
    assert notes_of(path, CASES[1])[0] == "Typed meanwhile."


def test_a_half_typed_edit_stops_the_update_with_its_line_and_stays(path):
    gate = open_gate(path, LIBRARY, 0, updating=True)
    edit(path, "reason:", "reason: [half")
    before = contents(path.parent)
    with pytest.raises(InputError, match=r"known.yaml:\d+: not valid YAML"):
        gate.apply(run_with(2))
    assert contents(path.parent) == before


@pytest.mark.parametrize("spelling", ["./toy/adapter.py", "toy", "toy/", "other/../toy", "{folder}/toy/adapter.py"])
def test_every_spelling_of_an_adapters_path_meets_the_same_entries(tmp_path, monkeypatch, spelling):
    monkeypatch.chdir(tmp_path)
    path, name = tmp_path / "known.yaml", spelling.format(folder=tmp_path)
    update(path, run_with(1, name="toy/adapter.py"))
    assert (kinds(path, run_with(1, name=name)), kinds(path, run_with(0, name=name))) == ([], ["unexpected-pass"])
    update(path, run_with(2, name=name))
    assert list(read_baseline(path, 0).entries) == ["toy/adapter.py"]
    assert kinds(path, run_with(1, name="elsewhere/toy/adapter.py")) == ["new-failure"]


def test_an_expired_entry_is_found_with_no_result_at_hand(noted):
    gate = open_gate(noted, LIBRARY, 0)
    infos = run_of(backends=[backend()]).header.backends
    gate = replace(gate, today=datetime.date(2030, 1, 2))
    assert [departure.kind for departure in gate.backend_departures(infos)] == ["expired"]


def test_an_update_in_an_ascii_locale_writes_what_any_locale_reads(tmp_path):
    shutil.copy(ROOT / "tests/frozen/baseline-1-approximate/lossy.py", tmp_path / "größe.py")
    (tmp_path / "bekannt-ä.yaml").write_text("# geprüft\nformat: 1\n", encoding="utf-8")
    command = ["run", "-b", "größe.py", "--case", "Reciprocal/13/float32/*/len3", "--baseline", "bekannt-ä.yaml"]
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = opconform(*command, "--update-baseline", cwd=tmp_path, env=ascii_only)
    assert done.returncode == 0, done.stderr
    text = (tmp_path / "bekannt-ä.yaml").read_text(encoding="utf-8")
    assert ("# geprüft" in text, "  größe.py:" in text) == (True, True)
    assert opconform(*command, cwd=tmp_path, env={"PYTHONUTF8": "1"}).returncode == 0


def test_an_update_names_the_files_that_it_wrote(path):
    assert "known.yaml and known.cases.json" in update(path, run_with(7)).gate.notes[-1]
