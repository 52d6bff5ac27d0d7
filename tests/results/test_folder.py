"""The folder under --out: one run at a time, no stale summary, and nothing of the user's lost."""

import shutil
import subprocess

import pytest

from opconform.errors import InputError
from opconform.reports.overview import Overview
from opconform.reports.publish import write_reports
from opconform.results.file import read_run, write_run
from opconform.results.folder import clear_reports, hold_folder
from support.commands import COMMAND, ROOT, opconform
from support.runs import result, run_of
from support.waiting import wait_until

UNRULY = ROOT / "tests/support/unruly.py"
FINDING = "findings/onnxruntime-cpu-clip-only-with-optimizer-error-b9c7ed"


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write(run, out):
    with hold_folder(out):
        clear_reports(out)
        write_run(run, out)
        return write_reports(Overview(run), out)


@pytest.fixture
def released(tmp_path):
    """What the first release's `run` and `diff` left."""
    return shutil.copytree(ROOT / "tests/frozen/folder-1", tmp_path / "out")


def test_a_folder_of_the_first_release_is_reused_and_its_findings_go(released):
    write(run_of(result()), released)
    assert set(contents(released)) == {"results.jsonl", "report.html", "junit.xml", "summary.md", "diff.html"}
    assert not (released / "findings").exists()


def test_a_folder_of_this_release_is_reused_too(released, tmp_path):
    run, out = read_run(released), tmp_path / "new"
    assert write(run, out) == write(run, out) == []
    assert f"{FINDING}/issue.md" in contents(out)
    write(run_of(result()), out)
    assert not (out / "findings").exists()


def test_findings_that_the_user_made_edited_or_copied_stay(released):
    run = read_run(released)
    shutil.copytree(released / FINDING, released / "findings/my-copy")
    (released / FINDING / "issue.md").write_text("In my own words.")
    (released / FINDING / "notes.txt").write_text("Asked upstream.")
    before = contents(released / "findings")
    assert write(run, released) == [released / FINDING / "issue.md"]
    assert contents(released / "findings") == before
    write(run_of(result()), released)
    gone = {name.removeprefix("findings/") for name in (f"{FINDING}/model.onnx", f"{FINDING}/reproduce.py")}
    assert contents(released / "findings") == {name: text for name, text in before.items() if name not in gone}


@pytest.mark.parametrize("name", ["results.jsonl", "summary.md", "junit.xml", "report.html", "findings"])
def test_a_file_of_the_users_is_never_replaced(released, name):
    shutil.rmtree(released / name, ignore_errors=True)
    mine = {"results.jsonl": '{"type": "run"}\n', "junit.xml": '<?xml version="1.0"?>\n<testsuites name="pytest"/>'}
    (released / name).write_text(text := mine.get(name, "# How we use opconform\n"))
    with pytest.raises(InputError, match=f"{name}: .*Move it"):
        write(run_of(result()), released)
    assert (released / name).read_text() == text


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["run", "-b", UNRULY], "summary.md"),
        (["sweep", "-b", UNRULY, "--op", "Relu", "--dtype", "int8"], "report.html"),
        (["report", ROOT / "tests/frozen/folder-1"], "junit.xml"),
        (["judge", ROOT / "tests/frozen/export-1"], "results.jsonl"),
        (["diff", ROOT / "tests/frozen/folder-1", ROOT / "tests/frozen/folder-1"], "diff.html"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_every_command_leaves_the_users_folder_as_it_was(tmp_path, command, name):
    (tmp_path / "findings/first").mkdir(parents=True)
    for file in (name, "findings/first/issue.md", "findings/first/model.onnx"):
        (tmp_path / file).write_text("mine")
    before = contents(tmp_path)
    done = opconform(*command, "--out", tmp_path)
    assert (done.returncode, f"{name}: opconform did not write" in done.stderr) == (2, True)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("mistake", [["--op", "Clpi"], ["--no-such-flag"]])
def test_status_2_leaves_no_summary_for_ci_and_keeps_the_results(released, mistake):
    before = contents(released)
    assert opconform("run", *mistake, "--out", released).returncode == 2
    assert contents(released) == {
        name: text for name, text in before.items() if name not in ("summary.md", "junit.xml")
    }


def test_bad_input_found_late_leaves_no_summary_and_found_early_no_folder(tmp_path):
    with pytest.raises(InputError), hold_folder(tmp_path):
        write_reports(Overview(run_of(result())), tmp_path)
        raise InputError("late")
    with pytest.raises(InputError), hold_folder(tmp_path / "new"):
        raise InputError("early")
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]


def test_a_second_run_into_the_default_folder_is_refused_until_the_first_is_dead(tmp_path):
    case = ["--case", "Print/1/float32/default/plain/len7"]
    hanging = [*COMMAND, "run", "-b", f"{UNRULY},habit=hang,pids={tmp_path}", *case]
    with subprocess.Popen(hanging, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as first:
        try:
            wait_until((tmp_path / "hanging").exists)
            second = opconform("run", "-b", UNRULY, *case, cwd=tmp_path)
        finally:
            first.kill()
    assert (second.returncode, "another run is writing" in second.stderr) == (2, True)
    with hold_folder(tmp_path / "reports/latest") as folder:
        assert "habit=hang" in folder.read_run().header.backends[0].backend


def test_a_run_never_reads_a_folder_that_took_the_place_of_its_own(tmp_path):
    with pytest.raises(InputError, match="moved or deleted"), hold_folder(tmp_path / "out") as folder:
        (tmp_path / "out").rmdir()
        write(run_of(result()), tmp_path / "out")
        folder.read_run()
    assert (tmp_path / "out/summary.md").exists()
