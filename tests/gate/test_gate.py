"""Each way to depart from a baseline, on a backend whose habits the environment sets."""

import codecs
import datetime
import shutil
import xml.etree.ElementTree as ET
from dataclasses import replace

import pytest

from opconform.errors import InputError
from opconform.gate.baseline import read_baseline
from opconform.gate.check import check_run
from opconform.gate.update import update_baseline
from opconform.results.file import read_run
from support.commands import ROOT, opconform
from support.gates import LIBRARY, TODAY, edit

UNRULY = ROOT / "tests/support/unruly.py"
SHORT = "Print/1/float32/default/plain/len?"
KNOWN = "7=negate 8=negate 9=decline 4=raise"


@pytest.fixture(scope="module")
def run_with(tmp_path_factory):
    runs = {}

    def run(habits):
        if habits not in runs:
            out = tmp_path_factory.mktemp("run")
            opconform("run", "-b", UNRULY, "--case", SHORT, "--out", out, env={"UNRULY": habits})
            runs[habits] = read_run(out)
        return runs[habits]

    return run


@pytest.fixture
def path(tmp_path, run_with):
    update(tmp_path / "known.yaml", run_with(KNOWN))
    return tmp_path / "known.yaml"


def update(path, run):
    return update_baseline(path, run)


def found(path, run):
    listed = check_run(read_baseline(path, 0), run, LIBRARY, TODAY).departures
    return [(each.kind, [case.rpartition("/")[2] for case in each.cases]) for each in listed]


def only(run, *lengths):
    return replace(run, results=[each for each in run.results if int(each.case[-1]) in lengths])


def test_the_same_run_matches_and_so_does_any_part_of_it(path, run_with):
    assert found(path, run_with(KNOWN)) == found(path, only(run_with(KNOWN), 1, 8)) == []


@pytest.mark.parametrize(
    ("habits", "departure"),
    [
        (f"{KNOWN} 3=negate", ("new-failure", ["len3"])),
        (f"{KNOWN} 7=double", ("changed-failure", ["len7"])),
        (f"{KNOWN} 4=return-none", ("changed-failure", ["len4"])),
        (f"{KNOWN} 9=negate", ("new-failure", ["len9"])),
        (f"{KNOWN} 2=decline", ("newly-unsupported", ["len2"])),
        (f"{KNOWN} 8=decline", ("newly-unsupported", ["len8"])),
        (f"{KNOWN} 8=none", ("unexpected-pass", ["len8"])),
        (f"{KNOWN} 9=none", ("unexpected-pass", ["len9"])),
    ],
)
def test_each_departure_is_named_and_an_update_accepts_it(path, run_with, habits, departure):
    assert found(path, run_with(habits)) == [departure]
    update(path, run_with(habits))
    assert found(path, run_with(habits)) == []


def test_what_did_not_run_is_never_accepted(path, run_with):
    run, before = run_with(KNOWN), path.read_text()
    unrun = replace(
        run, results=[each.model_copy(update={"outcome": "not-run", "message": ""}) for each in run.results]
    )
    update(path, unrun)
    assert path.read_text() == before
    assert [kind for kind, _ in found(path, unrun)] == ["not-run"]


def test_a_backend_that_drops_out_of_a_run_with_no_b_fails_the_gate(path, run_with):
    run = run_with(KNOWN)
    gone = run.header.backends[0].model_copy(update={"requested": False, "usable": False})
    assert found(path, replace(run, header=run.header.model_copy(update={"backends": [gone]}), results=[])) == [
        ("not-run", [])
    ]


def test_another_version_of_the_backend_meets_the_same_entries(path, run_with):
    run = run_with(KNOWN)
    newer = run.header.backends[0].model_copy(update={"backend": "x==2", "release": "2", "version": "2"})
    results = [each.model_copy(update={"backend": "x==2"}) for each in run.results]
    assert found(path, replace(run, header=run.header.model_copy(update={"backends": [newer]}), results=results)) == []


@pytest.mark.parametrize(("date", "kinds"), [("2030-06-01", []), ("2030-05-31", [("expired", [])])])
def test_an_entry_expires_after_its_date_and_an_update_does_not_renew_it(path, run_with, date, kinds):
    edit(path, "expires:", f"expires: {date}")
    update(path, run_with(KNOWN))
    assert found(path, run_with(KNOWN)) == kinds


def test_an_update_on_a_part_keeps_the_rest(path, run_with):
    update(path, only(run_with(f"{KNOWN} 8=none"), 8))
    assert found(path, run_with(f"{KNOWN} 8=none")) == []


def test_a_backend_that_the_baseline_lacks_is_said_to_be_missing(path, run_with):
    def said():
        return [
            each.message for each in check_run(read_baseline(path, 0), run_with("1=negate"), LIBRARY, TODAY).departures
        ]

    assert not any("no entries" in each for each in said())
    path.write_text("format: 1\nrules: 2\n")
    assert any("it has no entries for" in each for each in said())


def test_notes_and_comments_survive_an_update_even_beside_a_dropped_entry(path, run_with):
    lines = path.read_text().split("\n")
    names = [number for number, line in enumerate(lines) if line.startswith("    Print/")]
    for number in reversed(names):
        lines.insert(number, f"    # above {number}")
    path.write_text("\n".join(lines).replace("reason:", "reason: 'größe: kept'  # inline") + "# the end\n")
    update(path, run_with("7=negate 3=negate 9=decline"))
    text = path.read_text()
    assert all(f"# above {number}\n" in text for number in names)
    assert "reason: 'größe: kept'  # inline" in text
    assert "# the end" in text
    assert "outcome: error" not in text
    assert found(path, run_with("7=negate 3=negate 9=decline")) == []


def test_an_entry_deleted_by_hand_is_no_longer_known(path, run_with):
    path.write_text(path.read_text().partition("    Print/unsupported")[0])
    assert found(path, run_with(KNOWN)) == [("newly-unsupported", ["len9"])]


def test_nondeterminism_excuses_only_its_own_cases_and_outcome(path, run_with):
    edit(path, "outcome: wrong-value", "outcome: wrong-value\n      nondeterministic: ['*/len[378]']")
    for habits in (f"{KNOWN} 7=double", f"{KNOWN} 8=none", f"{KNOWN} 3=negate"):
        assert found(path, run_with(habits)) == []
    assert found(path, run_with(f"{KNOWN} 8=decline")) == [("newly-unsupported", ["len8"])]
    assert found(path, run_with(f"{KNOWN} 9=negate")) == [("new-failure", ["len9"])]


def test_a_baseline_saved_on_windows_reads_the_same(path, run_with):
    path.write_bytes(codecs.BOM_UTF8 + path.read_bytes().replace(b"\n", b"  \r\n"))
    assert found(path, run_with(KNOWN)) == []
    update(path, run_with(f"{KNOWN} 9=none"))
    assert found(path, run_with(f"{KNOWN} 9=none")) == []


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("expires:", "expirse:", "Did you mean 'expires'?"),
        ("expires:", "expires: 01/02/2031", "YYYY-MM-DD"),
        ("seed: 0", "seed: 5", "--seed 5"),
        ("format: 1", "format: 2", "format"),
    ],
)
def test_a_bad_baseline_is_refused_with_its_line(path, old, new, cause):
    edit(path, old, new)
    with pytest.raises(InputError, match=rf"known.yaml:\d+: .*{cause.replace('?', '.')}"):
        read_baseline(path, 0, updating=True)


def test_a_missing_file_of_cases_is_refused(path):
    path.with_suffix(".cases.json").unlink()
    with pytest.raises(InputError, match="missing"):
        read_baseline(path, 0)


def test_the_command_line_gates_with_any_jobs_and_tells_ci(tmp_path):
    def gate(habits, *more):
        arguments = ["-b", UNRULY, "--case", SHORT, "--out", tmp_path, "--baseline", tmp_path / "known.yaml", *more]
        process = opconform("run", *arguments, env={"UNRULY": habits})
        red = (tmp_path / "junit.xml").exists() and [
            each for each in ET.parse(tmp_path / "junit.xml").iter() if each.tag in ("failure", "error")
        ]
        return process.returncode, bool(red), process.stdout + process.stderr

    assert gate(KNOWN)[0] == 2
    assert gate(KNOWN, "--update-baseline", "-j", 1)[:2] == (0, False)
    assert gate(KNOWN, "-j", 3)[:2] == (0, False)
    status, red, said = gate(f"{KNOWN} 8=none")
    assert (status, red) == (1, True)
    assert "--update-baseline" in said
    assert "now passing" in (tmp_path / "summary.md").read_text()
    assert gate("start=die", "--update-baseline")[0] == 3
    assert gate(KNOWN)[0] == 0


def test_the_frozen_sample_of_format_1_opens_whole_and_can_be_updated(tmp_path, run_with):
    shutil.copytree(ROOT / "tests/frozen/baseline-1", tmp_path, dirs_exist_ok=True)
    update(tmp_path / "known.yaml", run_with(KNOWN))
    known = read_baseline(tmp_path / "known.yaml", 0).pinned(
        "torch-cpu", "ThresholdedRelu/22/float32/pinned/plain/nan-input"
    )
    assert known.signature.startswith("wrong-value ")
    assert (known.entry.reason, known.entry.expires) == ("Our inputs are never NaN.", datetime.date(2099, 1, 1))
